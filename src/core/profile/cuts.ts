import { lazy } from '../base/lazy.js';
import { type FrameRange, median, quantile, rangesWhere, shareWhere } from '../base/series.js';
import { joltsOf, largeJointsOf } from '../measure/jolts.js';
import type { SampledClip } from '../measure/sampled-clip.js';

// A blow builds up and follows through. A cut does not: no velocity before it or after it explains the step.

/** Metres at the reference height: the least jolt that is looked at, and one that changes the pose. */
export const [LEAST_CUT, CHANGES_POSE] = [0.02, 0.1];
/** A cut is this many times any other jolt within so many strides. */
const [CONTRAST, AROUND] = [7, 3];

/** A step this many times those beside it comes out of nothing and leads to nothing. */
export const ABRUPT = 4;

/** With fewer large joints, one of them is the whole body, and a bow's string may be that one. */
const LEAST_JOINTS = 6;

export interface Cut {
  /** The last frame before it and the first after. */
  between: FrameRange;
  /** Its jolt, in metres at the reference height. */
  size: number;
  /** How many times the larger of the steps beside it its own is. */
  abruptness: number;
}

/** Several cuts in a row hide each other. Each is still this many times the usual jolt within so many strides. */
const [BURST_CONTRAST, BURST_AROUND] = [15, 10];
/** And its step is this many times those beside it, which a kick's is not. */
const BURST_STEP = 1.8;

/** The moments at which the body as a whole jumps, and with `isCrowded` those that come in a burst. */
export const jumpsOf = lazy((clip: SampledClip): (Cut & { isCrowded: boolean })[] => {
  const { frames, stride, motion } = clip;
  if (largeJointsOf(clip.character).length < LEAST_JOINTS) return [];
  const { steps, jolts } = joltsOf(clip);
  const jumps: (Cut & { isCrowded: boolean })[] = [];
  for (let frame = 0; frame < frames; frame++) {
    const size = jolts[frame];
    if (size < LEAST_CUT) continue;
    const near = (series: Float32Array, from: number, to: number): number[] => [
      ...series.subarray(Math.max(frame - to, 0), Math.max(frame - from + 1, 0)),
      ...series.subarray(frame + from, frame + to + 1),
    ];
    const abruptness = steps[frame] / Math.max(0, ...near(steps, stride, stride));
    // At an end, only one side shows the velocity, and any move that starts at speed is a jolt.
    const isAtEnd = frame < motion.timeline.firstKeyed + 2 * stride || frame + stride >= frames;
    const isPeak =
      size >= Math.max(...near(jolts, 1, stride)) && frame - (jumps.at(-1)?.between[1] ?? -Infinity) > stride;
    if (!isPeak || (isAtEnd && !(abruptness > CONTRAST))) continue;
    const isAlone =
      abruptness > 1 && size > CONTRAST * Math.max(0, ...near(jolts, stride + Number(isAtEnd), AROUND * stride));
    const isCrowded =
      !isAlone &&
      abruptness > BURST_STEP &&
      size > Math.max(2 * LEAST_CUT, BURST_CONTRAST * median(near(jolts, 1, BURST_AROUND * stride)));
    if (isAlone || isCrowded) jumps.push({ between: [frame - stride, frame], size, abruptness, isCrowded });
  }
  return jumps;
});

export const cutsOf = lazy((clip: SampledClip): Cut[] => jumpsOf(clip).filter(({ isCrowded }) => !isCrowded));

/** A frame is held if its step is under this share of the largest. Stop motion holds this share of its frames, or more. */
const [HELD, MOSTLY_HELD] = [0.01, 0.4];

/** Whether the body moves only in single steps between held poses, as in stop motion. */
export const isStepped = lazy((clip: SampledClip): boolean => {
  const { steps } = joltsOf(clip);
  const held = HELD * quantile(steps, 1);
  const moves = rangesWhere(clip.frames, (frame) => steps[frame] > held);
  const isMostlyHeld = shareWhere(clip.frames, (frame) => steps[frame] <= held) > MOSTLY_HELD;
  // A single step into the last frame is all that is left of a motion.
  const isOnlyAtEnd = moves.length === 1 && moves[0][1] === clip.frames - 1;
  return isMostlyHeld && moves.length > 0 && !isOnlyAtEnd && moves.every(([from, to]) => to - from < 2 * clip.stride);
});

/** Strides at an end that may belong to the take beside it on the timeline. */
const MOST_BLED = 3;

/** The cuts that part a few frames at either end from the rest. A clip that is cut elsewhere too is made so. */
export const bleedsOf = lazy((clip: SampledClip): Cut[] => {
  const reach = MOST_BLED * clip.stride;
  const cuts = cutsOf(clip).filter(({ size }) => size > CHANGES_POSE);
  const isBled = ({ between: [from, to], abruptness }: Cut): boolean =>
    abruptness > CONTRAST && (from < clip.motion.timeline.firstKeyed + reach || to >= clip.frames - reach);
  return clip.frames > 4 * reach && cuts.every(isBled) && !isStepped(clip) ? cuts : [];
});
