import * as z from 'zod';
import { highest } from '../base/series.js';
import { amount, length } from '../base/text.js';
import { closeLoop } from '../edit/close-loop.js';
import { appendClosingFrame } from '../edit/loops.js';
import { nameOf } from '../infer/clip-name.js';
import { isHalfCycle, mirrorGapOf } from '../infer/half-cycle.js';
import { kindOf } from '../infer/kind.js';
import { sweepBy } from '../infer/masking.js';
import { type Crossing, MOSTLY_CLOSED, seamOf, sharpestKink } from '../infer/seam.js';
import { isAccessory, isExtremity, isMajor } from '../infer/significance.js';
import { isSureProp } from '../infer/subject.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { feetOf } from '../rig/feet.js';
import { REFERENCE_HEIGHT, scaleOf } from '../rig/size.js';
import { defineRule, type RuleResult } from './api/define.js';
import { blocksIf, type RuleFinding, type Severity } from './api/finding.js';

/** A gap within this many times the steps beside it passes for one of them. */
const NORMAL_STEP = 1.25;
/** A gap under this many times the limit is measurable, and too small to see. */
const VISIBLE = 3;

/** A gap that carries the body less than this share of its size is only a blemish. */
const LIMB_SWEEP = 0.045;

/** A foot that is a little off, or a hitch in a fast swing, is seen but breaks nothing. */
function isBlemish({ character }: SampledClip, { signal, gap, beside }: Crossing, blockDegrees: number): boolean {
  const isSmallPart = isExtremity(character, signal.node) || isAccessory(character, signal.node);
  const hitch = isSmallPart ? 4 * beside : Math.min(2 * beside, 1.5 * blockDegrees);
  return sweepBy(signal, gap) < LIMB_SWEEP || gap < hitch;
}

