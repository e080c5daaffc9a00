import { DEGREES, Quaternion } from '../base/algebra.js';

/** Axes, 0 to 2 for X to Z, in the order in which they turn about the parent's axes. */
export type Order = readonly [first: number, second: number, third: number];

/** Degrees about X, Y and Z, whatever their order. */
export type Angles = [number, number, number];

/** By the value of FBX's `RotationOrder`. */
export const ORDERS: Order[] = [
  [0, 1, 2],
  [0, 2, 1],
  [1, 2, 0],
  [1, 0, 2],
  [2, 0, 1],
  [2, 1, 0],
];

/** Radians from gimbal lock, within which the rounding of a float decides how the outer angles share a turn. */
const LOCKED = 2e-5;

const nearest = (degrees: number, to: number): number => degrees + 360 * Math.round((to - degrees) / 360);

/**
 * Of all the angles that make a unit rotation, those closest to `near`. By the method of Bernardes and Viollet (2022),
 * which finds the sum and the difference of the outer angles apart: at gimbal lock one is free, and is taken from `near`.
 */
export function anglesOf({ x, y, z, w }: Quaternion, [i, j, k]: Order, near: readonly number[]): Angles {
  const q = [x, y, z];
  const parity = ((i - j) * (j - k) * (k - i)) / 2;
  const [a, b, c, d] = [w - q[j], q[i] + parity * q[k], w + q[j], parity * q[k] - q[i]];
  const [low, high] = [Math.sqrt(a * a + b * b), Math.sqrt(c * c + d * d)];
  const sum = low < LOCKED ? (near[i] + parity * near[k]) / 2 : Math.atan2(b, a) * DEGREES;
  const difference = high < LOCKED ? (parity * near[k] - near[i]) / 2 : Math.atan2(d, c) * DEGREES;
  const middle = 2 * Math.atan2(high, low) * DEGREES - 90;
  const solution = (flip: number): Angles => {
    const angles: Angles = [0, 0, 0];
    angles[i] = nearest(sum - difference + flip, near[i]);
    angles[j] = nearest(flip ? flip - middle : middle, near[j]);
    angles[k] = nearest(parity * (sum + difference) + flip, near[k]);
    return angles;
  };
  const distance = (angles: Angles): number =>
    (angles[0] - near[0]) ** 2 + (angles[1] - near[1]) ** 2 + (angles[2] - near[2]) ** 2;
  const [plain, flipped] = [solution(0), solution(180)];
  return distance(flipped) < distance(plain) ? flipped : plain;
}

const turn = new Quaternion();

export function rotationOf(angles: readonly number[], order: Order, out = new Quaternion()): Quaternion {
  out.identity();
  for (const axis of order) {
    const half = angles[axis] / DEGREES / 2;
    const sine = Math.sin(half);
    out.premultiply(turn.set(axis === 0 ? sine : 0, axis === 1 ? sine : 0, axis === 2 ? sine : 0, Math.cos(half)));
  }
  return out;
}
