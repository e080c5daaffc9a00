import { lazy } from '../../base/lazy.js';
import { type FrameRange, median, quantile, rangesWhere } from '../../base/series.js';
import { type Pairing, type Penetration, penetrationsOf, type Sinking } from '../../measure/penetration.js';
import type { SampledClip } from '../../measure/sampled-clip.js';
import type { Character } from '../../rig/character.js';

/** A limb that sweeps through for a moment goes unseen. It must stay for this share of the clip, or this many seconds. */
const LASTING = { share: 0.25, seconds: 1 };
/** Legs that scissor meet only as they pass, twice a stride. */
const LEGS_PASSING = 0.15;
/** With fewer clips, a file has no habits. */
const LEAST_CLIPS = 3;
/** A habit excuses a limb that goes in up to this many times as far as it usually does. */
const LIKE_HABIT = 1.5;

export interface SunkLimb {
  pairing: Pairing;
  /** The deepest moment. */
  deepest: Sinking;
  frame: number;
  /** Shares of the way to the obstacle's middle: that it lastingly passes, and that it passes for half of the clip. */
  lasting: number;
  usual: number;
  ranges: FrameRange[];
}

function sharesOf({ sinkings }: Penetration): number[] {
  return sinkings.map((sinking) => sinking?.share ?? 0);
}

function lastingShare(clip: SampledClip, penetration: Penetration): number {
  const share = penetration.pairing.limb.endsWith('leg') ? LEGS_PASSING : LASTING.share;
  const time = Math.min(share, LASTING.seconds / clip.motion.clip.duration);
  return quantile(sharesOf(penetration), 1 - time);
}

/** Per character and pairing, the lasting share of the file's median clip. */
const habitsOf = lazy((_: Character) => new Map<Pairing, number>());

function habitOf(clip: SampledClip, index: number): number {
  const habits = habitsOf(clip.character);
  const { pairing } = penetrationsOf(clip)[index];
  if (!habits.has(pairing)) {
    const all = [clip, ...clip.siblings()];
    const shares = all.map((own) => lastingShare(own, penetrationsOf(own)[index]));
    habits.set(pairing, all.length < LEAST_CLIPS ? 0 : median(shares));
  }
  return habits.get(pairing) as number;
}

/**
 * The limbs that lastingly sink more than `limit` of the way to an obstacle's middle, and at worst more than
 * `leastDepth` in world units. One that does so in most clips, and is never wholly swallowed, was built to.
 */
export function sunkLimbsOf(clip: SampledClip, limit: number, leastDepth: number): SunkLimb[] {
  return penetrationsOf(clip).flatMap((penetration, index): SunkLimb[] => {
    const { pairing, frames, sinkings } = penetration;
    const lasting = lastingShare(clip, penetration);
    if (!(lasting > limit)) return [];
    const shares = sharesOf(penetration);
    const worst = shares.indexOf(quantile(shares, 1));
    const deepest = sinkings[worst] as Sinking;
    if (deepest.depth <= leastDepth) return [];
    if (deepest.depth < deepest.probe.radius && lasting < LIKE_HABIT * habitOf(clip, index)) return [];
    const ranges = rangesWhere(frames.length, (at) => shares[at] > limit).map(
      ([from, to]): FrameRange => [frames[from], frames[to]],
    );
    return [{ pairing, deepest, frame: frames[worst], lasting, usual: median(shares), ranges }];
  });
}
