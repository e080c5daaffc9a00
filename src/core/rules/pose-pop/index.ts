import * as z from 'zod';
import { rangesOf, rangesWhere } from '../../base/series.js';
import { amount, count } from '../../base/text.js';
import { smoothSpikes } from '../../edit/glitches.js';
import { sliceClip } from '../../edit/slice.js';
import type { SampledClip } from '../../measure/sampled-clip.js';
import { isSingleStep } from '../../profile/activity.js';
import { isPlayedWhole } from '../../profile/assumptions.js';
import { movesAs } from '../../profile/movement.js';
import { isMajor, LEAST_REACH } from '../../profile/significance.js';
import { soundRangeOf } from '../../profile/stray-frames.js';
import { isOnLeg } from '../../rig/limbs.js';
import type { Fault, Waiver } from '../api/fault.js';
import { defineBuiltIn, LARGE, sized, UNSEEN, VISIBLE } from '../api/fault.js';
import { fastAction } from '../common/fast-action.js';
import { type Pop, popsOf, settingOf, wholeGlitches } from '../common/pops.js';
import { accessory, asNamed, mechanism, regularBeat, vanished } from '../common/waivers.js';
import { cutFaults } from './cuts.js';
import { lockedKnees } from './locked-knee.js';
import { swapOf } from './swapped-sides.js';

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
const OVER_BUSTLE_OF_ACTION = 4;
/** Or one that is this many times the joint's own motion beside it. */
const OVER_OWN_PACE = 6;

/** A step of this share of another is as sharp; and one between held poses, of this share. */
const [LIKE_STEP, LIKE_HELD_STEP] = [0.8, 0.2];
/** A pose is held if it changes by under this share of the step beside it. */
const HELD = 0.01;

/** Hand-keyed action snaps from pose to pose: the body is busy around the pop, and its other joints carry on. */
function snapsToPose(clip: SampledClip, pop: Pop): Waiver | undefined {
  const { bustle, company, returning } = settingOf(clip, pop);
  const isAction = movesAs(clip, 'action');
  const [first, last] = soundRangeOf(clip);
  // A joint that was calm on both sides was not part of it.
  const isCalm = pop.between[0] > first && pop.between[1] < last && pop.size > OVER_OWN_PACE * pop.beside;
  // In a stray frame the other joints come back too. Legs do fold and straighten together within a few frames of a jump.
  const carriesOn =
    company >= 2 && ((pop.isExcursion && isAction) || (!isCalm && (returning < 3 || returning < company / 2)));
  const most = isAction ? OVER_BUSTLE_OF_ACTION : OVER_BUSTLE;
  const isActing = (pop.shape === 'step' || carriesOn) && pop.size < most * bustle;
  return isActing
    ? { id: 'fast-action', evidence: 'the body snaps from pose to pose on these frames and those around them' }
    : undefined;
}

/** The number of times that the joint moves nearly as sharply as it does in a pop, that one included. */
function beatsOf(clip: SampledClip, { signal, between: [from, to] }: Pop): number {
  const { steps } = signal;
  const sharpest = Math.max(...steps.subarray(from + 1, to + 1));
  // Stop motion holds each pose, so its every move is a jump, of whatever size.
  const isHeldAround = (frame: number): boolean => Math.max(steps[frame - 1], steps[frame + 1]) < HELD * steps[frame];
  const isLike = (frame: number): boolean =>
    steps[frame] > (isHeldAround(frame) ? LIKE_HELD_STEP : LIKE_STEP) * sharpest;
  return 1 + rangesWhere(clip.frames, (frame) => (frame <= from || frame > to) && isLike(frame)).length;
}

/** A finger, an ear or the like shows a pop only if it turns out and back from near rest. */
const flips = ({ signal, shape, size, beside }: Pop): boolean =>
  signal.isRotation && signal.reach > LEAST_REACH && shape === 'spike' && size > OVER_OWN_PACE * beside;

function sizeOf(clip: SampledClip, pop: Pop, limits: Options): number {
  const { signal, shape, size, beside, between, isExcursion } = pop;
  const { report, block } = limitsFor(pop, limits);
  if (!isMajor(signal)) return flips(pop) ? sized(size / (2 * block)) : UNSEEN;
  // An action is watched less closely than a cycle, which shows its pop on every lap.
  const seen = movesAs(clip, 'action') ? block : report;
  // A leg that takes a landing springs further and back in four frames than a gesture, and neither does so out of stillness.
  if (isExcursion && isOnLeg(clip.character, signal.node) && !movesAs(clip, 'idle'))
    return sized(0, size / (2.4 * block));
  if (isExcursion) return sized(size / (1.5 * block), size / (block * (size < 3 * OVER_OWN_PACE * beside ? 1.5 : 1)));
  if (shape === 'spike') return sized(size / seen, size / block);
  // A move that takes two thirtieths of a second is a lunge at any frame rate.
  const isTeleport = signal.isRoot && !signal.isRotation && between[1] - between[0] < 2 * clip.stride;
  return sized(size / seen, isTeleport ? size / (2 * block) : 0);
}

