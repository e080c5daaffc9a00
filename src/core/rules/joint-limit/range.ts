import { DEGREES } from '../../base/algebra.js';
import { SURE } from '../../base/inference.js';
import { lazy } from '../../base/lazy.js';
import { quantile } from '../../base/series.js';
import { type JointAngles, jointAnglesOf, readAngles } from '../../measure/joint-angles.js';
import type { SampledClip } from '../../measure/sampled-clip.js';
import { swing } from '../../measure/swing-twist.js';
import { meantForFeet } from '../../profile/assumptions.js';
import { hasKnownFront, type Joint, type JointKind, jointsOf, wringsSkin } from '../../rig/anatomy.js';
import { bodyOf } from '../../rig/body.js';
import type { Character } from '../../rig/character.js';
import { humanoidOf } from '../../rig/humanoid.js';
import { hasHumanBuild, isOnLeg } from '../../rig/limbs.js';
import { sizeOf } from '../../rig/size.js';

/** Degrees of swing beyond which a twist is ill defined: a bone turned right back has any twist at all. */
const TWIST_SWING = 125;
/** Degrees of bend under which a knee is locked, and cannot turn. */
const STRAIGHT_KNEE = 15;
/** A body whose hips are lower than this share of its height is stylised. An adult's are at 0.53. */
const STUBBY_LEGS = 0.3;
/** A bend is held if it is reached in this share of the clip: a knee is only bent for part of a stride. */
const HELD_SHARE = 0.25;
/** The same for what sound clips pass through in a follow-through, and a fault of axes has throughout. */
const MOST_OF_CLIP = 0.6;
/** In a person's long take, that share of this many seconds. */
const LONG_TAKE = 15;

type Reading = (flexion: number, side: number, twist: number, joint: Joint) => number;

/** Within 45 degrees of straight back only: a rest pose with a straight limb shows its hinge no better than that. */
const backward: Reading = (flexion, side) => (-flexion > Math.abs(side) ? -flexion : 0);
const twisted: Reading = (flexion, side, twist) => (swing(flexion, side) < TWIST_SWING ? Math.abs(twist) : 0);
/** The bone's angle from the plane of its hinge, which unlike `side` does not grow as the joint folds. */
const offHinge: Reading = (flexion, side) => {
  const whole = swing(flexion, side);
  return whole === 0 ? 0 : Math.asin((Math.sin(whole / DEGREES) * Math.abs(side)) / whole) * DEGREES;
};

export interface Movement {
  joints: JointKind[];
  read: Reading;
  /** Completes "the joint is ...", with the angle in place of `#`. */
  says: string;
  /** `front`: a known front. `skin`: skin that it wrings. `feet`: a clip on its feet, as a leg folds any way lying down. */
  needs?: 'front' | 'skin' | 'feet';
  /** It does not hold for a stylised body, whose stubby limbs must turn further to get as far. */
  isForLongLimbs?: boolean;
  /** No body is made so, even if every clip of the file agrees. */
  isImpossible?: boolean;
  /** The share of the clip in which it must be reached to be held. Default: `HELD_SHARE`. */
  share?: number;
}

const BACKWARDS = { read: backward, says: 'bent # backwards', needs: 'front' } as const;
const TWISTED = { read: twisted, says: 'twisted by #', share: MOST_OF_CLIP } as const;
const BENT = { read: swing, says: 'bent by #' } as const;

/** The ways in which a joint can go too far. Each name is an option of `joint-limit`. */
const MOVEMENTS = {
  kneeBackward: { joints: ['knee'], ...BACKWARDS, isImpossible: true },
  elbowBackward: { joints: ['elbow'], ...BACKWARDS, isImpossible: true },
  fingerBackward: { joints: ['finger'], ...BACKWARDS },
  hipBackward: { joints: ['hip'], ...BACKWARDS, says: 'swung # backwards', isForLongLimbs: true },
  shoulderBackward: { joints: ['shoulder'], ...BACKWARDS, says: 'swung # behind the back', share: MOST_OF_CLIP },
  spineBackward: { joints: ['spine'], ...BACKWARDS },
  kneeSideways: { joints: ['knee'], read: offHinge, says: 'bent # sideways', isForLongLimbs: true },
  kneeTwist: {
    joints: ['knee'],
    read: (flexion, side, twist) => (swing(flexion, side) < STRAIGHT_KNEE ? Math.abs(twist) : 0),
    says: 'twisted by # while the knee is straight',
  },
  hipSideways: { joints: ['hip'], read: (_, side) => Math.abs(side), says: 'swung # sideways' },
  spineSideways: { joints: ['spine'], read: (_, side) => Math.abs(side), says: 'bent # sideways' },
  hipSwing: { joints: ['hip'], ...BENT, says: 'swung by #' },
  spineBend: { joints: ['spine'], ...BENT },
  neckBend: { joints: ['neck'], ...BENT },
  endBend: { joints: ['wrist', 'ankle'], ...BENT, isForLongLimbs: true },
  armTwist: { joints: ['shoulder', 'elbow', 'wrist'], ...TWISTED, needs: 'skin' },
  hipTwist: { joints: ['hip'], ...TWISTED },
  legTwist: { joints: ['knee', 'ankle'], ...TWISTED },
  trunkTwist: { joints: ['spine', 'neck'], ...TWISTED },
  creatureBackward: {
    joints: ['leg'],
    read: (flexion, side, twist, joint) => backward(flexion + (joint.bent ?? 0), side, twist, joint),
    says: 'bent # against the way that it bends at rest',
    needs: 'feet',
    share: MOST_OF_CLIP,
  },
  creatureTwist: { joints: ['leg', 'limb'], ...TWISTED },
} satisfies Record<string, Movement>;

