import * as z from 'zod';
import { highest, mean, shareWhere } from '../../base/series.js';
import { amount, length } from '../../base/text.js';
import { closeLoop } from '../../edit/close-loop.js';
import { appendClosingFrame } from '../../edit/loops.js';
import type { SampledClip } from '../../measure/sampled-clip.js';
import { type Signal, signalsOf, stepsOf, sweepBy } from '../../measure/signals.js';
import type { Assumption } from '../../profile/assumptions.js';
import { loops } from '../../profile/assumptions.js';
import { kindOf } from '../../profile/kind.js';
import { movesAs } from '../../profile/movement.js';
import { type Crossing, MOSTLY_CLOSED, seamOf, sharpestKink } from '../../profile/seam.js';
import { isAccessory, isExtremity, isMajor } from '../../profile/significance.js';
import { REFERENCE_HEIGHT, scaleOf } from '../../rig/size.js';
import type { RuleResult } from '../api/define.js';
import type { Fault } from '../api/fault.js';
import { defineBuiltIn, inapplicable, LARGE, sized, UNSEEN, VISIBLE } from '../api/fault.js';
import { fastestStep } from '../common/pops.js';
import { accessory, mechanism, sharedByAllClips } from '../common/waivers.js';
import { isHalfCycle, mirrorGapOf } from './half-cycle.js';

/** A gap within this many times the steps beside it passes for one of them. */
const NORMAL_STEP = 1.25;
/** A gap under this many times the limit is measurable, and too small to see. */
const NOTICED = 3;
/** A gap that carries the body less than this share of its size is only a blemish. */
const LIMB_SWEEP = 0.045;

const OPTIONS = z.strictObject({
  maxDistance: z.number().positive().default(0.01).describe('Metres that a joint may end from where it starts.'),
  maxDegrees: z.number().positive().default(1).describe('Degrees that a joint may end from how it starts.'),
  blockDegrees: z.number().positive().default(14).describe('The gap that blocks, in degrees or centimetres.'),
});
type Options = z.output<typeof OPTIONS>;

/** How much of a gap the motion does not account for, in signal units. */
function excessOf(
  clip: SampledClip,
  { signal, gap, unexplained, beside }: Crossing,
  { blockDegrees }: Options,
): number {
  const { closing, lacksClosingFrame } = seamOf(clip);
  if (lacksClosingFrame) return 0;
  // Where the other joints close, a gap that outruns the motion is a fault; where none do, it may be one more step.
  if (closing < MOSTLY_CLOSED) return gap > 2 * beside ? Math.min(unexplained, gap) : 0;
  // A limb's large gap is a fault at any pace.
  const isLarge = gap > 2 * blockDegrees && !isExtremity(clip.character, signal.node);
  return gap > NORMAL_STEP * beside || isLarge ? gap : 0;
}

/** How many times the joint's largest step within the loop a gap is. One that is no larger passes for another, unless it is large itself. */
function overOwnSteps(clip: SampledClip, { signal, gap }: Crossing, { blockDegrees }: Options): number {
  return gap / Math.min(fastestOf(clip, signal), 1.6 * blockDegrees);
}

const fastestOf = (clip: SampledClip, signal: Signal): number =>
  fastestStep(clip, stepsOf(clip).get(signal) as Float32Array, 0, clip.frames);

/** How many times the least that breaks a loop a gap is. A toe or an ear flicks far in any frame, and a hitch in a fast swing breaks nothing. */
function breaking(clip: SampledClip, crossing: Crossing, options: Options): number {
  const { signal, gap, beside } = crossing;
  const excess = excessOf(clip, crossing, options) / options.blockDegrees;
  if (excess <= 1) return 0;
  const hitch =
    isExtremity(clip.character, signal.node) || isAccessory(clip.character, signal.node)
      ? Math.max(4 * beside, 1.5 * fastestOf(clip, signal))
      : Math.min(2 * beside, 1.5 * options.blockDegrees);
  return Math.min(
    excess,
    sweepBy(signal, gap) / LIMB_SWEEP,
    gap / hitch,
    overOwnSteps(clip, crossing, options) / NORMAL_STEP,
  );
}

/** How many times the least that shows it is. */
function showing(clip: SampledClip, crossing: Crossing, options: Options): number {
  const [{ signal, gap, beside }, { maxDistance, maxDegrees }] = [crossing, options];
  const step = NORMAL_STEP * beside;
  return Math.min(
    gap / ((seamOf(clip).lacksClosingFrame ? 2 : 1) * step),
    (sweepBy(signal, gap - step) * REFERENCE_HEIGHT) / (NOTICED * maxDistance),
    gap / (NOTICED * maxDegrees),
    overOwnSteps(clip, crossing, options),
  );
}

/** A pose comes round again if a frame is within this share of the gap at the wrap from it. */
const RECURS = 0.1;

