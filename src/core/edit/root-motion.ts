import { DEGREES, Matrix4, Vector3 } from '../base/algebra.js';
import type { Clip } from '../formats/clip.js';
import { travelOf, treadmillOf } from '../infer/travel.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { positionAt } from '../motion/kinematics.js';
import { bodyOf } from '../rig/body.js';
import { referencePosition } from '../rig/reference-pose.js';
import { scaleOf } from '../rig/size.js';
import { carry, carryAlone, moversOf } from './carry.js';
import { type Axis, along, axesUsed, bodyCourse, type Course, courseAt, progressOf, rootCourse, UP } from './course.js';
import { floorNodesOf, rootJointOf } from './root-joint.js';
import type { Sample } from './sample.js';

/** A travelling clip that starts further from where the character rests was cut from a take; a sprint only leans. Metres at the reference height. */
const AWAY = 0.6;
/** Metres a second under which feet only shuffle. */
const SLOWEST_GAIT = 0.05;
/** Radians. Feet that step this near to a world axis or diagonal are meant to follow it. */
const ON_LINE = 2 / DEGREES;

/** Turns by `yaw` about the vertical through `from`, and takes that point to `to`. */
export function rigidMove(from: Vector3, to: Vector3, yaw: number): Matrix4 {
  return new Matrix4().makeRotationY(yaw).setPosition(to.clone().sub(from.clone().applyAxisAngle(UP, yaw)));
}

const startOf = ({ motion }: SampledClip, node: number): Vector3 => new Vector3().fromArray(motion.path(node));

/** The way over the floor from where a node rests to where it starts, along the travelled `axes`, if that is far. */
function strayOf(clip: SampledClip, node: number, axes: readonly Axis[]): Vector3 {
  const way = startOf(clip, node).sub(referencePosition(clip.character, node));
  way.multiply(new Vector3(Number(axes.includes('x')), 0, Number(axes.includes('z'))));
  return way.length() > AWAY * scaleOf(clip.character) ? way : new Vector3();
}

/** The chosen axes on which a course has something to take. Travel along one level axis counts for both. */
function takenAxes(course: Course, axes: readonly Axis[]): Axis[] {
  const used = axesUsed(course);
  const travels = used.includes('x') || used.includes('z');
  return axes.filter((axis) => (axis === 'x' || axis === 'z' ? travels : used.includes(axis)));
}

/** Takes the chosen axes of the course of `node` out of `movers`. */
function undoCourse(clip: SampledClip, node: number, movers: number[], course: Course, axes: readonly Axis[]): Clip {
  const taken = takenAxes(course, axes);
  if (taken.length === 0) return clip.motion.clip;
  const [start, stray, chosen] = [startOf(clip, node), strayOf(clip, node, taken), along(course, taken)];
  return carry(clip, movers, (frame) => {
    const place = courseAt(course, frame).offset.add(start);
    const { offset, yaw } = courseAt(chosen, frame);
    return rigidMove(place, place.clone().sub(offset).sub(stray), -yaw);
  });
}

/** Makes a clip play in place: stills the root, then takes from the hips whatever travel they have besides. */
export function removeRootMotion(source: SampledClip, axes: readonly Axis[], sample: Sample): Clip {
  const roots = floorNodesOf(source.character);
  const clip = roots.reduce((own, root) => {
    const keys = undoCourse(own, root, [root], rootCourse(own, root), axes);
    return keys === own.motion.clip ? own : sample(keys);
  }, source);
  return undoCourse(clip, bodyOf(clip.character).hips, moversOf(clip, roots.at(-1)), bodyCourse(clip), axes);
}

/** Hands the hips' course to the root joint, on the axes where the root has none of its own. Nothing else moves. */
export function extractRootMotion(clip: SampledClip, axes: readonly Axis[]): Clip {
  const root = rootJointOf(clip.character);
  if (root === undefined) return clip.motion.clip;
  const [course, own] = [bodyCourse(clip), rootCourse(clip, root)];
  const already = takenAxes(own, axes);
  const taken = takenAxes(course, axes).filter((axis) => !already.includes(axis));
  if (taken.length === 0) return clip.motion.clip;
  const stray = strayOf(clip, bodyOf(clip.character).hips, taken).sub(strayOf(clip, root, taken));
  const chosen = along(course, taken);
  return carryAlone(clip, root, (frame, world) => {
    const { offset, yaw } = courseAt(chosen, frame);
    const place = positionAt(world, root);
    return rigidMove(place, offset.add(place).add(stray), yaw);
  });
}

/** The velocity over the floor at which an in-place gait's planted feet would stand still; undefined if it is no such gait. */
export function impliedVelocity(clip: SampledClip): Vector3 | undefined {
  const [x, z] = treadmillOf(clip);
  const speed = Math.hypot(x, z);
  if (travelOf(clip).value === 'travelling' || speed < SLOWEST_GAIT * scaleOf(clip.character)) return undefined;
  const bearing = Math.atan2(-x, -z);
  const line = (Math.round(bearing / (Math.PI / 4)) * Math.PI) / 4;
  return new Vector3(0, 0, speed).applyAxisAngle(UP, Math.abs(bearing - line) < ON_LINE ? line : bearing);
}

/** Moves the performance at an even `velocity`: on the root joint if the rig has a still one, and else on the hips. */
export function addRootMotion(clip: SampledClip, velocity: Vector3): Clip {
  const { character, motion } = clip;
  const root = rootJointOf(character);
  const isStill =
    root !== undefined && motion.path(root).every((value, at, path) => at % 3 === 1 || value === path[at % 3]);
  const seconds = motion.clip.duration - motion.timeline.times[motion.timeline.firstKeyed];
  const [x, y, z] = velocity.toArray().map((part) => progressOf(clip).map((share) => share * seconds * part));
  const course = { x, y, z, yaw: new Float32Array(clip.frames) };
  const movers = isStill ? [root] : moversOf(clip, floorNodesOf(character).at(-1));
  return carry(clip, movers, (frame) => new Matrix4().setPosition(courseAt(course, frame).offset));
}
