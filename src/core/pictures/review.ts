import { highest } from '../base/series.js';
import { frameSeries } from '../infer/frame-series.js';
import { kindOf } from '../infer/kind.js';
import { floorOf } from '../infer/stance.js';
import type { ClipReport } from '../judge/report.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { nodeNamed } from '../motion/model.js';
import { scaleOf } from '../rig/size.js';
import { frameClip, skeletonViewOf } from './framing.js';
import type { ClipReview, Plot } from './review-data.js';

const MOST_POINTS = 400;

/** The limits that the plots draw, as configured: metres at the reference height, and degrees at 30 fps. */
export interface PlotLimits {
  depth: number;
  turn: number;
  slide: number;
  seam: number;
}

/** A long series keeps, from each stretch, the frame that `score` ranks worst, so that no spike is lost. */
function plot(
  title: string,
  unit: string,
  lines: { label: string; values: Float32Array }[],
  limit?: number,
  sign = 1,
): Plot {
  const total = lines[0].values.length;
  const width = Math.ceil(total / MOST_POINTS);
  const score = (frame: number): number =>
    Math.max(...lines.map(({ values }) => (Number.isFinite(values[frame]) ? sign * values[frame] : -Infinity)));
  const picked = Array.from({ length: Math.ceil(total / width) }, (_, at) => {
    const stretch = Array.from({ length: Math.min(width, total - at * width) }, (_, k) => at * width + k);
    return highest(stretch, score) ?? stretch[0];
  });
  const frames = [...new Set([0, ...picked, total - 1])];
  const brief = (value: number): number | null => (Number.isFinite(value) ? Number(value.toPrecision(4)) : null);
  return {
    title,
    unit,
    frames,
    limit,
    lines: lines.map(({ label, values }) => ({ label, values: frames.map((frame) => brief(values[frame])) })),
  };
}

/** What the HTML report needs to play and plot a clip. */
export function reviewClip(clip: SampledClip, report: ClipReport, limits: PlotLimits): ClipReview {
  const { rig } = clip.character.model;
  const scale = scaleOf(clip.character);
  const series = frameSeries(clip);
  const plots = [
    plot(
      'Lowest point',
      'm',
      [{ label: 'lowest', values: series.lowest }],
      floorOf(clip).value - limits.depth * scale,
      -1,
    ),
    plot(
      'Heading change',
      '° a frame',
      [{ label: 'turn', values: series.turn }],
      (limits.turn * 30 * clip.stride) / clip.fps,
    ),
    plot(
      'Seam: distance from the first pose',
      'm',
      [{ label: 'distance', values: series.fromFirstPose }],
      kindOf(clip).value === 'loop' ? limits.seam * scale : undefined,
    ),
  ];
  if (report.contacts.length > 0) {
    const lines = series.feet.map(({ joint, speed, down }) => ({
      label: joint,
      values: speed.map((value, frame) => (down[frame] ? value : Number.NaN)),
    }));
    const longest = report.contacts
      .flatMap(({ ranges }) => ranges)
      .reduce((most, [from, to]) => Math.max(most, to - from), 1);
    // The rule limits distance; this is the steady speed that reaches it over the longest contact.
    plots.splice(2, 0, plot('Speed of planted feet', 'm/s', lines, (limits.slide * scale * clip.fps) / longest));
  }
  const samples = Math.min(clip.frames, 12);
  return {
    skeleton: skeletonViewOf(clip.character),
    framing: frameClip(
      clip,
      Array.from({ length: samples }, (_, at) => Math.round((at * (clip.frames - 1)) / (samples - 1 || 1))),
      report.findings,
    ),
    nodes: report.findings.flatMap(({ joint }): ClipReview['nodes'] =>
      joint ? [[joint, rig.sourceIndices[nodeNamed(rig, joint)] ?? -1]] : [],
    ),
    plots,
  };
}
