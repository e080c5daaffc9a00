import { DEGREES, Quaternion, Vector3 } from '../base/algebra.js';
import { mean, quantile } from '../base/series.js';
import { orientationOf } from '../measure/heading.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { rotationAt } from '../motion/kinematics.js';
import { cycleOf } from '../profile/cadence.js';
import { kindOf } from '../profile/kind.js';
import { movesAs } from '../profile/movement.js';
import { bodyShiftOf } from '../profile/root-path.js';
import { bodyOf } from '../rig/body.js';
import { feetOf } from '../rig/feet.js';
import { scaleOf } from '../rig/size.js';
import { convolve } from './denoise.js';

export const AXES = ['x', 'y', 'z', 'yaw'] as const;
export type Axis = (typeof AXES)[number];

/** Where a body has got to since its first frame, in world space: per frame, lengths and radians about the vertical. */
export type Course = Record<Axis, Float32Array>;

// Lengths are metres at the reference height.

/** A loop that ends further from its start travels. It is the gate's limit for creep. */
const LOOP_TRAVEL = 0.03;
/** Less is rounding. */
const LEAST_DRIFT = 1e-5;
/** Any other clip travels if it ends this far from its start, or gets this far from it on the way. */
const [LEAST_TRAVEL, LEAST_OUTING] = [0.175, 0.7];
/** Hips this near an even course only sway about it: in any clip, and in a loop. */
const [SWAY, LOOP_SWAY] = [0.12, 0.5];
/** A body that is further off the ground than this, outside a gait, has jumped. */
const LEAST_JUMP = 0.15;
/** Radians. A body that turns less only twists; a loop that turns further walks a curve. */
const [LEAST_TURN, LOOP_TURN, LEAST_CURVE] = [15 / DEGREES, 1 / DEGREES, 25 / DEGREES];
/** Seconds over which sway is averaged out where no gait gives its period, and the longest period that counts. */
const [SWAY_PERIOD, LONGEST_PERIOD] = [0.5, 1.6];

export const UP = new Vector3(0, 1, 0);

function stillCourse(frames: number): Course {
  const still = new Float32Array(frames);
  return { x: still, y: still, z: still, yaw: still };
}

/** The course with only these axes left in it. */
export function along(course: Course, axes: readonly Axis[]): Course {
  return { ...stillCourse(course.x.length), ...Object.fromEntries(axes.map((axis) => [axis, course[axis]])) };
}

export function axesUsed(course: Course): Axis[] {
  return AXES.filter((axis) => course[axis].some((value) => value !== 0));
}

export function courseAt(course: Course, frame: number): { offset: Vector3; yaw: number } {
  const [whole, share] = [Math.floor(frame), frame - Math.floor(frame)];
  const [x, y, z, yaw] = AXES.map((axis) => {
    const from = course[axis][Math.max(whole, 0)];
    return from + share * ((course[axis][whole + 1] ?? from) - from);
  });
  return { offset: new Vector3(x, y, z), yaw };
}

/** Per frame, the share of the clip's keyed time that has passed. */
export function progressOf({ motion: { timeline, clip } }: SampledClip): Float32Array {
  const start = timeline.times[timeline.firstKeyed];
  return timeline.times.map((time) => Math.max(time - start, 0) / (clip.duration - start || 1));
}

function offsetsOf({ motion, frames }: SampledClip, node: number): Float32Array[] {
  const path = motion.path(node);
  return [0, 1, 2].map((k) => new Float32Array(frames).map((_, frame) => path[frame * 3 + k] - path[k]));
}

const end = (series: Float32Array): number => series[series.length - 1];
const furthest = (x: Float32Array, z?: Float32Array): number =>
  x.reduce((most, value, frame) => Math.max(most, Math.hypot(value, z?.[frame] ?? 0)), 0);

/** At an even pace, in a line that ends `way` from its start. */
export function evenCourse(clip: SampledClip, way: Vector3): Course {
  const [x, y, z] = way.toArray().map((part) => progressOf(clip).map((share) => share * part));
  return { ...stillCourse(clip.frames), x, y, z };
}

/** The even course from where a node starts to where it ends. */
export function driftCourse(clip: SampledClip, node: number): Course {
  const way = new Vector3().fromArray(offsetsOf(clip, node).map(end));
  return evenCourse(clip, way.length() > LEAST_DRIFT * scaleOf(clip.character) ? way : new Vector3());
}

/** A root joint's own course, on the axes along which it gets anywhere. A root that only rocks has none. */
export function rootCourse(clip: SampledClip, root: number): Course {
  const scale = scaleOf(clip.character);
  const [x, y, z] = offsetsOf(clip, root);
  const yaw = new Float32Array(clip.frames);
  const before = rotationAt(clip.motion.worldAt(0), root);
  for (let frame = 1; frame < clip.frames; frame++) {
    const now = rotationAt(clip.motion.worldAt(frame), root);
    const step = new Quaternion().multiplyQuaternions(now, before.invert());
    yaw[frame] = yaw[frame - 1] + (2 * Math.atan(step.y / step.w) || 0);
    before.copy(now);
  }
  const travels = Math.hypot(end(x), end(z)) > LOOP_TRAVEL * scale || furthest(x, z) > LEAST_TRAVEL * scale;
  const climbs = Math.abs(end(y)) > LOOP_TRAVEL * scale || furthest(y) > LEAST_JUMP * scale;
  const turns = Math.abs(end(yaw)) > LOOP_TURN || furthest(yaw) > 3 * LEAST_TURN;
  const used = { x: travels, y: climbs, z: travels, yaw: turns };
  return along(
    { x, y, z, yaw },
    AXES.filter((axis) => used[axis]),
  );
}

