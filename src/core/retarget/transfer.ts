import { DEGREES, Quaternion, Vector3 } from '../base/algebra.js';
import { putRotation } from '../base/flat.js';
import { UP } from '../edit/course.js';
import { Recording } from '../edit/recording.js';
import { rootJointOf } from '../edit/root-joint.js';
import type { Clip } from '../formats/clip.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { quaternionAngle } from '../motion/interpolate.js';
import { positionAt, restWorld, rotationAt } from '../motion/kinematics.js';
import { lineage, POSE } from '../motion/model.js';
import { PoseEditor } from '../motion/pose-editor.js';
import { carry, looseFeet, looseLimbs } from '../rig/carried.js';
import type { Humanoid } from '../rig/humanoid.js';
import { SIDES } from '../rig/roles.js';
import { toTPose } from '../rig/t-pose.js';
import { ownTakeOf, withHingesAsMoved } from './capture.js';
import { correspond, type Driver } from './correspondence.js';
import { areBothVrm, type Placement } from './placement.js';
import { rootMotionFor } from './root-track.js';
import { type Aways, planTrunk } from './trunk.js';
import { asRotation, beyondUnseen, swingBetween } from './turns.js';
import { planTwist, type Turns } from './twist.js';

/** Between the hip joints. Rigs put "hips" at any height, but the legs start where they start. */
function pelvisAt(humanoid: Humanoid, world: Float64Array): Vector3 {
  const [left, right] = SIDES.map((side) =>
    positionAt(world, humanoid.node(`${side}UpperLeg`) ?? (humanoid.node('hips') as number)),
  );
  return left.lerp(right, 0.5);
}

/**
 * The turn by which the hips follow the line of the hip joints, in a rig that moves those apart from them. The way back
 * cannot tell it from the hips' own, so it is only as much as would show.
 */
function pelvisSway(humanoid: Humanoid, world: Float64Array): Quaternion {
  const [hips, left, right] = (['hips', 'leftUpperLeg', 'rightUpperLeg'] as const).map(
    (role) => humanoid.node(role) ?? -1,
  );
  const line = humanoid.bone('rightUpperLeg', 'leftUpperLeg');
  if (!line) return new Quaternion();
  line.applyQuaternion(rotationAt(world, hips).multiply(humanoid.pose.rotation(hips).invert()));
  return asRotation(beyondUnseen(swingBetween(line, positionAt(world, left).sub(positionAt(world, right)))));
}

/** Per node, its world rotation at rest with the body turned to face +Z. */
function restAsTPose(humanoid: Humanoid): Quaternion[] {
  const { rig } = humanoid.character.model;
  const about = new Quaternion().setFromAxisAngle(new Vector3(0, 1, 0), -toTPose(humanoid).facing / DEGREES);
  return rig.names.map((_, node) => rotationAt(restWorld(rig), node).premultiply(about));
}

function drivenTurn(turns: Turns, { from, to, share }: Driver): Quaternion {
  return share > 0 ? turns(from).slerp(turns(to), share) : turns(from);
}

