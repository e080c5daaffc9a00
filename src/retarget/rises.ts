import { lazy } from '../base/lazy.js';
import { scaleOf } from '../measure/body.js';
import { lowestOf } from '../measure/lowest.js';
import { between } from '../measure/series.js';
import { floorOf } from '../measure/stance.js';
import { soundRangeOf } from '../measure/stray-frames.js';
import type { Performance } from '../measure/subject.js';
import { bridged } from './level.js';
import { clearancesOf, solesOf } from './soles.js';

/** Per frame, how much of the weight is on something other than the feet, such as the back or the knees. */
export const lyingOf = lazy((clip: Performance): number[] => {
  const unit = scaleOf(clip.character);
  return Array.from(lowestOf(clip).heights, (lowest, frame) => {
    const belowFeet = Math.min(...solesOf(clip).map(({ heights }) => heights[frame])) - lowest;
    return between(lowest - floorOf(clip).value, 0.1 * unit, 0) * between(belowFeet, 0.02 * unit, 0.08 * unit);
  });
});

/** Per frame, the rise that puts what the source rests on at the source's own height: its feet, or its back. */
export function bodyRises(source: Performance, result: Performance, scale: number): number[] {
  const unit = scaleOf(source.character);
  const known = lyingOf(source).map((lying, frame) => {
    const lowest = lowestOf(source).heights[frame] - floorOf(source).value;
    const supports = [
      ...clearancesOf(source).map((own, foot) => ({
        weight: between(own[frame], 0.06 * unit, 0.012 * unit) ** 2,
        rise: own[frame] * scale - solesOf(result)[foot].heights[frame],
      })),
      { weight: 4 * lying, rise: lowest * scale - lowestOf(result).heights[frame] },
    ];
    const total = supports.reduce((sum, { weight }) => sum + weight, 0);
    return total > 0.01 ? supports.reduce((sum, { weight, rise }) => sum + weight * rise, 0) / total : undefined;
  });
  const { stride } = source;
  const [from, to] = soundRangeOf(source);
  return bridged(known).map((rise, frame, rises) =>
    frame - stride < from || frame + stride > to
      ? rise
      : (rises[frame - stride] + 4 * rise + rises[frame + stride]) / 6,
  );
}
