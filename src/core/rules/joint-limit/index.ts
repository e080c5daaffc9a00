import * as z from 'zod';
import { lazy } from '../../base/lazy.js';
import { highest, quantile, rangesWhere } from '../../base/series.js';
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
import type { Joint } from '../../rig/joint.js';
import { hasHumanBuild } from '../../rig/limbs.js';
import { referenceOf } from '../../rig/reference-pose.js';
import { BROKEN, defineBuiltIn, type Fault, inapplicable, LARGE, sized, UNLIKELY, VISIBLE } from '../api/fault.js';
import { pushedPose, sharedByAllClips } from '../common/waivers.js';
import { MOVEMENTS, type MovementName } from './limits.js';
import { type Excess, excessesOf } from './range.js';
import { type Straying, strayingsOf } from './stray.js';

const LIMITS = Object.fromEntries(
  Object.entries(MOVEMENTS).map(([name, { limit, may }]) => [
    name,
    z.number().positive().default(limit).describe(`Degrees that ${may}.`),
  ]),
) as Record<MovementName, z.ZodDefault<z.ZodNumber>>;

const options = z.strictObject({
  ...LIMITS,
  blockMargin: z.number().nonnegative().default(20).describe('Degrees past a limit at which a held angle blocks.'),
  strayTolerance: z
    .number()
    .positive()
    .default(1)
    .describe('Multiplies how far each joint may stay from where its twin and the file’s other clips have it.'),
});

type Options = z.output<typeof options>;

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
  twistBoneBend: 'Let the twist bone turn about its length only: its constraint or driver copies the whole rotation.',
  collarDrop:
    'Give the turn that lowers the arm to the upper arm. A rig map that takes the collar bone for it does this.',
  stray:
    'Unless the pose is meant, look for an offset on this joint: a stray key, an additive layer, or a rest pose that differs from the one that the clip was made for.',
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

/** How far past a limit anyone could tell, held and in passing: degrees, or a share of the limit if that is more. */
const NOTICED = { degrees: 5, held: 0.1, briefly: 0.25 };

/** A robot may spin its head, nothing says how far a creature's joints go in passing, and a blow is a blur, but for a knee. */
function showsBriefly(clip: SampledClip, { joint, gauge }: Excess): boolean {
  if (gauge.movement.mustLast) return false;
  if (gauge.name === 'kneeBackward') return true;
  return hasHumanBuild(clip.character) && wringsSkin(clip.character, joint) && !movesAs(clip, 'action');
}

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

/** Where a series of one joint, on every `angleStep` frames, is worst and is over its limit. */
function placed(clip: SampledClip, { below }: Joint, series: Float32Array, limit: number, title: string) {
  const step = angleStep(clip);
  const frame = series.indexOf(quantile(series, 1)) * step;
  const joint = clip.jointName(below.node);
  const onFrame = (at: number): number => series[Math.floor(at / step)];
  return {
    frame,
    joint,
    position: positionAt(clip.motion.worldAt(frame), below.node).toArray(),
    limit,
    unit: 'deg',
    ranges: rangesWhere(clip.frames, (at) => onFrame(at) > limit),
    series: () => ({
      title,
      lines: [{ label: joint, values: new Float32Array(clip.frames).map((_, at) => onFrame(at)) }],
    }),
  };
}

/** Unseen, visible or large. */
const gradeOf = (size: number): number => Math.floor(Math.min(size, LARGE));

const othersToo = (found: { joint: Joint }[]): string => {
  const others = new Set(found.map(({ joint }) => joint.below.node)).size - 1;
  return others > 0 ? `; ${count(others, 'other joint is', 'other joints are')} out of range too` : '';
};

