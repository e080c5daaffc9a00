import * as z from 'zod';
import { distanceBetween, highest, quantile, shareWhere } from '../../base/series.js';
import { rounded } from '../../base/text.js';
import { joltsOf } from '../../measure/jolts.js';
import type { SampledClip } from '../../measure/sampled-clip.js';
import { emptyBounds, growByNodes } from '../../motion/surface.js';
import { formOf } from '../../profile/activity.js';
import { isQuick } from '../../profile/assumptions.js';
import { type Claim, claimOf, endsDown, movementsShown, sameKeysAs } from '../../profile/claims.js';
import { hasLevelHips } from '../../profile/ground.js';
import { standingOf, tallnessAt } from '../../profile/stance.js';
import { soundRangeOf } from '../../profile/stray-frames.js';
import { subjectOf } from '../../profile/subject.js';
import { bodyOf } from '../../rig/body.js';
import { hasHumanBuild } from '../../rig/limbs.js';
import { scaleOf } from '../../rig/size.js';
import { BROKEN, defineBuiltIn, type Fault, inapplicable, SEEN } from '../api/fault.js';
import { asNamed, mechanism } from '../common/waivers.js';
import { gaitFaults } from './gait.js';

type Movement = Claim['movement'];

/** What a clip that is not what it claims sets off. */
const SYMPTOMS = ['foot-slide', 'root-motion', 'tempo', 'stuck-limb', 'loop-seam'];
/** A motion contradicts a claim that the model gives less than this chance. */
const CONTRADICTED = 0.015;
/** Metres a second. A body that is down and moves this fast throughout its last second has not come to rest. */
const STIRRING = 0.12;
/** With fewer, the joints do not show how fast the body's ends move. */
const LEAST_JOINTS = 12;
/** Hips over this share of their rest height are not down. */
const STANDS_TALL = 0.8;

const DESCRIBED: Record<Movement, string> = {
  stride: 'a gait',
  stroke: 'flying, swimming or crawling',
  idle: 'an idle',
  action: 'an action',
};

/** Of two clips with the same keys, the one whose claim they bear out less is the copy; with no claims, the later. */
function copied(clip: SampledClip): Fault | undefined {
  const same = sameKeysAs(clip);
  if (!same) return undefined;
  const { original, name } = same;
  const [claim, other] = [clip, original].map(claimOf);
  const isConflict = claim && other && claim.movement !== other.movement;
  const { clips } = clip.character.model;
  const isCopy = isConflict
    ? (movementsShown(clip)[claim.movement] ?? 0) < (movementsShown(clip)[other.movement] ?? 0)
    : clips.indexOf(clip.motion.clip) > clips.indexOf(original.motion.clip);
  return isCopy
    ? {
        size: isConflict ? BROKEN : SEEN,
        assumes: isConflict ? [claim, other] : [],
        // A weapon has a clip for each of its holder's.
        waivers: () => [mechanism(clip)],
        code: 'copy',
        message: `it has the same keys as "${name}"${isConflict ? `, though ${claim.evidence}` : ''}`,
        hint: 'Check which action each take exports. In Blender, an action that is left active overrides the NLA tracks.',
      }
    : undefined;
}

function misnamed(clip: SampledClip, claim: Claim): Fault | undefined {
  const shown = movementsShown(clip);
  const [movement] = highest(Object.entries(shown) as [Movement, number][], ([, chance]) => chance) ?? [];
  // An action may be slight, and legs may pedal through the air.
  const isAllowed = claim.movement === 'stroke' || (claim.movement === 'action' && !isQuick(clip));
  if (!movement || isAllowed || (shown[claim.movement] ?? 0) > CONTRADICTED) return undefined;
  return {
    size: SEEN,
    assumes: [claim],
    waivers: () => [asNamed(clip, 'layer')],
    code: 'misnamed',
    message: `${claim.evidence}, but it moves as ${DESCRIBED[movement]} does`,
    hint: 'Check that each take was exported under its own name.',
  };
}

