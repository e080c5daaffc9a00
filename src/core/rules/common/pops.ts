import { lazy } from '../../base/lazy.js';
import { highest } from '../../base/series.js';
import type { SampledClip } from '../../measure/sampled-clip.js';
import { minus, norm, propSignalsOf, type Signal, signalsOf, stepsOf, type Vector } from '../../measure/signals.js';
import { isMajor } from '../../profile/significance.js';
import { soundRangeOf } from '../../profile/stray-frames.js';

/** A glitch of two frames holds still, to within this share of its size. */
const HELD_SHARE = 0.3;
/** Of two readings of one spike the narrower wins, unless the wider is this much clearer for each frame. */
const WIDTH_PENALTY = 0.03;
/** A neighbouring step this large against the main one is part of it, spread by resampling. */
const SPILL_SHARE = 0.3;
/** Strides that a step of a slower rate is spread over, from 24 fps. What takes longer is a swing. */
const WIDEST_STEP = 1.25;
/** A root spike is this many times further off its course than the frames beside it. */
const ROOT_CONTRAST = 2;
/** Strides that an excursion may stay out. Longer than this, it is a move. */
const LONGEST_EXCURSION = 4;
/** An excursion leaves and returns by at least this much in a stride, in signal units. */
const LEAST_DEPARTURE = 15;
/** And by this many times the motion beside it: acting eases in and out. */
const DEPARTURE_CONTRAST = 2.5;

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
  /** Whether it is a spike that stays out for several frames. */
  isExcursion?: boolean;
}

/** Nothing smaller is looked at. */
const LEAST_SIZE = 5;