export default defineRule({
  id: 'loop-seam',
  summary: 'A loop does not end in the pose that it starts in.',
  reports: 'Loops only: a pose gap at the wrap, root travel removed, or a sharp change of velocity there.',
  blocks: 'A wrap step far larger than the steps beside it. A seam within a normal step, and a kink, are info.',
  options: z.strictObject({
    maxDistance: z.number().positive().default(0.01).describe('Metres that a joint may end from where it starts.'),
    maxDegrees: z.number().positive().default(1).describe('Degrees that a joint may end from how it starts.'),
    blockDegrees: z.number().positive().default(14).describe('The gap that blocks, in degrees or centimetres.'),
  }),
  check({ sampled: clip, options }) {
    const kind = kindOf(clip).value;
    if (kind !== 'loop')
      return { skipped: `the clip is ${kind === 'additive' ? 'additive' : `a ${kind}`}, not a loop` };
    if (clip.facts.cycle === 'ping-pong')
      return { skipped: 'a ping-pong loop turns back at its ends, and has no wrap' };
    if (clip.facts.isSeamBlended) return { skipped: 'the engine spreads the gap at its wrap over the clip' };
    if (clip.facts.cycle === 'half') return halfCycleFindings(clip, options);
    const { crossings, closing, lacksClosingFrame, isOneWay, furthest } = seamOf(clip);
    const frame = clip.frames - 1;
    const major = crossings.filter(({ signal }) => isMajor(signal));

    // Where the other joints close, a gap that outruns the motion is a fault; where none do, it may be one more step.
    const excess = ({ signal, gap, unexplained, beside }: Crossing): number => {
      if (closing < MOSTLY_CLOSED) return gap > 2 * beside ? unexplained : 0;
      // A limb's large gap is a fault at any pace. A toe or a hand flicks that far in any frame.
      const isLarge = gap > 2 * options.blockDegrees && !isExtremity(clip.character, signal.node);
      return gap > NORMAL_STEP * beside || isLarge ? gap : 0;
    };
    const broken = lacksClosingFrame ? undefined : highest(major, excess);
    if (broken && excess(broken) > options.blockDegrees) {
      // Only a name says that a one-way move loops, and without legs it cannot be half a stride.
      const isDoubtful = isOneWay && feetOf(clip.character).length === 0 && !clip.facts.kind && !nameOf(clip).loop;
      const isSlight = major.every(
        (own) => excess(own) <= options.blockDegrees || isBlemish(clip, own, options.blockDegrees),
      );
      // A flame has no pose to keep.
      const flickers = isSureProp(clip.character) && broken.beside > options.blockDegrees;
      const finding = gapFinding(clip, broken, blocksIf(!isDoubtful && !isSlight && !flickers), options.blockDegrees);
      if (isHalfCycle(clip)) return [{ ...finding, hint: HALF_HINT, fixable: false }];
      return [isOneWay ? { ...finding, hint: ONE_WAY_HINT, fixable: !isDoubtful } : finding];
    }

    const hint = lacksClosingFrame
      ? 'The loop lacks its closing frame. In glTF the last key should repeat the first.'
      : HINT;
    const shows = ({ signal, gap, beside }: Crossing): boolean =>
      gap > (lacksClosingFrame ? 2 : 1) * NORMAL_STEP * beside &&
      sweepBy(signal, gap - NORMAL_STEP * beside) * REFERENCE_HEIGHT > VISIBLE * options.maxDistance &&
      gap > VISIBLE * options.maxDegrees;
    const turns = major.filter(({ signal, gap }) => signal.isRotation && gap > options.maxDegrees);
    const turned = highest(turns.some(shows) ? turns.filter(shows) : turns, ({ gap }) => gap);
    const isShifted = major.some((crossing) => !crossing.signal.isRotation && shows(crossing));
    const limit = options.maxDistance * scaleOf(clip.character);
    if (turned && (shows(turned) || !isShifted || furthest.distance <= limit))
      return [{ ...gapFinding(clip, turned, shows(turned) ? 'warning' : 'info', options.maxDegrees), hint }];
    if (furthest.distance > limit) {
      const joint = clip.jointName(furthest.joint);
      const message = `${joint} ends ${length(furthest.distance)} from where it starts (limit ${length(limit)})`;
      const severity = isShifted ? 'warning' : 'info';
      return [{ severity, frame, joint, value: furthest.distance, limit, unit: 'm', message, hint, fixable: true }];
    }

    const kinked = major.find(
      ({ signal, kink }) => kink > options.blockDegrees / 2 && kink > 2 * sharpestKink(clip, signal),
    );
    if (!kinked) return [];
    const joint = clip.jointName(kinked.signal.node);
    const change = kinked.signal.express(kinked.kink);
    const message = `${joint} changes speed by ${amount(change)} a frame at the wrap, over twice as sharply as anywhere within the loop`;
    return [
      {
        severity: 'info',
        code: 'kink',
        frame,
        joint,
        ...change,
        message,
        hint: 'Match the tangents of the first and last keys.',
        fixable: true,
      },
    ];
  },
  repair: {
    name: 'seam',
    apply: ({ sampled: clip, sample }) => ({
      keys: seamOf(clip).lacksClosingFrame ? appendClosingFrame(clip) : closeLoop(clip, sample),
    }),
  },
});

const HINT =
  'Copy the first pose onto the last frame. If the clip is not meant to loop as it is, declare its "kind", or "cycle": "half" or "ping-pong".';
const HALF_HINT =
  'It ends in the mirror image of its first pose. If the game mirrors it for the other step, declare "cycle": "half"; if not, export the whole stride.';
const ONE_WAY_HINT =
  'It goes one way only. Declare "cycle": "half" if the game mirrors it for the other step, "cycle": "ping-pong" if it plays to and fro, or "kind": "one-shot".';

function halfCycleFindings(clip: SampledClip, options: { maxDistance: number }): RuleResult {
  const gap = mirrorGapOf(clip);
  if (!gap)
    return { skipped: 'a half cycle is judged against its mirror image, and the joints have no left and right' };
  const scale = scaleOf(clip.character);
  const limit = VISIBLE * options.maxDistance * scale;
  if (gap.mirrored <= limit) return [];
  const joint = clip.jointName(gap.joint);
  return [
    {
      // A game that mirrors a clip may also blend across the join.
      severity: 'warning',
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

function gapFinding(
  clip: SampledClip,
  { signal, gap, beside }: Crossing,
  severity: Severity,
  limit: number,
): RuleFinding {
  const joint = clip.jointName(signal.node);
  const [size, step, most] = [gap, beside, limit].map((value) => signal.express(value));
  const message = `${joint} jumps ${amount(size)} at the wrap, where it moves ${amount(step)} a frame (limit ${amount(most)})`;
  return { severity, frame: clip.frames - 1, joint, ...size, limit: most.value, message, hint: HINT, fixable: true };
}
