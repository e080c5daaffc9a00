import { Vector3 } from '../base/algebra.js';
import type { Choice } from '../base/inference.js';
import { certain, chanceOf, choose, SURE } from '../base/inference.js';
import { lazy } from '../base/lazy.js';
import { quantile } from '../base/series.js';
import { positionAt } from '../motion/kinematics.js';
import { lineage, subtree } from '../motion/model.js';
import { bodyOf } from '../rig/body.js';
import type { Character, SubjectKind } from '../rig/character.js';
import { feetOf, restsOnFloor } from '../rig/feet.js';
import { type BodyPart, jointNamesOf } from '../rig/joint-name.js';
import { limbsOf } from '../rig/limbs.js';
import { poseSamplesOf } from '../rig/pose-samples.js';
import { referencePosition } from '../rig/reference-pose.js';
import type { Role } from '../rig/roles.js';
import { isHumanoid } from '../rig/roles.js';
import { reachOf, sizeOf } from '../rig/size.js';
import { readClipName, wordFor } from './clip-name.js';
import type { Meaning } from './vocabulary.js';

/** A part says what a body is only if it moves this share of its size: a helmet's wings do not make a flyer. */
const LEAST_REACH = 0.15;
/** Wings that move up and down by this share of the body's size are beating. */
const WING_BEAT = 0.25;
/** A rig is a face if this share of its joints, or without a skin of its meshes, are named as the head's. */
const FACE_SHARE = 0.5;

/** An upright body is this many times as tall as it is deep. */
const UPRIGHT_BUILD = 1.1;
/** Arms that are held out are under this share as tall as they are long. */
const HELD_OUT = 0.5;
/** A joint this share of the body's size to one side of its middle is on a limb. */
const ARM_SPREAD = 0.06;

/** A body that rests this share of its size above its origin was not made to stand there. */
const HOVERING = 0.4;

/** A skin on fewer joints than this, none of them named, is a flag, a lid or the like. */
const LEAST_BODY_JOINTS = 8;

const LEG_PARTS: BodyPart[] = ['upperLeg', 'lowerLeg', 'leg', 'foot', 'toes'];
const ARM_PARTS: BodyPart[] = [
  'upperArm',
  'lowerArm',
  'arm',
  'hand',
  'thumb',
  'index',
  'middle',
  'ring',
  'little',
  'finger',
];
const HEAD_PARTS: BodyPart[] = ['face', 'head', 'neck'];

/** The parts that the joints and meshes are named for. */
function partsOf(character: Character): {
  has: (...parts: BodyPart[]) => boolean;
  wings?: BodyPart;
  hasArm: boolean;
  faceShare: number;
} {
  const { rig, skins, parts: meshes } = character.model;
  const names = jointNamesOf(rig);
  const { drivers, joints } = bodyOf(character);
  // A skeleton that moves no mesh still says what the mesh is.
  const bones =
    joints.some((joint) => skins.some(({ nodes }) => nodes.includes(joint))) || skins.length === 0
      ? drivers
      : rig.joints;
  const nodes = [...new Set([...bones, ...meshes.map(({ node }) => node)])].filter((node) => !names[node].isEnd);
  const isOne = (node: number, parts: BodyPart[]): boolean => parts.includes(names[node].part as BodyPart);
  const shown = skins.length > 0 ? joints : meshes.map(({ node }) => node);
  return {
    has: (...parts) => nodes.some((node) => isOne(node, parts)),
    wings:
      names[nodes.find((node) => isOne(node, ['wing', 'fin']) && reachOf(character)[node] > LEAST_REACH) ?? -1]?.part,
    // Machines and guns have "arms" too, but no left or right one, and no hand.
    hasArm: nodes.some((node) => isOne(node, ['hand']) || (names[node].side && isOne(node, ARM_PARTS))),
    faceShare: shown.filter((node) => isOne(node, HEAD_PARTS)).length / shown.length,
  };
}

