import { lazy } from '../base/lazy.js';
import { enforceClipLimits, enforceLimit } from '../base/limits.js';
import type { Clip } from '../formats/clip.js';
import { sameKeys } from './interpolate.js';
import type { Model } from './model.js';

/** When a clip is sampled. */
export interface Timeline {
  fps: number;
  /** Seconds of each frame. A frame that a key falls on takes the key's own time, so that keys are hit exactly. */
  times: Float32Array;
  /** The frame of the earliest key. Until then the pose is held. */
  firstKeyed: number;
  /** Seconds of each key that falls between frames. */
  offGridKeys: number[];
}

/** In order of preference, for clips whose keys are too sparse to show a rate. */
const COMMON_RATES = [30, 24, 25, 60, 50, 48, 120, 30000 / 1001, 24000 / 1001, 60000 / 1001];
/** Slower spacing than this is sparse keying, not a frame rate. */
const SLOWEST_RATE = 11.5;
const FASTEST_RATE = 1000.5;

/** Seconds. Some exporters round key times to whole milliseconds, an eighth of a frame at 120 fps. */
const ROUNDED_TIME = 0.0005;

/** Whether `time` is on a frame, allowing for rounded decimals and for float32 steps late in a long take. */
function onGrid(time: number, fps: number): boolean {
  return (
    Math.abs(time * fps - Math.round(time * fps)) <=
    Math.max(0.02, Math.min(ROUNDED_TIME * fps, 0.07)) + time * fps * 2 ** -22
  );
}

/** The distinct seconds at which any track has a key, ascending. */
export function keyTimes(clip: Clip): Float32Array {
  const [first, ...others] = new Set(clip.tracks.map((track) => track.times));
  const distinct = [first ?? [], ...others.filter((times) => !sameKeys(times, first))];
  const all = new Set<number>();
  for (const times of distinct) for (const time of times) if (time >= 0 && Number.isFinite(time)) all.add(time);
  // Tracks can round one moment differently.
  return Float32Array.from(all)
    .sort()
    .filter((time, at, sorted) => at === 0 || time - sorted[at - 1] > 2e-4);
}

function gaps(keys: Float32Array): Float32Array {
  return keys.subarray(1).map((time, at) => time - keys[at]);
}

/** The rate of a baked clip, where most keys are one frame apart. */
function bakedRate(keys: Float32Array): number | undefined {
  const steps = gaps(keys);
  // Thinning only widens gaps, so one frame's gap is looked for a little below the median.
  const typical = steps.slice().sort()[Math.floor(steps.length * 0.4)];
  const single = steps.filter(
    (step) => Math.abs(step - typical) < Math.max(0.1 * typical, Math.min(2.1 * ROUNDED_TIME, 0.15 * typical)),
  );
  if (single.length < Math.max(4, steps.length * 0.5)) return undefined;
  const measured = single.length / single.reduce((sum, step) => sum + step, 0);
  if (measured < SLOWEST_RATE || measured > FASTEST_RATE) return undefined;
  const fits = (fps: number): boolean => keys.filter((time) => onGrid(time - keys[0], fps)).length >= keys.length * 0.9;
  const round = [Math.round(measured), ...COMMON_RATES].filter((fps) => Math.abs(fps / measured - 1) < 0.005);
  // Two-frame spacing with a few keys between is the faster rate, thinned.
  const faster = COMMON_RATES.filter(
    (fps) => fps > measured * 1.5 && fps < measured * 3.5 && keys.every((time) => onGrid(time, fps)),
  );
  const exact = round.find((fps) => keys.every((time) => onGrid(time, fps)));
  return (
    exact ??
    (round.length > 0 ? faster.sort((a, b) => a - b)[0] : undefined) ??
    round.find(fits) ??
    round[0] ??
    measured
  );
}

function frameRate(clip: Clip, keys: Float32Array, fileRate: () => number | undefined): number {
  const { declaredFps } = clip;
  // Extras outlive a later resampling, so the declared rate must still fit: well, or else better than any other.
  const share = (fps: number): number => keys.filter((time) => onGrid(time, fps)).length / keys.length;
  const declared = declaredFps && declaredFps <= FASTEST_RATE ? declaredFps : undefined;
  // An edit may key a few tracks between frames too, so one track that has a key on just each frame settles it.
  const isBakedAt = (fps: number): boolean =>
    clip.tracks.some(
      ({ times }) =>
        times.length > 2 && times.every((time, at) => onGrid(time, fps) && Math.round((time - times[0]) * fps) === at),
    );
  if (declared && (!(share(declared) < 0.9) || isBakedAt(declared))) return declared;
  const own = bakedRate(keys) ?? [fileRate() ?? 30, ...COMMON_RATES].find((fps) => share(fps) === 1);
  if (declared && !(own && share(own) === 1)) return declared;
  if (own) return own;
  // No grid at all: put a frame between the closest two keys.
  const closest = gaps(keys).reduce((least, step) => Math.min(least, step), Infinity);
  return [30, 60, 120].find((fps) => 1 / fps <= closest) ?? 240;
}

/** The rate of the file's first baked clip, which its sparse clips most likely share. */
const fileRateOf = lazy((model: Model): number | undefined => {
  const baked = model.clips.find((clip) => bakedRate(keyTimes(clip)));
  return baked && bakedRate(keyTimes(baked));
});

/** Frame times from 0 to `duration` inclusive; the last step is short if the clip ends between frames. */
function frameTimes(duration: number, fps: number): Float64Array {
  const steps = onGrid(duration, fps) ? Math.round(duration * fps) : Math.ceil(duration * fps);
  return Float64Array.from({ length: steps + 1 }, (_, frame) => Math.min(frame / fps, duration));
}

export function inferTimeline(model: Model, clip: Clip): Timeline {
  enforceLimit('seconds', clip.duration, `Clip "${clip.name}"`);
  const keys = keyTimes(clip);
  const fps = frameRate(clip, keys, () => fileRateOf(model));
  enforceClipLimits(clip.name, clip.duration, clip.duration * fps, model.rig.names.length);
  const times = Float32Array.from(frameTimes(clip.duration, fps));
  const offGridKeys: number[] = [];
  for (const time of keys) {
    if (onGrid(time, fps)) times[Math.round(time * fps)] = time;
    else offGridKeys.push(time);
  }
  times[times.length - 1] = clip.duration;
  return { fps, times, offGridKeys, firstKeyed: Math.min(Math.round((keys[0] ?? 0) * fps), times.length - 1) };
}
