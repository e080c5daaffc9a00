import { DEGREES, Matrix4, Quaternion, Vector3 } from '../base/algebra.js';
import type { Clip } from '../formats/clip.js';
import { matrixAt, positionAt, rotationAt } from '../motion/kinematics.js';
import { lineage } from '../motion/model.js';
import { Motion } from '../motion/motion.js';
import { PoseEditor } from '../motion/pose-editor.js';
import { looseFeet, looseLimbs } from '../rig/carried.js';
import type { Character } from '../rig/character.js';
import { heldAt, helpersOf } from '../rig/helpers.js';
import { humanoidOf } from '../rig/humanoid.js';
import { sideOf } from '../rig/names.js';
import { isHumanoid } from '../rig/roles.js';
import { toTPose } from '../rig/t-pose.js';
import { endsOf, heldTrack, mapKeys, replaceTracks, restValue } from './keys.js';
import { Recording } from './recording.js';
import { symmetryOf } from './twins.js';

// A constant turn of one joint, in axes that mean the same on any rig and on either side.

const [X, Y, Z] = [new Vector3(1, 0, 0), new Vector3(0, 1, 0), new Vector3(0, 0, 1)];
const against = (axis: Vector3): Vector3 => axis.clone().negate();

/** The axes of bend, twist and side, by role, on the left side of a T-pose that faces +Z. */
const AXES: [roles: RegExp, axes: Vector3[]][] = [
  [/UpperArm/, [against(X), against(X), Z]],
  [/Shoulder|LowerArm/, [against(Y), against(X), Z]],
  [/Hand|Thumb|Index|Middle|Ring|Little/, [against(Z), against(X), against(Y)]],
  [/UpperLeg|Foot|Toes/, [against(X), Y, Z]],
  [/LowerLeg/, [X, Y, Z]],
];
const TRUNK_AXES = [X, Y, against(Z)];

/** A creature has no T-pose. It is only turned to face +Z, by the side on which its left joints are. */
function creatureTurn(character: Character): Quaternion {
  const { normal, centre } = symmetryOf(character);
  const { pose } = humanoidOf(character);
  const lefts = pose.rig.joints.filter((joint) => sideOf(pose.rig.names[joint]) === 'left');
  const sign = Math.sign(lefts.reduce((sum, joint) => sum + pose.position(joint).sub(centre).dot(normal), 0)) || 1;
  return new Quaternion().setFromAxisAngle(Y, Math.atan2(sign * normal.z, sign * normal.x));
}

/** The turn that takes a node from the reference pose to the T-pose. */
function toT(character: Character, node: number): Quaternion {
  const { joints } = character.roles;
  const humanoid = humanoidOf(character);
  const isArms = joints.has('leftUpperArm') && !joints.has('leftUpperLeg');
  if (!isHumanoid(character.roles) && !isArms) return creatureTurn(character);
  return humanoid.pose.rotation(node).invert().premultiply(toTPose(humanoid).rotations[node]);
}

/** A turn about an axis of the T-pose, in a node's own space. Under a negative scale that space is left-handed. */
function turnIn(character: Character, node: number, axis: Vector3, degrees: number): Quaternion {
  const axes = new Matrix4().extractRotation(matrixAt(humanoidOf(character).pose.world, node));
  const own = axis.clone().applyQuaternion(toT(character, node).invert()).applyMatrix4(axes.clone().transpose());
  return new Quaternion().setFromAxisAngle(own.normalize(), (Math.sign(axes.determinant()) * degrees) / DEGREES);
}

