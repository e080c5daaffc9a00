import { DEGREES, Vector3 } from '../base/algebra.js';
import { lazy } from '../base/lazy.js';
import { highest } from '../base/series.js';
import { lineage } from '../motion/model.js';
import { bodyOf, restBoxes } from './body.js';
import type { Character } from './character.js';
import { feetOf } from './feet.js';
import type { Joint, JointKind } from './joint.js';
import { jointNamesOf } from './joint-name.js';
import { isOnLeg, type Limb, limbsOf } from './limbs.js';
import { isTwistName, words } from './names.js';
import { referencePosition } from './reference-pose.js';
import { LIMB_SEGMENTS, SIDES } from './roles.js';
import { referenceSegment, type Segment } from './segments.js';
import { reachOf, sizeOf } from './size.js';

// Joints whose axes come from the body's shape in its reference pose.

/** Shares of the character's size: a shorter bone is an offset, and a joint that moves less of the body goes unseen. */
const [LEAST_BONE, LEAST_REACH] = [0.01, 0.03];
/** A limb moves at least this share. */
const LEAST_LIMB = 0.15;
/** Degrees by which a bone may rest otherwise than its twin's mirror image, for their angles to be compared. */
const MIRRORED = 10;
/** The sine of the angle within which an upright leg hangs, and a bone of it lies in the body's plane of symmetry. */
const UPRIGHT = 0.4;
/** A backbone lies within this share of the character's size of the plane between its limbs. */
const OFF_CENTRE = 0.02;
/** A twist joint that is nearer an end of its bone than this share of it eases the joint there, and may swing. */
const AT_END = 0.2;
/** Degrees by which one may lie off its bone's line. Further off, it is a joint in its own right. */
const IN_LINE = 3;

const [UP, FORWARD] = [new Vector3(0, 1, 0), new Vector3(0, 0, 1)];

const spanOf = (character: Character, from: number, to: number): Vector3 =>
  referencePosition(character, to).sub(referencePosition(character, from));

/** The unit vector from a joint to its largest child, or else to the middle of its own flesh. */
function boneOf(character: Character, node: number): Vector3 | undefined {
  const { parents } = character.model.rig;
  const isBone = (span: Vector3): boolean => span.length() > LEAST_BONE * sizeOf(character).value;
  const children = [...bodyOf(character).drivers].filter(
    (child) => parents[child] === node && isBone(spanOf(character, node, child)),
  );
  const next = highest(children, (child) => reachOf(character)[child]);
  if (next !== undefined) return spanOf(character, node, next).normalize();
  const box = restBoxes(character).get(node);
  const flesh = box && new Vector3(...box.min).lerp(new Vector3(...box.max), 0.5);
  return flesh && isBone(flesh.sub(referencePosition(character, node))) ? flesh.normalize() : undefined;
}

const knownSegments = lazy((_: Character) => new Map<number, Segment>());

/** One for each node, so that its attitude is worked out once a frame. */
function segmentAt(character: Character, node: number): Segment {
  const known = knownSegments(character);
  if (!known.has(node)) known.set(node, referenceSegment(character, node));
  return known.get(node) as Segment;
}

/** Axes about a bone, with `side` as near to `across` as it can be. */
function axesAbout(bone: Vector3, across?: Vector3): Pick<Joint, 'bone' | 'front' | 'side' | 'handedness'> {
  const side = across?.clone().projectOnPlane(bone) ?? (Math.abs(bone.y) < 0.7 ? UP : FORWARD).clone().cross(bone);
  return { bone, side: side.normalize(), front: bone.clone().cross(side), handedness: 1 };
}

/** The twist joints of a humanoid's limbs, each against the bone that it is in. Rigify's segments are made to bend. */
export function rollJoints(character: Character): Joint[] {
  const { joints, twists } = character.roles;
  return SIDES.flatMap((side) =>
    LIMB_SEGMENTS.flatMap(([from, to]) => {
      const [top, end] = [joints.get(`${side}${from}`), joints.get(`${side}${to}`)];
      if (top === undefined || end === undefined) return [];
      const bone = spanOf(character, top, end);
      const isWithin = (node: number): boolean => {
        const offset = spanOf(character, top, node);
        const along = offset.dot(bone) / bone.lengthSq();
        return along > AT_END && along < 1 - AT_END && offset.angleTo(bone) * DEGREES < IN_LINE;
      };
      return [...twists]
        .filter(
          ([node, role]) => role === `${side}${from}` && isTwistName(character.model.rig.names[node]) && isWithin(node),
        )
        .map(([node]): Joint => {
          const [above, below] = [top, node].map((own) => segmentAt(character, own));
          const isMiddle = lineage(character.model.rig, end).includes(node);
          return { kind: 'roll', isMiddle, above, below, ...axesAbout(bone.clone().normalize()) };
        });
    }),
  );
}

/** Jaws and eyeballs, by their names. Lids, brows and lips go anywhere. */
export function faceJoints(character: Character): Joint[] {
  const { names, parents } = character.model.rig;
  return bodyOf(character)
    .joints.filter((node) => {
      const said = words(names[node]);
      return (
        parents[node] >= 0 &&
        said.some((word) => /^(jaw|chin|mandible|eye)$/.test(word)) &&
        !/lid|brow|lash|blink/i.test(names[node])
      );
    })
    .map((node) => ({
      kind: 'face',
      above: segmentAt(character, parents[node]),
      below: segmentAt(character, node),
      ...axesAbout(FORWARD),
    }));
}

