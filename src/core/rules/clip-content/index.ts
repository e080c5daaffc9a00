import * as z from 'zod';
import { highest } from '../../base/series.js';
import type { SampledClip } from '../../measure/sampled-clip.js';
import { formOf } from '../../profile/activity.js';
import { isQuick } from '../../profile/assumptions.js';
import { areNamedApart, type Claim, claimOf, endsDown, movementsShown } from '../../profile/claims.js';
import { standingOf, tallnessAt } from '../../profile/stance.js';
import { soundRangeOf } from '../../profile/stray-frames.js';
import { subjectOf } from '../../profile/subject.js';
import { hasHumanBuild } from '../../rig/limbs.js';
import { BROKEN, defineBuiltIn, type Fault, inapplicable, SEEN } from '../api/fault.js';
import { asNamed, mechanism } from '../common/waivers.js';
import { gaitFaults } from './gait.js';

type Movement = Claim['movement'];

/** What a clip that is not what it claims sets off. */
const SYMPTOMS = ['foot-slide', 'root-motion', 'tempo', 'stuck-limb', 'loop-seam'];
/** Keys are the same within this. */
const SAME = 1e-4;
/** A motion contradicts a claim that the model gives less than this chance. */
const CONTRADICTED = 0.015;
/** Hips over this share of their rest height are not down. */
const STANDS_TALL = 0.8;

const DESCRIBED: Record<Movement, string> = {
  stride: 'a gait',
  stroke: 'flying, swimming or crawling',
  idle: 'an idle',
  action: 'an action',
};

function haveSameKeys({ motion: one }: SampledClip, { motion: other }: SampledClip): boolean {
  const isWithin = (a: typeof one, b: typeof one): boolean =>
    a.channels.every(({ node, path, values, moves }) => {
      const theirs = b.channel(node, path)?.values;
      return theirs ? values.every((value, at) => Math.abs(value - theirs[at]) < SAME) : !moves;
    });
  return one.frames === other.frames && one.fps === other.fps && isWithin(one, other) && isWithin(other, one);
}

/** Of two clips with the same keys, the one whose claim they bear out less is the copy; with no claims, the later. */
function copied(clip: SampledClip): Fault | undefined {
  const original = clip
    .siblings()
    .find(
      (other) =>
        !clip.facts.isMirrored === !other.facts.isMirrored && haveSameKeys(clip, other) && areNamedApart(clip, other),
    );
  if (!original) return undefined;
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
        message: `it has the same keys as "${original.motion.clip.name}"${isConflict ? `, though ${claim.evidence}` : ''}`,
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

function unfallen(clip: SampledClip): Fault | undefined {
  const evidence = endsDown(clip);
  const [, last] = soundRangeOf(clip);
  if (!evidence || !standingOf(clip)[last] || tallnessAt(clip, last) < STANDS_TALL) return undefined;
  return {
    size: SEEN,
    code: 'ends-standing',
    frame: last,
    message: `${evidence}, but the body ends standing`,
    hint: 'Check that the whole take was exported, forwards, with the hips’ keys. If it is meant to stand, declare "support": "grounded".',
  };
}

export default defineBuiltIn({
  id: 'clip-content',
  summary: 'The clip is not what it is used as.',
  reports:
    'Two differently named clips with the same keys; a gait that takes no steps, whose limbs are out of step, or that goes another way than it is named for; a clip whose motion is plainly of another sort than its name or declaration says; a death that ends standing.',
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
      ...(isKnown ? [...gaitFaults(clip, claim), unfallen(clip), claim && misnamed(clip, claim)] : []),
    ];
    return faults.flatMap((fault) =>
      fault ? { frame: 0, explains: fault.size > SEEN ? SYMPTOMS : undefined, ...fault } : [],
    );
  },
});
