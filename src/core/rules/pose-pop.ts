import * as z from 'zod';
import { highest, rangesOf } from '../base/series.js';
import { amount, count } from '../base/text.js';
import { smoothSpikes } from '../edit/glitches.js';
import { nameOf } from '../infer/clip-name.js';
import { isSingleStep } from '../infer/kind.js';
import { isMasked } from '../infer/masking.js';
import { type Pop, popsOf, settingOf, wholeGlitches } from '../infer/pops.js';
import { isAccessory, isMajor } from '../infer/significance.js';
import { soundRangeOf } from '../infer/stray-frames.js';
import { hasFloor, isSureProp } from '../infer/subject.js';
import { lowestOf } from '../measure/lowest.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import type { Signal } from '../measure/signals.js';
import { lineage } from '../motion/model.js';
import { trunkOf } from '../rig/axes.js';
import { bodyOf } from '../rig/body.js';
import { feetOf } from '../rig/feet.js';
import { jointNamesOf } from '../rig/joint-name.js';
import { defineRule } from './api/define.js';
import { blocksIf, SEVERITY_RANK, type Severity } from './api/finding.js';

const options = z.strictObject({
  maxDegrees: z.number().positive().default(25).describe('Degrees that a joint may turn out of line.'),
  maxDistance: z.number().positive().default(0.08).describe('Metres that a joint may move out of line.'),
  blockDegrees: z.number().positive().default(50).describe('The one-frame turn that blocks.'),
  blockDistance: z
    .number()
    .positive()
    .default(0.15)
    .describe('The one-frame move that blocks; a lasting teleport blocks at twice this.'),
});

type Options = z.output<typeof options>;

/** The limits for one pop, in signal units: degrees, or centimetres at the reference height. */
function limitsFor(
  { signal }: Pop,
  { maxDegrees, maxDistance, blockDegrees, blockDistance }: Options,
): { report: number; block: number } {
  return signal.isRotation
    ? { report: maxDegrees, block: blockDegrees }
    : { report: maxDistance * 100, block: blockDistance * 100 };
}

/** The pops that stand out from the motion around them. */
function clearPops(clip: SampledClip, limits: Options): Pop[] {
  return popsOf(clip).filter((pop) => {
    const { report, block } = limitsFor(pop, limits);
    // Even the fastest acting does not go this far and back.
    const contrast = pop.shape === 'step' ? 4 : pop.size > 2 * block ? 1.5 : 2.5;
    return pop.size > report * (isMajor(pop.signal) ? 1 : 3) && pop.size > contrast * pop.beside;
  });
}

/** A pop that is this many times the fastest motion around it, anywhere in the body, is no part of the acting. */
const OVER_BUSTLE = 2.5;
/** The same in a blow or a landing, whose first frames are its fastest. */
const OVER_BUSTLE_OF_DEED = 4;
/** Or one that is this many times the joint's own motion beside it. */
const OVER_OWN_PACE = 6;

function isActing(clip: SampledClip, pop: Pop): boolean {
  const { bustle, company, returning } = settingOf(clip, pop);
  if (pop.shape === 'step') return pop.size < OVER_BUSTLE * bustle;
  const name = nameOf(clip);
  const isDeed = Boolean(name.action ?? name.transition);
  // Legs fold and straighten together within a few frames of a jump.
  if (pop.isExcursion && isDeed && company >= 2) return true;
  // A joint that was calm on both sides was not part of it.
  const [first, last] = soundRangeOf(clip);
  if (pop.between[0] > first && pop.between[1] < last && pop.size > OVER_OWN_PACE * pop.beside) return false;
  // In acting the other joints carry on to the next pose; in a stray frame they come back too.
  const carriesOn = company >= 2 && (returning < 3 || returning < company / 2);
  return carriesOn && pop.size < (isDeed ? OVER_BUSTLE_OF_DEED : OVER_BUSTLE) * bustle;
}

