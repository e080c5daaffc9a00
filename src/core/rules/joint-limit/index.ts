import * as z from 'zod';
import { lazy } from '../../base/lazy.js';
import { highest, rangesWhere } from '../../base/series.js';
import { count, degrees } from '../../base/text.js';
import { angleStep } from '../../measure/joint-angles.js';
import type { SampledClip } from '../../measure/sampled-clip.js';
import { positionAt } from '../../motion/kinematics.js';
import type { Assumption } from '../../profile/assumptions.js';
import { isWholeBody } from '../../profile/assumptions.js';
import { kindOf } from '../../profile/kind.js';
import { movesAs } from '../../profile/movement.js';
import { subjectOf } from '../../profile/subject.js';
import { jointsOf, wringsSkin } from '../../rig/anatomy.js';
import { bodyOf } from '../../rig/body.js';
import type { Character } from '../../rig/character.js';
import { hasHumanBuild, isOnLeg } from '../../rig/limbs.js';
import { referenceOf } from '../../rig/reference-pose.js';
import { BROKEN, defineBuiltIn, inapplicable, LARGE, sized, UNLIKELY, VISIBLE } from '../api/fault.js';
import { pushedPose, sharedByAllClips } from '../common/waivers.js';
import { type Excess, excessesOf, type MovementName } from './range.js';

const limit = (value: number, what: string) => z.number().positive().default(value).describe(`Degrees ${what}.`);

/** Human range, widened to what animators of published game packs use. */
const LIMITS = {
  kneeBackward: limit(15, 'that a knee may bend backwards'),
  elbowBackward: limit(20, 'that an elbow may bend backwards'),
  fingerBackward: limit(40, 'that a finger’s middle joint may bend backwards'),
  hipBackward: limit(80, 'that a thigh may swing backwards'),
  shoulderBackward: limit(100, 'that an arm may swing behind the back, from straight out'),
  spineBackward: limit(65, 'that the chest may lean back from the pelvis'),
  kneeSideways: limit(40, 'that a shin may leave the plane of its knee'),
  kneeTwist: limit(45, 'that a shin may twist under a straight knee'),
  hipSideways: limit(105, 'that a thigh may swing sideways'),
  spineSideways: limit(60, 'that the chest may lean sideways from the pelvis'),
  hipSwing: limit(140, 'that a thigh may swing in any direction'),
  spineBend: limit(115, 'that the chest may bend from the pelvis'),
  neckBend: limit(105, 'that the head may tilt from the chest'),
  endBend: limit(110, 'that a wrist or an ankle may bend'),
  armTwist: limit(130, 'that a shoulder, a forearm or a wrist may twist'),
  hipTwist: limit(120, 'that a thigh may twist'),
  legTwist: limit(80, 'that a shin or a foot may twist'),
  trunkTwist: limit(105, 'that the spine, or the neck, may twist'),
  creatureBackward: limit(30, 'that a creature’s leg may bend against its bend at rest'),
  creatureTwist: limit(125, 'that a joint of a creature’s limb may twist from rest'),
} satisfies Record<MovementName, z.ZodType>;

/** With fewer clips, that they all agree shows nothing. */
const LEAST_CLIPS = 3;

const SYMPTOMS = ['skin-tear', 'self-intersection', 'ground-penetration', 'floating', 'foot-slide', 'posture'];

const ROLLS_ARE_KNOWN: Assumption = {
  that: 'the bones’ rolls are those that the mesh was bound to',
  chance: 0.6,
  evidence: 'the file has no mesh, and no pose that shows them',
  setting: 'mesh',
  confirms: '<the file with its mesh>',
};

const HINTS = {
  Backward: 'Check the IK pole, and that the clip was made for this rig’s joint axes and handedness.',
  Twist: 'Check the bone’s roll against the rig that the clip was made for, and spread the turn over twist bones.',
  rolls:
    'The bones’ rolls look arbitrary, as when rotations are solved from positions. Check the clip on its mesh: `--mesh`.',
  other: 'The clip was probably made for other joint axes or another rest pose. Retarget it: `motionqc retarget`.',
};

/** Per character, whether all its clips pass each limit that has been asked about. */
const designsOf = lazy((_: Character) => new Map<string, boolean>());

function isDesign(clip: SampledClip, { gauge }: Excess, limits: Record<MovementName, number>): boolean {
  if (gauge.movement.isImpossible || clip.character.model.clips.length < LEAST_CLIPS) return false;
  const key = JSON.stringify([gauge.name, gauge.joint, limits[gauge.name]]);
  const designs = designsOf(clip.character);
  const shares = (other: SampledClip): boolean => excessesOf(other, limits).some((own) => own.gauge === gauge);
  if (!designs.has(key)) designs.set(key, clip.siblings().every(shares));
  return designs.get(key) as boolean;
}

/** Degrees past a limit before anyone could tell. */
const NOTICED = 5;

/** A robot may spin its head, nothing says how far a creature's joints go in passing, and a blow is a blur. */
function showsBriefly(clip: SampledClip, { joint, gauge }: Excess): boolean {
  // Which way a ball joint is said to swing is ill defined far from its neutral pose.
  if (/^(shoulder|hip)Backward$/.test(gauge.name)) return false;
  return hasHumanBuild(clip.character) && wringsSkin(clip.character, joint) && !movesAs(clip, 'action');
}

