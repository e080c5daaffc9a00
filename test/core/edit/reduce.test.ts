import { expect, it } from 'vitest';
import { reduceWithin, resampleWithin } from '../../../src/core/edit/reduce.js';
import { clipOf, editable, sampledTrack } from '../../support/clips.js';
import { hero } from '../../support/helpers.js';

async function strayed(play, a, b, joint, fps) {
  const [one, other] = [await play(a), await play(b)];
  const times = Array.from({ length: Math.round(one.duration * fps) + 1 }, (_, frame) => frame / fps);
  return Math.max(...times.map((time) => one.position(joint, time).distanceTo(other.position(joint, time))));
}

it('keeps no more keys of a parabola than its chord error demands', async () => {
  const { sample, node, play } = await editable(await hero('Idle'));
  // A chord of h seconds misses a curve of acceleration a by a·h²/8. The root carries the feet, which get 5 mm of the 10.
  const [acceleration, seconds, allowed] = [1, 4, 0.005];
  const fewest = Math.ceil(seconds / Math.sqrt((8 * allowed) / acceleration)) + 1;
  const track = sampledTrack(node('root'), 'translation', 481, 120, (time) => [0, 0, (acceleration * time ** 2) / 2]);
  const { character, motion } = sample(clipOf(track));
  const { clip } = reduceWithin(character, motion, 0.01);
  expect(clip.tracks[0].times.length).toBeGreaterThanOrEqual(fewest);
  expect(clip.tracks[0].times.length).toBeLessThanOrEqual(1.1 * fewest);
  expect(await strayed(play, motion.clip, clip, 'ball_l', 120)).toBeLessThanOrEqual(allowed + 1e-6);
});

it.each(['Walk', 'Wave', 'Jump'])('holds a %s within its budget, as three.js plays it', async (act) => {
  const { clip: source, play } = await editable(await hero(act));
  const { character, motion } = source;
  const { clip, error } = reduceWithin(character, motion, 0.02);
  const far = (joint, keys = clip) => strayed(play, motion.clip, keys, joint, 30);
  const [hand, foot, head] = [await far('hand_r'), await far('ball_l'), await far('head')];
  expect(Math.max(hand, foot)).toBeLessThanOrEqual(0.01);
  expect(Math.max(hand, foot, head)).toBeLessThanOrEqual(error);
  expect([error > 0.005, error <= 0.02]).toEqual([true, true]);
  expect(await far('hand_r', (await resampleWithin(character, motion, 1e-4)).clip)).toBeLessThanOrEqual(1e-4);
});

it('keeps a steady spin turning the same way, and leaves a straight line two keys', async () => {
  const { sample, node, play } = await editable(await hero('Idle'));
  const spin = sampledTrack(node('root'), 'rotation', 61, 30, (time) => [0, Math.sin(3 * time), 0, Math.cos(3 * time)]);
  const line = sampledTrack(node('root'), 'translation', 61, 30, (time) => [time, 0, 0]);
  const { character, motion } = sample(clipOf(spin, line));
  const { clip } = reduceWithin(character, motion, 0.01);
  // Twelve radians in spans of less than a half turn take four spans.
  expect(clip.tracks.map(({ times }) => times.length)).toEqual([5, 2]);
  expect(await strayed(play, motion.clip, clip, 'hand_r', 30)).toBeLessThan(1e-4);
});
