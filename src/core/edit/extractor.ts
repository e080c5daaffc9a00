import { Matrix4, Vector3 } from '../base/algebra.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { bodyOf } from '../rig/body.js';
import { referencePosition } from '../rig/reference-pose.js';
import { scaleOf } from '../rig/size.js';
import { type Axis, along, axesUsed, bodyCourse, courseAt, driftCourse, rootCourse, UP } from './course.js';

// The one place that decides what a clip's root motion is. Every command that removes it or moves it asks here.

/** A travelling clip that starts further from its reference was cut from a take; a sprint only leans. Metres at the reference height. */
const AWAY = 0.6;

export interface Extraction {
  /** The node that is read. All of a floor node's motion counts; the hips' counts without their sway and bob. */
  root: number;
  /** In world space. */
  axes: readonly Axis[];
  /** Where it would stand with no root motion: where it starts; or, if it starts far from there, at rest or at the origin. */
  reference: 'start' | 'rest' | 'origin';
  /** Takes only an even drift from the first frame to the last, however small. */
  isDrift?: boolean;
}

export interface RootMotion {
  /** Those of the chosen axes on which there is any. Travel along one level axis counts for both. */
  axes: Axis[];
  /** The way from the reference, in world units, and the radians turned about the vertical. `frame` need not be whole. */
  at(frame: number): { offset: Vector3; yaw: number };
  /** The rigid move, in world space, that takes it out of a frame. */
  undo(frame: number): Matrix4;
}

/** Turns by `yaw` about the vertical through `from`, and takes that point to `to`. */
export function rigidMove(from: Vector3, to: Vector3, yaw: number): Matrix4 {
  return new Matrix4().makeRotationY(yaw).setPosition(to.clone().sub(from.clone().applyAxisAngle(UP, yaw)));
}

/** The way over the floor from the reference to where the node starts, along the chosen axes, if that is far. */
export function strayOf({ character, motion }: SampledClip, { root, axes, reference }: Extraction): Vector3 {
  const way = new Vector3().fromArray(motion.path(root));
  if (reference === 'rest') way.sub(referencePosition(character, root));
  way.multiply(new Vector3(Number(axes.includes('x')), 0, Number(axes.includes('z'))));
  return reference !== 'start' && way.length() > AWAY * scaleOf(character) ? way : new Vector3();
}

/** Undefined if the node gets nowhere on the chosen axes. */
export function extractRootMotion(clip: SampledClip, extraction: Extraction): RootMotion | undefined {
  const { root, isDrift } = extraction;
  const isHips = root === bodyOf(clip.character).hips;
  const course = isDrift ? driftCourse(clip, root) : isHips ? bodyCourse(clip) : rootCourse(clip, root);
  const used = axesUsed(course);
  const travels = used.includes('x') || used.includes('z');
  const axes = extraction.axes.filter((axis) => (axis === 'x' || axis === 'z' ? travels : used.includes(axis)));
  if (axes.length === 0) return undefined;

  const [chosen, stray] = [along(course, axes), strayOf(clip, { ...extraction, axes })];
  const start = new Vector3().fromArray(clip.motion.path(root));
  const at: RootMotion['at'] = (frame) => {
    const { offset, yaw } = courseAt(chosen, frame);
    return { offset: offset.add(stray), yaw };
  };
  return {
    axes,
    at,
    undo(frame) {
      const [place, { offset, yaw }] = [courseAt(course, frame).offset.add(start), at(frame)];
      return rigidMove(place, place.clone().sub(offset), -yaw);
    },
  };
}
