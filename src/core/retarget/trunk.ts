import { DEGREES, Quaternion, Vector3 } from '../base/algebra.js';
import { positionAt } from '../motion/kinematics.js';
import { commonAncestor, lineage } from '../motion/model.js';
import type { Humanoid } from '../rig/humanoid.js';
import type { Role } from '../rig/roles.js';
import { toTPose } from '../rig/t-pose.js';

// Equal rotations give unequal poses, because spines and collar bones are divided differently. So the back is leant, and
// the collar bones are swung, until the trunk and the line of the shoulders lie as the source's do.

/** Degrees of lean that a body keeps as its own build: one whose shoulders sit far back is not made to stoop for all of it. */
const OWN_LEAN = 3;
/** Degrees. Builds differ by less, so more would only hide a wrong alignment from the measurements. */
const MOST_CORRECTION = 25;
/** Each pass leaves about a quarter of the miss. */
const PASSES = 3;

/** How much of the collar bones' swing the top of the back takes. */
const CHEST_SHARE = 0.5;

const CORNERS: Role[] = ['leftUpperLeg', 'rightUpperLeg', 'leftUpperArm', 'rightUpperArm'];

function linesOf(humanoid: Humanoid, place: (node: number) => Vector3): { trunk: Vector3; shoulders: Vector3 } {
  const [leftHip, rightHip, left, right] = CORNERS.map((role) => place(humanoid.node(role) as number));
  return {
    trunk: left.clone().add(right).sub(leftHip).sub(rightHip).normalize(),
    shoulders: left.sub(right).normalize(),
  };
}

/** Radians by which the trunk's line leans forward in the T-pose. */
function leanOf(humanoid: Humanoid): number {
  const { pose } = humanoid;
  const { rotations } = toTPose(humanoid);
  const place = (node: number): Vector3 => {
    const parent = pose.rig.parents[node];
    if (parent < 0) return new Vector3();
    const toT = pose.rotation(parent).invert().premultiply(rotations[parent]);
    return pose.position(node).sub(pose.position(parent)).applyQuaternion(toT).add(place(parent));
  };
  const { y, z } = linesOf(humanoid, place).trunk;
  return Math.atan2(z, y);
}

function swingFurther(turn: Quaternion, from: Vector3, to: Vector3): void {
  const wanted = new Quaternion().setFromUnitVectors(from, to).multiply(turn);
  turn.identity().rotateTowards(wanted, MOST_CORRECTION / DEGREES);
}

/** Poses the target with these world-space turns added, by node, and returns its world matrices. */
export type Poser = (extra: Map<number, Quaternion>) => Float64Array;

/** Makes the function that poses the target on one frame, given the source's world matrices. */
export function planTrunk(
  source: Humanoid,
  target: Humanoid,
  turn: Quaternion,
): ((world: Float64Array, pose: Poser) => void) | undefined {
  if (CORNERS.some((role) => source.node(role) === undefined || target.node(role) === undefined)) return undefined;
  const { rig } = target.character.model;
  const top = commonAncestor(rig, [target.node('leftUpperArm'), target.node('rightUpperArm')] as number[]);
  const line = lineage(rig, top === target.node('neck') ? rig.parents[top] : top);
  const back = line.slice(0, Math.max(line.indexOf(target.node('hips') ?? -1), 0));
  const collars = [target.node('leftShoulder'), target.node('rightShoulder')].filter((node) => node !== undefined);
  const swinging = collars.length === 2 ? collars : back.slice(0, 1);
  const allowed = OWN_LEAN / DEGREES;
  const ownLean = Math.min(Math.max(leanOf(target) - leanOf(source), -allowed), allowed);

  return (sourceWorld, pose) => {
    const goal = linesOf(source, (node) => positionAt(sourceWorld, node).applyQuaternion(turn));
    goal.trunk.applyAxisAngle(goal.shoulders, ownLean);
    const [lean, swing] = [new Quaternion(), new Quaternion()];
    const extra = new Map([...back, ...collars].map((node) => [node, lean]));
    let world = pose(extra);
    for (let pass = 0; pass < PASSES; pass++) {
      const now = linesOf(target, (node) => positionAt(world, node));
      const leanBefore = lean.clone();
      swingFurther(lean, now.trunk, goal.trunk);
      swingFurther(swing, now.shoulders.applyQuaternion(leanBefore.invert().premultiply(lean)), goal.shoulders);
      if (back.length > 1) extra.set(back[0], new Quaternion().slerp(swing, CHEST_SHARE).multiply(lean));
      for (const node of swinging) extra.set(node, swing.clone().multiply(lean));
      world = pose(extra);
    }
  };
}
