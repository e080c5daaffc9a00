import { DEGREES, Vector3 } from '../base/algebra.js';
import { lazy } from '../base/lazy.js';
import { subtree } from '../motion/model.js';
import { surfaceOf } from '../motion/surface.js';
import { bodyOf, restBoxes } from './body.js';
import type { Character } from './character.js';
import { feetOf } from './feet.js';
import { humanoidOf } from './humanoid.js';
import { hasHumanBuild, limbsOf } from './limbs.js';
import { referencePosition } from './reference-pose.js';
import { type Role, SIDES, type Side } from './roles.js';
import { referenceSegment, type Segment, segmentsOf } from './segments.js';
import { sizeOf } from './size.js';

/** The last two are a creature's: a joint that bends one way in a leg, and any other in a limb. */
export type JointKind =
  'spine' | 'neck' | 'shoulder' | 'elbow' | 'wrist' | 'finger' | 'hip' | 'knee' | 'ankle' | 'leg' | 'limb';

/** Where two segments meet. Its axes are unit vectors in the neutral pose's world, where every angle is 0. */
export interface Joint {
  kind: JointKind;
  bodySide?: Side;
  /** Degrees of flexion that a creature's leg already has in its neutral pose. */
  bent?: number;
  above: Segment;
  below: Segment;
  /** Along the lower segment. */
  bone: Vector3;
  /** Where flexion takes the bone. */
  front: Vector3;
  /** Away from the body's middle for a leg, up for an arm, and left for the trunk. */
  side: Vector3;
  /** -1 on the right side, so that a twist has one sign on both. */
  handedness: number;
}

const [LEFT, UP, FORWARD] = [new Vector3(1, 0, 0), new Vector3(0, 1, 0), new Vector3(0, 0, 1)];
const [DOWN, BACK] = [UP, FORWARD].map((axis) => axis.clone().negate());

function humanJoints(character: Character): Joint[] {
  const segments = segmentsOf(character);
  const chest = (['upperChest', 'chest', 'spine'] as const).find((role) => segments.has(role)) ?? 'hips';
  const joint = (kind: JointKind, from: Role, to: Role, [bone, front, side]: Vector3[], bodySide?: Side): Joint[] => {
    const [above, below] = [segments.get(from), segments.get(to)];
    const handedness = bodySide === 'right' ? -1 : 1;
    return above && below && above !== below ? [{ kind, bodySide, above, below, bone, front, side, handedness }] : [];
  };
  const limbs = SIDES.flatMap((side) => {
    const out = side === 'left' ? LEFT : LEFT.clone().negate();
    return [
      ...joint('shoulder', chest, `${side}UpperArm`, [out, FORWARD, UP], side),
      ...joint('elbow', `${side}UpperArm`, `${side}LowerArm`, [out, FORWARD, UP], side),
      ...joint('wrist', `${side}LowerArm`, `${side}Hand`, [out, DOWN, FORWARD], side),
      ...joint('finger', `${side}MiddleProximal`, `${side}MiddleIntermediate`, [out, DOWN, FORWARD], side),
      ...joint('hip', 'hips', `${side}UpperLeg`, [DOWN, FORWARD, out], side),
      ...joint('knee', `${side}UpperLeg`, `${side}LowerLeg`, [DOWN, BACK, out], side),
      ...joint('ankle', `${side}LowerLeg`, `${side}Foot`, [DOWN, FORWARD, out], side),
    ];
  });
  return [
    ...joint('spine', 'hips', chest, [UP, FORWARD, LEFT]),
    ...joint('neck', chest, 'head', [UP, FORWARD, LEFT]),
    ...limbs,
  ];
}

/** Degrees. A leg that is straighter at rest does not show which way it bends. */
const CLEAR_BEND = 25;

function creatureJoints(character: Character): Joint[] {
  const { parents } = character.model.rig;
  const inFeet = new Set(feetOf(character).flatMap(({ nodes }) => nodes));
  const segmentOf = new Map<number, Segment>();
  const segment = (node: number): Segment => {
    if (!segmentOf.has(node)) segmentOf.set(node, referenceSegment(character, node));
    return segmentOf.get(node) as Segment;
  };
  const boneTo = (node: number): Vector3 =>
    referencePosition(character, node).sub(referencePosition(character, parents[node])).normalize();
  return limbsOf(character).flatMap(({ kind, chain }) =>
    chain.slice(0, -1).flatMap((node, at): Joint[] => {
      const [before, bone] = [boneTo(node), boneTo(chain[at + 1])];
      if (bone.lengthSq() === 0) return [];
      const bent = before.angleTo(bone) * DEGREES;
      // The first bone only leads from the trunk to the limb, so the bend after it is no knee. Paws curl both ways.
      const isHinge =
        kind === 'leg' &&
        at > 0 &&
        !inFeet.has(node) &&
        before.lengthSq() > 0 &&
        bent > CLEAR_BEND &&
        bent < 180 - CLEAR_BEND;
      const across = isHinge ? before : Math.abs(bone.x) < Math.abs(bone.y) ? LEFT : UP;
      const side = across.clone().cross(bone).normalize();
      const axes = { bone, front: side.clone().cross(bone), side, handedness: 1 };
      const segments = { above: segment(parents[node]), below: segment(node) };
      return [isHinge ? { kind: 'leg', bent, ...segments, ...axes } : { kind: 'limb', ...segments, ...axes }];
    }),
  );
}

export const jointsOf = lazy((character: Character): Joint[] => {
  if (hasHumanBuild(character)) return humanJoints(character);
  // Only a mesh vouches that a creature's rest pose is a pose at all.
  return bodyOf(character).clusters.length > 0 ? creatureJoints(character) : [];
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

/**
 * Whether a humanoid's front, as its left and right give it, is borne out by its feet, or else by glTF's +Z.
 * Some rigs name their sides as the artist saw them, and every knee of those would seem to bend backwards.
 */
export const hasKnownFront = lazy((character: Character): boolean => {
  const humanoid = humanoidOf(character);
  const forward = humanoid.left.clone().cross(humanoid.up);
  const ankle = humanoid.node('leftFoot') as number;
  const box = restBoxes(character).get(ankle);
  const toes = humanoid.at('leftToes')?.sub(humanoid.pose.position(ankle));
  const sole =
    box &&
    new Vector3()
      .fromArray(box.min)
      .lerp(new Vector3().fromArray(box.max), 0.5)
      .sub(referencePosition(character, ankle));
  const ahead = (toes ?? sole)?.dot(forward) ?? 0;
  return Math.abs(ahead) > POINTING_FOOT * sizeOf(character).value ? ahead > 0 : forward.z > 0;
});
