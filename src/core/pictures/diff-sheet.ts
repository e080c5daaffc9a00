import { highest } from '../base/series.js';
import type { ClipDistance } from '../compare/clip-distance.js';
import type { ClipChange } from '../compare/comparison.js';
import { describeChange } from '../compare/describe.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { frameClip, skeletonViewOf } from './framing.js';
import { columnsOf, describeTiming, type Sheet, twoViews } from './sheets.js';
import { viewLabels } from './views.js';

/** The worst frame, and the worst of each other sixth of the clip. */
export function planDiffSheet(
  both: SampledClip[],
  indices: number[],
  change: ClipChange,
  { joints: worst, series }: ClipDistance,
): Sheet {
  const [now] = both;
  const stretches = Array.from({ length: 6 }, (_, at) =>
    [...series.keys()].slice(Math.floor((at * series.length) / 6), Math.floor(((at + 1) * series.length) / 6)),
  );
  const frames = stretches.flatMap((stretch) =>
    stretch.includes(worst.frame) ? worst.frame : (highest(stretch, (frame) => series[frame]) ?? []),
  );
  const marker = { node: now.character.model.rig.sourceIndices[worst.node], severity: 'info' as const };
  const { shots, columns } = columnsOf(
    now,
    frames.map((frame) => ({
      frame,
      label: `${(series[frame] * 1000).toFixed(1)} mm`,
      marker: frame === worst.frame ? marker : undefined,
    })),
  );
  const framing = frameClip(now, frames);
  const shown = both.map(({ character }, model) => ({
    model,
    clip: indices[model],
    skeleton: skeletonViewOf(character),
    ghost: model === 1,
  }));
  return {
    plan: twoViews(shots, framing, shown),
    badge: { text: change.status.toUpperCase(), tone: 'info' },
    title: change.name,
    subtitle: `${describeTiming(now)} · the old pose is the blue ghost`,
    columns,
    rows: viewLabels(now),
    notes: [{ text: describeChange(change), tone: 'info' }],
  };
}
