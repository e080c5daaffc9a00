import { Quaternion, Vector3 } from '../base/algebra.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { positionAt, rotationAt } from '../motion/kinematics.js';
import { MATRIX } from '../motion/model.js';
import { trunkOf } from '../rig/axes.js';
import { bodyOf } from '../rig/body.js';
import type { Character } from '../rig/character.js';
import { feetOf } from '../rig/feet.js';
import { referenceOf } from '../rig/reference-pose.js';
import { isHumanoid, SIDES } from '../rig/roles.js';
import { reachOf, sizeOf } from '../rig/size.js';

/** Joints beside the feet that stand for a body which is no humanoid. */
const MOST_JOINTS = 16;
/** Seconds of velocity that count as much as the same length of pose. */
const LOOK_AHEAD = 0.1;
/** How much more a foot counts than another joint, since the eye finds a foot out of step first. */
const FOOT_WEIGHT = 1.5;

/** Feet first. */
function tellingJoints(character: Character): number[] {
  const { roles } = character;
  const feet = feetOf(character).map(({ joint }) => joint);
  if (isHumanoid(roles)) {
    const parts = ['LowerLeg', 'Toes', 'UpperArm', 'LowerArm', 'Hand'] as const;
    const named = ['head' as const, ...SIDES.flatMap((side) => parts.map((part) => `${side}${part}` as const))];
    return [...feet, ...named.flatMap((role) => roles.joints.get(role) ?? [])];
  }
  const others = bodyOf(character).joints.filter((joint) => !feet.includes(joint) && reachOf(character)[joint] > 0);
  const every = Math.ceil(others.length / MOST_JOINTS);
  return [...feet, ...others.filter((_, at) => at % every === 0)];
}

/** Radians about the vertical by which the trunk has turned from the reference pose, given a frame's world matrices. */
export function bearingReader(character: Character): (world: Float64Array) => number {
  const trunk = trunkOf(character);
  const fromRest = trunk.map((node) => rotationAt(referenceOf(character).world, node).invert());
  const turn = new Quaternion();
  return (world) => {
    let [sine, cosine] = [0, 0];
    for (const [at, node] of trunk.entries()) {
      // The twist about the vertical, which holds however far the trunk leans.
      const { y, w } = rotationAt(world, node, turn).multiply(fromRest[at]);
      sine += 2 * y * w;
      cosine += w * w - y * y;
    }
    return Math.atan2(sine, cosine) || 0;
  };
}

/** What the search compares, on some frames of a take. Lengths are shares of the character's size. */
export interface Features {
  frames: number[];
  /** Numbers a sample in `poses` and `velocities`: xyz for each joint, feet first, in the frame of the body's bearing. */
  width: number;
  feet: number;
  /** Against the hips. */
  poses: Float32Array;
  /** Against the ground, so that a planted foot differs from one that swings through the same place. */
  velocities: Float32Array;
  bearings: Float32Array;
  hips: Vector3[];
}

/** `frames` ascend. Velocities are taken between the samples `reach` before and after. */
export function featuresOf({ character, motion }: SampledClip, frames: number[], reach = 1): Features {
  const joints = tellingJoints(character);
  const feet = feetOf(character).length;
  const width = joints.length * 3;
  const unit = 1 / sizeOf(character).value;
  const bearingIn = bearingReader(character);
  const places = new Float32Array(frames.length * width);
  const bearings = new Float32Array(frames.length);
  const hips = frames.map((frame, sample) => {
    const world = motion.worldAt(frame);
    for (let at = 0; at < width; at++)
      places[sample * width + at] = world[joints[Math.floor(at / 3)] * MATRIX + (at % 3) * 4 + 3] * unit;
    bearings[sample] = bearingIn(world);
    return positionAt(world, bodyOf(character).hips).multiplyScalar(unit);
  });

  const [poses, velocities] = [new Float32Array(places.length), new Float32Array(places.length)];
  const [vector, earlier] = [new Vector3(), new Vector3()];
  for (let sample = 0; sample < frames.length; sample++) {
    const [before, after] = [Math.max(sample - reach, 0), Math.min(sample + reach, frames.length - 1)];
    const rate = (LOOK_AHEAD * motion.fps) / (frames[after] - frames[before] || 1);
    const [sine, cosine] = [Math.sin(bearings[sample]), Math.cos(bearings[sample])];
    const store = (out: Float32Array, at: number, { x, y, z }: Vector3, weight: number): void => {
      out[at] = (x * cosine - z * sine) * weight;
      out[at + 1] = y * weight;
      out[at + 2] = (x * sine + z * cosine) * weight;
    };
    for (let at = 0; at < width; at += 3) {
      const weight = (at < feet * 3 ? FOOT_WEIGHT : 1) / Math.sqrt(joints.length);
      store(poses, sample * width + at, vector.fromArray(places, sample * width + at).sub(hips[sample]), weight);
      vector.fromArray(places, after * width + at).sub(earlier.fromArray(places, before * width + at));
      store(velocities, sample * width + at, vector, weight * rate);
    }
  }
  return { frames, width, feet, poses, velocities, bearings, hips };
}

/** The mean over the joints of the squared distance between two samples. */
export function squaredGap(series: Float32Array, width: number, a: number, other: Float32Array, b: number): number {
  let sum = 0;
  for (let k = 0; k < width; k++) {
    const gap = series[a * width + k] - other[b * width + k];
    sum += gap * gap;
  }
  return sum;
}

/** Between two samples, the deviation of the stillest foot's place under the body. Zero without feet. */
export function strideReader({ poses, width, feet, frames }: Features): (from: number, to: number) => number {
  const unweighted = Math.sqrt(width / 3) / FOOT_WEIGHT;
  const totals = Array.from({ length: feet }, (_, foot) => {
    const [x, z, squares] = [0, 1, 2].map(() => new Float64Array(frames.length + 1));
    for (let sample = 0; sample < frames.length; sample++) {
      const [ownX, ownZ] = [poses[sample * width + foot * 3], poses[sample * width + foot * 3 + 2]];
      x[sample + 1] = x[sample] + ownX;
      z[sample + 1] = z[sample] + ownZ;
      squares[sample + 1] = squares[sample] + ownX * ownX + ownZ * ownZ;
    }
    return { x, z, squares };
  });
  return (from, to) => {
    const mean = (total: Float64Array): number => (total[to + 1] - total[from]) / (to + 1 - from);
    const variances = totals.map(({ x, z, squares }) => mean(squares) - mean(x) ** 2 - mean(z) ** 2);
    return feet === 0 ? 0 : Math.sqrt(Math.max(Math.min(...variances), 0)) * unweighted;
  };
}
