import { readdirSync, readFileSync } from 'node:fs';
import { resample } from '@gltf-transform/functions';
import { describe, expect, it } from 'vitest';
import { corpusFiles } from '../../bench/corpus.js';
import { playback } from '../../bench/oracles/playback.js';
import { createCharacter } from '../../fixtures/character.js';
import { fbxCharacter } from '../../fixtures/fbx.js';
import { binaryFbx } from '../../fixtures/fbx-records.js';
import { diffFiles } from '../../src/core/commands/diff/diff.js';
import { fixFile } from '../../src/core/commands/fix/fix.js';
import { createIO, writeGlb } from '../../src/core/formats/gltf/io.js';
import { asGltf, hasCorpus, hero, nodeNamed, projectWith, scratch } from '../support/helpers.js';

async function fixed(content, job = {}, settings = {}) {
  return fixFile(await projectWith(settings), { path: scratch().write('hero.glb', content), ...job });
}

async function compared(before, after) {
  const folder = scratch();
  const job = {
    before: folder.write('before.glb', before),
    after: folder.write('after.glb', after),

    tolerance: 1,
    sheets: false,
  };
  return (await diffFiles(await projectWith(), job)).comparison;
}

describe('fix', () => {
  it.each([
    [{ act: 'Walk', defect: 'negatedKeys' }, 1],
    [{ act: 'Walk', defect: 'lateStart', amount: 5 }, 1],
    [{ act: 'Walk', defect: 'stillTail', amount: 1 }, 1],
    [{ act: 'Walk', defect: 'stillTail', amount: 1 / 30 }, 1],
    [{ act: 'WalkForward', defect: 'cutShort', amount: 1 / 30 }, 5],
    [{ act: 'Walk', defect: 'sunk', amount: 0.06 }, 1],
    [{ act: 'Idle', defect: 'hovering', amount: 0.08 }, 1],
    [{ act: 'Walk', defect: 'limbSpin', amount: 150 }, 20],
    [{ act: 'WalkForward', defect: 'rootSpike', amount: 0.25 }, 1],
    [{ act: 'Walk', defect: 'nanKey' }, 20],
    [{ act: 'Walk', defect: 'restFrame' }, 1],
    [{ act: 'Idle', defect: 'seamOff', amount: 35 }, 20],
  ])('mends %j to within %i mm of the sound clip, and then has nothing more to do', async (recipe, millimetres) => {
    const { glb, report } = await fixed(await hero(recipe));
    expect([report.findings, report.clips[0].findings]).toEqual([[], []]);
    const players = [await playback(glb), await playback(await hero(recipe.act))];
    const { duration } = players[1].clips[0];
    expect(players[0].clips[0].duration).toBeCloseTo(duration, 4);
    for (let frame = 0; frame <= duration * 30; frame++) {
      for (const player of players) player.seek(0, frame / 30);
      for (const joint of ['hand_l', 'ball_r', 'head'])
        expect(1000 * players[0].position(joint).distanceTo(players[1].position(joint))).toBeLessThan(millimetres);
    }
    expect(Buffer.from((await fixed(glb)).glb).equals(glb)).toBe(true);
  });

  it('closes a cut gait and keeps its travel', async () => {
    const { report } = await fixed(await hero({ act: 'WalkForward', defect: 'cutShort', amount: 0.3 }));
    expect(report).toMatchObject({
      verdict: 'pass',
      clips: [{ metrics: { seamGap: expect.closeTo(0, 3) }, inferences: { speed: { value: expect.closeTo(1, 2) } } }],
    });
  });

  it('leaves other clips, meshes, extras and unknown extensions as they were', async () => {
    const { json } = asGltf(await hero('Idle', { act: 'Walk', defect: 'sunk', amount: 0.1 }));
    Object.assign(json, {
      extensionsUsed: ['ACME_tags'],
      extensions: { ACME_tags: { accessor: 0 } },
      extras: { take: 3 },
    });
    json.animations[1].extras = { events: [4] };
    const result = asGltf((await fixed(JSON.stringify(json))).glb).json;
    for (const key of ['extensionsUsed', 'extensions', 'extras', 'meshes', 'materials', 'nodes', 'skins'])
      expect(result[key]).toEqual(json[key]);
    expect([result.animations[0], result.animations[1].extras]).toEqual([json.animations[0], { events: [4] }]);
  });

  it('drops a repair that would make another rule block', async () => {
    const { clips, report } = await fixed(
      await hero('WalkForward'),
      { inPlace: true, only: [] },
      {
        plugins: [
          scratch().write(
            'far.mjs',
            `export default { id: 'far', summary: '', check: ({ clip }) => clip.position('pelvis', 30)[2] < 0.5 ? [{ severity: 'error', message: 'near' }] : [] };`,
          ),
        ],
      },
    );
    expect([clips[0].outcomes, report.verdict]).toMatchObject([
      [{ repair: 'in-place', droppedFor: { rule: 'far' } }],
      'pass',
    ]);
  });

  it('holds a clip in place and pins feet only on request', async () => {
    expect((await fixed(await hero('WalkForward'))).clips[0].outcomes).toEqual([]);
    const { clips, glb } = await fixed(await hero('WalkForward'), { inPlace: true });
    expect([
      clips[0].outcomes[0].speeds.before,
      (await compared(glb, await hero({ act: 'Walk', name: 'WalkForward' }))).differs,
    ]).toEqual([expect.closeTo(1, 4), false]);
    const skating = await hero({ act: 'Idle', defect: 'skating', amount: 0.04 });
    expect((await fixed(skating)).report.clips[0].findings).toMatchObject([{ rule: 'foot-slide' }]);
    expect((await fixed(skating, { lockFeet: true })).report.clips[0].findings).toEqual([]);
  });

  it('prints before and after, writes nothing on a dry run, obeys --only, and never overwrites its input', async () => {
    const folder = scratch({ 'hero.glb': await hero({ act: 'Walk', defect: 'sunk', amount: 0.1 }) });
    expect(await folder.run(['fix', 'hero.glb', '--out', 'b.glb', '--dry-run'])).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('ground-penetration 17.5 cm -> none; joints moved at most 17.5 cm'),
    });
    expect(readdirSync(folder.path())).toEqual(['hero.glb']);
    expect((await folder.run(['fix', 'hero.glb', '--only', 'timing'])).code).toBe(1);
    expect(await folder.run(['fix', 'hero.glb', '--out', './hero.glb'])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('OUTPUT_IS_INPUT'),
    });
  });

  it.skipIf(!hasCorpus).each(['demo_3d_1', 'demo_3d_2'])(
    'cuts the sliding of %s at least as far as its fixed twin',
    async (pair) => {
      const project = await projectWith();
      const slide = async (form, lockFeet) =>
        (await fixFile(project, { path: corpusFiles(`**/${pair}.${form}.bvh`)[0], lockFeet })).report.clips[0].metrics
          .footSlide;
      expect(await slide('raw', true)).toBeLessThanOrEqual(await slide('fixed', false));
    },
  );
});

