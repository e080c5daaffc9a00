import type { SampledClip } from '../measure/sampled-clip.js';
import { kindOf } from '../profile/kind.js';
import { soundRangeOf } from '../profile/stray-frames.js';

/** A series known on some frames and eased across the rest: round the wrap of a loop, and else held at the ends. */
export function bridged(clip: SampledClip, known: (number | undefined)[]): number[] {
  const isLoop = kindOf(clip).value === 'loop';
  const [before, after] = isLoop ? [known.slice(0, -1), known.slice(1)] : [[], []];
  const series = [...before, ...known, ...after];
  series[0] ??= series.find((value) => value !== undefined);
  series[series.length - 1] ??= series.findLast((value) => value !== undefined);
  let [from, to] = [0, 0];
  const eased = series.map((value, at) => {
    if (value !== undefined) from = at;
    if (value !== undefined || series[0] === undefined) return value ?? 0;
    while (to <= at || series[to] === undefined) to++;
    const share = (at - from) / (to - from);
    const [a = 0, b = 0] = [series[from], series[to]];
    return a + (b - a) * share * share * (3 - 2 * share);
  });
  return eased.slice(before.length, before.length + known.length);
}

/** A series blurred over a thirtieth of a second either side. Its ends stay, so that a loop still closes. */
export function smoothed(clip: SampledClip, series: number[]): number[] {
  const { stride } = clip;
  const [from, to] = soundRangeOf(clip);
  return series.map((value, frame) =>
    frame - stride < from || frame + stride > to
      ? value
      : (series[frame - stride] + 4 * value + series[frame + stride]) / 6,
  );
}
