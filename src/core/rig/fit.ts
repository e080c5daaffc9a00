import { DEGREES, Quaternion, Vector3 } from '../base/algebra.js';
import { lazy } from '../base/lazy.js';
import { highest } from '../base/series.js';
import { positionAt, restWorld, rotationAt } from '../motion/kinematics.js';
import { keyValue, lineage, type Model } from '../motion/model.js';
import { bodyOf } from './body.js';
import { Character } from './character.js';
import { humanoidOf } from './humanoid.js';
import { isControlName, isPropName } from './names.js';
import { referenceOf } from './reference-pose.js';
import { isHumanoid, LIMB_SEGMENTS, SIDES } from './roles.js';
import { toTPose } from './t-pose.js';

// How a clip's skeleton fits a body whose joints it has been paired with.
//
// Equal names say nothing of axes, and rest rotations differ both when the axes do and when a file was only saved posed.
// What tells the two apart is each bone's direction in its own joint's space, which no pose changes.

/** A bone longer than this share of the skeleton's longest chain is a limb's, and its direction shows the pose. */
const LONG_BONE = 0.15;
/** One shorter than this share has no direction to speak of. */
const TINY_BONE = 0.005;
/** Degrees. Two builds of one rig family place a bone less differently than this. */
const SAME_DIRECTION = 20;
/** Degrees of roll that are no accident between equal poses, and more for each degree by which the poses differ. */
const [SAME_ROLL, ROLL_PER_DEGREE] = [5, 3];
/** Degrees. Between unequal poses, roll is only estimated, and less than this may be the estimate's error. */
const ESTIMATED_ROLL = 60;
/** Lengths differ if by more than this share, and by more than these metres. */
const [SAME_LENGTH, ROUNDING] = [0.02, 1e-3];
/** Degrees by which exports of one rig differ. */
const ROUNDING_DEGREES = 0.5;
/** A joint that a clip moves by this share of its bone slides, and its offset is no bone. */
const SLIDES = 0.25;

export interface Fit {
  /** Set when the same local rotations would give another pose on the body. */
  otherAxes?: {
    /** The clip's joint where that shows most, and by how many degrees. */
    joint: string;
    degrees: number;
    /** The most on a limb, which leaves out fingers and the like. */
    limbDegrees: number;
    /** By the clip's node, the turn in its own space to the body's axes. Absent if the rest poses are too unlike to tell. */
    turns?: Map<number, Quaternion>;
  };
  /** Paired bones whose lengths differ, with the clip's length over the body's, and the difference in metres. */
  resized: { node: number; joint: string; ratio: number; metres: number }[];
  /** The body's size over the clip's, by which travel is multiplied. Exactly 1 for the same build. */
  travelScale: number;
  /** The clip's nodes that are placed in the world and not on a bone: the hips, what is above them, and what is beside. */
  carriers: Set<number>;
}

interface Bone {
  /** The clip's nodes at its start and its end. */
  joint: number;
  end: number;
  /** On the clip's skeleton and on the body: in the world, and in the space of its joint. */
  world: Vector3[];
  local: Vector3[];
  isLong: boolean;
}

/** A model as a character, with nothing declared about it. */
export const characterOf = lazy((model: Model): Character => new Character(model, ''));

/** The pose that the file holds. One worked out from the motion is too rough to take axes from. */
function storedPose(model: Model): Float64Array {
  const { source, world } = referenceOf(characterOf(model));
  return source === 'motion' ? restWorld(model.rig) : world;
}

const slidingJoints = lazy((model: Model): Set<number> => {
  const sliding = new Set<number>();
  for (const track of model.clips.flatMap(({ tracks }) => tracks).filter(({ path }) => path === 'translation')) {
    const [first, other] = [new Vector3().fromArray(keyValue(track, 0)), new Vector3()];
    const moves = (_: number, key: number): boolean =>
      other.fromArray(keyValue(track, key)).distanceTo(first) > SLIDES * first.length();
    if (!sliding.has(track.node) && track.times.some(moves)) sliding.add(track.node);
  }
  return sliding;
});