function waiversOf(clip: SampledClip, pop: Pop, limits: Options): (Waiver | undefined | false)[] {
  const { signal, shape, size } = pop;
  // No acting goes this far and back, or outside an action, this far at once.
  const isViolent =
    (shape === 'spike' || !movesAs(clip, 'action')) &&
    size > (pop.isExcursion ? 2.5 : 2) * limitsFor(pop, limits).block;
  return [
    !(isViolent && (signal.isProp ? !movesAs(clip, 'action') : false)) &&
      !(signal.isRotation && isViolent && shape === 'spike') &&
      mechanism(clip, (signal.isRotation && !signal.isProp) || signal.isRoot ? undefined : signal.node),
    (!isViolent || pop.isExcursion || shape === 'step') && regularBeat(clip, beatsOf(clip, pop)),
    shape === 'step' && asNamed(clip, 'ending'),
    shape === 'step' && (vanished(clip, signal.node, pop.between[0]) ?? vanished(clip, signal.node, pop.frame)),
    fastAction(clip, pop) ?? (!isViolent && snapsToPose(clip, pop)),
    !signal.isProp && isMajor(signal) && accessory(clip, signal.node),
  ];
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
  'ground-penetration',
];

const HINTS = {
  spike: 'Delete the stray key on this frame.',
  excursion: 'Look for an Euler or IK flip that was baked into these frames: run an Euler filter, and bake again.',
  step: 'Look for a missing in-between, a stepped key, or two takes joined here.',
};

/** The frames that a pop is out for. One bad frame of a slower clip is spread over nearly two strides. */
function framesOf({ stride }: SampledClip, { shape, frame, between: [from, to] }: Pop): number[] {
  return shape === 'spike' && to - from > 2 * stride
    ? Array.from({ length: to - from - 1 }, (_, k) => from + 1 + k)
    : [frame];
}

function faultsOf(clip: SampledClip, limits: Options): (Fault & { pop: Pop })[] {
  const pops = clearPops(clip, limits);
  const ranges = rangesOf(pops.flatMap((pop) => framesOf(clip, pop)));
  return pops.map((pop) => {
    const { signal, shape, frame } = pop;
    const joint = clip.jointName(signal.node);
    const size = sizeOf(clip, pop, limits);
    const isGlitch = shape === 'spike' && size >= LARGE;
    const lasts = framesOf(clip, pop).length;
    const how =
      shape === 'step' ? 'at once' : lasts > 1 ? `and back within ${count(lasts, 'frame')}` : 'and straight back';
    const [jump, beside, limit] = [pop.size, pop.beside, limitsFor(pop, limits).report].map((value) =>
      signal.express(value),
    );
    return {
      pop,
      size,
      assumes: shape === 'step' || pop.isExcursion ? isPlayedWhole(clip) : [],
      waivers: () => waiversOf(clip, pop, limits),
      frame,
      joint,
      ...jump,
      limit: limit.value,
      ranges,
      message: `${joint} jumps ${amount(jump)} ${how}, where it moves ${amount(beside)} a frame (limit ${amount(limit)})`,
      hint: HINTS[lasts > 1 ? 'excursion' : shape],
      fixable: isGlitch,
      explains: isGlitch ? SYMPTOMS : undefined,
      series: () => ({
        title: `Step of ${joint} into each frame`,
        lines: [{ label: joint, values: signal.steps.map((step) => signal.express(step * clip.stride).value) }],
      }),
    };
  });
}

export default defineBuiltIn({
  id: 'pose-pop',
  findsBreaks: true,
  summary: 'A joint, a prop or the whole body jumps out of line with its neighbouring frames.',
  reports:
    'A spike or step in a joint’s rotation or position, several times larger than the motion beside it; a cut, which is a jump of the whole body that no motion before or after explains; a knee that snaps straight and locks.',
  blocks:
    'A glitch of one to four frames, a teleport of the root, a cut that changes the pose, a frame of the next take, and swapped sides. Fast action is info, or a warning if it is very large; a mechanism’s move and stop motion are info.',
  options,
  check({ sampled: clip, options: limits }) {
    if (isSingleStep(clip)) return [];
    const ofJoints = faultsOf(clip, limits);
    const seen = ofJoints.flatMap(({ pop, size }) => (size >= VISIBLE ? pop : []));
    return [...cutFaults(clip, seen, SYMPTOMS), ...ofJoints, ...lockedKnees(clip)];
  },
  repair: [
    {
      name: 'bled-frame',
      stage: 'frames',
      alsoMends: ['heading-jump'],
      apply({ sampled: clip, finding }) {
        if (finding.code !== 'bled-frame') return undefined;
        const [from, to] = soundRangeOf(clip).map((frame) => clip.motion.timeline.times[frame]);
        return { keys: sliceClip(clip.motion.clip, from, to) };
      },
    },
    {
      name: 'sides',
      stage: 'glitches',
      apply: ({ sampled, finding }) => (finding.code === 'swapped-sides' ? swapOf(sampled) : undefined),
    },
    {
      name: 'spikes',
      stage: 'glitches',
      alsoMends: ['quaternion-flip', 'heading-jump'],
      apply({ sampled: clip, finding: { severity, code, value = 0 }, options: limits }) {
        // A spike that only warns may be a deliberate flick, so it is left to the animator.
        if (severity !== 'error' || code) return undefined;
        const isStray = ({ pop, size, waivers }: Fault & { pop: Pop }): boolean =>
          pop.shape === 'spike' &&
          (pop.signal.express(pop.size).value >= 0.9 * value ||
            (size >= VISIBLE && pop.size > 4 * pop.beside && !waivers?.().some(Boolean)));
        const spikes = faultsOf(clip, limits).flatMap((fault) => (isStray(fault) ? fault.pop : []));
        return { keys: smoothSpikes(clip, wholeGlitches(clip, spikes)) };
      },
    },
  ],
});