/** Metres a second at the reference height: a blow moves some joint faster than the first, and a fallen body's joints move more slowly than the second. */
const [LEAST_BLOW, AT_REST] = [0.6, 1];

function limp(clip: SampledClip): Fault | undefined {
  const quick = isQuick(clip);
  const { character, motion, stride, fps } = clip;
  // The size of a pair of arms may be that of something else in the file.
  const { min, max } = growByNodes(emptyBounds(), motion.worldAt(0), bodyOf(character).joints);
  const limit = LEAST_BLOW * Math.min(scaleOf(character), Math.hypot(...max.map((value, k) => value - min[k])));
  const speedOf = (path: Float32Array, frame: number): number =>
    (distanceBetween(path, frame, frame + stride) * fps) / stride;
  const isFast = (joint: number): boolean =>
    shareWhere(clip.frames - stride, (frame) => speedOf(motion.path(joint), frame) > limit) > 0;
  if (!quick || bodyOf(character).joints.length < LEAST_JOINTS || bodyOf(character).joints.some(isFast))
    return undefined;
  return {
    size: SEEN,
    assumes: [quick],
    waivers: () => [mechanism(clip), asNamed(clip, 'slow')],
    code: 'no-blow',
    limit,
    unit: 'm/s',
    message: `${quick.evidence}, but no joint moves faster than ${rounded(limit)} m/s`,
    hint: 'Check that each take was exported under its own name, and with its arms’ keys.',
  };
}

function unfallen(clip: SampledClip): Fault | undefined {
  const evidence = endsDown(clip);
  if (!evidence) return undefined;
  const [, last] = soundRangeOf(clip);
  const stands = standingOf(clip)[last] && tallnessAt(clip, last) > STANDS_TALL;
  const { steps } = joltsOf(clip);
  const falls = (steps[last] * clip.fps) / clip.stride > AT_REST && tallnessAt(clip, last) > STANDS_TALL / 2;
  const lastSecond = steps.subarray(Math.max(last - Math.round(clip.fps), 0), last + 1);
  const stirs =
    (quantile(lastSecond, 0.1) * clip.fps) / clip.stride > STIRRING && hasLevelHips(clip, last - lastSecond.length + 1);
  if (!stands && !falls && !stirs) return undefined;
  return {
    size: SEEN,
    code: 'unfallen',
    frame: last,
    message: `${evidence}, but the body ends ${stands ? 'standing' : stirs ? 'with its limbs still going' : 'in mid-fall'}`,
    hint: 'Check that the whole take was exported, forwards, with the hips’ keys. If it is meant to end so, declare its "support".',
  };
}

export default defineBuiltIn({
  id: 'clip-content',
  summary: 'The clip is not what it is used as.',
  reports:
    'Two differently named clips with the same keys; a gait that takes no steps, drags a foot, whose limbs are out of step, or that goes another way than it is named for; a clip whose motion is plainly of another sort than its name or declaration says; a blow in which nothing is fast; a death that ends standing or in mid-fall.',
  blocks: 'A gait that takes no steps, and a copy of a clip of another sort.',
  options: z.strictObject({}),
  check({ sampled: clip }) {
    if (['pose', 'additive'].includes(formOf(clip).value))
      return inapplicable('a pose or an additive clip may be used as anything');
    const { character } = clip;
    const claim = claimOf(clip);
    // Other bodies move in too many ways for one to be wrong.
    const isKnown = hasHumanBuild(character) || subjectOf(character).value === 'quadruped';
    const faults = [
      copied(clip),
      limp(clip),
      ...(isKnown ? [...gaitFaults(clip, claim), unfallen(clip), claim && misnamed(clip, claim)] : []),
    ];
    return faults.flatMap((fault) =>
      fault ? { frame: 0, explains: fault.size > SEEN ? SYMPTOMS : undefined, ...fault } : [],
    );
  },
});
