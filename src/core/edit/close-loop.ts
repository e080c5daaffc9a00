import type { Clip } from '../formats/clip.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { slideSpeedOf } from '../profile/slide.js';
import { bearsOnFeet } from '../profile/support.js';
import { scaleOf } from '../rig/size.js';
import { holdFeet } from './hold-feet.js';
import { closeSeam } from './loops.js';
import { keepHeights } from './placement.js';
import type { Sample } from './sample.js';

/** Closes a loop's seam. That bends the legs, so the feet are put back on the floor, and held if they now slide more. */
export function closeLoop(open: SampledClip, sample: Sample): Clip {
  const keys = closeSeam(open);
  if (!bearsOnFeet(open)) return keys;
  const level = sample(keepHeights(open, sample(keys)));
  const slides = slideSpeedOf(level) > 1.1 * slideSpeedOf(open) + 0.02 * scaleOf(open.character);
  return slides ? holdFeet(level, sample) : level.motion.clip;
}