describe('diff', () => {
  it('finds nothing in a change of sign or of format', async () => {
    expect((await compared(await hero('Walk'), await hero({ act: 'Walk', defect: 'negatedKeys' }))).differs).toBe(
      false,
    );
    expect((await compared(await hero('Walk'), binaryFbx(fbxCharacter({ 'Armature|Walk': 'Walk' })))).differs).toBe(
      false,
    );
  });

  it('names what was moved, retimed, added and removed, and changes to the skeleton', async () => {
    const after = createCharacter([
      { act: 'Walk', defect: 'rootSpike', amount: 0.01 },
      { act: 'Idle', defect: 'cutShort', amount: 0.5 },
      'Jump',
    ]);
    nodeNamed(after, 'ball_l').setName('toe_l');
    expect(await compared(await hero('Idle', 'Walk', 'Wave'), await writeGlb(after))).toMatchObject({
      skeleton: [{ kind: 'renamed', joint: 'toe_l' }],
      clips: [
        {
          status: 'moved',
          worst: { millimetres: expect.closeTo(17.5, 2), frame: 12 },
          meanMillimetres: expect.closeTo(17.5 / 31, 3),
        },
        { status: 'retimed' },
        { name: 'Jump', status: 'added' },
        { name: 'Wave', status: 'removed' },
      ],
    });
  });

  it('sees a head that turns where it is', async () => {
    const turned = await hero({ act: 'Idle', defect: 'limbSpin', amount: 20, joint: 'head' });
    expect((await compared(await hero('Idle'), turned)).clips).toMatchObject([
      { status: 'moved', skin: { joint: 'head', frame: 12 } },
    ]);
  });

  it('exits 1 past the tolerance, and writes JSON, Markdown and a sheet', async () => {
    const folder = scratch({
      'a.glb': await hero('Walk'),
      'b.glb': await hero({ act: 'Walk', defect: 'sunk', amount: 0.002 }),
    });
    expect([
      (await folder.run(['diff', 'a.glb', 'b.glb', '--tolerance', '4'])).code,
      (await folder.run(['diff', 'a.glb', 'b.glb'])).code,
    ]).toEqual([0, 1]);
    expect(folder.read('motionqc-diff/diff.md').toString()).toContain('3.5 mm away');
    expect(folder.json('motionqc-diff/diff.json').clips[0].sheet).toBe('sheets/Walk.png');
  });

  it.skipIf(!hasCorpus)('finds what resample at 1e-4 does to Knight.glb', async () => {
    const bytes = readFileSync(corpusFiles('**/Knight.glb')[0]);
    const document = await createIO().readBinary(bytes);
    const thinned = await writeGlb(await document.transform(resample({ tolerance: 1e-4 })));
    const { differs, clips } = await compared(bytes, thinned);
    const [{ name, worst }] = clips.toSorted((a, b) => b.worst.millimetres - a.worst.millimetres);
    const [before, after] = [await playback(bytes), await playback(thinned)].map((player) => {
      player.seek(
        player.clips.findIndex((clip) => clip.name === name),
        worst.frame / 30,
      );
      return player.position(worst.joint);
    });
    expect([differs, worst.millimetres > 1, worst.millimetres < 2.5], `${worst.millimetres} mm`).toEqual([
      true,
      true,
      true,
    ]);
    expect(worst.millimetres).toBeCloseTo(1000 * before.distanceTo(after), 1);
  });
});
