import { Vector3 } from '../base/algebra.js';
import { between, type FrameRange, median, rangesWhere } from '../base/series.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { footTracksOf } from '../profile/contacts.js';
import { floorOf } from '../profile/floor.js';
import { shiftAt } from '../profile/slide.js';
import { standingOf } from '../profile/stance.js';
import { soundRangeOf } from '../profile/stray-frames.js';
import { scaleOf } from '../rig/size.js';
import { bridged } from './bridge.js';

// Lengths are metres at the reference height.
/** A sole slower than these a second, along the floor and upwards, is standing on something. */
const [STILL_SPEED, STILL_CLIMB] = [0.35, 0.1];
/** That something is the floor if the first step is this near it, and each later one this near the step before. */
const [FIRST_STEP, NEXT_STEP] = [0.15, 0.05];
/** Two feet that stand together are left this far from their mean height. */
const UNEVENNESS = 0.005;
/** A sole that goes further under the floor than this takes the floor down with it. */
const DEEPEST_DIP = 0.01;
/** Seconds from a step, beyond which it says nothing of the floor. */
const NEAR_STEP = 0.4;
/** Seconds in which a foot takes weight. */
const LANDING = 0.06;

/** The frames on which each foot stands still on the floor, wherever the capture has put that. */
function stepsOf(clip: SampledClip, soles: Float32Array[]): FrameRange[][] {
  const { stride, fps } = clip;
  const scale = scaleOf(clip.character);
  const [first, last] = soundRangeOf(clip);
  const candidates = footTracksOf(clip).flatMap((track, foot) =>
    rangesWhere(clip.frames, (frame) => {
      const [from, to] = [Math.max(frame - stride, first), Math.min(frame + stride, last)];
      const moved = new Vector3();
      for (let at = from + 1; at <= to; at++) moved.add(new Vector3(...shiftAt(clip, track, at)));
      const allowance = (scale * (to - from)) / fps;
      const isStill =
        moved.length() <= STILL_SPEED * allowance &&
        Math.abs(soles[foot][to] - soles[foot][from]) <= STILL_CLIMB * allowance;
      return frame >= first && frame <= last && isStill && standingOf(clip)[frame] === 1;
    })
      .filter(([from, to]) => to - from >= Math.min(2 * stride, last - first))
      .map((range) => ({ foot, range, level: median(soles[foot].subarray(range[0], range[1] + 1)) })),
  );
  const steps: typeof candidates = [];
  for (const step of candidates.sort((a, b) => a.range[0] - b.range[0] || a.level - b.level)) {
    const others = soles.map((heights) => median(heights.subarray(step.range[0], step.range[1] + 1)));
    const isFloor = [steps[0], steps.at(-1)].some((known) =>
      known
        ? Math.abs(step.level - known.level) < NEXT_STEP * scale
        : Math.abs(step.level - floorOf(clip).value) < FIRST_STEP * scale,
    );
    if (isFloor && step.level < Math.min(...others) + NEXT_STEP * scale) steps.push(step);
  }
  return soles.map((_, foot) => steps.filter((step) => step.foot === foot).map(({ range }) => range));
}

/** Whether every step is taken at the floor's height already, as in an authored clip. */
export function stepsOnFloor(clip: SampledClip, soles: Float32Array[]): boolean {
  return stepsOf(clip, soles).every((ranges, foot) =>
    ranges.every(
      ([from, to]) =>
        Math.abs(median(soles[foot].subarray(from, to + 1)) - floorOf(clip).value) <
        DEEPEST_DIP * scaleOf(clip.character),
    ),
  );
}

/** Heights of a capture's soles above its own floor, which is often not at zero and seldom level. */
export function levelSoles(clip: SampledClip, soles: Float32Array[]): Float32Array[] {
  const { frames, fps } = clip;
  const weights = stepsOf(clip, soles).map((ranges) => {
    const own = new Float32Array(frames);
    for (const [from, to] of ranges) {
      for (let frame = from; frame <= to; frame++) {
        const inside = Math.min(from > 0 ? frame - from : Infinity, to < frames - 1 ? to - frame : Infinity) + 1;
        own[frame] = Math.min(inside / (LANDING * fps), 1);
      }
    }
    return own;
  });
  const floor = floorOf(clip).value;
  const reach = Math.round(NEAR_STEP * fps);
  const fromStep = new Float32Array(frames).map((_, frame) => (weights.some((own) => own[frame] > 0) ? 0 : reach));
  for (let at = 1; at < frames; at++) fromStep[at] = Math.min(fromStep[at], fromStep[at - 1] + 1);
  for (let at = frames - 2; at >= 0; at--) fromStep[at] = Math.min(fromStep[at], fromStep[at + 1] + 1);
  const levels = bridged(
    clip,
    Array.from({ length: frames }, (_, frame) => {
      const total = weights.reduce((sum, own) => sum + own[frame], 0);
      return total > 0
        ? weights.reduce((sum, own, foot) => sum + own[frame] * soles[foot][frame], 0) / total - floor
        : undefined;
    }),
  ).map((level, frame) => {
    const lowest = Math.min(...soles.map((heights) => heights[frame] - floor + DEEPEST_DIP * scaleOf(clip.character)));
    // Near a step the floor is known, and a dip is a toe that the capture has bent into it.
    return level - Math.max(level - lowest, 0) * between(fromStep[frame], reach / 2, reach || 1);
  });
  const slack = UNEVENNESS * scaleOf(clip.character);
  return soles.map((heights, foot) =>
    heights.map((height, frame) => {
      const clearance = Math.max(height - floor - levels[frame], -slack);
      return clearance - weights[foot][frame] * Math.max(clearance - slack, 0);
    }),
  );
}
