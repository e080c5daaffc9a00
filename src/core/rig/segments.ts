import { Matrix3, Quaternion, Vector3 } from '../base/algebra.js';
import { lazy } from '../base/lazy.js';
import { matrixAt } from '../motion/kinematics.js';
import type { Character } from './character.js';
import { humanoidOf } from './humanoid.js';
import { referenceOf } from './reference-pose.js';
import type { Role } from './roles.js';
import { toTPose } from './t-pose.js';

/** A rigid part of a body, with the body's axes as they lie on it in its neutral pose. */
export interface Segment {
  node: number;
  /** The body's left (+X) and up (+Y), in the node's own space. */
  left: Vector3;
  up: Vector3;
}

/** Axes go through the inverse of the world matrix, so that a mirrored joint gets the right ones too. */
function segmentIn(world: Float64Array, node: number, fromNeutral = new Quaternion()): Segment {
  const toLocal = new Matrix3().setFromMatrix4(matrixAt(world, node)).invert();
  const local = (axis: Vector3): Vector3 => axis.applyQuaternion(fromNeutral).applyMatrix3(toLocal).normalize();
  return { node, left: local(new Vector3(1, 0, 0)), up: local(new Vector3(0, 1, 0)) };
}

/** A humanoid's segments. Their neutral pose is the T-pose that all rigs share. */
export const segmentsOf = lazy((character: Character): Map<Role, Segment> => {
  const humanoid = humanoidOf(character);
  const { rotations } = toTPose(humanoid);
  return new Map(
    [...character.roles.joints].map(([role, node]) => {
      const fromNeutral = humanoid.pose.rotation(node).multiply(rotations[node].clone().invert());
      return [role, segmentIn(humanoid.pose.world, node, fromNeutral)];
    }),
  );
});

/** A segment of any other body, whose neutral pose is its reference pose. */
export function referenceSegment(character: Character, node: number): Segment {
  return segmentIn(referenceOf(character).world, node);
}
