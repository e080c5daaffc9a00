import fc from 'fast-check';
import { expect, it } from 'vitest';
import { createCharacter } from '../../../fixtures/character.js';
import { movedInWorld, replaceTracks, turnedInWorld } from '../../../src/core/edit/keys.js';
import { tidyQuaternions } from '../../../src/core/edit/quaternions.js';
import { sliceClip } from '../../../src/core/edit/slice.js';
import { anyTurn, anyVector, clipOf, editable, sampledTrack } from '../../support/clips.js';
import { nodeNamed, SEEDED } from '../../support/helpers.js';

it('moves and turns in world space under a turned, scaled root, in any order with a slice', async () => {
  const document = createCharacter(['Walk']);
  nodeNamed(document, 'root').setScale([2, 2, 2]).setRotation([0, 0.6, 0, 0.8]);
  const { clip, sample, node, play } = await editable(document);
  const source = await play(clip.motion.clip);
  const wrist = node('hand_l');
  await fc.assert(
    fc.asyncProperty(
      anyVector,
      anyTurn,
      fc.shuffledSubarray([0, 1, 2], { minLength: 3 }),
      async (offset, turn, order) => {
        const edits = [
          (keys) => replaceTracks(keys, [movedInWorld(sample(keys).motion, wrist, () => offset)]),
          (keys) => replaceTracks(keys, [turnedInWorld(sample(keys).motion, wrist, () => turn)]),
          (keys) => sliceClip(keys, 0.2, 0.8),
        ];
        const result = await play(order.reduce((keys, at) => edits[at](keys), clip.motion.clip));
        for (const time of [0, 0.3, 0.6]) {
          const [place, rotation] = [source.position('hand_l', time + 0.2), source.rotation('hand_l', time + 0.2)];
          expect(result.position('hand_l', time).distanceTo(place.add(offset))).toBeLessThan(1e-4);
          expect(result.rotation('hand_l', time).angleTo(rotation.premultiply(turn))).toBeLessThan(2e-3);
          expect(result.position('hand_r', time).distanceTo(source.position('hand_r', time + 0.2))).toBeLessThan(1e-4);
        }
      },
    ),
    { ...SEEDED, numRuns: 12 },
  );
  // No edit wrote to the arrays that it was given.
  expect((await play(clip.motion.clip)).position('hand_l', 0.5)).toEqual(source.position('hand_l', 0.5));
});

it('tidies quaternions to the same rotations, at unit length and with no change of sign, once and for all', () => {
  const anyKey = fc.tuple(anyTurn, fc.constantFrom(1, -1, 0.5, -3));
  fc.assert(
    fc.property(fc.array(anyKey, { minLength: 2 }), (keys) => {
      const stored = (_, key) => keys[key][0].toArray().map((part) => part * keys[key][1]);
      const tidy = tidyQuaternions(clipOf(sampledTrack(0, 'rotation', keys.length, 30, stored)));
      const results = keys.map(([turn], key) => turn.clone().fromArray(tidy.tracks[0].values, 4 * key));
      for (const [key, result] of results.entries()) {
        expect([result.length(), Math.abs(result.dot(keys[key][0]))]).toEqual(Array(2).fill(expect.closeTo(1, 5)));
        expect(result.dot(results[key - 1] ?? result)).toBeGreaterThan(-1e-6);
      }
      expect(tidyQuaternions(tidy).tracks[0]).toBe(tidy.tracks[0]);
    }),
    SEEDED,
  );
});
