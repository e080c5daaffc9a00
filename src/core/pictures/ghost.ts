import type { ComparedClip } from '../compare/compare.js';
import { skeletonViewOf } from './framing.js';
import { toPlot } from './plot.js';
import type { Ghost } from './review-data.js';

/** A clip's earlier self, if it has one, with the distance between the two. `tolerance` is in millimetres. */
export function ghostOf({ old, now, distance }: ComparedClip, tolerance: number): Ghost | undefined {
  if (!old || !now || !distance) return undefined;
  // Past the end of the shorter clip nothing was compared.
  const shared = Math.round(old.clip.motion.clip.duration * now.clip.fps);
  const values = distance.series.map((metres, frame) => (frame <= shared ? metres : Number.NaN));
  return {
    clip: old.index,
    skeleton: skeletonViewOf(old.clip.character),
    plot: toPlot({
      title: 'Difference: the furthest joint',
      unit: 'm',
      lines: [{ label: 'distance', values }],
      limit: tolerance / 1000,
    }),
  };
}
