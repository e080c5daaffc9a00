import { lazy } from '../../base/lazy.js';
import { highest, mean, median } from '../../base/series.js';
import type { SampledClip } from '../../measure/sampled-clip.js';
import { dot, minus, norm, propSignalsOf, type Signal, signalsOf, type Vector } from '../../measure/signals.js';
import { isMajor, LEAST_REACH } from '../../profile/significance.js';

/** A median of fewer is no evidence. */
const LEAST_REVERSALS = 6;
/** The share of a joint’s acceleration that shows as noise in sound, hard motion. */
const RINGING = 0.25;

export interface Shake {
  signal: Signal;
  /** The size of the noise, as its root mean square in signal units. */
  amplitude: number;
  /** The joint's mean step over that stretch, per stride, with the noise averaged out. */
  pace: number;
  /** The same noise, without its part along the axis that the joint shakes most about. Noise has no axis; a swing has. */
  across: number;
  /** The frame with the sharpest jerk within the shakiest stretch. */
  frame: number;
  range: [number, number];
}

/** The noise that is left when the jerks' principal axis, found by power iteration, is taken out. */
function noiseAcross(jerks: Vector[]): number {
  const scaled = (vector: Vector, by: number): Vector => [vector[0] * by, vector[1] * by, vector[2] * by];
  let axis = highest(jerks, norm) as Vector;
  for (let round = 0; round < 4; round++) {
    const next = jerks.reduce((sum, jerk) => minus(sum, scaled(jerk, -dot(jerk, axis))), [0, 0, 0]);
    axis = scaled(next, 1 / (norm(next) || 1));
  }
  const rest = jerks.map((jerk) => minus(jerk, scaled(axis, dot(jerk, axis))));
  return Math.sqrt(Math.max(median(rest.slice(1).map((jerk, at) => -dot(jerk, rest[at]))), 0) / 15);
}

/** Strides in one stretch: about 0.8 s. */
const WINDOW = 24;

/**
 * Noise is told from quick acting by how its jerk reverses on every frame: for white noise of variance v, successive
 * third differences have a mean product of -15 v, while for smooth motion it is positive. The median over a stretch
 * ignores single impacts.
 */
function shakeOf({ frames, stride }: SampledClip, signal: Signal): Shake | undefined {
  const reversals: number[] = [];
  const jerks: Vector[] = [];
  let [velocity, acceleration, jerk]: Vector[] = [];
  for (let frame = stride; frame < frames; frame += stride) {
    const nextVelocity = signal.change(frame - stride, frame);
    const nextAcceleration = velocity && minus(nextVelocity, velocity);
    const nextJerk = acceleration && minus(nextAcceleration, acceleration);
    if (jerk) reversals.push(-dot(jerk, nextJerk));
    if (nextJerk) jerks.push(nextJerk);
    velocity = nextVelocity;
    acceleration = nextAcceleration;
    jerk = nextJerk;
  }
  if (reversals.length < LEAST_REVERSALS) return undefined;
  const width = Math.min(WINDOW, reversals.length);
  const starts = Array.from({ length: Math.ceil((2 * (reversals.length - width)) / width) + 1 }, (_, k) =>
    Math.min(k * (width >> 1), reversals.length - width),
  );
  const level = (start: number): number => median(reversals.slice(start, start + width));
  const start = highest(starts, level) ?? 0;
  if (!(level(start) > 0)) return undefined;
  const peak = highest(reversals.slice(start, start + width).keys(), (at) => reversals[start + at]) ?? 0;
  // Hard, quick motion such as a running leg rings a little too, in step with its acceleration over two strides.
  const effort = mean(
    Array.from({ length: width }, (_, k) => {
      const at = (start + k + 2) * stride;
      return norm(minus(signal.change(at, at + 2 * stride), signal.change(at - 2 * stride, at))) / 4;
    }),
  );
  const pace = mean(
    Array.from({ length: width }, (_, k) => signal.distance((start + k) * stride, (start + k + 2) * stride) / 2),
  );
  return {
    signal,
    pace,
    across: noiseAcross(jerks.slice(start, start + width + 1)),
    amplitude: Math.max(Math.sqrt(Math.max(level(start), 0) / 15) - RINGING * effort, 0),
    frame: (start + peak + 2) * stride,
    range: [start * stride, Math.min((start + width + 3) * stride, frames - 1)],
  };
}

/** A small part or a prop is looked at if it steps this far, in signal units. */
const RESTLESS = 1;

export const shakesOf = lazy((clip: SampledClip): Shake[] =>
  [...signalsOf(clip), ...propSignalsOf(clip)]
    .filter(
      (signal) =>
        (isMajor(signal) && !signal.isProp) ||
        (signal.reach > LEAST_REACH && signal.steps.some((step) => step > RESTLESS)),
    )
    .flatMap((signal) => shakeOf(clip, signal) ?? []),
);