/** Slides, magazines, lids and a face's parts are made to move in one frame. A limb cannot leave its socket. */
function isMechanism({ character }: SampledClip, { signal, shape }: Pop): boolean {
  if (isSureProp(character)) return !(signal.isRotation && shape === 'spike');
  if (signal.isRotation || signal.isRoot) return false;
  return (
    !hasFloor(character) ||
    feetOf(character).length === 0 ||
    ![...character.roles.joints.values(), ...feetOf(character).map(({ joint }) => joint)].includes(signal.node)
  );
}

function isOnLeg({ character }: SampledClip, node: number): boolean {
  const { rig } = character.model;
  if (lineage(rig, bodyOf(character).hips).includes(node)) return false;
  // A foot that IK drives may hang beside its leg.
  if (/leg$/i.test(jointNamesOf(rig)[node].part ?? '')) return true;
  const isSpine = trunkOf(character).includes(node);
  return (
    !isSpine && feetOf(character).some(({ joint, nodes }) => nodes.includes(node) || lineage(rig, joint).includes(node))
  );
}

function severityOf(clip: SampledClip, pop: Pop, repeats: number, limits: Options): Severity {
  const alone = severityAlone(clip, pop, repeats, limits);
  if (alone === 'info') return alone;
  const isViolent = pop.shape === 'spike' && pop.size > 2 * limitsFor(pop, limits).block;
  if (isMasked(clip, pop)) return isViolent ? 'warning' : 'info';
  if (isViolent || !(isAccessory(clip.character, pop.signal.node) || isSureProp(clip.character))) return alone;
  // Cloth flaps, and a weapon is spun.
  return pop.shape === 'spike' && alone === 'error' ? 'warning' : 'info';
}

/** By the joint's own motion and its neighbours'. */
function severityAlone(clip: SampledClip, pop: Pop, repeats: number, limits: Options): Severity {
  const { signal, shape, size, between, isExcursion } = pop;
  const { block } = limitsFor(pop, limits);
  const name = nameOf(clip);
  if (!isMajor(signal) || isMechanism(clip, pop)) return 'info';
  if (shape === 'spike') {
    // No acting goes this far and back; a longer excursion has time to go further.
    if (size > (isExcursion ? 2.5 : 2) * block) return 'error';
    // A leg takes a landing, and a hand flicks, within a few frames.
    const springs = isOnLeg(clip, signal.node) && !(name.idle && !name.gait);
    if (isActing(clip, pop) || (name.action && size < block) || (isExcursion && size < (springs ? 2 : 1) * block))
      return 'info';
    // A gesture can go that far and back in four frames.
    return blocksIf(size > (isExcursion && (name.action || size < 3 * OVER_OWN_PACE * pop.beside) ? 1.5 : 1) * block);
  }
  if (signal.isRotation && size > 2 * block && size > OVER_OWN_PACE * pop.beside && repeats <= 2 && !name.action)
    return 'warning';
  // Snapping between held poses is a style, and what appears or vanishes is moved out of sight.
  if (repeats > 2 || name.vanishing) return 'info';
  // A move that takes two thirtieths of a second is a lunge at any frame rate, and a gun or a ship recoils in less.
  const sudden = between[1] - between[0] < 2 * clip.stride;
  const recoils =
    name.action && (feetOf(clip.character).length === 0 || (signal.isRoot && size < OVER_OWN_PACE * pop.beside));
  if (signal.isRoot && !signal.isRotation && size > 2 * block && sudden && !recoils) return 'error';
  const isSnap = size < block && (name.action ?? name.transition);
  return isActing(clip, pop) || recoils || isSnap ? 'info' : 'warning';
}

/** What a glitch sets off on its own frames. */
const SYMPTOMS = [
  'quaternion-flip',
  'heading-jump',
  'joint-limit',
  'skin-tear',
  'self-intersection',
  'posture',
  'jitter',
];

