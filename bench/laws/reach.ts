import { DEGREES, Quaternion, type Vector3 } from '../../src/core/base/algebra.js';
import { about, type Pose } from './take.js';

/** Two-bone IK that keeps the elbow's plane and the hand's rotation. */
export function reach(pose: Pose, [top, elbow, hand]: number[], goal: Vector3): void {
  const held = pose.rotation(hand);
  const [upper, lower] = [top, hand].map((end) => pose.position(end).sub(pose.position(elbow)));
  const span = goal.clone().sub(pose.position(top));
  const cosine = (upper.lengthSq() + lower.lengthSq() - span.lengthSq()) / (2 * upper.length() * lower.length());
  const wanted = Math.acos(Math.max(-1, cosine));
  pose.turn(elbow, about(upper.clone().cross(lower), (wanted - upper.angleTo(lower)) * DEGREES));
  pose.turn(top, new Quaternion().setFromUnitVectors(pose.towards(top, hand), span.normalize()));
  pose.orient(hand, held);
}
