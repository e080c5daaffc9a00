import { declared, type Inference } from '../base/inference.js';
import { lazy } from '../base/lazy.js';
import { quantile } from '../base/series.js';
import { positionAt } from '../motion/kinematics.js';
import { bodyOf } from '../rig/body.js';
import type { Character, SubjectKind } from '../rig/character.js';
import { feetOf } from '../rig/feet.js';
import { type BodyPart, jointNamesOf } from '../rig/joint-name.js';
import { words } from '../rig/names.js';
import { poseSamplesOf } from '../rig/pose-samples.js';
import { isHumanoid } from '../rig/roles.js';
import { reachOf, sizeOf } from '../rig/size.js';
import { readClipName } from './clip-name.js';

/** A part says what a body is only if it moves this share of its size: a helmet's wings do not make a flyer. */
const LEAST_REACH = 0.15;
/** Wings that move up and down by this share of the body's size are beating. */
const WING_BEAT = 0.25;
/** A rig is a face if this share of its joints, or without a skin of its meshes, are named as the head's. */
const FACE_SHARE = 0.5;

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

const IN_THE_AIR = /^(fly|flies|flier|flight|flap|glid|hover|swim|soar)/;
const ON_THE_GROUND = /^(walk|run|jog|sprint|trot|gallop|canter|crawl|sneak|march|strafe|sit|sleep|jump|hop)/;

/** What the joints and meshes are named as, and what the clips are. */
function wordsOf(character: Character): {
  parts: BodyPart[];
  large: BodyPart[];
  clips: string[];
  isActing: boolean;
  hasArm: boolean;
  faceShare: number;
} {
  const { model } = character;
  const { rig, clips, parts: meshes } = model;
  const names = jointNamesOf(rig);
  const nodes = [...new Set([...bodyOf(character).drivers, ...meshes.map(({ node }) => node)])].filter(
    (node) => !names[node].isEnd,
  );
  const shown = model.skins.length > 0 ? bodyOf(character).joints : meshes.map(({ node }) => node);
  const evidence = clips.map((clip) => readClipName(character, clip));
  return {
    parts: nodes.flatMap((node) => names[node].part ?? []),
    large: nodes.flatMap((node) => (reachOf(character)[node] > LEAST_REACH && names[node].part) || []),
    clips: evidence.flatMap(({ text }) => words(text)),
    isActing: evidence.some(({ gait, lying }) => gait ?? lying),
    // Machines and guns have "arms" too, but no left or right one, and no hand.
    hasArm: nodes.some(
      (node) => names[node].part === 'hand' || (names[node].side && ARM_PARTS.includes(names[node].part as BodyPart)),
    ),
    faceShare: shown.filter((node) => HEAD_PARTS.includes(names[node].part as BodyPart)).length / shown.length,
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

/** What the file shows: by its roles, the parts that its joints are named for, what it stands on, and what its clips do. */
export const subjectOf = lazy((character: Character): Inference<SubjectKind> => {
  if (character.facts.subject) return declared(character.facts.subject);
  const { roles, model } = character;
  if (isHumanoid(roles)) return { value: 'humanoid', evidence: 'it has a humanoid’s joints' };
  const { parts, large, clips, isActing, hasArm, faceShare } = wordsOf(character);
  const has = (...wanted: BodyPart[]): boolean => parts.some((part) => wanted.includes(part));
  const feet = feetOf(character).length;
  const flight = clips.find((word) => IN_THE_AIR.test(word));
  const walks = clips.some((word) => ON_THE_GROUND.test(word));
  const wings = large.find((part) => part === 'wing' || part === 'fin');

  if (!walks && (wings || (flight && !has(...LEG_PARTS))))
    return {
      value: 'flyer',
      evidence: `${wings ? `it has ${wings}s` : `a clip is named "${flight}"`}, and no clip is named for moving on the ground`,
      sure: Boolean(flight) || !has(...LEG_PARTS) || beatsWings(character),
    };
  if (hasArm && !has(...LEG_PARTS, ...HEAD_PARTS))
    return { value: 'arms', evidence: 'it has arms or hands, and neither legs nor a head' };

  if (faceShare >= FACE_SHARE && !hasArm && !has(...LEG_PARTS, 'tail') && !isActing)
    return { value: 'head', evidence: 'its parts are a head’s, and it has no limbs' };
  if (roles.joints.has('hips') && feet <= 2)
    return { value: 'humanoid', evidence: 'it has two arms and two legs, though not every joint of a humanoid' };

  // A car has head lamps and a tail gate, so those words count only on a skin.
  const isSkinned = model.skins.length > 0;
  const isAlive = isActing || has(...LEG_PARTS) || (isSkinned && has('head', 'neck', 'spine', 'tail'));
  if (!isAlive && isLoosePieces(character))
    return { value: 'prop', evidence: 'its joints form no chains, as when debris is baked' };
  if (feet > 0 && (isAlive || isSkinned))
    return { value: feet === 4 ? 'quadruped' : 'creature', evidence: `it stands on ${feet} feet`, sure: isAlive };
  if (isActing || has(...LEG_PARTS) || (isSkinned && has(...HEAD_PARTS, 'tail')))
    return {
      value: 'creature',
      evidence: `it has no feet, but ${isActing ? 'a creature’s clips' : 'a creature’s parts'}`,
    };
  return {
    value: 'prop',
    evidence: 'it has no feet, and neither its parts nor its clips are named as a creature’s',
    sure: !isSkinned || model.rig.joints.length < LEAST_BODY_JOINTS,
  };
});

/** Whether it is a body that is made to stand or lie on a floor. */
export function hasFloor(character: Character): boolean {
  return ['humanoid', 'quadruped', 'creature'].includes(subjectOf(character).value);
}

export function isSureProp(character: Character): boolean {
  const { value, sure = true } = subjectOf(character);
  return value === 'prop' && sure;
}
