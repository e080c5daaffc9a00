import { Vector3 } from '../base/algebra.js';
import { lazy } from '../base/lazy.js';
import { lineage, subtree } from '../motion/model.js';
import { surfaceOf } from '../motion/surface.js';
import { bodyOf, restBoxes } from './body.js';
import type { Character } from './character.js';
import { humanoidOf } from './humanoid.js';
import type { Joint } from './joint.js';
import { hasHumanBuild, limbsOf } from './limbs.js';
import { referencePosition } from './reference-pose.js';
import { handJoints, humanJoints } from './role-joints.js';
import { faceJoints, rollJoints, shapeJoints } from './shape-joints.js';
import { sizeOf } from './size.js';

/** Every joint of the body that has a range. What a humanoid wears, such as hair, a cape or a tail, has none. */
export const jointsOf = lazy((character: Character): Joint[] => {
  const { roles, model } = character;
  const { clusters, joints, hips } = bodyOf(character);
  // A pair of arms has no hips, and one of its own joints stands for them.
  const carriers = lineage(model.rig, hips).filter(
    (node) => !limbsOf(character).some(({ chain }) => chain.includes(node)),
  );
  if (hasHumanBuild(character)) {
    const backbone = lineage(model.rig, roles.joints.get('head') as number).filter(
      (node) => joints.includes(node) && !carriers.includes(node),
    );
    return [
      ...humanJoints(character),
      ...handJoints(character),
      ...rollJoints(character),
      ...faceJoints(character),
      ...shapeJoints(character, backbone),
    ];
  }
  // Only a mesh vouches that a creature's rest pose is a pose at all.
  if (clusters.length === 0) return [];
  const hands = handJoints(character);
  const byRole = [
    ...(hands.some(({ neighbour }) => neighbour) ? hands : []),
    ...rollJoints(character),
    ...faceJoints(character),
  ];
  const known = new Set(
    byRole.flatMap(({ kind, below }) => (kind === 'wrist' ? subtree(model.rig, below.node) : below.node)),
  );
  const others = joints.filter((node) => !known.has(node) && !carriers.includes(node));
  return [...byRole, ...shapeJoints(character, others)];
});

/**
 * Whether turning a joint wrings skin: some vertex follows bones on both sides of it. A robot's parts turn freely.
 * A clip with no mesh is taken to be for a skinned one.
 */
export function wringsSkin(character: Character, { below }: Joint): boolean {
  const { clusters } = bodyOf(character);
  const { bones } = surfaceOf(character.model);
  const beyond = new Set(subtree(character.model.rig, below.node));
  const sides = (boneSet: number[]): number => new Set(boneSet.map((bone) => beyond.has(bones[bone].node))).size;
  return clusters.length === 0 || clusters.some(({ boneSet }) => sides(boneSet) === 2);
}

/** A foot that reaches this share of the character's size further one way than the other shows where it points. */
const POINTING_FOOT = 0.01;

export const forwardOf = (character: Character): Vector3 =>
  humanoidOf(character).left.clone().cross(humanoidOf(character).up);

/** 1 if a humanoid's feet point to the front that its left and right give it, -1 if away, and 0 if they do not show. */
export function toesAhead(character: Character): number {
  const humanoid = humanoidOf(character);
  const ankle = humanoid.node('leftFoot') as number;
  const box = restBoxes(character).get(ankle);
  const toes = humanoid.at('leftToes')?.sub(humanoid.pose.position(ankle));
  const sole =
    box &&
    new Vector3()
      .fromArray(box.min)
      .lerp(new Vector3().fromArray(box.max), 0.5)
      .sub(referencePosition(character, ankle));
  const ahead = (toes ?? sole)?.dot(forwardOf(character)) ?? 0;
  return Math.abs(ahead) > POINTING_FOOT * sizeOf(character).value ? Math.sign(ahead) : 0;
}
