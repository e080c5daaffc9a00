import { lazy } from '../base/lazy.js';
import { type FrameRange, highest, median, quantile, rangesWhere } from '../base/series.js';
import { type Ground, length2 } from '../measure/displacement.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { bodyOf } from '../rig/body.js';
import { scaleOf } from '../rig/size.js';
import { type FootTrack, footTracksOf } from './contacts.js';
import { hasContacts } from './ground.js';
import { kindOf } from './kind.js';
import { movesAs } from './movement.js';
import { type Plant, plantsOf, shiftAt } from './slide.js';
import { soundRangeOf } from './stray-frames.js';
import { hasFloor } from './subject.js';
import { measuredSpeedOf, SLOWEST_GAIT, travelOf, treadmillOf } from './travel.js';

/** When one foot is on the ground. */
export interface Footsteps {
  joint: number;
  /** Each stance. In a loop, one that crosses the wrap is two ranges. */
  ranges: FrameRange[];
  /** The frames on which it lands, and the last frames before it lifts. A loop's last frame counts as its first. */
  strikes: number[];
  lifts: number[];
}

// Lengths are metres at the reference height. None is counted in frames, so the frame rate does not matter.

/** A foot has turned round once it has come back by this share of its whole stride. */
const TURNING_SHARE = 0.3;
/** A sole is down within this of the lowest that it gets in that stance. */
const DOWN = 0.025;
/** A sole that still moves over the ground is down only within this of where it stands. */
const SKIMMING = 0.01;
/** A sole that moves over the ground at less than this share of the body's speed is still. */
const STILL_SHARE = 0.25;
/** A foot that passes back under the body further than this above the others' ground is in the air. */
const HIGHEST_GROUND = 0.15;
/** Between two stances a foot goes this far over the ground, or this high. Less is a shuffle within one stance. */
const [LEAST_STEP, LEAST_LIFT] = [0.1, 0.05];
/** Seconds. Outside a gait, a foot that is low for less only brushes the ground. */
const SHORTEST_STANCE = 0.06;

/** The clip's frames in playing order: a loop's three times over, so that the middle cycle has a past and a future. */
function playedFrames(clip: SampledClip, isLoop: boolean): { frames: number[]; from: number; to: number } {
  const [first, last] = soundRangeOf(clip);
  const cycle = Array.from({ length: last - first + Number(!isLoop) }, (_, at) => first + at);
  return isLoop
    ? { frames: [...cycle, ...cycle, ...cycle], from: cycle.length, to: 2 * cycle.length }
    : { frames: cycle, from: 0, to: cycle.length };
}

/** Per frame, the unit direction in which the body goes over the ground; undefined unless it keeps going. */
function courseOf(clip: SampledClip): Ground[] | undefined {
  const hips = clip.motion.path(bodyOf(clip.character).hips);
  const [groundX, groundZ] = treadmillOf(clip);
  // Half a second each way evens out the sway of the hips.
  const reach = Math.round(clip.fps / 2);
  const velocities = Array.from({ length: clip.frames }, (_, frame): Ground => {
    const isWhole = travelOf(clip).value === 'in-place' || clip.frames <= 4 * reach;
    const [from, to] = isWhole
      ? [0, clip.frames - 1]
      : [Math.max(frame - reach, 0), Math.min(frame + reach, clip.frames - 1)];
    const rate = clip.fps / (to - from || 1);
    return [(hips[to * 3] - hips[from * 3]) * rate - groundX, (hips[to * 3 + 2] - hips[from * 3 + 2]) * rate - groundZ];
  });
  const keepsGoing = velocities.every((velocity) => length2(velocity) > SLOWEST_GAIT * scaleOf(clip.character));
  return keepsGoing ? velocities.map(([x, z]): Ground => [x / length2([x, z]), z / length2([x, z])]) : undefined;
}

/** The stretches over which a series falls, from each peak to the next trough. Smaller swings than `least` do not count. */
export function fallingStretches(series: number[], least: number): FrameRange[] {
  const stretches: FrameRange[] = [];
  let [peak, trough, isFalling] = [0, 0, false];
  for (const [at, value] of series.entries()) {
    if (!isFalling && value >= series[peak]) peak = at;
    if (!isFalling && series[peak] - value > least) [trough, isFalling] = [at, true];
    if (isFalling && value < series[trough]) trough = at;
    if (isFalling && value - series[trough] > least) {
      stretches.push([peak, trough]);
      [peak, isFalling] = [at, false];
    }
  }
  return isFalling ? [...stretches, [peak, trough]] : stretches;
}

/**
 * In a gait a foot bears weight once each time that it passes back under the body (Zeni's method), however it bobs or
 * drags meanwhile. The stance is the part of that pass on which its sole is low.
 */
