import { SURE } from '../../base/inference.js';
import { lazy } from '../../base/lazy.js';
import { quantile } from '../../base/series.js';
import { anglesAsMade, type JointAngles, jointAnglesOf } from '../../measure/joint-angles.js';
import type { SampledClip } from '../../measure/sampled-clip.js';
import { meantForFeet } from '../../profile/assumptions.js';
import { hasFloor, subjectOf } from '../../profile/subject.js';
import { jointsOf, wringsSkin } from '../../rig/anatomy.js';
import { bodyOf } from '../../rig/body.js';
import type { Character } from '../../rig/character.js';
import { humanoidOf } from '../../rig/humanoid.js';
import type { Joint, JointKind } from '../../rig/joint.js';
import { hasHumanBuild } from '../../rig/limbs.js';
import { referenceOf } from '../../rig/reference-pose.js';
import { hasKnownFront } from '../../rig/sides.js';
import { sizeOf } from '../../rig/size.js';
import { alongHinge } from './hinge.js';
import { HELD_SHARE, MOVEMENTS, type Movement, type MovementName } from './limits.js';

/** A body whose hips are lower than this share of its height is stylised. An adult's are at 0.53. */
const STUBBY_LEGS = 0.3;
/** In a person's long take, an angle is held if it is for its share of this many seconds. */
const LONG_TAKE = 15;

/** What stands on no floor has no legs, whichever of its limbs hang lowest. */
const OFF_FLOOR: Partial<Record<JointKind, JointKind>> = { legRoot: 'limbRoot', leg: 'limb', paw: 'limb' };
/** A creature's hands need not be a person's. */
const OF_HANDS: JointKind[] = ['wrist', 'knuckle', 'finger', 'thumb'];
/** In first person the shoulders are out of sight, and anatomy does not bound them. */
const OF_ARMS: JointKind[] = [...OF_HANDS, 'elbow', 'roll', 'limbRoot', 'limb', 'appendage'];

/** The kind whose limits each of `jointsOf` has; none for a joint that does not show. */
export const judgedKindsOf = lazy((character: Character): (JointKind | undefined)[] => {
  const { clusters, drivers } = bodyOf(character);
  const isArms = subjectOf(character).value === 'arms';
  return jointsOf(character).map(({ kind, below }) => {
    if (!isArms && !hasHumanBuild(character) && OF_HANDS.includes(kind)) return kind === 'wrist' ? 'limb' : undefined;
    const own = hasFloor(character) ? kind : (OFF_FLOOR[kind] ?? kind);
    const isUnseen = clusters.length > 0 && !drivers.has(below.node);
    return isUnseen || (isArms && !OF_ARMS.includes(own)) ? undefined : own;
  });
});

/** One movement of one joint. */
export interface Gauge {
  name: MovementName;
  movement: Movement;
  kind: JointKind;
  /** Indices in `jointsOf`. */
  joint: number;
  neighbour: number;
  /** Its reading in the pose that the character was made in. */
  asMade: number;
}

const gaugesOf = lazy((character: Character): Gauge[] => {
  const joints = jointsOf(character);
  const subject = subjectOf(character).value;
  const humanoid = hasHumanBuild(character) ? humanoidOf(character) : undefined;
  // A file that has no mesh and was saved in mid-clip shows nothing of how the character was made.
  // Nor does a pose that was worked out from the clips, which has their faults.
  const isUnknown =
    (humanoid?.isPosed && bodyOf(character).clusters.length === 0) || referenceOf(character).source === 'motion';
  const made = isUnknown ? [] : anglesAsMade(character);
  const isStubby = humanoid && humanoid.hipHeight < STUBBY_LEGS * sizeOf(character).value;
  // A limb that was modelled bent the wrong way is rolled over in the T-pose, and its hinge with it.
  const isRolled = (node: number): boolean =>
    made.some(({ joint, twist }) => joint.below.node === node && Math.abs(twist[0]) > 90);
  const holds = (
    { needs, isForLongLimbs }: Movement,
    { above, isUpright, isMiddle }: Joint,
    kind: JointKind,
  ): boolean =>
    (needs !== 'front' ||
      subject === 'arms' ||
      (humanoid !== undefined && hasKnownFront(character) && !isRolled(above.node))) &&
    (needs !== 'upright' || (isUpright === true && subject === 'quadruped')) &&
    (needs !== 'hinge' || kind === 'leg' || isMiddle === true) &&
    // Any other body's limb may be a wing or a tentacle, and has only its own range.
    (!kind.startsWith('limb') || subject === 'arms' || subject === 'humanoid') &&
    !(isForLongLimbs && isStubby);
  return judgedKindsOf(character).flatMap((kind, at) =>
    (Object.entries(MOVEMENTS) as [MovementName, Movement][])
      .filter(([, movement]) => kind && movement.joints.includes(kind) && holds(movement, joints[at], kind))
      .map(([name, movement]) => {
        const neighbour = joints.indexOf(joints[at].neighbour as Joint);
        const asMade = made[at] ? movement.read(made[at], 0, made[neighbour]) : 0;
        return { name, movement, kind: kind as JointKind, joint: at, neighbour, asMade };
      }),
  );
});

/** A joint beyond a limit. Degrees. */
export interface Excess {
  gauge: Gauge;
  joint: Joint;
  /** No skin crosses it, so nothing is wrung. */
  isRigid: boolean;
  /** On every `angleStep` frames. */
  series: Float32Array;
  peak: number;
  /** The angle that it reaches for long enough to be read as a pose. */
  held: number;
}

function peakOf({ read }: Movement, angles: JointAngles, neighbour?: JointAngles): number {
  let peak = 0;
  for (let at = 0; at < angles.twist.length; at++) peak = Math.max(peak, read(angles, at, neighbour) || 0);
  return peak;
}

/** The joints that pass their limits at any time, of those limits that hold for this body. */
export function excessesOf(clip: SampledClip, limits: Record<MovementName, number>): Excess[] {
  const { character } = clip;
  const all = jointAnglesOf(clip);
  const counted = hasHumanBuild(character) ? Math.min(1, LONG_TAKE / clip.motion.clip.duration) : 1;
  const excesses: Excess[] = [];
  for (const gauge of gaugesOf(character)) {
    const { name, movement, asMade } = gauge;
    // A bird's legs or a head on sideways are the character's design, and a limit that it breaks at rest is not for it.
    if (asMade > limits[name] / 2) continue;
    const angles = movement.needs === 'hinge' ? alongHinge(clip, all[gauge.joint]) : all[gauge.joint];
    const neighbour = gauge.neighbour < 0 ? undefined : all[gauge.neighbour];
    const peak = angles ? peakOf(movement, angles, neighbour) : 0;
    if (!angles || peak <= limits[name]) continue;
    const { joint } = angles;
    // A leg's roll shows in where its foot points, and a forearm's in its hand. Another limb's shows only in its skin.
    const needsSkin = movement.needs === 'skin' || (name === 'creatureTwist' && gauge.kind.startsWith('limb'));
    const isRigid = needsSkin && !wringsSkin(character, joint);
    if (isRigid && gauge.kind !== 'elbow' && gauge.kind !== 'wrist') continue;
    if (movement.isOnFeet && meantForFeet(clip).chance < SURE) continue;
    const series = angles.twist.map((_, at) => movement.read(angles, at, neighbour) || 0);
    excesses.push({
      gauge,
      joint,
      isRigid,
      series,
      peak,
      held: quantile(series, 1 - counted * (movement.share ?? HELD_SHARE)),
    });
  }
  return excesses;
}