/** The local rotations by which a joint's keys are multiplied on the left and on the right. */
function turnsOf(character: Character, node: number, degrees: number[]): [Quaternion, Quaternion] {
  const { rig } = character.model;
  const { pose } = humanoidOf(character);
  const roles = new Map([...character.roles.joints].map(([role, joint]) => [joint, role]));
  const role = roles.get(lineage(rig, node).find((above) => roles.has(above)) ?? -1) ?? '';
  const { twins, centre } = symmetryOf(character);
  const across = pose.position(node).sub(twins[node] < 0 ? centre : pose.position(twins[node]));
  const isRight = /^(left|right)/.test(role)
    ? role.startsWith('right')
    : across.applyQuaternion(toT(character, node)).x < 0;
  const axes = (AXES.find(([parts]) => parts.test(role))?.[1] ?? TRUNK_AXES).map(({ x, y, z }) =>
    isRight ? new Vector3(x, -y, -z) : new Vector3(x, y, z),
  );
  // An arm or a thigh swings about the trunk's axes: its own would send it elsewhere whenever it is twisted.
  const swingsOnTrunk = /Upper(Arm|Leg)/.test(roles.get(node) ?? '') && rig.parents[node] >= 0;
  const [bend, twist, side] = axes.map((axis, at) =>
    turnIn(character, swingsOnTrunk && at !== 1 ? rig.parents[node] : node, axis, degrees[at]),
  );
  const swing = side.multiply(bend);
  return swingsOnTrunk ? [swing, twist] : [new Quaternion(), swing.multiply(twist)];
}

/** Keys anew what goes with a joint without hanging on it, such as an IK goal, so that it keeps its place against that joint. */
function withFollowers(character: Character, before: Clip, after: Clip, turned: number): Clip {
  const { model } = character;
  const humanoid = humanoidOf(character);
  const all = [...looseLimbs(humanoid), ...looseFeet(humanoid), ...helpersOf(humanoid)].flatMap((own) =>
    own.carrier === undefined || own.node === turned
      ? []
      : { node: own.node, carrier: own.carrier, mayBeDropped: 'kind' in own && own.kind === 'weapon' },
  );
  const moves = (node: number, depth = 0): boolean => {
    const above = all.find((own) => own.node === node)?.carrier ?? model.rig.parents[node];
    return node === turned || (node >= 0 && depth < model.rig.names.length && moves(above, depth + 1));
  };
  const followers = all.filter(({ node, carrier }) => moves(carrier) !== moves(model.rig.parents[node]));
  if (followers.length === 0) return after;

  const old = new Motion(model, before);
  const motion = new Motion(model, after, old.timeline);
  const nodes = followers.map(({ node }) => node);
  const recording = new Recording(motion, model.rig, nodes, nodes);
  const editor = new PoseEditor(model.rig);
  for (let frame = 0; frame < motion.frames; frame++) {
    const world = old.worldAt(frame);
    editor.load(motion.poseAt(frame));
    for (const { node, carrier, mayBeDropped } of followers) {
      const turn = editor.rotation(carrier).multiply(rotationAt(world, carrier).invert());
      const arm = positionAt(world, node).sub(positionAt(world, carrier));
      const share = mayBeDropped ? heldAt(humanoid, arm.length()) : 1;
      editor.setPosition(
        node,
        editor.position(node).lerp(arm.applyQuaternion(turn).add(editor.position(carrier)), share),
      );
      editor.setRotation(node, editor.rotation(node).slerp(turn.multiply(rotationAt(world, node)), share));
    }
    recording.record(frame, editor.local);
  }
  return replaceTracks(after, recording.tracks());
}

/** Adds degrees of bend, twist and side to a joint throughout a clip. Its keys keep their times and their interpolation. */
export function offsetJoint(character: Character, clip: Clip, node: number, degrees: number[]): Clip {
  const [left, right] = turnsOf(character, node, degrees);
  const track =
    clip.tracks.findLast((own) => own.node === node && own.path === 'rotation') ??
    heldTrack(node, 'rotation', restValue(character.model.rig, node, 'rotation'), endsOf(clip));
  const key = new Quaternion();
  const turned = mapKeys(track, (value) => key.fromArray(value).premultiply(left).multiply(right).toArray(value));
  return withFollowers(character, clip, replaceTracks(clip, [turned]), node);
}
