import type { FrameRange } from '../../base/series.js';
import { mean } from '../../base/series.js';
import { symmetryOf } from '../../edit/twins.js';
import type { SampledClip } from '../../measure/sampled-clip.js';
import { type Signal, signalsOf, stepsOf, sweepBy } from '../../measure/signals.js';
import { movesAs } from '../../profile/movement.js';
import { isExtremity, isMajor } from '../../profile/significance.js';
import type { Waiver } from '../api/fault.js';
import type { Pop } from './pops.js';
import { fastestStep } from './pops.js';

// The eye cannot pick one joint's jump out of a body that is being thrown about as far, as in a blow or a roll.

/** Strides on each side of a jump whose motion hides it. */
const AROUND = 2;
/** So many other joints make it the whole body's move, if each moves by this share of the jump. */
const [COMPANY, JOINING_SHARE] = [3, 0.6];
/** A limb that jumps this many times as far as it moves beside the jump took no part in the action. */
const CALM = 12;

/** A hand or a foot that goes out and back by this many times its own pace is no blur. */
const BLUR = 8;

/** A swing out and back of under this many times the joint's pace beside it is a wind-up. */
const WIND_UP = 6;

/** Another large joint's fastest steps, per stride. */
interface Pace {
  signal: Signal;
  /** Around the jump. What jumps and returns with it does not count. */
  pace: number;
  /** On its very frames. */
  during: number;
}

function pacesAround(clip: SampledClip, node: number, [from, to]: FrameRange): Pace[] {
  const { stride } = clip;
  // Outside an action, a body that changes its whole pose at once and is calm on both sides has been cut.
  const maySnap = movesAs(clip, 'action');
  return [...stepsOf(clip)].flatMap(([signal, steps]) => {
    if (signal.node === node || !isMajor(signal)) return [];
    const fastest = (a: number, b: number): number => fastestStep(clip, steps, a, b);
    const across = maySnap ? Math.min(signal.distance(from, to), fastest(from, to)) : 0;
    return {
      signal,
      during: fastest(from, to),
      pace: Math.max(fastest(from - AROUND * stride, from), fastest(to, to + AROUND * stride), across),
    };
  });
}

const fast = (evidence: string): Waiver => ({ id: 'fast-action', evidence });

/** Several other joints move nearly as sharply as one that jumps by `size`, in signal units. */
export function wholeBodyMove(clip: SampledClip, node: number, between: FrameRange, size: number): Waiver | undefined {
  const joining = pacesAround(clip, node, between).filter(
    ({ pace, during }) => Math.min(pace, during) > JOINING_SHARE * size,
  );
  return joining.length >= COMPANY ? fast(`${joining.length} other joints move as sharply`) : undefined;
}

/** A twin goes as far if it goes this share of the way in as many frames. */
const AS_FAR = 0.8;

/** A swing of a few frames that the other limb makes too, at another moment of a gait, is its style. */
function asItsTwin(clip: SampledClip, { signal, size, between: [start, end] }: Pop): Waiver | undefined {
  const node = symmetryOf(clip.character).twins[signal.node];
  const twin = signalsOf(clip).find((own) => own.node === node && own.isRotation === signal.isRotation);
  if (!twin || twin === signal) return undefined;
  for (let from = 0; from < clip.frames; from++) {
    for (let to = from + 1; Math.abs(from - start) > 1 && to < Math.min(from + end - start, clip.frames); to++)
      if (twin.distance(from, to) > AS_FAR * size) return fast(`${clip.jointName(node)} does the same in its turn`);
  }
  return undefined;
}

export function fastAction(clip: SampledClip, pop: Pop): Waiver | undefined {
  const { signal, shape, between, size, beside, isExcursion } = pop;
  const asTwin = isExcursion && movesAs(clip, 'stride') ? asItsTwin(clip, pop) : undefined;
  if (asTwin) return asTwin;
  const isAction = movesAs(clip, 'action');
  // No motion of the limbs hides the whole body being elsewhere. Only an action may slam it there, to stay.
  if (signal.isRoot && !signal.isRotation && (shape === 'spike' || !isAction)) return undefined;
  if (isAction && isExcursion && size < WIND_UP * beside) return fast('it winds up and strikes');
  const isEnd = isExtremity(clip.character, signal.node);
  if (isAction && isEnd && (shape === 'step' || size < BLUR * beside))
    return fast('in an action, a hand or a foot is a blur');
  if (shape === 'spike' && size > CALM * beside && !isEnd) return undefined;
  const outdoing = pacesAround(clip, signal.node, between).find(
    ({ signal: other, pace }) => sweepBy(other, pace) > sweepBy(signal, size),
  );
  return outdoing
    ? fast(`${clip.jointName(outdoing.signal.node)} throws the body further on the frames around it`)
    : wholeBodyMove(clip, signal.node, between, size);
}

/** The mean, over a range of frames, of the widest sweep that a stride of another joint makes. */
export function bodyPaceOver(clip: SampledClip, node: number, [from, to]: FrameRange): number {
  const widest = new Float32Array(to - from);
  for (const [signal, steps] of stepsOf(clip)) {
    if (signal.node === node || !signal.isRotation) continue;
    for (let at = 0; at < widest.length; at++)
      widest[at] = Math.max(widest[at], sweepBy(signal, clip.stride * steps[from + at + 1]));
  }
  return mean([...widest]);
}