/** The nodes from the hips to each limb and to the head. Unnamed, a head is what goes on from the last pair of limbs. */
export const backboneOf = lazy((character: Character): Set<number> => {
  const { rig } = character.model;
  const { drivers, hips } = bodyOf(character);
  const tops = limbsOf(character).map(({ chain }) => chain[0]);
  const named = [...drivers].filter((node) => jointNamesOf(rig)[node].part === 'head');
  const onFrom = (node: number): number => {
    const children = [...drivers].filter((child) => rig.parents[child] === node && !tops.includes(child));
    const next = highest(children, (child) => reachOf(character)[child]);
    return next === undefined ? node : onFrom(next);
  };
  const forks = tops.map((top) => rig.parents[top]);
  const last = highest(forks, (fork) => lineage(rig, fork).length);
  const heads = named.length > 0 || last === undefined || last === hips ? named : [onFrom(last)];
  const [limb] = limbsOf(character);
  // An arm that is unlike its twin is no limb, and no backbone either.
  const isCentral = (node: number): boolean =>
    !limb ||
    Math.abs(
      spanOf(character, limb.chain[0], node)
        .add(spanOf(character, limb.twin.chain[0], node))
        .dot(acrossOf(character, limb)),
    ) <
      2 * OFF_CENTRE * sizeOf(character).value;
  return new Set([hips, ...forks, ...heads].flatMap((node) => lineage(rig, node)).filter(isCentral));
});

/** The unit vector from a limb's twin to the limb. */
function acrossOf(character: Character, { chain, twin }: Limb): Vector3 {
  return chain.reduce((sum, node, at) => sum.add(spanOf(character, twin.chain[at], node)), new Vector3()).normalize();
}

/** A limb's elbow or knee: by its role, or else the joint between its two longest bones. */
function middleOf(character: Character, { chain }: Limb): number | undefined {
  const named = SIDES.flatMap((side) => [`${side}LowerArm`, `${side}LowerLeg`] as const).map((role) =>
    character.roles.joints.get(role),
  );
  const boneTo = (at: number): number => spanOf(character, chain[at - 1], chain[at]).length();
  const longest = highest(chain.slice(2).keys(), (at) => boneTo(at + 1) * boneTo(at + 2));
  return chain.find((node) => named.includes(node)) ?? (longest === undefined ? undefined : chain[longest + 1]);
}

function kindOf(character: Character, node: number, above: number, limb?: Limb): JointKind {
  const { rig } = character.model;
  const isRoot = limb && !lineage(rig, above).includes(limb.chain[0]);
  if (backboneOf(character).has(node)) return 'link';
  // A pair of toes passes for a pair of limbs.
  if (isRoot && reachOf(character)[node] < LEAST_LIMB) return 'appendage';
  if (!isOnLeg(character, node)) return limb ? (isRoot ? 'limbRoot' : 'limb') : 'appendage';
  return isRoot ? 'legRoot' : feetOf(character).some(({ nodes }) => nodes.includes(node)) ? 'paw' : 'leg';
}

function jointAt(character: Character, node: number): Joint | undefined {
  const line = lineage(character.model.rig, node);
  const bone = boneOf(character, node);
  const limb = limbsOf(character).find(({ chain }) => line.includes(chain[0]));
  // First-person arms hang from nothing that shows. A foot that does is placed by IK, and has no range.
  const loose = limb?.kind === 'arm' ? line[1] : undefined;
  // A joint that no skin follows may have been bound any way round, so the angle is between two that show.
  const above = line.slice(1).find((other) => bodyOf(character).joints.includes(other)) ?? loose;
  if (!bone || above === undefined) return undefined;
  const before = spanOf(character, above, node);
  const across = limb?.kind === 'leg' ? acrossOf(character, limb) : undefined;
  const hang = limb && spanOf(character, limb.chain[0], limb.chain[limb.chain.length - 1]).normalize();
  const isUpright = across && hang && Math.hypot(hang.x, hang.z) < UPRIGHT && Math.abs(bone.dot(across)) < UPRIGHT;
  return {
    kind: kindOf(character, node, above, limb),
    isUpright,
    isMiddle: limb && middleOf(character, limb) === node,
    straight: limb && before.length() > LEAST_BONE * sizeOf(character).value ? before.normalize() : undefined,
    above: segmentAt(character, above),
    below: segmentAt(character, node),
    ...axesAbout(bone, isUpright ? across : undefined),
  };
}

/** Gives `other` the mirror image of the axes of `one`, if that is how it rests. */
function pair(one: Joint, other: Joint, across: Vector3): void {
  const mirrored = (axis: Vector3): Vector3 => axis.clone().reflect(across);
  if (mirrored(one.bone).angleTo(other.bone) * DEGREES > MIRRORED) return;
  Object.assign(other, axesAbout(other.bone, mirrored(one.side)), { handedness: -1, twin: one });
  other.front.negate();
  one.twin = other;
}

/** The joints at these nodes, of those that move enough of the body to show. */
export function shapeJoints(character: Character, nodes: number[]): Joint[] {
  const joints = new Map(
    nodes.filter((node) => reachOf(character)[node] > LEAST_REACH).map((node) => [node, jointAt(character, node)]),
  );
  for (const limb of limbsOf(character).filter(({ chain, twin }) => chain[0] < twin.chain[0])) {
    for (const [at, node] of limb.chain.entries()) {
      const [one, other] = [joints.get(node), joints.get(limb.twin.chain[at])];
      if (one && other) pair(one, other, acrossOf(character, limb));
    }
  }
  return [...joints.values()].filter((joint) => joint !== undefined);
}
