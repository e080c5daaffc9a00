import { DEGREES, Matrix4, Quaternion, Vector3 } from '../base/algebra.js';
import { lazy } from '../base/lazy.js';
import { matrixAt, restPosition, restWorld, rotationAt } from '../motion/kinematics.js';
import { lineage } from '../motion/model.js';
import { isHumanoid, SIDES } from '../rig/roles.js';
import { bodyOf, reachOf } from './body.js';
import { highest } from './series.js';
import { soundRangeOf } from './stray-frames.js';
import type { Character, Performance } from './subject.js';

/** The hips and the joints that continue them: the spine, or without roles, the hips' largest branch. */
const trunkOf = lazy((character: Character): number[] => {
  const { rig } = character.model;
  const { hips, drivers } = bodyOf(character);
  const { joints } = character.roles;
  const chest = joints.get('upperChest') ?? joints.get('chest') ?? joints.get('spine');
  if (chest !== undefined) return [hips, chest];
  const branch = highest(
    [...drivers].filter((node) => rig.parents[node] === hips && !/tail|leg|thigh/i.test(rig.names[node])),
    (node) => reachOf(character)[node],
  );
  const carriesMore =
    branch !== undefined && [...drivers].filter((node) => lineage(rig, node).includes(branch)).length >= 4;
  return hips < 0 ? [] : carriesMore ? [hips, branch] : [hips];
});

/** Where a humanoid faces at rest, and which way is up its spine. Unit vectors in world space. */
export const restAxesOf = lazy((character: Character): { forward?: Vector3; up: Vector3 } => {
  if (!isHumanoid(character.roles)) return { up: new Vector3(0, 1, 0) };
  const at = (role: Parameters<typeof character.roles.joints.get>[0]): Vector3 =>
    restPosition(character.model.rig, character.roles.joints.get(role) as number);
  const [left, right] = SIDES.map((side) => at(`${side}UpperLeg`).add(at(`${side}UpperArm`)));
  const up = at('leftUpperArm').add(at('rightUpperArm')).sub(at('leftUpperLeg')).sub(at('rightUpperLeg')).normalize();
  return { up, forward: left.sub(right).cross(up).normalize() };
});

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
export const orientationOf = lazy(({ character, motion, frames }: Performance): Orientation => {
  const trunk = trunkOf(character);
  const fromRest = trunk.map((node) => rotationAt(restWorld(character.model.rig), node).invert());
  const axes = restAxesOf(character);
  const result = {
    heading: new Float32Array(frames),
    uprightness: new Float32Array(frames),
    facing: new Float32Array(frames),
  };
  const [now, other, before] = [new Quaternion(), new Quaternion(), new Quaternion()];
  const vector = new Vector3();
  const matrix = new Matrix4();
  const restVolume = Math.abs(matrixAt(restWorld(character.model.rig), trunk[0] ?? 0).determinant());
  let wasThere = false;
  let heading = 0;
  for (let frame = 0; frame < frames; frame++) {
    const world = motion.worldAt(frame);
    // A body scaled to nothing has no rotation, and keeps the heading that it had.
    const isThere = trunk.length > 0 && Math.abs(matrixAt(world, trunk[0], matrix).determinant()) > 1e-6 * restVolume;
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

export interface Turn {
  /** The frame that the turn arrives on. */
  frame: number;
  /** Degrees in one stride, a thirtieth of a second or one frame if that is longer. */
  degrees: number;
  /** The larger turn in the same direction in the strides before and after. */
  beside: number;
}

/** Each local peak of turning speed. */
export const turnsOf = lazy((clip: Performance): Turn[] => {
  const { heading } = orientationOf(clip);
  const { stride } = clip;
  const [first, last] = soundRangeOf(clip);
  const turn = (end: number): number =>
    heading[Math.min(Math.max(end, first), last)] - heading[Math.min(Math.max(end - stride, first), last)];
  const turns: Turn[] = [];
  // A step resampled from a slower rate spills into the next frames.
  const apart = stride + (stride >> 1);
  for (let end = first + 1; end <= last; end++) {
    const degrees = Math.abs(turn(end));
    if (degrees < 1 || (stride > 1 && (Math.abs(turn(end - 1)) >= degrees || Math.abs(turn(end + 1)) > degrees)))
      continue;
    const within = Array.from({ length: Math.min(stride, end - first) }, (_, back) => end - back);
    const frame = highest(within, (at) => Math.abs(heading[at] - heading[at - 1])) ?? end;
    const sign = Math.sign(turn(end));
    turns.push({ frame, degrees, beside: Math.max(sign * turn(end - apart), sign * turn(end + apart), 0) });
  }
  return turns;
});
