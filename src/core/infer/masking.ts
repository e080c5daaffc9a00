import { DEGREES } from '../base/algebra.js';
import { type FrameRange, mean } from '../base/series.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { type Signal, stepsOf } from '../measure/signals.js';
import { REFERENCE_HEIGHT } from '../rig/size.js';
import { nameOf } from './clip-name.js';
import { fastestStep, type Pop } from './pops.js';
import { isExtremity, isMajor } from './significance.js';

// The eye cannot pick one joint's jump out of a body that is being thrown about as far, as in a blow or a roll.

/** Strides on each side of a jump whose motion hides it. */
const AROUND = 2;
/** So many other joints make it the whole body's move, */
const COMPANY = 3;
/** if each moves by this share of the jump. */
const JOINING_SHARE = 0.6;
/** A limb that jumps this many times as far as it moves beside the jump took no part in the action. */
const CALM = 12;

/** How far a change of `amount` in a signal carries the body that shows it, as a share of the character's size. */
export function sweepBy({ isRotation, reach }: Signal, amount: number): number {
  return isRotation ? 2 * reach * Math.sin(Math.min(amount, 180) / DEGREES / 2) : amount / (100 * REFERENCE_HEIGHT);
}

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
  const name = nameOf(clip);
  // Outside a deed, a body that changes its whole pose at once and is calm on both sides has been cut.
  const maySnap = Boolean(name.action ?? name.transition);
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

/** Whether several other joints move nearly as sharply as one that jumps by `size`, in signal units. */
export function isWholeBodyMove(clip: SampledClip, node: number, between: FrameRange, size: number): boolean {
  return (
    pacesAround(clip, node, between).filter(({ pace, during }) => Math.min(pace, during) > JOINING_SHARE * size)
      .length >= COMPANY
  );
}

export function isMasked(clip: SampledClip, { signal, shape, between, size, beside }: Pop): boolean {
  // No motion of the limbs hides the whole body being elsewhere. Only a deed may slam it there, to stay.
  if (signal.isRoot && !signal.isRotation && (shape === 'spike' || !nameOf(clip).action)) return false;
  // In a deed, a hand or a foot is a blur.
  if (nameOf(clip).action && !nameOf(clip).gait && isExtremity(clip.character, signal.node)) return true;
  if (shape === 'spike' && size > CALM * beside && !isExtremity(clip.character, signal.node)) return false;
  const outdone = ({ signal: other, pace }: Pace): boolean => sweepBy(other, pace) > sweepBy(signal, size);
  return pacesAround(clip, signal.node, between).some(outdone) || isWholeBodyMove(clip, signal.node, between, size);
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
