import { lazy } from '../base/lazy.js';
import { highest, mean } from '../base/series.js';
import type { Ground } from '../measure/displacement.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { footstepsOf } from '../profile/footsteps.js';
import { strideVelocityOf } from '../profile/root-path.js';
import { seamOf } from '../profile/seam.js';
import { measuredSpeedOf, SLOWEST_GAIT } from '../profile/travel.js';
import { bodyOf } from '../rig/body.js';
import { scaleOf } from '../rig/size.js';

// Where in its length a gait's feet fall. Phases are shares of one cycle, which is a step of each foot.

/** Metres that a foot must swing to and fro. */
const LEAST_SWING = 0.06;
const MOST_CYCLES = 16;
/** Feet keep one pattern in two gaits if the mean of their offsets, as unit vectors, is this long. */
const SAME_PATTERN = 0.7;
/** The share of a cycle by which two gaits that were keyed in step are measured apart. */
const DOUBT = 0.03;

export interface Gait {
  /** In the whole clip. */
  cycles: number;
  /** Frames of the whole clip, without a closing one. */
  period: number;
  /** The unit direction in which it goes. */
  course: Ground;
  /** Per foot, the phase at which it is furthest ahead, by its fundamental, and the one at which it lands. */
  reaches: number[];
  strikes: (number | undefined)[];
}

/** From -0.5 to 0.5. */
export const wrapped = (phase: number): number => phase - Math.round(phase);

/** The mean of phases as weighted unit vectors: its phase and its length. */
function resultant(phases: number[], weights?: number[]): { phase: number; length: number } {
  const [x, y] = [Math.cos, Math.sin].map((part) =>
    mean(phases.map((phase, at) => part(2 * Math.PI * phase) * (weights?.[at] ?? 1))),
  );
  return { phase: Math.atan2(y, x) / (2 * Math.PI), length: Math.hypot(x, y) };
}

/** Undefined for a clip that does not step along. */
export const gaitOf = lazy((clip: SampledClip): Gait | undefined => {
  const { character, motion } = clip;
  const feet = footstepsOf(clip);
  const velocity = feet.length > 0 ? strideVelocityOf(clip) : undefined;
  if (!velocity || !(measuredSpeedOf(clip).value > SLOWEST_GAIT * scaleOf(character))) return undefined;
  const { x, z } = velocity.clone().normalize();
  const first = motion.timeline.firstKeyed;
  const period = clip.frames - 1 - first + Number(seamOf(clip).lacksClosingFrame);
  const hips = motion.path(bodyOf(character).hips);
  const shares = Array.from({ length: period }, (_, at) => at / period);
  const swings = feet.map(({ joint }) => {
    const path = motion.path(joint);
    return shares.map((_, at) => {
      const from = (first + at) * 3;
      return (path[from] - hips[from]) * x + (path[from + 2] - hips[from + 2]) * z;
    });
  });
  const harmonics = Array.from({ length: Math.min(MOST_CYCLES, period >> 2) }, (_, at) => {
    const phases = shares.map((share) => share * (at + 1));
    return { cycles: at + 1, feet: swings.map((swing) => resultant(phases, swing)) };
  });
  // A swing's length is four times that of its resultant.
  const swingOf = (harmonic: (typeof harmonics)[number]): number => 4 * mean(harmonic.feet.map(({ length }) => length));
  const strongest = highest(harmonics, swingOf);
  if (!strongest || swingOf(strongest) < LEAST_SWING * scaleOf(character)) return undefined;
  const { cycles } = strongest;
  return {
    cycles,
    period,
    course: [x, z],
    reaches: strongest.feet.map(({ phase }) => phase),
    strikes: feet.map(({ strikes }) =>
      strikes.length === cycles
        ? resultant(strikes.map((frame) => ((frame - first) * cycles) / period)).phase
        : undefined,
    ),
  };
});

/** The gait as a state plays it: backwards, or from a share of its length. */
export function playedGait(gait: Gait, isReversed: boolean, offset: number): Gait {
  const later = (phase: number): number => phase - offset * gait.cycles;
  if (!isReversed) {
    const strikes = gait.strikes.map((own) => (own === undefined ? undefined : later(own)));
    return { ...gait, reaches: gait.reaches.map(later), strikes };
  }
  // Played backwards, a foot is furthest ahead where it was furthest behind.
  const reaches = gait.reaches.map((phase) => later(0.5 - phase));
  return { ...gait, course: [-gait.course[0], -gait.course[1]], reaches, strikes: [] };
}

/**
 * The share of a cycle by which a gait's feet fall later than the reference's; undefined if they keep another pattern.
 * Animators align gaits by the widest stride or by the strike, and between a walk and a run those differ by a tenth of
 * a cycle. So wherever the two admit being in step, or on the other foot, that is the answer.
 */
export function lagBehind(gait: Gait, reference: Gait): number | undefined {
  const { phase: byReach, length } = resultant(gait.reaches.map((phase, foot) => phase - reference.reaches[foot]));
  if (!(length > SAME_PATTERN)) return undefined;
  const lags = gait.strikes.flatMap((own, foot) => {
    const other = reference.strikes[foot];
    return own === undefined || other === undefined ? [] : own - other;
  });
  const spread = lags.length > 0 ? wrapped(resultant(lags).phase - byReach) : 0;
  const isAdmitted = (lag: number): boolean =>
    Math.abs(wrapped(lag - byReach - spread / 2)) <= Math.abs(spread) / 2 + DOUBT;
  return [0, 0.5].find(isAdmitted) ?? byReach;
}