/** A cycle within a take is looked for on at most this many frames. */
const MOST_SEARCHED = 100;

/** Whether a later pose comes round again, while the first never does. In an idle, only the last counts, since any may. */
function hasLeadIn(clip: SampledClip): boolean {
  const signals = signalsOf(clip).filter((signal) => isMajor(signal) && signal.isRotation);
  const apart = (a: number, b: number): number => mean(signals.map((signal) => signal.distance(a, b)));
  const [last, third] = [clip.frames - 1, Math.ceil(clip.frames / 3)];
  const near = RECURS * apart(0, last);
  const recurs = (frame: number, from: number, to: number): boolean =>
    shareWhere(to - from + 1, (at) => apart(frame, from + at) < near) > 0;
  if (recurs(0, third, last)) return false;
  if (recurs(last, 0, last - third)) return true;
  const step = Math.ceil(clip.frames / MOST_SEARCHED);
  const quarter = Math.ceil(clip.frames / 4);
  // The pose halfway round must differ, or it is only a pause.
  const closes = (start: number): boolean =>
    recurs(start, start + quarter, last) && apart(start, start + (quarter >> 1)) > 3 * near;
  return movesAs(clip, 'stride') && shareWhere(Math.floor(third / step), (at) => closes((at + 1) * step)) > 0;
}

function gapFault(clip: SampledClip, options: Options): Fault | undefined {
  const { crossings, lacksClosingFrame, isOneWay, furthest } = seamOf(clip);
  const major = crossings.filter(({ signal }) => isMajor(signal));
  const size = Math.max(0, ...major.map((own) => sized(showing(clip, own, options), breaking(clip, own, options))));
  const broken = highest(
    major.filter((own) => excessOf(clip, own, options) > options.blockDegrees),
    (own) => excessOf(clip, own, options),
  );
  // Where only a position shows, the joint that ends furthest away tells more than a small turn does.
  const turns = major.filter(
    (own) =>
      own.signal.isRotation && own.gap > options.maxDegrees && (size < VISIBLE || showing(clip, own, options) > 1),
  );
  const worst = broken ?? highest(turns, ({ gap }) => gap);
  const hint = lacksClosingFrame ? HINTS.closing : isOneWay ? HINTS.oneWay : HINTS.gap;
  const base = { size, assumes: [loops(clip)], frame: clip.frames - 1, hint, fixable: true };
  if (!worst) {
    const limit = options.maxDistance * scaleOf(clip.character);
    const joint = clip.jointName(furthest.joint);
    const message = `${joint} ends ${length(furthest.distance)} from where it starts (limit ${length(limit)})`;
    return furthest.distance > limit
      ? { ...base, joint, value: furthest.distance, limit, unit: 'm', message }
      : undefined;
  }
  const { signal } = worst;
  const joint = clip.jointName(signal.node);
  const least =
    size >= LARGE ? options.blockDegrees : signal.isRotation ? options.maxDegrees : 100 * options.maxDistance;
  const [gap, step, limit] = [worst.gap, worst.beside, least].map((value) => signal.express(value));
  const isTold = ['declared', 'engine'].includes(kindOf(clip).source);
  const isHalf = size >= LARGE && isHalfCycle(clip);
  return {
    ...base,
    ...(isHalf && { hint: HINTS.half, fixable: false }),
    size,
    assumes: [
      loops(clip),
      ...(size < LARGE || isTold ? [] : isHalf ? [NOT_MIRRORED] : hasLeadIn(clip) ? [FROM_START] : []),
    ],
    // A flame has no pose to keep.
    waivers: () => [
      worst.beside > options.blockDegrees && mechanism(clip),
      major.every((own) => breaking(clip, own, options) <= 1 || isAccessory(clip.character, own.signal.node)) &&
        accessory(clip, signal.node),
    ],
    joint,
    ...gap,
    limit: limit.value,
    message: `${joint} jumps ${amount(gap)} at the wrap, where it moves ${amount(step)} a frame (limit ${amount(limit)})`,
  };
}

/** Metres at the reference height by which a joint must skip for a missing frame to show. */
const SEEN_SKIP = 0.04;

/** A gait without its closing key skips a frame on each lap, unless its first key is a frame late too, which makes up for that. */
function shortFault(clip: SampledClip): Fault | undefined {
  const isShort = (own: SampledClip): boolean => seamOf(own).lacksClosingFrame && own.motion.timeline.firstKeyed === 0;
  if (!movesAs(clip, 'stride', 'stroke') || !isShort(clip)) return undefined;
  const { furthest } = seamOf(clip);
  const [joint, limit] = [clip.jointName(furthest.joint), SEEN_SKIP * scaleOf(clip.character)];
  const isUsual = (): boolean => clip.siblings().some((other) => movesAs(other, 'stride', 'stroke') && isShort(other));
  return {
    size: sized(furthest.distance / limit),
    assumes: [loops(clip)],
    waivers: () => [isUsual() && sharedByAllClips('the file’s other gaits lack it too, so the game may add it')],
    frame: clip.frames - 1,
    joint,
    value: furthest.distance,
    limit,
    unit: 'm',
    message: `the loop is one frame short, so ${joint} skips ${length(furthest.distance)} at the wrap (limit ${length(limit)})`,
    hint: HINTS.closing,
    fixable: true,
  };
}

