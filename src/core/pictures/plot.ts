import { highest } from '../base/series.js';
import type { FaultSeries } from '../rules/api/fault.js';
import type { Plot } from './review-data.js';

const MOST_POINTS = 400;

export type Series = FaultSeries & Omit<Plot, 'frames' | 'lines'>;

/** A long series keeps the worst frame of each stretch, so that no spike is lost. */
export function toPlot({ lines, isLowWorse, ...about }: Series): Plot {
  const total = lines[0].values.length;
  const width = Math.ceil(total / MOST_POINTS);
  const sign = isLowWorse ? -1 : 1;
  const score = (frame: number): number =>
    Math.max(...lines.map(({ values }) => (Number.isFinite(values[frame]) ? sign * values[frame] : -Infinity)));
  const picked = Array.from({ length: Math.ceil(total / width) }, (_, at) => {
    const stretch = Array.from({ length: Math.min(width, total - at * width) }, (_, k) => at * width + k);
    return highest(stretch, score) ?? stretch[0];
  });
  const frames = [...new Set([0, ...picked, total - 1])];
  const brief = (value: number): number | null => (Number.isFinite(value) ? Number(value.toPrecision(4)) : null);
  return {
    ...about,
    frames,
    lines: lines.map(({ label, values }) => ({ label, values: frames.map((frame) => brief(values[frame])) })),
  };
}
