import { DEGREES } from '../base/algebra.js';
import { chanceOf, SURE } from '../base/inference.js';
import { highest, median, quantile } from '../base/series.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { movementOf } from '../profile/movement.js';
import { sizeOf } from '../rig/size.js';
import { type Features, featuresOf, squaredGap, strideReader } from './loop-features.js';

// From each start, about 30 times a second, the search looks ahead for the moments at which the motion comes nearest to
// repeating. Each is scored against how far the body moves in between, so that stillness earns nothing.

const isSurelyIdle = (clip: SampledClip): boolean => chanceOf(movementOf(clip), 'idle') >= SURE;

/** A cycle of a take. Its last frame repeats its first. */
export interface Cycle {
  from: number;
  to: number;
  /** How far its ends differ in pose and velocity, as a share of how far its joints move. */
  mismatch: number;
  /** The root-mean-square distance between its ends' joints, in world units. */
  gap: number;
}

export interface LoopSearch {
  /** Best first. No two share more than half of their frames. */
  cycles: Cycle[];
  /** Whether the take steps, so that only its strides were searched. */
  isGait: boolean;
}

/** The most mismatch that closing the seam hides. */
export const MOST_MISMATCH = 0.4;
/** Seconds that a cycle may last: of a gait, and of anything else. */
const [GAIT_SECONDS, OTHER_SECONDS] = [
  [0.2, 3],
  [0.4, 12],
];
/** Feet step if each one's place under the body deviates by this share of the character's size. */
const LEAST_STRIDE = 0.03;
/** Seconds of stepping that make a take a gait, unless that is most of it. */
const LEAST_STEPPING = 1.5;
/** A cycle has at least this share of the take's usual stride and speed, or of its liveliest motion. */
const LEAST_VIGOUR = 0.5;
/** Joints that stay within this share of the size stand still, and within this only idle. */
const [STILL, IDLE] = [1e-4, 0.03];
/** Turning by this much in a cycle costs as much as a mismatch of 1: a straight one needs less bending. */
const COSTLY_TURN = 120 / DEGREES;
/** What each second costs, so that of equal cycles the shortest wins. */
const COST_A_SECOND = 0.004;
/** Seconds at either end of a take, where a performer starts, stops or leaves the cameras' sight, and what a stride costs there. */
const [EDGE, COST_AT_END] = [0.2, 0.05];
/** At a clip's ends velocity is known from one side only, and counts for this share. */
const ONE_SIDED = 0.1;
/** Starts that are tried outside a gait, whose cycles are longer to look through. */
const MOST_STARTS = 3000;
const MOST_CYCLES = 5;

interface Candidate extends Cycle {
  cost: number;
  /** The root-mean-square distance of its poses from their mean, as a share of the size. */
  spread: number;
}

const framesBetween = (from: number, to: number, step: number): number[] =>
  Array.from({ length: Math.ceil((to - from) / step) + 1 }, (_, at) => Math.min(from + at * step, to));

/** Which spans of samples are true strides of the take; undefined if the take does not step. */
function strideTest(clip: SampledClip, features: Features): ((from: number, to: number) => boolean) | undefined {
  const { frames, hips } = features;
  const strideOver = strideReader(features);
  const speedOver = (from: number, to: number): number =>
    (Math.hypot(hips[to].x - hips[from].x, hips[to].z - hips[from].z) * clip.fps) / (frames[to] - frames[from]);
  const rate = clip.fps / clip.stride;
  const second = Math.min(Math.round(rate), frames.length - 1);
  const starts = [...frames.keys()].slice(0, frames.length - second);
  const stepping = starts.filter((from) => strideOver(from, from + second) > LEAST_STRIDE);
  if (isSurelyIdle(clip) || stepping.length < Math.min(LEAST_STEPPING * rate, starts.length / 2)) return undefined;
  const stride = median(stepping.map((from) => strideOver(from, from + second)));
  const speed = median(stepping.map((from) => speedOver(from, from + second)));
  // On a treadmill the hips go nowhere, and only the stride tells.
  const leastSpeed = speed > 2 * stride ? LEAST_VIGOUR * speed : 0;
  return (from, to) => strideOver(from, to) > LEAST_VIGOUR * stride && speedOver(from, to) >= leastSpeed;
}

