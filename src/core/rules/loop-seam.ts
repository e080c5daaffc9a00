import * as z from 'zod';
import { highest } from '../base/series.js';
import { amount, length } from '../base/text.js';
import { pinFeet } from '../edit/lock-feet.js';
import { appendClosingFrame, closeSeam } from '../edit/loops.js';
import { keepHeights } from '../edit/placement.js';
import type { Clip } from '../formats/clip.js';
import { kindOf } from '../infer/kind.js';
import { type Crossing, MOSTLY_CLOSED, seamOf, sharpestKink } from '../infer/seam.js';
import { isMajor } from '../infer/significance.js';
import { slideSpeedOf } from '../infer/slide.js';
import { supportOf } from '../infer/stance.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { scaleOf } from '../rig/size.js';
import { defineRule } from './api/define.js';
import type { RuleFinding } from './api/finding.js';

export default defineRule({
  id: 'loop-seam',
  summary: 'A loop does not end in the pose that it starts in.',
  reports: 'Loops only: a pose gap at the wrap, root travel removed, or a sharp change of velocity there.',
  blocks: 'A wrap step far larger than the steps beside it. A loop that lacks only its closing frame is a warning.',
  options: z.strictObject({
    maxDistance: z.number().positive().default(0.01).describe('Metres that a joint may end from where it starts.'),
    maxDegrees: z.number().positive().default(1).describe('Degrees that a joint may end from how it starts.'),
    blockDegrees: z.number().positive().default(14).describe('The gap that blocks, in degrees or centimetres.'),
  }),
  check({ sampled: clip, options }) {
    const kind = kindOf(clip).value;
    if (kind !== 'loop')
      return { skipped: `the clip is ${kind === 'additive' ? 'additive' : `a ${kind}`}, not a loop` };
    const { crossings, closing, lacksClosingFrame, furthest } = seamOf(clip);
    const frame = clip.frames - 1;
    const major = crossings.filter(({ signal }) => isMajor(signal));

    // Where the other joints close, a gap is a fault at any speed; where none do, it may be just one more step.
    const excess = ({ gap, unexplained, beside }: Crossing): number =>
      closing >= MOSTLY_CLOSED ? gap : gap > 2 * beside ? unexplained : 0;
    const broken = lacksClosingFrame ? undefined : highest(major, excess);
    if (broken && excess(broken) > options.blockDegrees)
      return [gapFinding(clip, broken, 'error', options.blockDegrees)];

    const turned = highest(
      major.filter(({ signal }) => signal.isRotation),
      ({ gap }) => gap,
    );
    const limit = options.maxDistance * scaleOf(clip.character);
    const hint = lacksClosingFrame
      ? 'The loop lacks its closing frame. In glTF the last key should repeat the first.'
      : HINT;
    if (turned && turned.gap > options.maxDegrees)
      return [{ ...gapFinding(clip, turned, 'warning', options.maxDegrees), hint }];
    if (furthest.distance > limit) {
      const joint = clip.jointName(furthest.joint);
      const message = `${joint} ends ${length(furthest.distance)} from where it starts (limit ${length(limit)})`;
      return [
        { severity: 'warning', frame, joint, value: furthest.distance, limit, unit: 'm', message, hint, fixable: true },
      ];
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
        severity: 'warning',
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
    apply({ sampled: clip, sample, judge }) {
      if (seamOf(clip).lacksClosingFrame) return { keys: appendClosingFrame(clip) };
      if (supportOf(clip).value !== 'grounded') return { keys: closeSeam(clip) };
      // Bending legs to close the gap moves the feet, so they are put back on the floor and pinned there.
      const closed = sample(keepHeights(clip, sample(closeSeam(clip))));
      const keys = closed.motion.clip;
      if (slideSpeedOf(closed) <= 1.1 * slideSpeedOf(clip) + 0.02 * scaleOf(clip.character)) return { keys };
      const pinned = pinFeet(closed, sample);
      const pops = (candidate: Clip): number =>
        judge(candidate).find(({ rule }) => rule === 'pose-pop')?.ranges?.length ?? 0;
      return { keys: pops(pinned) > pops(keys) ? keys : pinned };
    },
  },
});

const HINT = 'Copy the first pose onto the last frame. If the clip is not meant to loop, declare its "kind".';

function gapFinding(
  clip: SampledClip,
  { signal, gap, beside }: Crossing,
  severity: 'error' | 'warning',
  limit: number,
): RuleFinding {
  const joint = clip.jointName(signal.node);
  const [size, step, most] = [gap, beside, limit].map((value) => signal.express(value));
  const message = `${joint} jumps ${amount(size)} at the wrap, where it moves ${amount(step)} a frame (limit ${amount(most)})`;
  return { severity, frame: clip.frames - 1, joint, ...size, limit: most.value, message, hint: HINT, fixable: true };
}