export function carriersOf(model: Model): Set<number> {
  const { rig } = model;
  const line = lineage(rig, bodyOf(characterOf(model)).hips);
  const isBesideHips = (node: number): boolean =>
    line.indexOf(rig.parents[node]) > 0 || isControlName(rig.names[rig.parents[node]] ?? '');
  return new Set([...line, ...rig.joints.filter((node) => rig.parents[node] < 0 || isBesideHips(node))]);
}

function bonesOf(source: Model, body: Model, pairs: Map<number, number>, carriers: Set<number>): Bone[] {
  const poses = [storedPose(source), storedPose(body)];
  const reach = new Map<number, number>();
  const bones = [...pairs].flatMap(([end, bodyEnd]) => {
    const joints = [source.rig.parents[end], body.rig.parents[bodyEnd]];
    const name = source.rig.names[end];
    if (pairs.get(joints[0]) !== joints[1] || carriers.has(end) || isControlName(name) || isPropName(name)) return [];
    const world = [end, bodyEnd].map((node, at) => positionAt(poses[at], node).sub(positionAt(poses[at], joints[at])));
    const local = world.map((bone, at) => bone.clone().applyQuaternion(rotationAt(poses[at], joints[at]).invert()));
    reach.set(end, (reach.get(joints[0]) ?? 0) + world[1].length());
    return { joint: joints[0], end, world, local };
  });
  const longest = [...reach.values()].reduce((most, own) => Math.max(most, own), 0);
  return bones
    .filter(({ world }) => world[1].length() > TINY_BONE * longest && world[0].length() > 0)
    .map((bone) => ({ ...bone, isLong: bone.world[1].length() > LONG_BONE * longest }));
}

const degreesBetween = ([own, other]: Vector3[]): number => own.angleTo(other) * DEGREES;

/** Between humanoids in unequal poses: the limb whose axes differ most once both are in the T-pose. */
function limbRolls(source: Model, body: Model): { node: number; degrees: number }[] {
  const [own, other] = [source, body].map(characterOf);
  if (!isHumanoid(own.roles) || !isHumanoid(other.roles)) return [];
  return SIDES.flatMap((side) =>
    LIMB_SEGMENTS.map(([part]) => {
      const nodes = [own, other].map(({ roles }) => roles.joints.get(`${side}${part}`) as number);
      const [a, b] = [own, other].map((character, at) => toTPose(humanoidOf(character)).rotations[nodes[at]]);
      return { node: nodes[0], degrees: a.angleTo(b) * DEGREES };
    }),
  );
}

/** Each joint's turn to the body's axes, once the clip's long bones have been swung to lie along the body's. */
function turnsBetween(source: Model, body: Model, pairs: Map<number, number>, bones: Bone[]): Map<number, Quaternion> {
  const [own, other] = [storedPose(source), storedPose(body)];
  const swings = new Map<number, Quaternion>();
  const turns = new Map<number, Quaternion>();
  for (const [node, bodyNode] of pairs) {
    const swing = swings.get(source.rig.parents[node])?.clone() ?? new Quaternion();
    const long = bones.filter(({ joint, isLong }) => joint === node && isLong);
    if (long.length === 1) {
      const [from, to] = long[0].world.map((bone) => bone.clone().normalize());
      swing.premultiply(new Quaternion().setFromUnitVectors(from.applyQuaternion(swing), to));
    }
    swings.set(node, swing);
    turns.set(node, rotationAt(own, node).premultiply(swing).invert().multiply(rotationAt(other, bodyNode)));
  }
  return turns;
}

