import { lazy } from '../base/lazy.js';
import { slerp } from '../motion/interpolate.js';
import { POSE, POSE_OFFSET, type Rig } from '../motion/model.js';
import type { Motion } from '../motion/motion.js';

/** One clip's share of a pose. */
export interface Contribution {
  motion: Motion;
  /** Seconds into the clip. */
  time: number;
  weight: number;
}

/** Each channel of a clip that poses a node, with its place in a local pose. */
const slotsOf = lazy(({ channels }: Motion) =>
  channels.flatMap(({ node, path, size, values, moves }) =>
    path === 'weights' ? [] : { at: node * POSE + POSE_OFFSET[path], size, values, moves },
  ),
);

/** The frame at or before a time, and the share of the way from it to the next. */
export function frameAt({ timeline: { times }, fps, frames }: Motion, time: number): [frame: number, share: number] {
  const frame = Math.max(Math.min(Math.floor(time * fps + 1e-6), frames - 2), 0);
  return [frame, frames < 2 ? 0 : Math.min(Math.max((time - times[frame]) / (times[frame + 1] - times[frame]), 0), 1)];
}

/** The value so far, and beside it the one that is mixed in. */
const pair = new Float64Array(8);

/** Moves `size` numbers of `pose` towards the second half of `pair`. */
function approach(pose: Float64Array, at: number, size: number, share: number): void {
  if (size === 4 && share < 1) {
    for (let k = 0; k < 4; k++) pair[k] = pose[at + k];
    slerp(pose, at, pair, 0, 4, share);
  } else for (let k = 0; k < size; k++) pose[at + k] += (pair[4 + k] - pose[at + k]) * share;
}

/**
 * The local pose of clips that play together, as three.js's AnimationMixer has it: each is interpolated into the
 * running mean of those before it, and the weight of those that do not key a property goes to its rest value.
 */
export function mixPose({ rest }: Rig, parts: Contribution[]): Float64Array {
  const pose = rest.slice();
  const totals = new Float64Array(rest.length);
  for (const { motion, time, weight } of parts) {
    const [frame, share] = frameAt(motion, time);
    for (const { at, size, values, moves } of weight > 0 ? slotsOf(motion) : []) {
      const from = frame * size;
      if (!moves) for (let k = 0; k < size; k++) pair[4 + k] = values[k];
      else if (size === 4) slerp(pair, 4, values, from, from + size, share);
      else
        for (let k = 0; k < size; k++) pair[4 + k] = values[from + k] * (1 - share) + values[from + size + k] * share;
      totals[at] += weight;
      approach(pose, at, size, weight / totals[at]);
    }
  }
  for (let at = 0; at < totals.length; at++) {
    if (totals[at] === 0 || totals[at] > 1 - 1e-9) continue;
    const size = at % POSE === POSE_OFFSET.rotation ? 4 : 3;
    pair.set(rest.subarray(at, at + size), 4);
    approach(pose, at, size, 1 - totals[at]);
  }
  return pose;
}
