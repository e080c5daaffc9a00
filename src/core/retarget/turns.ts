import { DEGREES, Quaternion, type Vector3 } from '../base/algebra.js';

// Turns written as an axis times radians, which add and negate like vectors.

/** Degrees by which a line of the body may be left off the source's: a margin under the 5° at which that shows. */
export const UNSEEN_TURN = 4.8;

export const asRotation = (turn: Vector3): Quaternion =>
  new Quaternion().setFromAxisAngle(turn.clone().normalize(), turn.length());

/** The shortest turn that lays one direction along another. */
export const swingBetween = (from: Vector3, to: Vector3): Vector3 => from.clone().cross(to).setLength(from.angleTo(to));

/** The part of a turn that would show if it were left out. */
export const beyondUnseen = (turn: Vector3): Vector3 =>
  turn.clone().setLength(Math.max(turn.length() - UNSEEN_TURN / DEGREES, 0));