/** The ends at which the motion from sample `from` comes nearer to repeating than just before and after. */
function returnsTo(features: Features, from: number, [shortest, longest]: number[], fps: number): Candidate[] {
  const { frames, poses, velocities, width, bearings } = features;
  const last = frames.length - 1;
  const found: Candidate[] = [];
  let [poseSum, before, pending]: [number, number, Candidate?] = [0, 0];
  for (let to = from + 1; to <= last && frames[to] - frames[from] <= longest * fps; to++) {
    const pose = squaredGap(poses, width, from, poses, to);
    const weight = from === 0 || to === last ? ONE_SIDED : 1;
    const gap = pose + weight * squaredGap(velocities, width, from, velocities, to);
    poseSum += pose;
    if (pending && gap >= before) found.push(pending);
    pending = undefined;
    const seconds = (frames[to] - frames[from]) / fps;
    if (gap < before && seconds >= shortest) {
      const spread = Math.sqrt(poseSum / (to - from) / 2);
      const mismatch = Math.sqrt(gap) / (2 * spread);
      const turn = Math.acos(Math.cos(bearings[to] - bearings[from]));
      const cost = mismatch + turn / COSTLY_TURN + seconds * COST_A_SECOND;
      pending = { from, to, mismatch, gap: Math.sqrt(pose), spread, cost };
      if (to === last) found.push(pending);
    }
    before = gap;
  }
  return found.filter(({ spread }) => spread > STILL);
}

/** Moves a cycle's end to the frame, between those that were searched, that best matches its start. */
function refined(clip: SampledClip, { from, to, mismatch, gap }: Cycle): Cycle {
  const { stride, frames } = clip;
  if (stride === 1) return { from, to, mismatch, gap };
  const around = (frame: number): Features =>
    featuresOf(
      clip,
      framesBetween(Math.max(frame - 2 * stride, 0), Math.min(frame + 2 * stride, frames - 1), 1),
      stride,
    );
  const [start, end] = [around(from), around(to)];
  const own = start.frames.indexOf(from);
  const poseGap = (at: number): number => squaredGap(start.poses, start.width, own, end.poses, at);
  const weight = from < stride || to >= frames - stride ? 0 : 1;
  const gapAt = (at: number): number =>
    poseGap(at) + weight * squaredGap(start.velocities, start.width, own, end.velocities, at);
  const near = [...end.frames.keys()].filter((at) => Math.abs(end.frames[at] - to) < stride);
  const best = highest(near, (at) => -gapAt(at)) ?? 0;
  return { from, to: end.frames[best], mismatch, gap: Math.sqrt(poseGap(best)) };
}

/** The best whole cycles of a take, good or not. */
export function searchLoops(clip: SampledClip): LoopSearch {
  const features = featuresOf(clip, framesBetween(clip.motion.timeline.firstKeyed, clip.frames - 1, clip.stride));
  const { frames } = features;
  const isStride = strideTest(clip, features);
  const every = isStride ? 1 : Math.ceil(frames.length / MOST_STARTS);
  let candidates: Candidate[] = [];
  for (let from = 0; from < frames.length; from += every) {
    const returns = returnsTo(features, from, isStride ? GAIT_SECONDS : OTHER_SECONDS, clip.fps);
    // A gait's cycle is its first good return. Later ones hold several.
    const strides = isStride && returns.filter(({ to }) => isStride(from, to));
    const first = strides?.find(({ mismatch }) => mismatch <= MOST_MISMATCH);
    candidates.push(...(first ? [first] : (strides ?? returns)));
  }
  if (!isStride && !isSurelyIdle(clip)) {
    const spreads = candidates.map(({ spread }) => spread);
    const liveliest = quantile(spreads, 0.95);
    if (liveliest > IDLE) candidates = candidates.filter(({ spread }) => spread > LEAST_VIGOUR * liveliest);
  }

  const [edge, last] = [(EDGE * clip.fps) / clip.stride, frames.length - 1];
  for (const own of isStride ? candidates : []) if (own.from < edge !== own.to > last - edge) own.cost += COST_AT_END;

  const isPoor = ({ mismatch }: Candidate): number => Number(mismatch > MOST_MISMATCH);
  const best: Candidate[] = [];
  for (const own of candidates.sort((a, b) => isPoor(a) - isPoor(b) || a.cost - b.cost)) {
    const overlaps = ({ from, to }: Candidate): boolean =>
      Math.min(to, own.to) - Math.max(from, own.from) > Math.min(to - from, own.to - own.from) / 2;
    if (best.length < MOST_CYCLES && !best.some(overlaps)) best.push(own);
  }
  const cycles = best
    .map((cycle) => refined(clip, { ...cycle, from: frames[cycle.from], to: frames[cycle.to] }))
    .map((cycle) => ({ ...cycle, gap: cycle.gap * sizeOf(clip.character).value }));
  return { cycles, isGait: isStride !== undefined };
}
