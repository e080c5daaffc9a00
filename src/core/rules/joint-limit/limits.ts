import { DEGREES } from '../../base/algebra.js';
import type { JointAngles } from '../../measure/joint-angles.js';
import { swing } from '../../measure/swing-twist.js';
import type { JointKind } from '../../rig/joint.js';

// The limits, in degrees. Each lies past what the sound clips of public games reach: `npm run bench:ranges` measures that.

/** Degrees of swing beyond which a twist is ill defined: a bone turned right back has any twist at all. */
const TWIST_SWING = 125;
/** Degrees of bend under which a knee is locked, and cannot turn. */
const STRAIGHT_KNEE = 15;

/** A bend is held if it is reached in this share of the clip: a knee is only bent for part of a stride. */
export const HELD_SHARE = 0.25;
/** The same for what sound clips pass through in a follow-through, and a fault of axes has throughout. */
const MOST_OF_CLIP = 0.6;

/** One joint's angle on one sample. `other` is its neighbour's. */
type Reading = (angles: JointAngles, at: number, other?: JointAngles) => number;

const bent: Reading = ({ flexion, side }, at) => swing(flexion[at], side[at]);
/** Within 45 degrees of straight back only: a rest pose with a straight limb shows its hinge no better than that. */
const backward: Reading = ({ flexion, side }, at) => (-flexion[at] > Math.abs(side[at]) ? -flexion[at] : 0);
const twisted: Reading = (angles, at) => (bent(angles, at) < TWIST_SWING ? Math.abs(angles.twist[at]) : 0);
const swungAside: Reading = ({ side }, at) => Math.abs(side[at]);
/** The bone's signed angle from the plane of its hinge, which unlike `side` does not grow as the joint folds. */
const offHinge: Reading = (angles, at) => {
  const whole = bent(angles, at);
  return whole === 0 ? 0 : Math.asin((Math.sin(whole / DEGREES) * angles.side[at]) / whole) * DEGREES;
};

export interface Movement {
  limit: number;
  /** Completes "Degrees that ...". */
  may: string;
  joints: JointKind[];
  read: Reading;
  /** Completes "the joint is ...", with the angle in place of `#`. */
  says: string;
  /**
   * `front`: a known front. `skin`: skin that it wrings. `hinge`: a way that the joint is seen to bend, along which its
   * flexion is then taken. `upright`: a leg that stands under the body.
   */
  needs?: 'front' | 'skin' | 'hinge' | 'upright';
  /** It holds only in a clip on its feet, as a leg folds any way lying down. */
  isOnFeet?: boolean;
  /** It does not hold for a stylised body, whose stubby limbs must turn further to get as far. */
  isForLongLimbs?: boolean;
  /** No body is made so, even if every clip of the file agrees. */
  isImpossible?: boolean;
  /** It never blocks: rigs disagree on a finger's joints, and an elbow's hinge turns with the roll of the arm. */
  isLoose?: boolean;
  /** It counts only if it is held: toes flick, and which way a ball joint swings is ill defined far from neutral. */
  mustLast?: boolean;
  /** The share of the clip in which it must be reached to be held. Default: `HELD_SHARE`. */
  share?: number;
}

const BACKWARDS = { read: backward, says: 'bent # backwards', needs: 'front' } as const;
const SIDEWAYS = {
  read: (angles, at) => Math.abs(offHinge(angles, at)),
  says: 'bent # sideways',
} satisfies Partial<Movement>;
const TWISTED = { read: twisted, says: 'twisted by #', share: MOST_OF_CLIP } as const;
const BENT = { read: bent, says: 'bent by #' } as const;
const AGAINST = { read: backward, says: 'bent # against its hinge', needs: 'hinge' } as const;
const SMALL = { isLoose: true, mustLast: true, share: MOST_OF_CLIP } as const;