export type MovementName = keyof typeof MOVEMENTS;

/** One movement of one joint. */
export interface Gauge {
  name: MovementName;
  movement: Movement;
  /** Index in `jointsOf`. */
  joint: number;
  /** Its reading in the pose that the character was made in. */
  asMade: number;
}

function readInto(out: Float32Array, { read }: Movement, { joint, flexion, side, twist }: JointAngles): Float32Array {
  for (let at = 0; at < out.length; at++) out[at] = read(flexion[at], side[at], twist[at], joint) || 0;
  return out;
}

const gaugesOf = lazy((character: Character): Gauge[] => {
  const joints = jointsOf(character);
  const humanoid = hasHumanBuild(character) ? humanoidOf(character) : undefined;
  // A file that has no mesh and was saved in mid-clip shows nothing of how the character was made.
  const showsMaking = humanoid && (!humanoid.isPosed || bodyOf(character).clusters.length > 0);
  const made = showsMaking ? readAngles(joints, 1, () => humanoid.pose.world) : [];
  const isStubby = humanoid && humanoid.hipHeight < STUBBY_LEGS * sizeOf(character).value;
  const holds = ({ needs, isForLongLimbs }: Movement): boolean =>
    (needs !== 'front' || hasKnownFront(character)) && !(isForLongLimbs && isStubby);
  return joints.flatMap((joint, at) =>
    (Object.entries(MOVEMENTS) as [MovementName, Movement][])
      .filter(([, movement]) => movement.joints.includes(joint.kind) && holds(movement))
      .map(([name, movement]) => {
        const asMade = made[at] ? readInto(new Float32Array(1), movement, made[at])[0] : 0;
        return { name, movement, joint: at, asMade };
      }),
  );
});

/** A joint beyond a limit. Degrees. */
export interface Excess {
  gauge: Gauge;
  joint: Joint;
  /** On every `angleStep` frames. */
  series: Float32Array;
  peak: number;
  /** The angle that it reaches for long enough to be read as a pose. */
  held: number;
}

/** The joints that pass their limits at any time, of those limits that hold for this body. */
export function excessesOf(clip: SampledClip, limits: Record<MovementName, number>): Excess[] {
  const angles = jointAnglesOf(clip);
  const scratch = new Float32Array(angles[0]?.twist.length ?? 0);
  const counted = hasHumanBuild(clip.character) ? Math.min(1, LONG_TAKE / clip.motion.clip.duration) : 1;
  const excesses: Excess[] = [];
  for (const gauge of gaugesOf(clip.character)) {
    const { name, movement, asMade } = gauge;
    const { joint } = angles[gauge.joint];
    readInto(scratch, movement, angles[gauge.joint]);
    let peak = 0;
    for (let at = 0; at < scratch.length; at++) peak = Math.max(peak, scratch[at]);
    // A bird's legs or a head on sideways are the character's design, and a limit that it breaks at rest is not for it.
    if (peak <= limits[name] || asMade > limits[name] / 2) continue;
    // A leg's roll shows in where its foot points. Another limb's shows only in its skin.
    if (
      (movement.needs === 'skin' || (joint.kind === 'limb' && !isOnLeg(clip.character, joint.below.node))) &&
      !wringsSkin(clip.character, joint)
    )
      continue;
    if (movement.needs === 'feet' && meantForFeet(clip).chance < SURE) continue;
    const held = quantile(scratch, 1 - counted * (movement.share ?? HELD_SHARE));
    excesses.push({ gauge, joint, series: scratch.slice(), peak, held });
  }
  return excesses;
}