function kinkFault(clip: SampledClip, { blockDegrees }: Options): Fault | undefined {
  const kinked = seamOf(clip).crossings.find(
    ({ signal, kink }) => isMajor(signal) && kink > blockDegrees / 2 && kink > 2 * sharpestKink(clip, signal),
  );
  if (!kinked) return undefined;
  const joint = clip.jointName(kinked.signal.node);
  const change = kinked.signal.express(kinked.kink);
  const message = `${joint} changes speed by ${amount(change)} a frame at the wrap, over twice as sharply as anywhere within the loop`;
  const hint = 'Match the tangents of the first and last keys.';
  return { size: UNSEEN, code: 'kink', frame: clip.frames - 1, joint, ...change, message, hint, fixable: true };
}

export default defineBuiltIn({
  id: 'loop-seam',
  findsBreaks: true,
  summary: 'A loop does not end in the pose that it starts in.',
  reports: 'Loops only: a pose gap at the wrap, root travel removed, or a sharp change of velocity there.',
  blocks:
    'A wrap step far larger than the steps beside it, and larger than the joint’s others. A gait that is one frame short warns. A seam within a normal step, and a kink, are info.',
  options: OPTIONS,
  check({ sampled: clip, options }) {
    const kind = kindOf(clip).value;
    if (kind !== 'loop')
      return inapplicable(`the clip is ${kind === 'additive' ? 'additive' : `a ${kind}`}, not a loop`);
    if (clip.facts.cycle === 'ping-pong')
      return inapplicable('a ping-pong loop turns back at its ends, and has no wrap');
    if (clip.facts.isSeamBlended) return inapplicable('the engine spreads the gap at its wrap over the clip');
    if (clip.facts.cycle === 'half') return halfCycleFindings(clip, options);
    const fault = gapFault(clip, options) ?? kinkFault(clip, options);
    return [fault ?? [], shortFault(clip) ?? []].flat();
  },
  repair: {
    name: 'seam',
    apply: ({ sampled: clip, sample }) => ({
      keys: seamOf(clip).lacksClosingFrame ? appendClosingFrame(clip) : closeLoop(clip, sample),
    }),
  },
});

const HINTS = {
  gap: 'Copy the first pose onto the last frame. If the clip is not meant to loop as it is, declare its "kind", or "cycle": "half" or "ping-pong".',
  closing: 'The loop lacks its closing frame. In glTF the last key should repeat the first.',
  half: 'It ends in the mirror image of its first pose. If the game mirrors it for the other step, declare "cycle": "half"; if not, export the whole stride.',
  oneWay:
    'It goes one way only. Declare "cycle": "half" if the game mirrors it for the other step, "cycle": "ping-pong" if it plays to and fro, or "kind": "one-shot".',
};

const FROM_START: Assumption = {
  that: 'the game loops it from its first frame',
  chance: 0.4,
  evidence: 'a lead-in is followed by a cycle that closes; if the game loops only that, declare its "ranges"',
  setting: 'kind',
  confirms: 'loop',
  denies: 'one-shot',
};

const NOT_MIRRORED: Assumption = {
  that: 'the game plays it without its mirror image',
  chance: 0.6,
  evidence: 'it is half a cycle',
  setting: 'cycle',
  confirms: 'full',
  denies: 'half',
};

function halfCycleFindings(clip: SampledClip, options: { maxDistance: number }): RuleResult<Fault> {
  const gap = mirrorGapOf(clip);
  if (!gap)
    return { skipped: 'a half cycle is judged against its mirror image, and the joints have no left and right' };
  const scale = scaleOf(clip.character);
  const limit = NOTICED * options.maxDistance * scale;
  if (gap.mirrored <= limit) return [];
  const joint = clip.jointName(gap.joint);
  return [
    {
      // A game that mirrors a clip may also blend across the join.
      size: sized(gap.mirrored / limit),
      code: 'half-cycle',
      frame: clip.frames - 1,
      joint,
      value: gap.mirrored,
      limit,
      unit: 'm',
      message: `${joint} ends ${length(gap.mirrored)} from the mirror image of the first pose (limit ${length(limit)})`,
      hint: 'Paste the first pose, flipped, onto the last frame, unless the game blends across the join.',
    },
  ];
}