export const popsOf = lazy((clip: SampledClip): Pop[] =>
  [...signalsOf(clip), ...propSignalsOf(clip)].flatMap((signal) => {
    const { steps } = signal;
    const pops: Pop[] = [];
    const [first, last] = soundRangeOf(clip);
    const touchesStray = ({ between: [from, to] }: Pop): boolean =>
      (first > clip.motion.timeline.firstKeyed && from < first) || to > last;
    for (let frame = first + 1; frame <= last; frame++) {
      if (steps[frame] * clip.stride < LEAST_SIZE) continue;
      const pop = spikeAt(clip, signal, frame) ?? stepAt(clip, signal, steps, frame);
      if (pop && pop.size >= LEAST_SIZE && !touchesStray(pop)) pops.push(pop);
      const excursion = steps[frame] * clip.stride > LEAST_DEPARTURE && excursionFrom(clip, signal, frame - 1, last);
      if (excursion) pops.push(excursion);
    }
    // Of pops that overlap, the clearest is the fault and the rest are its flanks.
    const clarity = ({ size, beside }: Pop): number => size - beside;
    return pops.filter((pop, at) =>
      pops.slice(Math.max(at - 12 * clip.stride, 0), at + 12 * clip.stride).every((other) => {
        const overlaps = other !== pop && other.between[0] < pop.between[1] && pop.between[0] < other.between[1];
        if (!overlaps) return true;
        return other.shape === pop.shape
          ? clarity(pop) > clarity(other) || (clarity(pop) === clarity(other) && at < pops.indexOf(other))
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

/** A signal that leaves its course abruptly after frame `from`, and is as abruptly back on it two to four frames on. */
function excursionFrom(clip: SampledClip, signal: Signal, from: number, last: number): Pop | undefined {
  const { stride } = clip;
  const travels = signal.isRoot && !signal.isRotation;
  const candidates: Pop[] = [];
  // A clip resampled from 24 fps spreads each frame a little wider.
  const furthest = Math.min(from + (LONGEST_EXCURSION + 1) * stride + (stride > 1 ? stride : 0), last);
  for (let to = from + 3 * stride; to <= furthest; to++) {
    const sides = flanks(clip, signal, from, to);
    if (sides.length < 2) continue;
    // A root is measured against its own travel, and a joint against the short way between the two ends.
    const course = (frames: number): Vector =>
      signal.change(from, to).map((value) => (travels ? (value * frames) / (to - from) : 0)) as Vector;
    const offCourse = (a: number, b: number): number => norm(minus(signal.change(a, b), course(b - a)));
    const beside = Math.max(...sides.map((side) => norm(minus(side, course(stride)))));
    const abrupt = Math.min(offCourse(from, from + stride), offCourse(to - stride, to));
    if (abrupt < Math.max(LEAST_DEPARTURE, DEPARTURE_CONTRAST * beside)) continue;
    const across = travels ? 0 : signal.distance(from, to);
    const outAt = (frame: number): number =>
      travels ? offCourse(from, frame) : (signal.distance(from, frame) + signal.distance(frame, to) - across) / 2;
    const inner = Array.from({ length: to - from - 2 * stride + 1 }, (_, k) => from + stride + k);
    const frame = highest(inner, outAt) as number;
    const size = outAt(frame);
    // It comes back to where the motion was going, and not before: two spikes in a row are not one excursion.
    const returns = across < Math.max(size / 2, (beside * (to - from)) / stride) && size > across;
    if (returns && inner.every((at) => outAt(at) > size / 4))
      candidates.push({ signal, shape: 'spike', frame, between: [from, to], size, beside, isExcursion: true });
  }
  return highest(candidates, ({ size, beside }) => size - beside);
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
    size: Math.min(
      norm(minus(signal.change(from, to), expected)),
      signal.distance(from, to),
      WIDEST_STEP * clip.stride * steps[frame],
    ),
    beside: Math.max(...sides.map(norm)),
  };
}

/** A signal's largest step between two frames, per stride. Steps out of stray frames do not count. */
export function fastestStep(clip: SampledClip, steps: Float32Array, from: number, to: number): number {
  const [first, last] = soundRangeOf(clip);
  return clip.stride * Math.max(0, ...steps.subarray(Math.max(from, first) + 1, Math.min(to, last) + 1));
}

/** Strides on each side of a pop that show what kind of motion it is in. */
const SURROUNDINGS = 3;
/** A joint joins in if it moves by this share of the pop. */
const JOINING_SHARE = 0.3;

/** What the rest of the body does around a pop. Amounts are in signal units. */
export interface Setting {
  /** The fastest that any joint moves in a stride, shortly before or after. */
  bustle: number;
  /** How many other joints move sharply on the same frames. */
  company: number;
  /** How many of those are back where they were at its end, as in a frame that belongs to another pose. */
  returning: number;
}

/**
 * A glitch is one joint's, or comes out of calm. In a hand-keyed blow or landing, the whole body snaps from pose to
 * pose, on these frames and on those around them.
 */
export function settingOf(clip: SampledClip, { signal, between: [from, to], size }: Pop): Setting {
  const reach = SURROUNDINGS * clip.stride;
  const setting = { bustle: 0, company: 0, returning: 0 };
  for (const [other, steps] of stepsOf(clip)) {
    if (!isMajor(other)) continue;
    const fastest = (a: number, b: number): number => fastestStep(clip, steps, a, b);
    setting.bustle = Math.max(setting.bustle, fastest(from - reach, from), fastest(to, to + reach));
    if (other.node === signal.node || fastest(from, to) <= JOINING_SHARE * size) continue;
    setting.company++;
    const usual = Math.max(other.distance(from, to), fastest(from - clip.stride, from), fastest(to, to + clip.stride));
    if (usual < fastest(from, to) / 2) setting.returning++;
  }
  return setting;
}

/** A spike this many times its neighbouring steps, on the frame of a glitch, is part of that glitch. */
const COMPANION_CONTRAST = 2.5;

/** The spikes given, and whatever else jumps on the same frames. */
export function wholeGlitches(clip: SampledClip, spikes: Pop[]): Pop[] {
  return popsOf(clip).filter(
    (pop) =>
      pop.shape === 'spike' &&
      spikes.some(({ between: [from, to] }) => pop.frame > from && pop.frame < to) &&
      (spikes.includes(pop) || pop.size > COMPANION_CONTRAST * pop.beside),
  );
}