/** The mean over one period of the sway, which cancels it, rounded off over half of one. Both ends stay where they are. */
function withoutSway(clip: SampledClip, series: Float32Array): Float32Array {
  const seconds = cycleOf(clip)?.seconds ?? Infinity;
  const period = (seconds <= LONGEST_PERIOD ? seconds : SWAY_PERIOD) * clip.fps;
  return [period, period / 2].reduce((values, frames) => {
    const width = 2 * Math.floor(frames / 2) + 1;
    return Float32Array.from(convolve({ values, size: 1, isLoop: false }, Array(width).fill(1 / width)));
  }, series);
}

/** At an even pace from the start to the end: in a line, or along the arc that turns by `turn` radians. */
function evenPath(clip: SampledClip, chord: Vector3, turn: number): Float32Array[] {
  const isArc = Math.abs(turn) > LEAST_CURVE && Math.abs(turn) < 1.5 * Math.PI;
  const places = Array.from(progressOf(clip), (share) =>
    isArc
      ? chord
          .clone()
          .applyAxisAngle(UP, ((share - 1) * turn) / 2)
          .multiplyScalar(Math.sin((share * turn) / 2) / Math.sin(turn / 2))
      : chord.clone().multiplyScalar(share),
  );
  return [Float32Array.from(places, ({ x }) => x), Float32Array.from(places, ({ z }) => z)];
}

/** Whether the feet end, on average, under half of the way that the hips do, as when a body sits down, leans or falls. */
function leavesFeet(clip: SampledClip, chord: Vector3): boolean {
  const ways = feetOf(clip.character).map(({ joint }) => new Vector3().fromArray(offsetsOf(clip, joint).map(end)));
  return ways.length > 0 && mean(ways.map((way) => way.dot(chord))) < chord.lengthSq() / 2;
}

function groundPath(clip: SampledClip, [x, , z]: Float32Array[], turn: number, isLoop: boolean): Partial<Course> {
  const scale = scaleOf(clip.character);
  const chord = new Vector3(end(x), 0, end(z));
  const stays = isLoop
    ? chord.length() <= LOOP_TRAVEL * scale
    : chord.length() <= LEAST_TRAVEL * scale || leavesFeet(clip, chord);
  if (stays && furthest(x, z) < LEAST_OUTING * scale) return {};
  const [evenX, evenZ] = evenPath(clip, chord, isLoop ? turn : 0);
  const sway = furthest(
    x.map((value, frame) => value - evenX[frame]),
    z.map((value, frame) => value - evenZ[frame]),
  );
  const isEven = sway < (isLoop ? LOOP_SWAY : SWAY) * scale;
  return isEven ? { x: evenX, z: evenZ } : { x: withoutSway(clip, x), z: withoutSway(clip, z) };
}

/** How far the lowest joint is above where it starts and ends, if that is a jump. A crouch leaves it where it is. */
function jumpOf(clip: SampledClip): Float32Array | undefined {
  const paths = bodyOf(clip.character).joints.map((joint) => clip.motion.path(joint));
  const lowest = new Float32Array(clip.frames).map((_, frame) => Math.min(...paths.map((path) => path[frame * 3 + 1])));
  const ground = Math.max(lowest[0], end(lowest));
  const heights = lowest.map((height) => Math.max(height - ground, 0));
  return !movesAs(clip, 'stride', 'stroke') && quantile(heights, 1) > LEAST_JUMP * scaleOf(clip.character)
    ? heights
    : undefined;
}

/** The course of the hips without their sway and bob: even in a loop, and else along their averaged path. */
export function bodyCourse(clip: SampledClip): Course {
  const isLoop = kindOf(clip).value === 'loop';
  const offsets = offsetsOf(clip, bodyOf(clip.character).hips);
  const heading = orientationOf(clip).heading.map((value) => value / DEGREES);
  const steady = (series: Float32Array): Float32Array =>
    isLoop && furthest(series) < 2 * Math.abs(end(series)) + LEAST_CURVE
      ? progressOf(clip).map((share) => share * end(series))
      : withoutSway(clip, series);
  // Hips that end lower over the same feet have sat down, and have not climbed.
  const rise = Math.abs(bodyShiftOf(clip)?.y ?? 0);
  const climbs = rise > (isLoop ? LOOP_TRAVEL : LEAST_TRAVEL) * scaleOf(clip.character);
  const turns = Math.abs(end(heading)) > (isLoop ? LOOP_TURN : LEAST_TURN) || furthest(heading) > Math.PI / 2;
  const still = stillCourse(clip.frames);
  return {
    ...still,
    ...groundPath(clip, offsets, end(heading), isLoop),
    y: climbs ? steady(offsets[1]) : (jumpOf(clip) ?? still.y),
    yaw: turns ? steady(heading) : still.yaw,
  };
}
