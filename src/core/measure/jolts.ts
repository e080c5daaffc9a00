import { lazy } from '../base/lazy.js';
import { bodyOf } from '../rig/body.js';
import type { Character } from '../rig/character.js';
import { reachOf, scaleOf } from '../rig/size.js';
import type { SampledClip } from './sampled-clip.js';

/** Shares of the character's size. A joint that moves less of the body, on a parent that does too, is a finger or the like. */
const [LEAST_REACH, LEAST_PARENT_REACH] = [0.07, 0.15];

/** The joints whose places give the pose as it is seen from across a room. */
export const largeJointsOf = lazy((character: Character): number[] => {
  const [reach, { parents }] = [reachOf(character), character.model.rig];
  return bodyOf(character).joints.filter(
    (joint) => reach[joint] > LEAST_REACH || reach[parents[joint]] > LEAST_PARENT_REACH,
  );
});

/** Root mean squares over the large joints, for the stride into each frame, in world metres at the reference height. */
export interface Jolts {
  /** How far they move. */
  steps: Float32Array;
  /** How far that move is from every blend of the move before it and the move after it. At an end, there is one of those. */
  jolts: Float32Array;
}

export const joltsOf = lazy(({ character, motion, frames, stride }: SampledClip): Jolts => {
  const [steps, jolts] = [new Float32Array(frames), new Float32Array(frames)];
  const joints = largeJointsOf(character);
  const first = motion.timeline.firstKeyed + stride;
  for (const joint of joints) {
    const path = motion.path(joint);
    for (let frame = first; frame < frames; frame++) {
      const before = frame - stride >= first ? frame - stride : frame + stride;
      const after = frame + stride < frames ? frame + stride : before;
      if (before >= frames) continue;
      let [span, along, off] = [0, 0, 0];
      for (let k = 0; k < 3; k++) {
        const move = path[frame * 3 + k] - path[(frame - stride) * 3 + k];
        const from = path[before * 3 + k] - path[(before - stride) * 3 + k];
        const to = path[after * 3 + k] - path[(after - stride) * 3 + k];
        span += (to - from) ** 2;
        along += (move - from) * (to - from);
        off += (move - from) ** 2;
        steps[frame] += move * move;
      }
      const share = Math.min(Math.max(along / (span || 1), 0), 1);
      jolts[frame] += Math.max(off - 2 * share * along + share * share * span, 0);
    }
  }
  const root = (sum: number): number => Math.sqrt(sum / (joints.length || 1)) / scaleOf(character);
  return { steps: steps.map(root), jolts: jolts.map(root) };
});
