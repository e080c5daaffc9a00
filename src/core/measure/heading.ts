import { DEGREES, Matrix4, Quaternion, Vector3 } from '../base/algebra.js';
import { lazy } from '../base/lazy.js';
import { matrixAt, rotationAt } from '../motion/kinematics.js';
import { restAxesOf, trunkOf } from '../rig/axes.js';
import { referenceOf } from '../rig/reference-pose.js';
import type { SampledClip } from './sampled-clip.js';

/** A matrix with this share of its rest volume has no rotation that floats can recover. */
const NO_VOLUME = 1e-6;

export interface Orientation {
  /** Per frame, degrees turned about the vertical since frame 0, anticlockwise from above and never wrapped. */
  heading: Float32Array;
  /** Per frame, the cosine of the trunk's tilt from upright. */
  uprightness: Float32Array;
  /** Per frame, degrees from +Z to where a humanoid faces. Zeros for other rigs. */
  facing: Float32Array;
}

/**
 * The trunk's orientation is the mean of its joints' rotations since rest, which is their best-fit rigid rotation.
 * Heading sums the vertical part of each frame's change: unlike the bearing of a forward axis, it has no pole, so a
 * roll through the vertical leaves it alone.
 */
export const orientationOf = lazy(({ character, motion, frames }: SampledClip): Orientation => {
  const trunk = trunkOf(character);
  const fromRest = trunk.map((node) => rotationAt(referenceOf(character).world, node).invert());
  const axes = restAxesOf(character);
  const result = {
    heading: new Float32Array(frames),
    uprightness: new Float32Array(frames),
    facing: new Float32Array(frames),
  };
  const [now, other, before] = [new Quaternion(), new Quaternion(), new Quaternion()];
  const vector = new Vector3();
  const matrix = new Matrix4();
  const restVolume = Math.abs(matrixAt(referenceOf(character).world, trunk[0] ?? 0).determinant());
  let wasThere = false;
  let heading = 0;
  for (let frame = 0; frame < frames; frame++) {
    const world = motion.worldAt(frame);
    // A body scaled to nothing has no rotation, and keeps the heading that it had.
    const isThere =
      trunk.length > 0 && Math.abs(matrixAt(world, trunk[0], matrix).determinant()) > NO_VOLUME * restVolume;
    if (isThere) rotationAt(world, trunk[0], now).multiply(fromRest[0]);
    if (isThere && trunk.length > 1) now.slerp(rotationAt(world, trunk[1], other).multiply(fromRest[1]), 0.5);
    const step = other.copy(before).invert().premultiply(now);
    const turn = 2 * Math.atan2(step.w < 0 ? -step.y : step.y, Math.abs(step.w)) * DEGREES;
    if (wasThere && Number.isFinite(turn)) heading += turn;
    wasThere = isThere;
    before.copy(now);
    result.heading[frame] = heading;
    result.uprightness[frame] = vector.copy(axes.up).applyQuaternion(now).y;
    if (axes.forward)
      result.facing[frame] = Math.atan2(vector.copy(axes.forward).applyQuaternion(now).x, vector.z) * DEGREES;
  }
  return result;
});