function gaitStances(clip: SampledClip, track: FootTrack, frames: number[], course: Ground[]): FrameRange[] {
  const { foot, heights } = track;
  const [path, hips] = [foot.joint, bodyOf(clip.character).hips].map((node) => clip.motion.path(node));
  const ahead = frames.map(
    (frame) =>
      (path[frame * 3] - hips[frame * 3]) * course[frame][0] +
      (path[frame * 3 + 2] - hips[frame * 3 + 2]) * course[frame][1],
  );
  const scale = scaleOf(clip.character);
  const stride = quantile(ahead, 0.98) - quantile(ahead, 0.02);
  const ground = Math.min(...footTracksOf(clip).map((track) => quantile(track.heights, 0.1)));
  const level = quantile(heights, 0.1);
  const speed = measuredSpeedOf(clip).value;
  const least = Math.max(TURNING_SHARE * stride, DOWN * scale);
  const passes = fallingStretches(ahead, least);
  // A foot that has come forward again as the clip ends may be landing.
  const after = passes.at(-1)?.[1] ?? 0;
  const front = after + (highest(ahead.slice(after).keys(), (at) => ahead[after + at]) ?? 0);
  if (ahead[front] > quantile(ahead, 1) - least && front < frames.length - 1) passes.push([front, frames.length - 1]);
  return passes.flatMap(([from, to]): FrameRange[] => {
    const pass = frames.slice(from, to + 1).map((frame) => heights[frame]);
    const lowest = quantile(pass, 0);
    // A pass that the clip's end cuts short may not have come down yet.
    const isCut = from === 0 || to === frames.length - 1;
    if (lowest > (isCut ? level + 2 * DOWN * scale : ground + HIGHEST_GROUND * scale)) return [];
    const standing = median(pass.filter((height) => height < lowest + DOWN * scale));
    // The lowest moment may be a toe that dips as it pushes off, so a sole a little higher is down too once it is still.
    const isDown = (height: number, at: number): boolean => {
      const slip = length2(shiftAt(clip, track, Math.min(frames[from + at] + clip.stride, clip.frames - 1))) * clip.fps;
      return height < (slip < STILL_SHARE * speed ? lowest + 2 * DOWN * scale : standing + SKIMMING * scale);
    };
    return [[from + pass.findIndex(isDown), from + pass.findLastIndex(isDown)]];
  });
}

/** Elsewhere, the frames on which the foot is planted, joined wherever it takes no real step between them. */
function plantedStances(clip: SampledClip, { track, ranges }: Plant, frames: number[]): FrameRange[] {
  const scale = scaleOf(clip.character);
  const planted = new Uint8Array(clip.frames);
  for (const [from, to] of ranges) planted.fill(1, from, to + 1);
  const stances: FrameRange[] = [];
  for (const [from, to] of rangesWhere(frames.length, (at) => planted[frames[at]] === 1)) {
    if ((to - from + 1) / clip.fps < SHORTEST_STANCE && frames.length > 2) continue;
    const before = stances.at(-1);
    const between = frames.slice((before?.[1] ?? from) + 1, from + 1);
    const moved = between
      .map((frame) => shiftAt(clip, track, frame))
      .reduce((sum, [x, z]): Ground => [sum[0] + x, sum[1] + z], [0, 0]);
    const lift =
      quantile(
        between.map((frame) => track.heights[frame]),
        1,
      ) - track.heights[frames[from]];
    if (before && length2(moved) < LEAST_STEP * scale && lift < LEAST_LIFT * scale) before[1] = to;
    else stances.push([from, to]);
  }
  return stances;
}

/** Empty for a clip that is not on its feet. */
export const footstepsOf = lazy((clip: SampledClip): Footsteps[] => {
  if (!hasFloor(clip.character) || !hasContacts(clip)) return [];
  const [first, last] = soundRangeOf(clip);
  const isLoop =
    kindOf(clip).value === 'loop' &&
    last - first > 1 &&
    first === clip.motion.timeline.firstKeyed &&
    last === clip.frames - 1;
  const { frames, from, to } = playedFrames(clip, isLoop);
  const course = plantsOf(clip).length > 0 && (isLoop || !movesAs(clip, 'action')) ? courseOf(clip) : undefined;
  return plantsOf(clip).map((plant) => {
    const stances = course ? gaitStances(clip, plant.track, frames, course) : plantedStances(clip, plant, frames);
    const within = (places: number[]): number[] => places.filter((at) => at >= from && at < to).map((at) => frames[at]);
    const down = new Uint8Array(frames.length);
    for (const [strike, lift] of stances) down.fill(1, strike, lift + 1);
    return {
      joint: plant.track.foot.joint,
      ranges: rangesWhere(clip.frames, (frame) => down[from + Math.max(frame - frames[0], 0)] === 1),
      strikes: within(stances.map(([strike]) => strike).filter((at) => at > 0)),
      lifts: within(stances.map(([, lift]) => lift).filter((at) => at < frames.length - 1)),
    };
  });
});
