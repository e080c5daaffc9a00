import { existsSync, rmSync } from 'node:fs';
import { XMLParser } from 'fast-xml-parser';
import { describe, expect, it } from 'vitest';
import { corpusFiles } from '../../bench/corpus.js';
import { checkBytes } from '../../src/core/index.js';
import { asGlb, execute, hasCorpus, QUICK, scratch } from '../support/helpers.js';
import { bothWays, hurried, keyedHero, remade, repeated, rolled, setOf, unkeyed } from '../support/sets.js';

const states = { idle: { clip: 'Idle' }, 'wave <b>': { clip: 'Wave' } };
const popping = {
  files: ['hero.glb', 'clips/*.glb'],
  states,
  transitions: bothWays('idle', 'wave <b>', { crossfade: 0 }),
};
const project = async (stateSets = { hero: popping }) =>
  scratch({
    'hero.glb': await keyedHero('Idle'),
    'clips/wave.glb': await keyedHero('Wave'),
    'other.glb': await keyedHero('Walk'),
    'motionqc.config.json': { stateSets },
  });

describe('a failing state set', () => {
  it('fails the run in every reporter, though each file passes', async () => {
    const folder = await project();
    const { code, stdout } = await folder.run([
      'check',
      'hero.glb',
      '--no-cache',
      '--reporter',
      'markdown,junit,sarif,github',
    ]);
    const report = folder.json();
    expect([code, report.verdict, report.summary]).toMatchObject([
      1,
      'fail',
      { failedFiles: 0, failedSets: 1, errors: 1 },
    ]);
    expect(report.sets).toMatchObject([
      {
        name: 'hero',
        default: 'idle',
        verdict: 'fail',
        findings: [{ rule: 'transition-pop', from: 'wave <b>', to: 'idle' }],
      },
    ]);
    expect(stdout).toMatch(/state set hero \(motionqc.config.json\)\n {2}hero: wave <b> -> idle/);
    expect(stdout).toContain('::error file=motionqc.config.json,title=motionqc transition-pop::');
    expect(folder.read('motionqc-report/summary.md').toString()).toMatch(/1 of 1 state set failed(?!.*<b>)/s);
    const junit = new XMLParser({ ignoreAttributes: false }).parse(folder.read('motionqc-report/junit.xml'));
    expect(junit.testsuites['@_failures']).toBe('1');
    expect(folder.json('motionqc-report/report.sarif').runs[0].results).toMatchObject([
      { ruleId: 'transition-pop', properties: { set: 'hero' } },
    ]);
    expect(existsSync(folder.path(`motionqc-report/${report.sets[0].findings[0].sheet}`))).toBe(true);
    expect((await folder.run(['check', 'other.glb', ...QUICK])).code).toBe(0);
  });

  it('is accepted by a baseline, which is stale once the set is gone', async () => {
    const folder = await project();
    const check = (...flags) => folder.run(['check', 'hero.glb', ...QUICK, '--baseline', 'known.json', ...flags]);
    await check('--update-baseline');
    expect((await check()).code).toBe(0);
    expect(folder.json().sets[0]).toMatchObject({
      verdict: 'pass',
      transitions: [{ verdict: 'pass' }, { verdict: 'pass' }],
    });
    folder.write('motionqc.config.json', { stateSets: { renamed: popping } });
    expect((await check()).code).toBe(1);
    expect(folder.json().staleBaseline).toMatchObject([{ rule: 'transition-pop' }]);
  });

  it('is not hidden by the cache or by --changed when another of its files changes or goes', async () => {
    const folder = await project();
    folder.write('clips/wave.glb', await keyedHero({ act: 'Idle', name: 'Wave' }));
    folder.write('.gitignore', 'motionqc-report');
    const git = (...args) =>
      execute('git', ['-c', 'user.name=a', '-c', 'user.email=a@example.com', ...args], folder.path());
    for (const args of [['init'], ['add', '.'], ['commit', '-m', 'first']]) await git(...args);
    const check = async (...flags) =>
      (await folder.run(['check', 'hero.glb', '--no-sheets', '--no-html', ...flags])).code;
    expect(await check()).toBe(0);
    folder.write('clips/wave.glb', await keyedHero('Wave'));
    expect(await check('--changed', 'HEAD')).toBe(1);
    rmSync(folder.path('clips/wave.glb'));
    expect(await check('--changed', 'HEAD')).toBe(1);
    expect(folder.json().sets[0].findings).toMatchObject([{ property: 'files' }]);
  });

  it('is judged by one shard, and merges to the report of one run', async () => {
    const folder = await project({
      z: { ...popping, transitions: [] },
      hero: popping,
      a: { ...popping, transitions: [] },
    });
    await folder.run(['check', '.', ...QUICK]);
    for (const shard of [1, 2])
      await folder.run(['check', '.', ...QUICK, '--shard', `${shard}/2`, '--out', `s${shard}`]);
    expect(folder.json('s2/report.json').sets.map(({ name }) => name)).toEqual(['hero']);
    expect((await folder.run(['merge', 's2', 's1', '--no-html', '--out', 'merged'])).code).toBe(1);
    expect(folder.json('merged/report.json')).toEqual(folder.json());
  });
});