/** `fixed` are the bones whose ends do not slide. */
function compareAxes(source: Model, body: Model, pairs: Map<number, number>, fixed: Bone[]): Fit['otherAxes'] {
  const [own, other] = [storedPose(source), storedPose(body)];
  const long = fixed.filter(({ isLong }) => isLong);
  const poseGap = long.reduce((most, { world }) => Math.max(most, degreesBetween(world)), 0);
  const isSamePose = long.length > 0 && poseGap <= SAME_DIRECTION;
  const turnOf = (node: number): number =>
    rotationAt(own, node).angleTo(rotationAt(other, pairs.get(node) as number)) * DEGREES;
  // A short bone may lie otherwise by build. It shows other axes only if it lies alike in the world.
  const redirected = fixed
    .filter(({ isLong, world, local }) => isLong || (isSamePose && degreesBetween(world) < degreesBetween(local) / 3))
    .map(({ joint, local }) => ({ node: joint, degrees: degreesBetween(local) }))
    .filter(({ degrees }) => degrees > SAME_DIRECTION);
  const rolls = isSamePose
    ? long
        .map(({ joint }) => ({ node: joint, degrees: turnOf(joint) }))
        .filter(({ degrees }) => degrees > SAME_ROLL + ROLL_PER_DEGREE * poseGap)
    : limbRolls(source, body).filter(({ degrees }) => degrees > ESTIMATED_ROLL);
  const worst = highest(redirected.length > 0 ? redirected : rolls, ({ degrees }) => degrees);
  if (!worst) return undefined;
  const onLimbs = [...long.map(({ local }) => degreesBetween(local)), ...rolls.map(({ degrees }) => degrees)];
  const turns = isSamePose ? turnsBetween(source, body, pairs, fixed) : undefined;
  return { joint: source.rig.names[worst.node], degrees: worst.degrees, limbDegrees: Math.max(0, ...onLimbs), turns };
}

/** By the height of the hips where both stand on the floor, by the legs where one does not, and else by all the bones. */
function sizeRatio(source: Model, body: Model, bones: Bone[]): number {
  const [own, other] = [source, body].map((model) => humanoidOf(characterOf(model)));
  const ratioOf = (some: Bone[]): number => {
    const [from, to] = [0, 1].map((at) => some.reduce((sum, { world }) => sum + world[at].length(), 0));
    return from > 0 ? to / from : 1;
  };
  if (![own, other].every(({ character }) => isHumanoid(character.roles))) return ratioOf(bones);
  const legs = SIDES.flatMap((side) => [own.node(`${side}LowerLeg`), own.node(`${side}Foot`)]);
  const byLegs = ratioOf(bones.filter(({ end }) => legs.includes(end)));
  const stands = [own, other].every((one) => one.standsFlat && referenceOf(one.character).source !== 'motion');
  const [from, to] = [own, other].map((one) => one.at('hips')?.y ?? 0);
  return stands && from > 0 && to > 0 ? to / from : byLegs;
}

/** Whether every joint rests in the same place and turned the same way. They are then one rig, whatever their skins. */
function restAlike(source: Model, body: Model, pairs: Map<number, number>): boolean {
  const [own, other] = [restWorld(source.rig), restWorld(body.rig)];
  return [...pairs].every(
    ([node, partner]) =>
      positionAt(own, node).distanceTo(positionAt(other, partner)) < ROUNDING &&
      rotationAt(own, node).angleTo(rotationAt(other, partner)) * DEGREES < ROUNDING_DEGREES,
  );
}

export function fitOf(source: Model, body: Model, pairs: Map<number, number>): Fit {
  const carriers = carriersOf(source);
  if (restAlike(source, body, pairs)) return { resized: [], travelScale: 1, carriers };
  const bones = bonesOf(source, body, pairs, carriers);
  const fixed = bones.filter(({ end }) => !slidingJoints(source).has(end));
  const resized = fixed.flatMap(({ end, world }) => {
    const [own, other] = world.map((bone) => bone.length());
    const metres = Math.abs(own - other);
    return metres > SAME_LENGTH * other + ROUNDING
      ? { node: end, joint: source.rig.names[end], ratio: own / other, metres }
      : [];
  });
  return {
    otherAxes: compareAxes(source, body, pairs, fixed),
    resized,
    travelScale: resized.length > 0 ? sizeRatio(source, body, fixed) : 1,
    carriers,
  };
}
