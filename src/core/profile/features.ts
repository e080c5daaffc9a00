import { DEGREES } from '../base/algebra.js';
import { lazy } from '../base/lazy.js';
import { distanceBetween, mean, median, quantile, shareWhere } from '../base/series.js';
import { footPathsOf } from '../measure/foot-paths.js';
import { orientationOf } from '../measure/heading.js';
import { lowestOf } from '../measure/lowest.js';
import { markerPathsOf } from '../measure/markers.js';
import { sweepOf } from '../measure/oscillation.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { signalsOf } from '../measure/signals.js';
import { bodyOf } from '../rig/body.js';
import { isHumanoid } from '../rig/roles.js';
import { sizeOf } from '../rig/size.js';
import { isMajor } from './significance.js';
import { standingOf, tallnessAt } from './stance.js';
import { soundRangeOf } from './stray-frames.js';

// What the models read of a clip. Lengths are in character sizes. None depends on where the floor is or on any name, so
// a sunk, hovering or misnamed walk is still a walk.

/** Lengths and speeds count by their ratios, down to this. */
const LEAST = 0.002;
const log = (value: number): number => Math.log(value + LEAST);
const ratio = (part: number, whole: number): number => (part + LEAST / 100) / (whole + LEAST / 10);

/** A path about its own mean, and the root mean square of that. */
function centred(path: Float32Array): { path: Float32Array; excursion: number } {
  const samples = path.length / 3;
  const middle = [0, 0, 0];
  for (let at = 0; at < path.length; at++) middle[at % 3] += path[at] / samples;
  const own = path.map((value, at) => value - middle[at % 3]);
  return { path: own, excursion: Math.sqrt(product(own, own) / samples) };
}

function product(a: Float32Array, b: Float32Array): number {
  let sum = 0;
  for (let at = 0; at < a.length; at++) sum += a[at] * b[at];
  return sum;
}

/** How a set of like limbs moves: the least and most excursion, and how far the two most opposed go against each other. */
function limbFeatures(paths: Float32Array[]): number[] {
  if (paths.length < 2) return [0, log(0), log(0), 0, 0];
  const limbs = paths.map(centred);
  const excursions = limbs.map(({ excursion }) => excursion);
  const correlations = limbs.flatMap((one, at) =>
    limbs
      .slice(at + 1)
      .map(({ path }) => ratio(product(one.path, path), (product(one.path, one.path) + product(path, path)) / 2)),
  );
  const [least, most, opposed] = [Math.min(...excursions), Math.max(...excursions), Math.min(...correlations)];
  return [1, log(least), log(most), opposed, opposed * Math.min(least / 0.05, 1)];
}

/** Per sample, the root mean square distance of all markers from where they are on the sample that `other` gives. */
function distances(paths: Float32Array[], samples: number, other: (sample: number) => number): number[] {
  return Array.from({ length: samples }, (_, sample) =>
    Math.sqrt(mean(paths.map((path) => distanceBetween(path, sample, other(sample)) ** 2))),
  );
}

/** A cycle keeps an even pace, and is no further from its mean pose at its ends than elsewhere. An action builds up and dies down. */
function rhythmFeatures(paths: Float32Array[], samples: number, seconds: number): number[] {
  const own = paths.map(centred);
  const excursion = Math.sqrt(mean(own.map((path) => path.excursion ** 2)));
  const steps = distances(paths, samples, (sample) => Math.max(sample - 1, 0)).slice(1);
  const fromFirst = distances(paths, samples, () => 0);
  const fromMean = Array.from({ length: samples }, (_, at) =>
    Math.sqrt(mean(own.map(({ path }) => path[at * 3] ** 2 + path[at * 3 + 1] ** 2 + path[at * 3 + 2] ** 2))),
  );
  const [pace, half] = [mean(steps), steps.length >> 1];
  const way = pace * steps.length;
  const against = (value: number): number => Math.log(ratio(value, pace) + 0.1);
  return [
    log(excursion),
    log(Math.max(0, ...own.map((path) => path.excursion))),
    log(way / (seconds + LEAST)),
    Math.log(ratio(way, excursion) + 1),
    against(quantile(steps, 0.1) || 0),
    against(quantile(steps, 0.5) || 0),
    against(quantile(steps, 0.95) || 0),
    against(steps[0] ?? 0),
    against(steps.at(-1) ?? 0),
    ratio(Math.abs(mean(steps.slice(0, half)) - mean(steps.slice(half))), pace),
    ratio(fromFirst[samples - 1], quantile(fromFirst, 1)),
    ratio(fromMean[0], excursion),
    ratio(quantile(fromMean, 1), excursion),
  ];
}

