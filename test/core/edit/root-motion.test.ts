import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { furthestApart, momentsOf } from '../../../bench/oracles/edits.js';
import { WALK_SPEED } from '../../../fixtures/acting.js';
import { bvhClip } from '../../../fixtures/bvh.js';
import { createCharacter } from '../../../fixtures/character.js';
import { seededRandom } from '../../../fixtures/random.js';
import { randomTurn, turnAxes } from '../../../fixtures/same-body.js';
import { validateGltf } from '../../../src/core/formats/gltf/validate.js';
import { BODY, editing, placeOf, take, wayOf } from '../../support/edits.js';
import { SEEDED } from '../../support/helpers.js';

const FEW = { ...SEEDED, numRuns: 8 };
const WALKS = Array(3).fill('WalkForward');
const between = (min, max) => fc.integer({ min: min * 100, max: max * 100 }).map((value) => value / 100);

function withOddAxes(document, seed) {
  const random = seededRandom(seed);
  return turnAxes(document, () => randomTurn(random));
}

/** Radians about the vertical, by the line between the hips. */
function headingOf(written, share) {
  const { x, z } = placeOf(written, 'thigh_l', share).sub(placeOf(written, 'thigh_r', share));
  return Math.atan2(-z, x);
}

describe('extract', () => {
  it('moves no joint by 0.1 mm, between frames too, on any course, axes and joint axes', () =>
    fc.assert(
      fc.asyncProperty(
        fc.record({ bearing: between(-3, 3), turning: between(-3, 3), climbing: between(0, 0.5) }),
        fc.subarray(['x', 'y', 'z', 'yaw'], { minLength: 1 }),
        fc.nat(),
        async (course, axes, seed) => {
          const { source, edit } = await editing(withOddAxes(take(WALKS, course), seed));
          const result = await edit({ rootMotion: 'extract', axes });
          expect(furthestApart(source.player, result.player, 0, BODY)).toBeLessThan(1e-4);
        },
      ),
      FEW,
    ));

  it('gives the root the travel, and leaves the bob on the hips', async () => {
    const result = await (await editing(take(WALKS))).edit({ rootMotion: 'extract' });
    for (const share of momentsOf(1, 7))
      expect(placeOf(result, 'root', share).distanceTo({ x: 0, y: 0, z: 3 * WALK_SPEED * share })).toBeLessThan(1e-3);
  });

  it('adds a root joint to a rig with none', async () => {
    const { source, edit } = await editing(bvhClip('WalkForward'), {}, 'walk.bvh');
    const result = await edit({ rootMotion: 'extract' });
    expect(result.player.names).toEqual([...source.player.names, 'root']);
    expect(wayOf(result, 'root').z).toBeCloseTo(WALK_SPEED, 3);
    expect(furthestApart(source.player, result.player, 0, [...source.player.names.keys()])).toBeLessThan(1e-4);
    expect((await validateGltf(result.glb)).filter(({ severity }) => severity === 'error')).toEqual([]);
  });
});

describe('remove', () => {
  it.each([
    ['x,z', [0, 0.9, 0], 1.5],
    ['x', [0, 0.9, 2 * Math.sin(1.5)], 1.5],
    ['y,yaw', [2 - 2 * Math.cos(1.5), 0, 2 * Math.sin(1.5)], 0],
    ['x,y,z,yaw', [0, 0, 0], 0],
  ])('along %s leaves the other axes of a climbing turn', async (axes, [x, y, z], turn) => {
    const { edit } = await editing(take(WALKS, { turning: 0.5, climbing: 0.3 }));
    const result = await edit({ rootMotion: 'remove', axes });
    expect(wayOf(result, 'pelvis').distanceTo({ x, y, z })).toBeLessThan(2e-3);
    expect(headingOf(result, 1) - headingOf(result, 0)).toBeCloseTo(turn, 2);
  });

  it('gives the walk that was made in place, bob and all', async () => {
    const inPlace = await editing(take(Array(3).fill('Walk')));
    const result = await (await editing(take(WALKS))).edit({ rootMotion: 'remove', axes: 'x,y,z,yaw' });
    expect(furthestApart(inPlace.source.player, result.player, 0, BODY)).toBeLessThan(1e-4);
  });
});

describe('add', () => {
  it('gives the travel that the feet imply, which remove takes back to 1 mm', () =>
    fc.assert(
      fc.asyncProperty(between(-3, 3), fc.nat(), async (bearing, seed) => {
        const { source, edit } = await editing(withOddAxes(take(['Walk'], { bearing }), seed));
        const added = await edit({ rootMotion: 'add' });
        const expected = { x: WALK_SPEED * Math.sin(bearing), y: 0, z: WALK_SPEED * Math.cos(bearing) };
        expect(wayOf(added, 'pelvis').distanceTo(expected)).toBeLessThan(0.04);
        const removed = await edit({ rootMotion: 'remove' }, added);
        expect(furthestApart(source.player, removed.player, 0, BODY)).toBeLessThan(1e-3);
      }),
      FEW,
    ));

  it.each(['Idle', 'WalkForward'])('refuses %s', async (act) => {
    const { edit } = await editing(createCharacter([act]));
    await expect(edit({ rootMotion: 'add' })).rejects.toMatchObject({ code: 'EDIT_IMPOSSIBLE' });
  });
});