/** The worst of the joints that pass a fixed limit. */
function pastLimits(
  clip: SampledClip,
  limits: Options,
  body: Assumption,
  excesses = excessesOf(clip, limits),
): Fault[] {
  const heldPast = ({ held, gauge }: Excess): number => held - limits[gauge.name];
  const sizeOf = (excess: Excess): number => {
    const { gauge, peak } = excess;
    const limit = limits[gauge.name];
    const briefly = (peak - limit) / Math.max(limits.blockMargin, NOTICED.briefly * limit);
    return sized(
      Math.max(
        heldPast(excess) / Math.max(NOTICED.degrees, NOTICED.held * limit),
        briefly > 0 && showsBriefly(clip, excess) ? briefly : 0,
      ),
      // A limb that is no leg may be a tentacle.
      gauge.movement.isLoose || excess.isRigid || gauge.kind.startsWith('limb')
        ? 0
        : heldPast(excess) / limits.blockMargin,
    );
  };
  const found = excesses.filter((excess) => heldPast(excess) > 0 || sizeOf(excess) >= VISIBLE);
  const worst = highest(found, (excess) => gradeOf(sizeOf(excess)) * 1000 + heldPast(excess));
  if (!worst) return [];

  const { gauge, series, peak } = worst;
  const { says } = gauge.movement;
  const place = placed(clip, worst.joint, series, limits[gauge.name], `How far it is ${says.replace(/ (by )?#/, '')}`);
  // A neutral pose that was worked out from one clip does not show a joint's roll.
  const isGuessed =
    gauge.name === 'legTwist' && referenceOf(clip.character).source === 'motion' && movesAs(clip, 'action');
  const isUnrolled = isGuessed || hasArbitraryRolls(clip, found);
  const nodesOf = (some: Excess[]): number => new Set(some.map(({ joint }) => joint.below.node)).size;
  const broken = nodesOf(found.filter((excess) => sizeOf(excess) >= LARGE));
  const isImpossible = broken >= MANY_JOINTS || (broken > 0 && gauge.name === 'kneeBackward');
  const cause = (['twistBoneBend', 'collarDrop', 'Backward', 'Twist'] as const).find((end) => gauge.name.endsWith(end));
  const isSpread = nodesOf(found.filter((excess) => excess.gauge.name !== gauge.name)) > 1;
  return [
    {
      ...place,
      size: isImpossible ? BROKEN : Math.min(sizeOf(worst), 2 * LARGE),
      assumes: isUnrolled ? [body, ROLLS_ARE_KNOWN] : [body],
      waivers: () => [
        // No acting bends a bone in the middle.
        !(gauge.kind === 'roll' && worst.joint.isMiddle) && pushedPose(clip),
        found.every((excess) => heldPast(excess) < limits.blockMargin) &&
          isDesign(clip, worst, limits) &&
          sharedByAllClips('every clip of the file passes this limit'),
      ],
      parts: () => found.flatMap((excess) => pastLimits(clip, limits, body, [excess])),
      disturbs: found.map((excess) => excess.joint.above.node),
      code: gauge.name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`),
      value: peak,
      message: `${place.joint} is ${says.replace('#', degrees(peak))} (limit ${degrees(place.limit)})${othersToo(found)}`,
      hint: HINTS[
        isUnrolled
          ? 'rolls'
          : cause && !isSpread
            ? cause
            : isSpread && hasHumanBuild(clip.character)
              ? 'other'
              : 'stray'
      ],
      // A brief excess may itself be the symptom of a pop.
      explains: heldPast(worst) > 0 ? SYMPTOMS : [],
    },
  ];
}

/** Degrees past its limit at which a joint that strays in a gait or an idle is plainly broken. */
const STRAY_MARGIN = 70;
/** A file of few clips shows only part of a joint's range, so a pose just outside it is a new pose and no fault. */
const STRAY_NOTICED = 1.35;

const REFERENCES = {
  everyday: 'any pose that it takes elsewhere in the file',
  briefly: 'any pose that it takes elsewhere in the file',
  both: 'any pose that it takes in the file’s other clips',
  action: 'any pose that it takes elsewhere in the file',
  twin: 'any pose that its twin takes',
};

/** The joints that stay outside the range that their own file shows. */
function pastOwnRange(clip: SampledClip, { strayTolerance }: Options, body: Assumption): Fault[] {
  const found = strayingsOf(clip, strayTolerance);
  return found.map(({ joint, from, series, kept, limit, assumes }: Straying): Fault => {
    const place = placed(clip, joint, series, limit, `Angle from ${REFERENCES[from]}`);
    return {
      ...place,
      size: sized(
        kept / (STRAY_NOTICED * limit),
        from === 'action' || from === 'briefly' ? 0 : (kept - limit) / STRAY_MARGIN,
      ),
      assumes: [body, ...assumes],
      disturbs: found.map((own) => own.joint.above.node),
      code: 'stray',
      value: kept,
      message: `${place.joint} ${from === 'briefly' ? 'goes' : 'stays'} ${degrees(kept)} from ${REFERENCES[from]} (limit ${degrees(limit)})${othersToo(found)}`,
      hint: HINTS.stray,
      explains: from === 'briefly' ? [] : SYMPTOMS,
    };
  });
}

export default defineBuiltIn({
  id: 'joint-limit',
  summary: 'A joint bends or twists further than a body can, or than its twin and its other clips do.',
  reports:
    'Swing or twist beyond range, held for a good part of the clip; a brief one only if it is far past. The range is anatomy’s where a joint has a role, and a hinge’s in a leg or a first-person arm. On any body, a joint that stays far from every pose that its twin and the file’s other clips give it.',
  blocks:
    'An angle that is held past its limit by more than the margin, or a joint that a gait or an idle keeps 70° past its own range. Fingers, elbows and twist bones only warn, as does a joint or two in one action of a library.',
  options,
  check({ sampled: clip, options: limits }) {
    const subject = subjectOf(clip.character);
    const whole = isWholeBody(clip);
    const body =
      subject.value === 'arms'
        ? { ...whole, that: 'the subject is a pair of arms', chance: subject.confidence, confirms: 'arms' }
        : whole;
    if (body.chance < UNLIKELY) return inapplicable(`the subject (${subject.value}) is not a body`);
    if (jointsOf(clip.character).length === 0) return { skipped: 'the rig has no limbs with known joints' };
    if (kindOf(clip).value === 'additive') return inapplicable('an additive clip stores differences, not poses');
    const [fixed] = pastLimits(clip, limits, body);
    // Anatomy names the cause, so of two faults of one grade, its own is the larger.
    const behind = (own: Fault): Fault =>
      fixed && gradeOf(fixed.size) === gradeOf(own.size) ? { ...own, size: Math.min(own.size, fixed.size) } : own;
    return [...(fixed ? [fixed] : []), ...pastOwnRange(clip, limits, body).map(behind)];
  },
});
