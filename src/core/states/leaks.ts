import { lazy } from '../base/lazy.js';
import { highest } from '../base/series.js';
import type { Track } from '../formats/clip.js';
import { morphReachOf } from '../measure/deviation.js';
import { quaternionAngle } from '../motion/interpolate.js';
import { parentScale } from '../motion/kinematics.js';
import { POSE, POSE_OFFSET, type Rig } from '../motion/model.js';
import type { Channel } from '../motion/motion.js';
import { bodyOf } from '../rig/body.js';
import { plainName } from '../rig/names.js';
import { reachOf, sizeOf } from '../rig/size.js';
import type { Member } from './open-set.js';

/** A property that one clip leaves away from its rest, and the next does not key. */
export interface Leak {
  node: number;
  path: Track['path'];
  /** About how far that displaces the body, in world units. */
  distance: number;
}

const plainNamesOf = lazy(({ names }: Rig): string[] => names.map(plainName));

/** By name, and as stored, since putting a clip on another body fills in what it does not key. */
const keyedBy = lazy(
  ({ stored: { keys, model } }: Member) =>
    new Set(keys.tracks.map(({ node, path }) => `${plainNamesOf(model.rig)[node]} ${path}`)),
);

function distanceFromRest(
  { clip: { character } }: Member,
  { node, path, size, values }: Channel,
  frame: number,
): number {
  const { rig, parts } = character.model;
  const value = values.subarray(frame * size, (frame + 1) * size);
  if (path === 'weights') {
    const [rest, reaches] = [
      parts.find((part) => part.node === node)?.restWeights,
      morphReachOf(character.model).get(node),
    ];
    return Math.max(0, ...value.map((weight, at) => Math.abs(weight - (rest?.[at] ?? 0)) * (reaches?.[at] ?? 0)));
  }
  if (!bodyOf(character).drivers.has(node)) return 0;
  const rest = rig.rest.subarray(node * POSE + POSE_OFFSET[path]);
  const reach = reachOf(character)[node] * sizeOf(character).value;
  if (path === 'rotation') return 2 * reach * Math.sin(quaternionAngle(value, 0, rest, 0) / 2);
  if (path === 'scale') return reach * Math.max(...value.map((own, k) => Math.abs(own / (rest[k] || 1) - 1)));
  return parentScale(rig, node) * Math.hypot(...value.map((own, k) => own - rest[k]));
}

/** What stays as `from` left it, on its last frame or on any, in a runtime that writes only what is keyed. */
export function leaksBetween(from: Member, to: Member, isAtEnd: boolean): Leak[] {
  // The importers of other formats key every joint.
  if (!to.stored.format.startsWith('gl')) return [];
  // What a layer does not key is keyed by the rest of the stack.
  if ([from, to].some(({ use }) => use.over || use.under)) return [];
  const { motion, character, frames } = from.clip;
  const end = from.clock.speed < 0 ? 0 : frames - 1;
  const names = plainNamesOf(character.model.rig);
  return motion.channels.flatMap((channel) => {
    const { node, path, moves } = channel;
    const key = `${names[node]} ${path}`;
    if (keyedBy(to).has(key) || !keyedBy(from).has(key)) return [];
    const distanceAt = (frame: number): number => distanceFromRest(from, channel, frame);
    const frame = isAtEnd || !moves ? end : (highest(motion.timeline.times.keys(), distanceAt) ?? end);
    return { node, path, distance: distanceAt(frame) };
  });
}