/** The ways in which a joint can go too far. Each name is an option of `joint-limit`. */
// biome-ignore format: one row a movement
export const MOVEMENTS = {
  kneeBackward: { limit: 15, may: 'a knee may bend backwards', joints: ['knee'], ...BACKWARDS, isImpossible: true },
  elbowBackward: { limit: 20, may: 'an elbow may bend backwards', joints: ['elbow'], ...BACKWARDS, isImpossible: true, isLoose: true },
  fingerBackward: { limit: 40, may: 'a finger’s middle joint may bend backwards', joints: ['finger'], ...BACKWARDS, isLoose: true },
  knuckleBackward: { limit: 70, may: 'a finger may bend backwards at its knuckle', joints: ['knuckle'], ...BACKWARDS, ...SMALL },
  hipBackward: { limit: 80, may: 'a thigh may swing backwards', joints: ['hip'], ...BACKWARDS, says: 'swung # backwards', mustLast: true, isForLongLimbs: true },
  shoulderBackward: { limit: 100, may: 'an arm may swing behind the back, from straight out', joints: ['shoulder'], ...BACKWARDS, says: 'swung # behind the back', mustLast: true, share: MOST_OF_CLIP },
  spineBackward: { limit: 65, may: 'the chest may lean back from the pelvis', joints: ['spine'], ...BACKWARDS },
  kneeSideways: { limit: 40, may: 'a shin may leave the plane of its knee', joints: ['knee'], ...SIDEWAYS, isForLongLimbs: true },
  kneeTwist: { limit: 45, may: 'a shin may twist under a straight knee', joints: ['knee'], read: (angles, at) => (bent(angles, at) < STRAIGHT_KNEE ? twisted(angles, at) : 0), says: 'twisted by # while the knee is straight' },
  hipSideways: { limit: 105, may: 'a thigh may swing sideways', joints: ['hip'], read: swungAside, says: 'swung # sideways' },
  hipInward: { limit: 30, may: 'a thigh may swing across the other', joints: ['hip'], read: (angles, at) => -offHinge(angles, at), says: 'swung # across the other leg', isOnFeet: true },
  spineSideways: { limit: 60, may: 'the chest may lean sideways from the pelvis', joints: ['spine'], read: swungAside, says: 'bent # sideways' },
  neckSideways: { limit: 50, may: 'the head may tilt towards a shoulder', joints: ['neck'], ...SIDEWAYS },
  ankleSideways: { limit: 55, may: 'a foot may roll onto its edge', joints: ['ankle'], ...SIDEWAYS, isForLongLimbs: true },
  fingerSideways: { limit: 55, may: 'a finger may bend sideways', joints: ['knuckle', 'finger'], ...SIDEWAYS, ...SMALL, isForLongLimbs: true },
  fingerCrossing: { limit: 30, may: 'two fingers may swing towards each other', joints: ['knuckle'], read: (angles, at, next) => (next ? offHinge(angles, at) - offHinge(next, at) : 0), says: 'swung # across the next finger', ...SMALL },
  collarDrop: { limit: 42, may: 'a collar bone may drop', joints: ['collar'], read: (angles, at) => -offHinge(angles, at), says: 'swung # down into the ribs', needs: 'skin' },
  collarSwing: { limit: 70, may: 'a collar bone may swing in any direction', joints: ['collar'], ...BENT, says: 'swung by #', needs: 'skin' },
  hipSwing: { limit: 140, may: 'a thigh may swing in any direction', joints: ['hip'], ...BENT, says: 'swung by #' },
  hingeBend: { limit: 155, may: 'a knee or an elbow may fold', joints: ['knee', 'elbow'], ...BENT, says: 'folded by #' },
  spineBend: { limit: 115, may: 'the chest may bend from the pelvis', joints: ['spine'], ...BENT },
  neckBend: { limit: 105, may: 'the head may tilt from the chest', joints: ['neck'], ...BENT },
  backboneBend: { limit: 85, may: 'one joint of any spine or neck may bend', joints: ['link'], ...BENT, needs: 'skin', mustLast: true },
  endBend: { limit: 110, may: 'a wrist or an ankle may bend', joints: ['wrist', 'ankle'], ...BENT, isForLongLimbs: true },
  thumbBend: { limit: 85, may: 'a thumb may swing at its base', joints: ['thumb'], ...BENT, ...SMALL },
  faceTurn: { limit: 70, may: 'a jaw or an eyeball may turn', joints: ['face'], read: (angles, at) => Math.max(bent(angles, at), twisted(angles, at)), says: 'turned by #', ...SMALL },
  toeBend: { limit: 60, may: 'toes may bend', joints: ['toes'], ...BENT, mustLast: true, isOnFeet: true },
  twistBoneBend: { limit: 12, may: 'a twist bone may leave the line of the bone that it is in', joints: ['roll'], ...BENT, says: 'bent # out of line with its limb', isImpossible: true, isLoose: true },
  armTwist: { limit: 130, may: 'a collar bone, a shoulder, a forearm or a wrist may twist', joints: ['collar', 'shoulder', 'elbow', 'wrist', 'roll'], ...TWISTED, needs: 'skin' },
  fingerTwist: { limit: 70, may: 'a finger may twist', joints: ['knuckle', 'finger'], ...TWISTED, ...SMALL },
  thumbTwist: { limit: 115, may: 'a thumb may twist at its base', joints: ['thumb'], ...TWISTED, ...SMALL },
  hipTwist: { limit: 120, may: 'a thigh may twist', joints: ['hip'], ...TWISTED },
  legTwist: { limit: 80, may: 'a shin, a foot or its toes may twist', joints: ['knee', 'ankle', 'toes'], ...TWISTED },
  trunkTwist: { limit: 105, may: 'the spine or the neck may twist', joints: ['spine', 'neck', 'link'], ...TWISTED },
  headTwist: { limit: 135, may: 'the head may turn on the neck, for a look', joints: ['neck', 'link'], ...TWISTED, share: HELD_SHARE, mustLast: true },
  creatureBackward: { limit: 30, may: 'a creature’s leg may bend against its hinge', joints: ['leg'], ...AGAINST, isOnFeet: true, share: MOST_OF_CLIP },
  limbBackward: { limit: 30, may: 'an arm with no known front, as in first person, may bend against its hinge', joints: ['limb'], ...AGAINST, isImpossible: true, isLoose: true },
  creatureSideways: { limit: 40, may: 'a leg that stands under a creature may bend sideways', joints: ['legRoot', 'leg', 'paw'], ...SIDEWAYS, needs: 'upright', isOnFeet: true, isLoose: true, share: MOST_OF_CLIP },
  creatureTwist: { limit: 125, may: 'a joint of a creature’s limb may twist from rest', joints: ['legRoot', 'leg', 'paw', 'limbRoot', 'limb'], ...TWISTED },
} satisfies Record<string, Movement>;

