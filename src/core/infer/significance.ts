import { lazy } from '../base/lazy.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { activityOf, type Signal } from '../measure/signals.js';

/** A tenth of a degree or a millimetre in all shows to nobody. In signal units. */
const LEAST_MOTION = 0.1;

/** A joint whose reach is under this share of the character's size is a finger, an eyelid or the like. */
const MINOR_REACH = 0.07;

export function isMajor(signal: Signal): boolean {
  return signal.isRoot || signal.reach >= MINOR_REACH;
}

/** Whether anything visible moves: in all, by more than a tenth of a degree, a millimetre or the like. */
export const movesAtAll = lazy(
  (clip: SampledClip): boolean =>
    (activityOf(clip).reduce((sum, step) => sum + step, 0) * 30) / clip.fps > LEAST_MOTION,
);