/** Whether some joint of a wing rises and falls against the hips as in flight. */
function beatsWings(character: Character): boolean {
  const { joints, hips } = bodyOf(character);
  const wings = joints.filter((joint) => jointNamesOf(character.model.rig)[joint].part === 'wing');
  return wings.some((joint) => {
    const heights = poseSamplesOf(character.model).map(
      ({ world }) => positionAt(world, joint).y - positionAt(world, hips).y,
    );
    return quantile(heights, 0.9) - quantile(heights, 0.1) > WING_BEAT * sizeOf(character).value;
  });
}

/** Whether many joints hang side by side, and none from another. */
function isLoosePieces(character: Character): boolean {
  const { joints } = bodyOf(character);
  const parents = new Set(joints.map((joint) => character.model.rig.parents[joint]));
  return joints.length >= LEAST_BODY_JOINTS && parents.size <= 2;
}

/** Whether two limbs are all that there is of the skeleton. */
function isPairOfLimbs(character: Character): boolean {
  const limbs = limbsOf(character);
  const own = new Set(limbs.flatMap(({ chain }) => subtree(character.model.rig, chain[0])));
  return limbs.length === 2 && limbs[0].chain.length > 2 && bodyOf(character).joints.every((joint) => own.has(joint));
}

/** Whether any of the mesh follows one of these joints, or one below them. */
function hasFlesh(character: Character, ...roles: Role[]): boolean {
  const tops = roles.map((role) => character.roles.joints.get(role));
  return bodyOf(character).clusters.some(({ node }) =>
    lineage(character.model.rig, node).some((above) => tops.includes(above)),
  );
}

/** Taller than it is from front to back, with a pair of limbs above its two feet. A bird or a raptor is longer. */
function isUprightBiped(character: Character, hasArm: boolean): boolean {
  const { min, max } = bodyOf(character).bounds;
  const [left, right] = feetOf(character).map(({ joint }) => referencePosition(character, joint));
  const depth = Math.abs(left.x - right.x) > Math.abs(left.z - right.z) ? max[2] - min[2] : max[0] - min[0];
  return max[1] - min[1] > UPRIGHT_BUILD * depth && (hasArm || branchesOf(character) >= 2);
}

/** The chains that leave the trunk and are neither legs nor a head, however unlike their twins. */
function branchesOf(character: Character): number {
  const { rig } = character.model;
  const { joints, hips } = bodyOf(character);
  const feet = feetOf(character);
  const middle = feet
    .reduce((sum, { joint }) => sum.add(referencePosition(character, joint)), new Vector3())
    .divideScalar(feet.length);
  const across = referencePosition(character, feet[0].joint).sub(middle).setY(0).normalize();
  const legs = new Set(feet.flatMap(({ joint }) => [...lineage(rig, joint), ...subtree(rig, joint)]));
  const sides = joints.flatMap((joint) => {
    const out = referencePosition(character, joint).sub(middle).dot(across) / sizeOf(character).value;
    const isOnHead = lineage(rig, joint).some((above) => jointNamesOf(rig)[above].part === 'head');
    return !legs.has(joint) && !isOnHead && joint !== hips && Math.abs(out) > ARM_SPREAD ? Math.sign(out) : [];
  });
  return new Set(sides).size;
}

/** The likeliest subject, and what it may be otherwise. */
function likely(
  value: SubjectKind,
  evidence: string,
  confidence = 0.97,
  otherwise: SubjectKind = 'creature',
): Choice<SubjectKind> {
  return choose<SubjectKind>(
    { [value === otherwise ? 'prop' : otherwise]: 1 - confidence, [value]: confidence },
    evidence,
    'motion',
  );
}