it('init drafts a set that passes, and the manifest lists it with its clips’ ids', async () => {
  const clips = await keyedHero('Idle', 'Walk', 'Jump', { act: 'Walk', name: 'Crouch_Walk' });
  const folder = scratch({ 'art/Hero.glb': await remade(clips, { Run: ['Walk', hurried(2)] }, true) });
  expect((await folder.run(['init'])).stdout).toContain('a draft state set for Hero');
  expect(folder.json('motionqc.config.json').stateSets.Hero).toMatchObject({
    files: ['art/Hero.glb'],
    default: 'idle',
    states: {
      move: {
        blend: [
          { clip: 'Walk', at: 1 },
          { clip: 'Run', at: 2 },
        ],
      },
      jump: { clip: 'Jump', loop: false },
    },
  });
  await folder.run(['check', '.', ...QUICK]);
  expect(folder.json().sets).toMatchObject([{ verdict: 'pass', findings: [] }]);
  const { files, sets } = JSON.parse((await folder.run(['inspect', '.', '--json'])).stdout);
  expect(sets[0].states[0].members).toMatchObject([{ clip: 'Idle', file: 'art/Hero.glb', id: files[0].clips[0].id }]);
});

describe.skipIf(!hasCorpus).each([
  { file: 'Knight.glb', idle: 'Idle', walk: 'Walking_A', run: 'Running_A', frames: 24, arm: 'upperarm.l' },
  {
    file: 'AnimationLibrary_Godot_Standard.gltf',
    idle: 'Idle_Loop',
    walk: 'Walk_Loop',
    run: 'Jog_Fwd_Loop',
    frames: 22,
    arm: 'DEF-upper_arm.L',
  },
])('the locomotion of $file', ({ file, idle, walk, run, frames, arm }) => {
  const blend = [
    { clip: 'Walk', at: 1.4 },
    { clip: 'Run', at: 4 },
  ];
  const configWith = (transition) =>
    setOf({ idle: { clip: 'Idle', loop: true }, move: { blend, loop: true } }, bothWays('idle', 'move', transition), {
      files: 'hero.glb',
    });
  const whole = hasCorpus && asGlb(corpusFiles(`**/${file}`)[0]);
  const made = async (...edits) => {
    return remade(await whole, { Idle: [idle], Walk: [walk], Run: [run, ...edits] });
  };
  const findingsIn = async (bytes, transition) =>
    (await checkBytes([{ name: 'hero.glb', bytes }], { config: configWith(transition) })).sets[0].findings;

  it('passes, and names each fault that is put into it', async () => {
    expect(await findingsIn(await made())).toEqual([]);
    expect(await findingsIn(await made(), { crossfade: 0 })).toMatchObject(
      Array(2).fill({ rule: 'transition-pop', severity: 'error' }),
    );
    expect(await findingsIn(await made(repeated(2)))).toMatchObject([{ rule: 'blend-phase', unit: 'cycles' }]);
    expect(await findingsIn(await made(unkeyed(arm)))).toMatchObject([{ code: 'leak', joint: arm }]);
  });

  it('reports a run that is half a cycle out, and passes after fix', async () => {
    const folder = scratch({ 'hero.glb': await made(rolled(frames / 2)), 'motionqc.config.json': configWith() });
    const [finding] = await findingsIn(folder.read('hero.glb'));
    expect(finding).toMatchObject({ rule: 'blend-phase', severity: 'error', clip: 'Run', value: frames / 2 });
    expect(await folder.run(['fix', 'hero.glb', '--out', 'fixed.glb'])).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('phase'),
    });
    expect(await findingsIn(folder.read('fixed.glb'))).toEqual([]);
  });
});
