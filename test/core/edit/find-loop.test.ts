import fc from 'fast-check';
import { expect, it } from 'vitest';
import { corpusPath } from '../../../bench/corpus.js';
import { edited, furthestApart, wrapOf } from '../../../bench/oracles/edits.js';
import { WALK_SPEED } from '../../../fixtures/acting.js';
import { createCharacter } from '../../../fixtures/character.js';
import { retargetFiles } from '../../../src/core/commands/retarget/retarget.js';
import { judgeFile } from '../../../src/core/gate/judge-file.js';
import { openBytes } from '../../../src/core/gate/open.js';
import { BODY, editing, placeOf, take, wayOf } from '../../support/edits.js';
import { hasCorpus, projectWith, SEEDED } from '../../support/helpers.js';

const WALKS = Array(3).fill('WalkForward');
const radians = fc.integer({ min: -300, max: 300 }).map((value) => value / 100);

it('finds one straight stride from the left foot’s strike, between standstills and on any curve', () =>
  fc.assert(
    fc.asyncProperty(radians, radians, fc.nat(25), async (bearing, bend, first) => {
      const { edit } = await editing(take(['Idle', 'Idle', ...WALKS, 'Idle'], { bearing, turning: bend / 20 }));
      const loop = await edit({ frames: `${first}:`, findLoop: true });
      const { from, to } = loop.clips[0].loop;
      expect([from >= 120, to <= 210, to - from]).toEqual([true, true, 30]);
      expect(wayOf(loop, 'pelvis').distanceTo({ x: 0, y: 0, z: WALK_SPEED })).toBeLessThan(0.01);
      // The fixture's left foot lands 0.3 m ahead of the hips.
      expect(placeOf(loop, 'foot_l', 0).z - placeOf(loop, 'pelvis', 0).z).toBeGreaterThan(0.27);
      const inPlace = await edit({ rootMotion: 'remove' }, loop);
      expect(wrapOf(inPlace.player, inPlace.file).gap).toBeLessThan(1e-4);
    }),
    { ...SEEDED, numRuns: 6 },
  ));

it('takes a stride from the middle of a take before an equal one at either end', async () => {
  const { edit } = await editing(take(WALKS));
  const { from, to } = (await edit({ frames: [0, 48], findLoop: true })).clips[0].loop;
  expect([from >= 6, to <= 42, to - from]).toEqual([true, true, 30]);
});

it('gives a mirrored walk the same phase as the walk', async () => {
  const { edit } = await editing(take(WALKS));
  const edits = { findLoop: true, rootMotion: 'remove' };
  const [own, other] = [await edit(edits), await edit(edits, await edit({ mirror: true }))];
  expect(furthestApart(own.player, other.player, 0, BODY)).toBeLessThan(2e-3);
});

it('closes a loop that was saved without its last frame, with its root at an even pace', async () => {
  const { edit } = await editing(createCharacter(['WalkForward']));
  const loop = await edit({ frames: [0, 29], findLoop: true });
  expect(wayOf(loop, 'root').z).toBeCloseTo(WALK_SPEED, 3);
  const inPlace = await edit({ rootMotion: 'remove' }, loop);
  expect(wrapOf(inPlace.player, inPlace.file).gap).toBeLessThan(1e-4);
});

it('finds no loop in less than a stride', async () => {
  const { edit } = await editing(take(WALKS));
  await expect(edit({ frames: [0, 20], findLoop: true })).rejects.toMatchObject({ code: 'NO_LOOP' });
});

it('is judged as a loop whatever its name, until a part is cut from it', async () => {
  const { project, edit } = await editing(take(WALKS));
  const kindOf = async ({ file }) => (await judgeFile(project, file)).clips[0].inferences.kind.value;
  const loop = await edit({ findLoop: true, rename: 'Take=Attack' });
  expect([await kindOf(loop), await kindOf(await edit({ frames: [0, 20] }, loop))]).toEqual(['loop', 'one-shot']);
});

it.skipIf(!hasCorpus)('makes a loop that passes from a CMU walk', async () => {
  const project = await projectWith();
  const [source, to] = ['cmu-walk/07_01.bvh', 'mesh2motion/human-male.glb'].map((path) => corpusPath('corpus', path));
  const { glb } = await retargetFiles(project, { sources: [source], to, sourceMaps: [], minQuality: 'good' });
  const retargeted = await openBytes(project, glb, 'take.glb');
  const { file, player } = await edited(project, retargeted, { findLoop: true, rootMotion: 'remove' });
  const [{ findings, skipped }] = (await judgeFile(project, file)).clips;
  expect(findings.filter(({ severity }) => severity !== 'info')).toEqual([]);
  expect([...findings, ...skipped].map(({ rule }) => rule)).not.toContain('loop-seam');
  expect(wrapOf(player, file).jolt).toBeLessThan(1);
});
