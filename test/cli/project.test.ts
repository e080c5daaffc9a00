import { describe, expect, it } from 'vitest';
import { animation, blendSpace, importFile, treeScene } from '../../fixtures/engines/godot.js';
import { ENGINE_PROJECTS, godotProject } from '../../fixtures/engines/projects.js';
import { createDocument } from '../../src/core/formats/gltf/build.js';
import { writeGlb } from '../../src/core/formats/gltf/io.js';
import { byState, edgesOf, HERO } from '../support/engines.js';
import { hero, QUICK, scratch } from '../support/helpers.js';
import { remade, rolled } from '../support/sets.js';

const inGame = (files) => Object.fromEntries(Object.entries(files).map(([name, own]) => [`my gäme/${name}`, own]));
const PROJECT = ['--project', 'my gäme'];
const pathsIn = ({ files }) => files.map(({ path }) => path);

describe('check --project', () => {
  it('is suggested where a file of a game fails without it', async () => {
    const sunk = await hero({ act: 'Walk', defect: 'sunk', amount: 0.2 });
    const folder = scratch({ ...inGame({ 'project.godot': '', 'art/sunk.glb': sunk }), 'loose/sunk.glb': sunk });
    const noticesOf = async (...args) =>
      JSON.parse((await folder.run(['check', ...args, '--json', ...QUICK])).stdout).notices;
    expect(await noticesOf('my gäme/art')).toMatchObject([
      { code: 'PROJECT_NOT_READ', message: expect.stringMatching(/Godot.*--project "my gäme"/) },
    ]);
    expect([await noticesOf('loose'), await noticesOf('my gäme/art', '--no-project')]).toEqual([[], []]);
  });

  it.each(Object.keys(ENGINE_PROJECTS))('fails for a cut in a %s project', async (engine) => {
    const folder = scratch(inGame({ 'hero.glb': HERO, ...ENGINE_PROJECTS[engine](0) }));
    const { code, stdout } = await folder.run(['check', ...PROJECT, ...QUICK]);
    const report = folder.json();
    expect([code, report.summary.failedFiles, pathsIn(report)]).toEqual([1, 0, ['my gäme/hero.glb']]);
    expect(report.sets).toMatchObject([
      {
        name: 'hero',
        engine,
        default: 'idle',
        verdict: 'fail',
        findings: [{ rule: 'transition-pop', severity: 'error', from: 'wave', to: 'idle' }],
      },
    ]);
    expect(edgesOf(report.sets[0])).toEqual(['idle > move', 'idle > wave', 'move > idle', 'wave > idle']);
    expect(byState(report.sets[0], 'loop')).toEqual({ idle: true, move: true, wave: false });
    expect(stdout).toContain('state set hero (my gäme/hero.');
  });

  it('takes in the sets of its inputs, and with none all but the scenery', async () => {
    const rock = await writeGlb(createDocument());
    const folder = scratch({
      ...inGame({ 'hero.glb': HERO, 'rock.glb': rock, ...godotProject(), 'old.tscn': '' }),
      'other.glb': HERO,
    });
    const reportOf = async (...inputs) => {
      await folder.run(['check', ...inputs, ...PROJECT, ...QUICK]);
      const report = folder.json();
      return [pathsIn(report), report.sets.map(({ verdict }) => verdict)];
    };
    expect(await reportOf()).toEqual([['my gäme/hero.glb'], ['pass']]);
    expect(folder.json()).toMatchObject({
      verdict: 'pass',
      notices: [{ code: 'PROJECT_UNKNOWN' }],
      unknown: [{ file: 'my gäme/old.tscn' }],
    });
    expect(await reportOf('my gäme/hero.glb')).toEqual([['my gäme/hero.glb'], ['pass']]);
    expect(await reportOf('other.glb')).toEqual([['other.glb'], []]);
  });

  it('is not hidden by the cache when only an import setting changes', async () => {
    const half = { 'slices/amount': 1, 'slice_1/name': 'Raise', 'slice_1/start_frame': 0, 'slice_1/end_frame': 30 };
    const settings = (mode) => importFile({ Wave: { ...half, 'slice_1/loop_mode': mode } });
    const folder = scratch({ 'hero.glb': HERO, 'hero.glb.import': settings(0) });
    const check = async () => (await folder.run(['check', '--project', '.', '--no-sheets', '--no-html'])).code;
    expect(await check()).toBe(0);
    folder.write('hero.glb.import', settings(1));
    expect(await check()).toBe(1);
  });

  it('stops at a broken file, with its line', async () => {
    const folder = scratch(inGame({ 'hero.tscn': '[gd_scene format=3]\n\n[node type="AnimationTree"\n' }));
    expect(await folder.run(['check', ...PROJECT, ...QUICK])).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/^(?=.*PROJECT_INVALID)(?=.*my gäme\/hero\.tscn, line 3: )/s),
    });
  });
});

it('fix --project puts a gait in step, and leaves the scale to the importer', async () => {
  const walks = blendSpace(
    [
      [animation('Walk'), 1],
      [animation('Hurry'), 2],
    ],
    { sync: true },
  );
  const loops = { 'settings/loop_mode': 1 };
  const folder = scratch({
    'hero.glb': await remade(HERO, { Walk: ['Walk'], Hurry: ['Walk', rolled(15)] }),
    'hero.glb.import': importFile({ Walk: loops, Hurry: loops }, { 'nodes/root_scale': 2 }),
    'hero.tscn': treeScene(walks),
  });
  const check = async () => (await folder.run(['check', 'hero.glb', '--project', '.', ...QUICK])).code;
  expect(await check()).toBe(1);
  expect(folder.json().sets[0].findings).toMatchObject([{ rule: 'blend-phase', value: 15, fixable: true }]);
  expect((await folder.run(['fix', 'hero.glb', '--project', '.', '--out', 'fixed.glb'])).code).toBe(0);
  folder.write('hero.glb', folder.read('fixed.glb'));
  expect(await check()).toBe(0);
  expect(folder.json().files[0].inferences.size.value).toBeCloseTo(2 * 1.75);
});