function symptomsOf(clip: SampledClip, { between: [from, to] }: Pop): string[] {
  const { heights } = lowestOf(clip);
  const deepest = highest(heights.keys(), (frame) => -heights[frame]) ?? 0;
  return deepest > from && deepest < to ? [...SYMPTOMS, 'ground-penetration'] : SYMPTOMS;
}

const HINTS = {
  spike: 'Delete the stray key on this frame.',
  excursion: 'Look for an Euler or IK flip that was baked into these frames: run an Euler filter, and bake again.',
  step: 'Look for a missing in-between, a stepped key, or two takes joined here.',
  meant: 'Fine if this is a blow, a snap or a mechanism’s move; otherwise look for a stray or missing key.',
};

/** The frames that a pop is out for. One bad frame of a slower clip is spread over nearly two strides. */
function framesOf({ stride }: SampledClip, { shape, frame, between: [from, to] }: Pop): number[] {
  return shape === 'spike' && to - from > 2 * stride
    ? Array.from({ length: to - from - 1 }, (_, k) => from + 1 + k)
    : [frame];
}

export default defineRule({
  id: 'pose-pop',
  summary: 'A joint or the root jumps out of line with its neighbouring frames.',
  reports: 'A spike or step in a joint’s rotation or position, several times larger than the motion beside it.',
  blocks:
    'A glitch of one to four frames, or a teleport of the root. Fast action of the whole body, and a mechanism’s move, are info.',
  options,
  check({ sampled: clip, options: limits }) {
    if (isSingleStep(clip)) return [];
    const pops = clearPops(clip, limits);
    const bySignal = new Map<Signal, number>();
    for (const { signal } of pops) bySignal.set(signal, (bySignal.get(signal) ?? 0) + 1);
    const judged = pops.map((own) => ({
      pop: own,
      severity: severityOf(clip, own, bySignal.get(own.signal) ?? 0, limits),
    }));
    const severity = highest(judged, (own) => SEVERITY_RANK[own.severity])?.severity;
    const pop = highest(
      judged.filter((own) => own.severity === severity),
      (own) => own.pop.size / limitsFor(own.pop, limits).report,
    )?.pop;
    if (!pop || !severity) return [];

    const { signal, shape, frame } = pop;
    const joint = clip.jointName(signal.node);
    const isGlitch = shape === 'spike' && severity === 'error';
    const lasts = framesOf(clip, pop).length;
    const how =
      shape === 'step' ? 'at once' : lasts > 1 ? `and back within ${count(lasts, 'frame')}` : 'and straight back';
    const [size, beside, limit] = [pop.size, pop.beside, limitsFor(pop, limits).report].map((value) =>
      signal.express(value),
    );
    return [
      {
        severity,
        frame,
        joint,
        ...size,
        limit: limit.value,
        ranges: rangesOf(pops.flatMap((other) => framesOf(clip, other))),
        message: `${joint} jumps ${amount(size)} ${how}, where it moves ${amount(beside)} a frame (limit ${amount(limit)})`,
        hint: severity === 'info' ? HINTS.meant : HINTS[lasts > 1 ? 'excursion' : shape],
        fixable: isGlitch,
        explains: isGlitch ? symptomsOf(clip, pop) : undefined,
      },
    ];
  },
  repair: {
    name: 'spikes',
    stage: 'glitches',
    alsoMends: ['quaternion-flip', 'heading-jump'],
    apply({ sampled: clip, finding: { severity, value = 0 }, options: limits }) {
      // A spike that only warns may be a deliberate flick, so it is left to the animator.
      if (severity !== 'error') return undefined;
      const spikes = clearPops(clip, limits).filter(
        (pop) =>
          pop.shape === 'spike' &&
          severityOf(clip, pop, 1, limits) !== 'info' &&
          (pop.size > 4 * pop.beside || pop.signal.express(pop.size).value >= 0.9 * value),
      );
      return { keys: smoothSpikes(clip, wholeGlitches(clip, spikes)) };
    },
  },
});