/** What the file shows: by its roles, its shape, the parts that its joints are named for, and what its clips do. */
export const subjectOf = lazy((character: Character): Choice<SubjectKind> => {
  if (character.facts.subject) return certain(character.facts.subject);
  const { roles, model } = character;
  if (isHumanoid(roles)) {
    const isArms =
      hasFlesh(character, 'leftHand', 'rightHand') &&
      !hasFlesh(character, 'leftUpperLeg', 'rightUpperLeg', 'leftFoot', 'head');
    return isArms
      ? likely('arms', 'its mesh is the arms of a whole skeleton')
      : likely('humanoid', 'it has a humanoid’s joints', 0.99);
  }
  const { has, wings, hasArm, faceShare } = partsOf(character);
  const names = model.clips.map((clip) => readClipName(character, clip));
  const clipsSay = (...meanings: Meaning[]): string | undefined =>
    names.map((name) => wordFor(name, ...meanings)).find(Boolean);
  const [flight, walks] = [clipsSay('fly'), clipsSay('walk', 'run', 'crawl', 'jump', 'seated')];
  const isActing = clipsSay('walk', 'run', 'fly', 'crawl', 'death', 'lying') !== undefined;
  const hasLegs = has(...LEG_PARTS);
  const feet = feetOf(character).length;

  const hovers = bodyOf(character).bounds.min[1] > HOVERING * sizeOf(character).value;
  const isOnFoot = hasLegs && feet >= 2 && !hovers && (walks || !(flight || (feet === 2 && beatsWings(character))));
  if (wings ? !isOnFoot : flight && !walks && !hasLegs && feet === 0) {
    const evidence = `${wings ? `it has ${wings}s` : `a clip is named "${flight}"`}, and no clip goes on foot`;
    return likely('flyer', evidence, walks ? 0.7 : 0.95);
  }
  const [width, height, depth] = bodyOf(character).bounds.max.map(
    (end, axis) => end - bodyOf(character).bounds.min[axis],
  );
  const stands = feet === 2 && height > UPRIGHT_BUILD * Math.max(width, depth);
  if (!hasLegs && !has(...HEAD_PARTS) && (hasArm ? !stands : isPairOfLimbs(character) && height < HELD_OUT * depth))
    return likely('arms', 'it has arms or hands, and neither legs nor a head', hasArm ? 0.97 : 0.8);
  if (faceShare >= FACE_SHARE && !hasArm && !hasLegs && !has('tail', 'spine') && !isActing)
    return likely('head', 'its parts are a head’s, and it has no limbs');
  if (roles.joints.has('hips') && feet <= 2)
    return likely('humanoid', 'it has two arms and two legs, though not every joint of a humanoid');
  if (feet === 2 && isUprightBiped(character, hasArm))
    return likely('humanoid', 'it stands upright on two feet, and has two arms', 0.9);

  // A car has head lamps and a tail gate, so those words count only on a skin.
  const isSkinned = model.skins.length > 0;
  const isLarge = isSkinned && model.rig.joints.length >= LEAST_BODY_JOINTS;
  const isAlive =
    isActing || hasLegs || (isSkinned && has('head', 'neck', 'face', 'tentacle')) || (isLarge && has('spine', 'tail'));
  if (!isAlive && isLoosePieces(character)) return likely('prop', 'its joints form no chains, as when debris is baked');
  if (feet > 0 && (isAlive || isLarge))
    return likely(feet === 4 ? 'quadruped' : 'creature', `it stands on ${feet} feet`, isAlive ? 0.95 : 0.75, 'prop');
  // What has no feet, and does not rest on its origin, may as well hover.
  if (isAlive)
    return likely(
      'creature',
      `it has no feet, but a creature’s ${isActing ? 'clips' : 'parts'}`,
      restsOnFloor(character) ? 0.92 : 0.7,
      'flyer',
    );
  return likely(
    'prop',
    `it has ${feet > 0 ? 'few joints' : 'no feet'}, and neither its parts nor its clips are named as a creature’s`,
    isLarge || (isSkinned && feet > 0) ? 0.7 : 0.95,
  );
});

export const STANDING_SUBJECTS: SubjectKind[] = ['humanoid', 'quadruped', 'creature'];

/** Whether it is a body that is made to stand or lie on a floor. */
export function hasFloor(character: Character): boolean {
  return STANDING_SUBJECTS.includes(subjectOf(character).value);
}

export function isSureProp(character: Character): boolean {
  return chanceOf(subjectOf(character), 'prop') >= SURE;
}
