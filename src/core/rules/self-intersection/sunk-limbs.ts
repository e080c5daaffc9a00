import { type FrameRange, median, quantile, rangesWhere } from '../../base/series.js';
import { type Pairing, type Penetration, penetrationsOf, type Sinking } from '../../measure/penetration.js';
import type { SampledClip } from '../../measure/sampled-clip.js';

/** A limb that sweeps through for a moment goes unseen. It must stay for this share of the clip, or this many seconds. */
const LASTING = { share: 0.25, seconds: 1 };
/** Legs that scissor meet only as they pass, twice a stride. */
const LEGS_PASSING = 0.15;

export interface SunkLimb {
  pairing: Pairing;
  /** The deepest moment. */
  deepest: Sinking;
  frame: number;
  /** Shares of the way to the obstacle's middle: that it lastingly passes, and that it passes for half of the clip. */
  lasting: number;
  usual: number;
  ranges: FrameRange[];
  /** The share in percent on every frame, as on the nearest that was screened. */
  percents(): Float32Array;
}

function sharesOf({ sinkings }: Penetration): number[] {
  return sinkings.map((sinking) => sinking?.share ?? 0);
}

function lastingShare(clip: SampledClip, penetration: Penetration): number {
  const share = penetration.pairing.limb.endsWith('leg') ? LEGS_PASSING : LASTING.share;
  const time = Math.min(share, LASTING.seconds / clip.motion.clip.duration);
  return quantile(sharesOf(penetration), 1 - time);
}

/**
 * The limbs that lastingly sink more than `limit` of the way to an obstacle's middle, and at worst more than
 * `leastDepth` in world units.
 */
export function sunkLimbsOf(clip: SampledClip, limit: number, leastDepth: number): SunkLimb[] {
  return penetrationsOf(clip).flatMap((penetration): SunkLimb[] => {
    const { pairing, frames, sinkings } = penetration;
    const lasting = lastingShare(clip, penetration);
    if (!(lasting > limit)) return [];
    const shares = sharesOf(penetration);
    const worst = shares.indexOf(quantile(shares, 1));
    const deepest = sinkings[worst] as Sinking;
    if (deepest.depth <= leastDepth) return [];
    const ranges = rangesWhere(frames.length, (at) => shares[at] > limit).map(
      ([from, to]): FrameRange => [frames[from], frames[to]],
    );
    const percents = (): Float32Array =>
      new Float32Array(clip.frames).map(
        (_, at) => 100 * shares[Math.round((at * (frames.length - 1)) / (clip.frames - 1 || 1))],
      );
    return [{ pairing, deepest, frame: frames[worst], lasting, usual: median(shares), ranges, percents }];
  });
}