export type MovementName = keyof typeof MOVEMENTS;

/**
 * How far a joint may stay from every pose that its references give it:
 * - `everyday`: in a gait or an idle, from the file's other clips and from its twin;
 * - `briefly`: the same for a few frames;
 * - `both`: as `everyday` where its twin may be as wrong, from two or more other clips alone;
 * - `action`: in any other clip on its feet, from two or more other clips;
 * - `twin`: in a gait, from its twin alone, for a fault that every clip has.
 */
export type Stray = Partial<Record<'everyday' | 'briefly' | 'both' | 'action' | 'twin', number>>;

/** A creature uses any limb as a weapon, so its actions have no limit. Nor have fingers, which point and grip. */
export const STRAYS: Partial<Record<JointKind, Stray>> = {
  spine: { everyday: 48, briefly: 75, action: 55 },
  neck: { everyday: 45, briefly: 78, action: 65 },
  link: { everyday: 48, briefly: 80, action: 65 },
  collar: { everyday: 28, briefly: 48, both: 35, action: 38, twin: 40 },
  shoulder: { everyday: 65, briefly: 105, both: 85, action: 100, twin: 135 },
  elbow: { everyday: 62, briefly: 95, both: 100, action: 105, twin: 135 },
  wrist: { everyday: 62, briefly: 105, both: 125, action: 125, twin: 145 },
  hip: { everyday: 36, briefly: 68, both: 52, action: 72, twin: 55 },
  knee: { everyday: 36, briefly: 55, both: 70, action: 50, twin: 36 },
  ankle: { everyday: 34, briefly: 55, both: 38, action: 56, twin: 45 },
  toes: { everyday: 25, briefly: 40, both: 25, action: 44, twin: 28 },
  legRoot: { everyday: 35, briefly: 90, both: 50, twin: 55 },
  leg: { everyday: 35, briefly: 65, both: 58, twin: 42 },
  paw: { everyday: 50, briefly: 70, both: 60, twin: 45 },
  limbRoot: { everyday: 50, briefly: 80, twin: 135 },
  limb: { everyday: 52, briefly: 80, both: 70, twin: 135 },
  appendage: { everyday: 120 },
};