const spread = (values: ArrayLike<number>): number => quantile(values, 0.98) - quantile(values, 0.02);

export interface Features {
  /** What the limbs and the trunk do, whichever way up the body is. */
  movement: number[];
  /** How the body is carried against gravity. */
  posture: number[];
}

export const featuresOf = lazy((clip: SampledClip): Features => {
  const { character, motion } = clip;
  const range = soundRangeOf(clip);
  const { frames, feet, hands, others } = markerPathsOf(clip, range);
  const size = sizeOf(character).value;
  const sampled = (series: ArrayLike<number>, width = 1, offset = 0): number[] =>
    frames.map((frame) => series[frame * width + offset]);
  const seconds = (range[1] - range[0]) / clip.fps;
  const hips = motion.path(Math.max(bodyOf(character).hips, 0));
  const { heading, uprightness } = orientationOf(clip);
  const tilts = sampled(uprightness).map((cosine) => Math.acos(Math.min(Math.max(cosine, -1), 1)));
  // Travel is even in a gait, so the hips count by how far they stray from a straight, even course.
  const stray = (axis: number): number => {
    const path = sampled(hips, 3, axis);
    return (
      spread(path.map((value, at) => value - ((path[path.length - 1] - path[0]) * at) / (path.length - 1 || 1))) / size
    );
  };
  const sweeps = signalsOf(clip).flatMap((signal) =>
    signal.isRotation && isMajor(signal) ? sweepOf(clip, signal.node).degrees / DEGREES : [],
  );
  const movement = [
    Number(isHumanoid(character.roles)),
    Number(feet.length > 2),
    Math.log(seconds + 0.1),
    ...limbFeatures(feet),
    ...limbFeatures(hands),
    ...rhythmFeatures([...feet, ...hands, ...others], frames.length, seconds),
    log(Math.max(0, ...sweeps) / 10),
    log(mean(sweeps) / 10),
    log(spread(tilts) / 10),
    log(spread(sampled(heading)) / DEGREES / 10),
    log(stray(1)),
    log(Math.hypot(stray(0), stray(2))),
  ];

  const lowest = sampled(lowestOf(clip).heights);
  const tallness = frames.map((frame) => Math.min(Math.max(tallnessAt(clip, frame), -0.5), 1.5));
  const soles = footPathsOf(clip).map(({ heights }) =>
    sampled(heights).map((height, at) => (height - lowest[at]) / size),
  );
  const level = median(lowest);
  const highestOf = (paths: Float32Array[]): number =>
    paths.length > 0 ? median(frames.map((_, at) => Math.max(...paths.map((path) => path[at * 3 + 1])))) : 0;
  const posture = [
    mean(sampled(standingOf(clip))),
    standingOf(clip)[range[1]],
    median(tilts),
    tilts[tilts.length - 1],
    median(tallness),
    quantile(tallness, 0.05),
    quantile(tallness, 0.95),
    Math.abs(median(tallness) - 0.97),
    shareWhere(frames.length, (at) => Math.abs(lowest[at] - level) < 0.003 * size),
    log(spread(lowest) / size),
    log(Math.max(0, ...soles.map(median))),
    log(Math.max(0, soles.length > 0 ? median(frames.map((_, at) => Math.min(...soles.map((sole) => sole[at])))) : 0)),
    highestOf(hands),
    highestOf(feet),
    feet.length > 0
      ? Math.hypot(...[0, 2].map((axis) => mean(feet.map((path) => median(path.filter((_, at) => at % 3 === axis))))))
      : 0,
  ];
  const finite = (values: number[]): number[] => values.map((value) => (Number.isFinite(value) ? value : 0));
  return { movement: finite(movement), posture: finite(posture) };
});
