import { median, quantile } from '../base/series.js';

// A series is drawn towards its local fit by no more than the noise around it accounts for. So jitter goes, while a
// corner that stands out of the noise, such as a foot's strike, and a series with no noise stay as they are.

/** Seconds: the deviation of the fit's Gaussian window. It passes 95% at 3 Hz, half at 6.5 Hz and 9% at 10 Hz. */
const WIDTH = 0.045;
/** Seconds either side over which noise is measured: long enough that a strike is a small part of it. */
const NOISE_REACH = 0.4;
/** The most that a value moves, in deviations of the noise. One that is further from its fit moves less, the further it is. */
const MOST_DEVIATIONS = 3;
/**
 * The second, fourth and eighth differences, each scaled to pass white noise at its own size. Noise shows in all three,
 * while smooth motion escapes the highest, and the straight runs between an animator's keys escape the lowest.
 */
const DIFFERENCES = [
  [1, -2, 1],
  [1, -4, 6, -4, 1],
  [1, -8, 28, -56, 70, -56, 28, -8, 1],
].map((weights) => weights.map((weight) => weight / Math.hypot(...weights)));
/** The share of the fourth difference that the eighth keeps in a shake at 10 Hz, sampled at 30. */
const FLAT = 0.66;
/** Noise is read from the calmer frames: this share of a normal variable's sizes lie under this many deviations. */
const [CALM_SHARE, CALM_SIZE] = [0.35, 0.454];
/** The median of the reversals falls short of their mean, and more so under fast motion. */
const REVERSAL_MARGIN = 1.5;

export interface Series {
  /** `size` numbers a frame. */
  values: Float32Array;
  size: number;
  fps: number;
  /** Whether the last frame is the first again, but for a steady travel. */
  isLoop: boolean;
}

/** Weights that give the middle value of a parabola fitted under a Gaussian window. They are symmetrical, so nothing lags. */
function parabolaWeights(deviation: number): number[] {
  const reach = Math.ceil(3.5 * deviation);
  const offsets = Array.from({ length: 2 * reach + 1 }, (_, at) => at - reach);
  const bell = offsets.map((offset) => Math.exp(-0.5 * (offset / deviation) ** 2));
  const [m0, m2, m4] = [0, 2, 4].map((power) =>
    offsets.reduce((sum, offset, at) => sum + bell[at] * offset ** power, 0),
  );
  return offsets.map((offset, at) => (bell[at] * (m4 - m2 * offset ** 2)) / (m0 * m4 - m2 * m2));
}

/** A weighted sum round each frame, of frames `spacing` apart. A loop goes on past its ends; another series is reflected in them. */
export function convolve({ values, size, isLoop }: Omit<Series, 'fps'>, weights: number[], spacing = 1): Float64Array {
  const last = values.length / size - 1;
  const reach = (weights.length >> 1) * spacing;
  const read = (frame: number, k: number): number => {
    if (frame >= 0 && frame <= last) return values[frame * size + k];
    const end = frame < 0 ? 0 : last;
    if (last === 0) return values[k];
    if (!isLoop) return 2 * read(end, k) - read(2 * end - frame, k);
    return read(frame + last - 2 * end, k) + read(end, k) - read(last - end, k);
  };
  const sums = new Float64Array(values.length);
  for (let k = 0; k < size; k++) {
    const padded = new Float64Array(last + 1 + 2 * reach).map((_, at) => read(at - reach, k));
    for (let frame = 0; frame <= last; frame++) {
      let sum = 0;
      for (let at = 0; at < weights.length; at++) sum += weights[at] * padded[frame + at * spacing];
      sums[frame * size + k] = sum;
    }
  }
  return sums;
}

function lengthsOf(values: Float64Array, size: number): Float64Array {
  const squares = new Float64Array(values.length / size);
  for (let at = 0; at < values.length; at++) squares[Math.floor(at / size)] += values[at] * values[at];
  return squares.map(Math.sqrt);
}

/** Noise is as strong in the eighth difference as in the fourth. What falls away between them is the tail of fast motion. */
function noiseIn([second, fourth, eighth]: number[]): number {
  return Math.min(second, fourth, eighth * Math.min(eighth / (FLAT * fourth) || 0, 1) ** 2);
}

/** Per frame, by how much the jerk before it opposes the jerk after it. For white noise the mean is the noise's variance. */
function reversalsOf(series: Series, spacing: number): Float64Array {
  const [before, after] = [
    [-1, 3, -3, 1, 0],
    [0, -1, 3, -3, 1],
  ].map((weights) => convolve(series, weights, spacing));
  const reversals = new Float64Array(before.length / series.size);
  for (let at = 0; at < before.length; at++) reversals[Math.floor(at / series.size)] -= (before[at] * after[at]) / 15;
  return reversals;
}

/** The deviation of the noise within a stretch of frames, as it shows between frames `spacing` apart. */
function noiseReader(series: Series, spacing: number): (from: number, to: number) => number {
  const sizes = DIFFERENCES.map((weights) => lengthsOf(convolve(series, weights, spacing), series.size));
  const reversals = reversalsOf(series, spacing);
  return (from, to) => {
    const noise = noiseIn(sizes.map((own) => quantile(own.subarray(from, to), CALM_SHARE) / CALM_SIZE));
    // Keys that an animator set close together are rough too, but their jerk does not keep reversing.
    return Math.min(noise, REVERSAL_MARGIN * Math.sqrt(Math.max(median(reversals.subarray(from, to)), 0)));
  };
}

/** The deviation of the noise round a frame: from frame to frame, or across thirtieths of a second if that is more. */
function noiseOf(series: Series): (frame: number) => number {
  const spacings = new Set([1, Math.max(Math.round(series.fps / 30), 1)]);
  const readers = [...spacings].map((spacing) => noiseReader(series, spacing));
  const frames = series.values.length / series.size;
  const reach = Math.ceil(NOISE_REACH * series.fps);
  const hop = Math.ceil(reach / 4);
  const levels = Array.from({ length: Math.ceil(frames / hop) + 1 }, (_, at) => {
    const from = Math.max(Math.min(at * hop - reach, frames - 2 * reach), 0);
    return Math.max(...readers.map((noiseWithin) => noiseWithin(from, from + 2 * reach)));
  });
  return (frame) => {
    const [at, share] = [Math.floor(frame / hop), (frame % hop) / hop];
    return levels[at] * (1 - share) + levels[at + 1] * share;
  };
}

export function denoise(series: Series): Float32Array {
  const { values, size, fps, isLoop } = series;
  const last = values.length / size - 1;
  const changes = convolve(series, parabolaWeights(Math.max(WIDTH * fps, 1))).map((fit, at) => fit - values[at]);
  const noiseAt = noiseOf(series);
  const shares = lengthsOf(changes, size).map((length, frame) =>
    length > 0 ? Math.min((MOST_DEVIATIONS * noiseAt(frame)) / length, 1) ** 2 : 0,
  );
  if (isLoop) shares[last] = shares[0];
  return values.map((value, at) => value + changes[at] * shares[Math.floor(at / size)]);
}
