import { DEGREES, type Vector3 } from '../base/algebra.js';
import { lazy } from '../base/lazy.js';
import { positionAt, restWorld } from '../motion/kinematics.js';
import type { Model, Rig } from '../motion/model.js';
import { bindPoseOf, type RigPose } from './bind-pose.js';
import { BodyFrame, isBody } from './body-frame.js';
import type { Character } from './character.js';
import { neutralPose } from './neutral-pose.js';
import { poseSamplesOf } from './pose-samples.js';
import { isHumanoid, type Role } from './roles.js';

/** The pose by which a body's size, facing, feet and joint axes are known. Playback never uses it. */
export interface ReferencePose extends RigPose {
  source: 'rest' | 'bind' | 'motion';
  evidence: string;
}

/** Degrees. A rig whose limbs differ from side to side by more than this was saved in the middle of a motion. */
export const MOST_ASYMMETRY = 6;
/** The cosine of the trunk's tilt, within which a body stands. */
const UPRIGHT = 0.8;
/** Bones lie in a heap if this share of their length runs along one axis; a T-pose has half of its length across. */
const ALONG_ONE_AXIS = 0.9;

/** Whether nearly all bones are parallel, as when each is stored along its own +X with no rotation. */
function isHeap(rig: Rig, world: Float64Array): boolean {
  const bones = rig.joints
    .filter((joint) => rig.joints.includes(rig.parents[joint]))
    .map((joint) => positionAt(world, joint).sub(positionAt(world, rig.parents[joint])));
  const total = bones.reduce((sum, bone) => sum + bone.length(), 0);
  return [0, 1, 2].some(
    (axis) => bones.reduce((sum, bone) => sum + Math.abs(bone.getComponent(axis)), 0) > ALONG_ONE_AXIS * total,
  );
}

/** Why a humanoid's stored pose will not do, if it will not, and which way a pose made in its place should face. */
function faultOf(
  model: Model,
  joints: Map<Role, number>,
  stored: RigPose,
): { cause: string; facing: number } | undefined {
  const body = new BodyFrame(joints, stored.world);
  if (!isBody(body)) return { cause: 'the rest pose is not the shape of a body', facing: 0 };
  if (body.up.y < UPRIGHT) {
    const samples = poseSamplesOf(model);
    const standing = samples.filter(({ world }) => new BodyFrame(joints, world).up.y > UPRIGHT);
    if (standing.length > samples.length / 2)
      return { cause: 'the rest pose lies down and the clips stand', facing: 0 };
  }
  // A mesh that was bound in a lopsided pose was modelled in it, and looks right only there.
  if (body.asymmetry <= MOST_ASYMMETRY || model.parts.some(({ skinning }) => skinning)) return undefined;
  const bearing = Math.atan2(-body.left.z, body.left.x) * DEGREES;
  return { cause: 'the file was saved posed', facing: Math.round(bearing / 90) * 90 };
}

/** The bind pose if the file was saved in another; else the rest pose, unless only the motion shows what the body is. */
export const referenceOf = lazy(({ model, roles }: Character): ReferencePose => {
  const { rig } = model;
  const rest: ReferencePose = { local: rig.rest, world: restWorld(rig), source: 'rest', evidence: 'the rest pose' };
  const bind = bindPoseOf(model);
  const lopsidedness = ({ world }: RigPose): number =>
    isHumanoid(roles) ? new BodyFrame(roles.joints, world).asymmetry : 0;
  const isBindBetter = bind && lopsidedness(bind) <= Math.max(lopsidedness(rest), MOST_ASYMMETRY);
  const stored: ReferencePose = isBindBetter
    ? { ...bind, source: 'bind', evidence: 'the skin’s bind pose, since the file was saved in another' }
    : rest;
  if (model.clips.length === 0) return stored;

  if (isHumanoid(roles)) {
    const fault = faultOf(model, roles.joints, stored);
    if (!fault || poseSamplesOf(model).length === 0) return stored;
    const derived = neutralPose(model, roles.joints, fault.facing);
    return derived.world.every(Number.isFinite)
      ? { ...derived, source: 'motion', evidence: `worked out from the motion, since ${fault.cause}` }
      : stored;
  }
  const [first] = model.parts.length === 0 && isHeap(rig, stored.world) ? poseSamplesOf(model) : [];
  return first && !isHeap(rig, first.world)
    ? {
        local: first.local,
        world: first.world,
        source: 'motion',
        evidence: 'the start of the first clip, since at rest all bones lie along one axis',
      }
    : stored;
});

/** A node's world position in the reference pose. */
export function referencePosition(character: Character, node: number): Vector3 {
  return positionAt(referenceOf(character).world, node);
}
