import { lazy } from '../base/lazy.js';
import { bodyOf } from '../rig/body.js';
import { limbsOf } from '../rig/limbs.js';
import { sizeOf } from '../rig/size.js';
import type { SampledClip } from './sampled-clip.js';

/** From each frame to the next, the speed of the fastest limb's end against the hips, in character sizes a second. */
export const limbSpeedOf = lazy(({ character, motion, frames, fps }: SampledClip): Float32Array => {
  const speeds = new Float32Array(Math.max(frames - 1, 0));
  const hips = motion.path(Math.max(bodyOf(character).hips, 0));
  const perSecond = fps / sizeOf(character).value;
  for (const { chain } of limbsOf(character)) {
    const end = motion.path(chain[chain.length - 1]);
    for (let step = 0; step < speeds.length; step++) {
      let squared = 0;
      for (let at = step * 3; at < step * 3 + 3; at++)
        squared += (end[at + 3] - end[at] - hips[at + 3] + hips[at]) ** 2;
      speeds[step] = Math.max(speeds[step], Math.sqrt(squared) * perSecond);
    }
  }
  return speeds;
});
