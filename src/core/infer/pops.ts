import { lazy } from '../base/lazy.js';
import { highest } from '../base/series.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { minus, norm, type Signal, stepsOf, type Vector } from '../measure/signals.js';
import { soundRangeOf } from './stray-frames.js';

/** A glitch of two frames holds still, to within this share of its size. */
const HELD_SHARE = 0.3;
/** Of two readings of one spike the narrower wins, unless the wider is this much clearer for each frame. */
const WIDTH_PENALTY = 0.03;
/** A neighbouring step this large against the main one is part of it, spread by resampling. */
const SPILL_SHARE = 0.3;
/** A root spike is this many times further off its course than the frames beside it. */
const ROOT_CONTRAST = 2;

/** A moment at which one signal leaves the line of its neighbours. Amounts are in signal units. */
export interface Pop {
  signal: Signal;
  /** A spike goes out and comes back; a step stays. */
  shape: 'spike' | 'step';
  /** The frame furthest out, or that the step arrives on. */
  frame: number;
  /** The last good frame before it and the first after. */
  between: [number, number];
  /** How far it is out of line. */
  size: number;
  /** The signal's speed just outside it, per stride. */
  beside: number;
}

/** Nothing smaller is looked at. */
const LEAST_SIZE = 5;

export const popsOf = lazy((clip: SampledClip): Pop[] =>
  [...stepsOf(clip)].flatMap(([signal, steps]) => {
    const pops: Pop[] = [];
    const [first, last] = soundRangeOf(clip);
    for (let frame = first + 1; frame <= last; frame++) {
      if (steps[frame] * clip.stride < LEAST_SIZE) continue;
      const pop = spikeAt(clip, signal, frame) ?? stepAt(clip, signal, steps, frame);
      if (pop && pop.size >= LEAST_SIZE) pops.push(pop);
    }
    // Of pops that overlap, the clearest is the fault and the rest are its flanks.
    const clarity = ({ size, beside }: Pop): number => size - beside;
    return pops.filter((pop, at) =>
      pops.slice(Math.max(at - 4 * clip.stride, 0), at + 4 * clip.stride).every((other) => {
        const overlaps = other !== pop && other.between[0] < pop.between[1] && pop.between[0] < other.between[1];
        if (!overlaps) return true;
        return other.shape === pop.shape
          ? clarity(pop) > clarity(other) || (clarity(pop) === clarity(other) && pop.frame < other.frame)
          : pop.shape === 'spike';
      }),
    );
  }),
);

/** The speeds over the stride before `from` and the stride after `to`, where the clip has them. */
function flanks({ frames, stride }: SampledClip, signal: Signal, from: number, to: number): Vector[] {
  const sides: Vector[] = [];
  if (from >= stride) sides.push(signal.change(from - stride, from));
  if (to + stride < frames) sides.push(signal.change(to, to + stride));
  return sides;
}

function spikeAt(clip: SampledClip, signal: Signal, frame: number): Pop | undefined {
  // One bad frame is a wider peak once it has been resampled from a slower rate, and some glitches last two.
  const widest = clip.stride;
  const spans: [number, number][] = Array.from({ length: widest }, (_, k) => [frame - k - 1, frame + k + 1]);
  const candidates = [...spans, [frame - widest, frame + widest + clip.stride]].flatMap(([from, to]): Pop[] => {
    if (from < 0 || to >= clip.frames) return [];
    if (signal.isRoot && !signal.isRotation) return rootSpike(clip, signal, frame, from, to);
    const [out, back, across] = [signal.distance(from, frame), signal.distance(frame, to), signal.distance(from, to)];
    const size = (out + back - across) / 2;
    const beside = Math.max(0, ...flanks(clip, signal, from, to).map(norm));
    const held = to - frame === frame - from || signal.distance(frame, frame + clip.stride) < HELD_SHARE * size;
    return size > across && held ? [{ signal, shape: 'spike', frame, between: [from, to], size, beside }] : [];
  });
  return highest(
    candidates,
    ({ size, beside, between }) => (size - beside) * (1 - WIDTH_PENALTY * (between[1] - between[0])),
  );
}

/** A running root covers more ground in two frames than a glitch adds, so it is measured against its own travel. */
function rootSpike(clip: SampledClip, signal: Signal, frame: number, from: number, to: number): Pop[] {
  const travel = (frames: number): Vector =>
    signal.change(from, to).map((value) => (value * frames) / (to - from)) as Vector;
  const size = norm(minus(signal.change(from, frame), travel(frame - from)));
  const beside = Math.max(0, ...flanks(clip, signal, from, to).map((side) => norm(minus(side, travel(clip.stride)))));
  const held =
    to - frame === frame - from ||
    norm(minus(signal.change(frame, frame + clip.stride), travel(clip.stride))) < HELD_SHARE * size;
  // Beside a teleport the flanks are as far off that travel as the frame is.
  return held && size > ROOT_CONTRAST * beside
    ? [{ signal, shape: 'spike', frame, between: [from, to], size, beside }]
    : [];
}

function stepAt(clip: SampledClip, signal: Signal, steps: Float32Array, frame: number): Pop | undefined {
  if (steps[frame - 1] >= steps[frame] || steps[frame + 1] > steps[frame]) return undefined;
  const spill = clip.stride > 1 ? clip.stride : 0;
  let [from, to] = [frame - 1, frame];
  while (frame - from <= spill && from > 0 && steps[from] > SPILL_SHARE * steps[frame]) from--;
  while (to - frame < spill && to + 1 < clip.frames && steps[to + 1] > SPILL_SHARE * steps[frame]) to++;
  const sides = flanks(clip, signal, from, to);
  if (sides.length === 0) return undefined;
  const expected = [0, 1, 2].map(
    (k) => (sides.reduce((sum, side) => sum + side[k], 0) * (to - from)) / (sides.length * clip.stride),
  ) as Vector;
  return {
    signal,
    shape: 'step',
    frame,
    between: [from, to],
    size: Math.min(norm(minus(signal.change(from, to), expected)), signal.distance(from, to)),
    beside: Math.max(...sides.map(norm)),
  };
}

/** A spike this many times its neighbouring steps, on the frame of a glitch, is part of that glitch. */
const COMPANION_CONTRAST = 2.5;

/** The spikes given, and whatever else jumps on the same frames. */
export function wholeGlitches(clip: SampledClip, spikes: Pop[]): Pop[] {
  return popsOf(clip).filter(
    (pop) =>
      pop.shape === 'spike' &&
      spikes.some(({ frame }) => frame === pop.frame) &&
      (spikes.includes(pop) || pop.size > COMPANION_CONTRAST * pop.beside),
  );
}