/** Rigs disagree on a finger's joints, an elbow's hinge turns with the roll of the arm, and an unnamed limb may be a tentacle. */
const isIllDefined = (character: Character, { joint, gauge }: Excess): boolean =>
  joint.kind === 'finger' ||
  gauge.name === 'elbowBackward' ||
  (joint.kind === 'limb' && !isOnLeg(character, joint.below.node));

/** So many joints out of range are no single mistake, and no pose. */
const MANY_JOINTS = 3;

/** A bare skeleton whose legs and feet point the right way, with bones rolled at random: nothing shows that until it has a skin. */
function hasArbitraryRolls({ character }: SampledClip, found: Excess[]): boolean {
  const names = found.map(({ gauge }) => gauge.name);
  return (
    bodyOf(character).clusters.length === 0 &&
    names.filter((name) => name.endsWith('Twist')).length >= MANY_JOINTS &&
    !found.some(({ joint, gauge }) => joint.kind === 'ankle' || /^hip(?!Twist)/.test(gauge.name))
  );
}

export default defineBuiltIn({
  id: 'joint-limit',
  summary: 'A joint bends or twists further than a body can.',
  reports:
    'Swing or twist beyond range, in anatomical axes, held for a good part of the clip; a brief one only if it is past the blocking margin. A creature gets only the two limits named for it.',
  blocks:
    'An angle that is held past its limit by more than the margin. Fingers only warn, as does a joint or two in one action of a library.',
  options: z.strictObject({
    ...LIMITS,
    blockMargin: z.number().nonnegative().default(20).describe('Degrees past a limit at which a held angle blocks.'),
  }),
  check({ sampled: clip, options }) {
    const whole = isWholeBody(clip);
    if (whole.chance < UNLIKELY)
      return inapplicable(`the subject (${subjectOf(clip.character).value}) is not a whole body`);
    if (jointsOf(clip.character).length === 0) return { skipped: 'the rig has no limbs with known joints' };
    if (kindOf(clip).value === 'additive') return inapplicable('an additive clip stores differences, not poses');
    const heldPast = ({ held, gauge }: Excess): number => held - options[gauge.name];
    const sizeOf = (excess: Excess): number => {
      const briefly = showsBriefly(clip, excess) ? (excess.peak - options[excess.gauge.name]) / options.blockMargin : 0;
      return sized(
        Math.max(heldPast(excess) / NOTICED, briefly),
        isIllDefined(clip.character, excess) ? 0 : heldPast(excess) / options.blockMargin,
      );
    };
    const excesses = excessesOf(clip, options);
    // Rigs disagree on which joint of a finger is which, and one hand may grip anything.
    const hands = excesses.filter(({ joint }) => joint.kind === 'finger').length;
    const found = excesses.filter(
      (excess) => (excess.joint.kind !== 'finger' || hands > 1) && (heldPast(excess) > 0 || sizeOf(excess) >= VISIBLE),
    );
    const worst = highest(found, (excess) => Math.floor(Math.min(sizeOf(excess), LARGE)) * 1000 + heldPast(excess));
    if (!worst) return [];

    const { gauge, series, peak } = worst;
    const step = angleStep(clip);
    const frame = series.indexOf(peak) * step;
    const { node } = worst.joint.below;
    const joint = clip.jointName(node);
    const most = options[gauge.name];
    const others = new Set(found.map((excess) => excess.joint)).size - 1;
    const also = others > 0 ? `; ${count(others, 'other joint is', 'other joints are')} out of range too` : '';
    // A neutral pose that was worked out from one clip does not show a joint's roll.
    const isGuessed =
      gauge.name === 'legTwist' && referenceOf(clip.character).source === 'motion' && movesAs(clip, 'action');
    const isUnrolled = isGuessed || hasArbitraryRolls(clip, found);
    const broken = new Set(found.filter((excess) => sizeOf(excess) >= LARGE).map((excess) => excess.joint)).size;
    const isImpossible = broken >= MANY_JOINTS || (broken > 0 && gauge.name === 'kneeBackward');
    const cause = (['Backward', 'Twist'] as const).find((ending) => gauge.name.endsWith(ending));
    return [
      {
        size: isImpossible ? BROKEN : Math.min(sizeOf(worst), 2 * LARGE),
        assumes: isUnrolled ? [whole, ROLLS_ARE_KNOWN] : [whole],
        waivers: () => [
          pushedPose(clip),
          broken === 0 &&
            isDesign(clip, worst, options) &&
            sharedByAllClips('every clip of the file passes this limit'),
        ],
        disturbs: found.map((excess) => excess.joint.above.node),
        code: gauge.name.replace(/[A-Z]/, (letter) => `-${letter.toLowerCase()}`),
        frame,
        joint,
        position: positionAt(clip.motion.worldAt(frame), node).toArray(),
        value: peak,
        limit: most,
        unit: 'deg',
        ranges: rangesWhere(clip.frames, (at) => series[Math.floor(at / step)] > most),
        message: `${joint} is ${gauge.movement.says.replace('#', degrees(peak))} (limit ${degrees(most)})${also}`,
        hint: HINTS[isUnrolled ? 'rolls' : cause && others < 2 ? cause : 'other'],
        // A brief excess may itself be the symptom of a pop.
        explains: heldPast(worst) > 0 ? SYMPTOMS : [],
      },
    ];
  },
});
