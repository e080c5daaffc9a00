import { DEGREES } from '../base/algebra.js';
import { lazy } from '../base/lazy.js';
import type { Clip, Keys, Track } from '../formats/clip.js';
import { quaternionAngle, sampleTrack } from '../motion/interpolate.js';
import { keyValue } from '../motion/model.js';
import type { SampledClip } from './sampled-clip.js';

/** Keys that differ by less than this share differ by an exporter’s rounding. */
const KEY_NOISE = 1e-4;

// Measures of the keys as stored, where the other measures look at the evaluated pose.

export interface KeyFault {
  track: Track;
  /** Seconds. */
  time: number;
}

/** The earliest key that no engine can play: its time or value is not finite, or its rotation has no length. */
export function firstBrokenKey(clip: Clip): KeyFault | undefined {
  let first: KeyFault | undefined;
  for (const track of clip.tracks) {
    const { times, values } = track;
    const width = values.length / times.length;
    for (let key = 0; key < times.length; key++) {
      let sum = 0;
      for (let at = key * width; at < (key + 1) * width; at++) sum += Math.abs(values[at]);
      if (Number.isFinite(sum + times[key]) && (sum > 0 || track.path !== 'rotation')) continue;
      const time = Number.isFinite(times[key]) ? times[key] : (times[key - 1] ?? 0);
      if (!first || time < first.time) first = { track, time };
      break;
    }
  }
  return first;
}

/** Each rotation key that lies in the opposite hemisphere from the key before. */
export const signFlipsOf = lazy(({ motion }: SampledClip): KeyFault[] =>
  motion.clip.tracks.flatMap((track) => {
    const flips: KeyFault[] = [];
    const { times, values } = track;
    const width = values.length / times.length;
    // A cubic key's value is the middle of its three.
    for (
      let key = 1, at = width + (width - 4) / 2;
      key < times.length && track.path === 'rotation';
      key++, at += width
    ) {
      let dot = 0;
      for (let k = 0; k < 4; k++) dot += values[at + k] * values[at + k - width];
      if (dot < 0) flips.push({ track, time: times[key] });
    }
    return flips;
  }),
);

/** For each cubic rotation span, how many degrees further than the short way the curve strays. Unlike LINEAR, it can. */
export const overshootsOf = lazy(({ motion }: SampledClip): (KeyFault & { degrees: number; flipped: boolean })[] =>
  motion.clip.tracks.flatMap((track) => {
    if (track.path !== 'rotation' || track.interpolation !== 'CUBICSPLINE') return [];
    const { times } = track;
    const parts = 8;
    const between = Float32Array.from({ length: (times.length - 1) * parts }, (_, at) => {
      const key = Math.floor(at / parts);
      return times[key] + ((times[key + 1] - times[key]) * ((at % parts) + 0.5)) / parts;
    });
    const curve = sampleTrack(track, between);
    return Array.from(times.subarray(1), (time, key) => {
      const [from, to] = [keyValue(track, key), keyValue(track, key + 1)];
      let detour = 0;
      for (let at = key * parts * 4; at < (key + 1) * parts * 4; at += 4) {
        detour = Math.max(
          detour,
          (quaternionAngle(from, 0, curve, at) + quaternionAngle(curve, at, to, 0) - quaternionAngle(from, 0, to, 0)) /
            2,
        );
      }
      return {
        track,
        time,
        degrees: detour * DEGREES,
        flipped: from.reduce((dot, value, k) => dot + value * to[k], 0) < 0,
      };
    });
  }),
);

/** Whether a track's keys differ from one another. */
export function trackMoves(track: Keys): boolean {
  const { values, size } = track;
  const [first, stride] = track.interpolation === 'CUBICSPLINE' ? [size, 3 * size] : [0, size];
  for (let key = 1; key < track.times.length; key++)
    for (let k = 0; k < size; k++) {
      const value = values[first + key * stride + k];
      if (Math.abs(value - values[first + k]) > KEY_NOISE * Math.max(1, Math.abs(value))) return true;
    }
  return false;
}
