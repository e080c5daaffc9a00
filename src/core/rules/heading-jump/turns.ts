import { lazy } from '../../base/lazy.js';
import { highest } from '../../base/series.js';
import { orientationOf } from '../../measure/heading.js';
import type { SampledClip } from '../../measure/sampled-clip.js';
import { soundRangeOf } from '../../profile/stray-frames.js';

/** Degrees in a stride below which a turn is only sway. */
const LEAST_TURN = 1;

export interface Turn {
  /** The frame that the turn arrives on. */
  frame: number;
  /** Degrees in one stride, a thirtieth of a second or one frame if that is longer. */
  degrees: number;
  /** The larger turn in the same direction in the strides before and after. */
  beside: number;
}

/** Each local peak of turning speed. */
export const turnsOf = lazy((clip: SampledClip): Turn[] => {
  const { heading } = orientationOf(clip);
  const { stride } = clip;
  const [first, last] = soundRangeOf(clip);
  const turn = (end: number): number =>
    heading[Math.min(Math.max(end, first), last)] - heading[Math.min(Math.max(end - stride, first), last)];
  const turns: Turn[] = [];
  // A step resampled from a slower rate spills into the next frames.
  const apart = stride + (stride >> 1);
  for (let end = first + 1; end <= last; end++) {
    const degrees = Math.abs(turn(end));
    if (
      degrees < LEAST_TURN ||
      (stride > 1 && (Math.abs(turn(end - 1)) >= degrees || Math.abs(turn(end + 1)) > degrees))
    )
      continue;
    const within = Array.from({ length: Math.min(stride, end - first) }, (_, back) => end - back);
    const frame = highest(within, (at) => Math.abs(heading[at] - heading[at - 1])) ?? end;
    const sign = Math.sign(turn(end));
    turns.push({ frame, degrees, beside: Math.max(sign * turn(end - apart), sign * turn(end + apart), 0) });
  }
  return turns;
});