/** Gives each target joint the source's rotation from the T-pose, and moves the root and hips to scale. */
export function transferPose(
  clip: SampledClip,
  source: Humanoid,
  target: Humanoid,
  { scale, turn }: Placement,
  isCapture = false,
): Clip {
  const { motion } = clip;
  const { rig } = target.character.model;
  const isPrescribed = areBothVrm(source, target);
  const tPoseOf = (one: Humanoid, take: SampledClip | undefined): Quaternion[] => {
    const rotations = isPrescribed ? restAsTPose(one) : toTPose(one).rotations;
    return take ? withHingesAsMoved(take, rotations) : rotations;
  };
  const fromTPose = tPoseOf(source, isCapture ? clip : undefined).map((rotation) => rotation.clone().invert());
  const targetTPose = tPoseOf(target, ownTakeOf(target.character));
  const drivers = correspond(source, target);
  const turnsAt = (frame: number, world = motion.worldAt(frame)): Turns => {
    const sway = pelvisSway(source, world);
    return (node) => {
      const away = rotationAt(world, node).multiply(fromTPose[node]);
      return node === source.node('hips') ? away.premultiply(sway) : away;
    };
  };
  const twist = planTwist(source, target, motion, turnsAt);
  const fitTrunk = isPrescribed ? undefined : planTrunk(source, target, turn);
  const [hips, root] = [target.node('hips') as number, rootJointOf(target.character)];
  const rootMotion = root === undefined ? undefined : rootMotionFor(clip, target.character);
  const loose = [...looseLimbs(target), ...looseFeet(target)];
  const moved = [...(root === undefined ? [] : [root]), ...loose.map(({ node }) => node), hips];
  const driven = [...new Set([...drivers.keys(), ...target.character.roles.twists.keys(), ...moved])];
  // A joint that nothing drives is keyed only if it rests in another pose than its reference.
  const isKeyed = (node: number): boolean =>
    driven.includes(node) || quaternionAngle(rig.rest, node * POSE + 3, target.pose.local, node * POSE + 3) > 1e-6;
  const recording = new Recording(motion, rig, rig.joints.filter(isKeyed), moved);
  const place = (point: Vector3): Vector3 => point.multiplyScalar(scale).applyQuaternion(turn);

  const sourceHips = source.node('hips') as number;
  const movesHips = lineage(motion.model.rig, sourceHips).some((node) => motion.channel(node, 'translation'));

  const editor = new PoseEditor(rig);
  const localPose = planLocalPose(target, driven);
  for (let frame = 0; frame < clip.frames; frame++) {
    const rootPlace = rootMotion?.at(frame);
    const world = motion.worldAt(frame);
    const turns = turnsAt(frame, world);
    const pose = (aways: Aways): PoseEditor => {
      const wanted = (node: number, out: Quaternion): boolean => {
        const away = aways.get(node);
        if (node === root && rootPlace) out.setFromAxisAngle(UP, rootPlace.yaw).multiply(target.pose.rotation(root));
        else if (away) out.multiplyQuaternions(turn, away).multiply(targetTPose[node]);
        else return false;
        return true;
      };
      carry(editor.load(localPose(wanted)), loose);
      return editor;
    };
    const plain: Aways = new Map();
    for (const [node, driver] of drivers) plain.set(node, drivenTurn(turns, driver));
    const fitted = fitTrunk?.(plain, world, (aways) => pose(aways).world) ?? plain;
    for (const [node, away] of twist(turns, fitted)) fitted.set(node, away);
    pose(fitted);

    if (root !== undefined && rootPlace)
      editor.setPosition(root, place(rootPlace.offset).add(target.pose.position(root)));
    carry(editor, loose);
    const underPelvis = (): Vector3 =>
      place(pelvisAt(source, world)).sub(pelvisAt(target, editor.world)).add(editor.position(hips));
    if (!isPrescribed) editor.setPosition(hips, underPelvis());
    else if (movesHips) editor.setPosition(hips, place(positionAt(world, sourceHips)));
    carry(editor, loose);
    recording.record(frame, editor.local);
  }
  return recording.finish();
}

/**
 * Makes the function that gives the pose in which the `driven` nodes have these world rotations. A node that is given
 * none keeps its pose against its parent. Each call overwrites the last one's pose.
 */
function planLocalPose(
  { pose }: Humanoid,
  driven: number[],
): (worldRotation: (node: number, out: Quaternion) => boolean) => Float64Array {
  const { rig } = pose;
  const local = pose.local.slice();
  const nodes = [...new Set(driven.flatMap((node) => lineage(rig, node)))].sort((a, b) => a - b);
  const rests = rig.names.map((_, node) => new Quaternion().fromArray(pose.local, node * POSE + 3));
  const rotations = rig.names.map(() => new Quaternion());
  const [none, own] = [new Quaternion(), new Quaternion()];
  return (worldRotation) => {
    for (const node of nodes) {
      const above = rig.parents[node] < 0 ? none : rotations[rig.parents[node]];
      if (worldRotation(node, rotations[node])) own.copy(above).invert().multiply(rotations[node]).normalize();
      else rotations[node].multiplyQuaternions(above, own.copy(rests[node]));
      putRotation(local, node * POSE + 3, own);
    }
    return local;
  };
}
