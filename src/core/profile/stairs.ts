import { lazy } from '../base/lazy.js';
import { footPathsOf } from '../measure/foot-paths.js';
import { lowestOf } from '../measure/lowest.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { bodyOf } from '../rig/body.js';
import { scaleOf } from '../rig/size.js';
import { standingOf } from './stance.js';

/** Metres at the reference height: about one stair. */
const LEAST_RISE = 0.12;
/** A foot is planted if it rises at under this share of the body's mean rate. */
const PLANTED = 0.3;

/**
 * Whether the body ends on another level than it starts on, and gets there on planted feet: by stairs, a slope or a
 * ladder. A path that drifts takes the planted feet along.
 */
export const takesStairs = lazy((clip: SampledClip): boolean => {
  const { character, motion, frames } = clip;
  const [last, feet] = [frames - 1, footPathsOf(clip)];
  if (feet.length === 0) return false;
  const hips = motion.path(bodyOf(character).hips);
  const { heights } = lowestOf(clip);
  const rise = hips[last * 3 + 1] - hips[1];
  const least = Math.min(Math.abs(rise), Math.sign(rise) * (heights[last] - heights[0]));
  if (!(least > LEAST_RISE * scaleOf(character)) || !standingOf(clip)[0] || !standingOf(clip)[last]) return false;
  const rate = rise / last;
  let [pushed, carried] = [0, 0];
  for (let frame = 1; frame < frames; frame++) {
    const rises = feet.map((foot) => (foot.heights[frame] - foot.heights[frame - 1]) / rate);
    if (rises.some((own) => Math.abs(own) < PLANTED)) pushed += hips[frame * 3 + 1] - hips[frame * 3 - 2];
    if (rises.some((own) => Math.abs(own - 1) < PLANTED)) carried++;
  }
  return pushed / rise > 0.5 && carried < frames / 2;
});
