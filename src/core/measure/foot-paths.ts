import { lazy } from '../base/lazy.js';
import { MATRIX } from '../motion/model.js';
import { type Foot, feetOf } from '../rig/feet.js';
import type { SampledClip } from './sampled-clip.js';

/** In choosing the point that bears weight, a metre of slip counts as this much height. */
const STILLNESS_WEIGHT = 0.3;

export interface FootPath {
  foot: Foot;
  /** Per frame, the world height of the sole's lowest point. */
  heights: Float32Array;
  /** Per frame, the world x and z by which the point that bears weight moved since the frame before. */
  shifts: Float32Array;
}

export const footPathsOf = lazy((clip: SampledClip): FootPath[] => {
  const { character, motion, frames } = clip;

  const tracks = feetOf(character).map((foot) => ({
    foot,
    heights: new Float32Array(frames),
    shifts: new Float32Array(frames * 2),
    points: new Float64Array(foot.probes.length * 3),
  }));
  for (let frame = 0; frame < frames && tracks.length > 0; frame++) {
    const world = motion.worldAt(frame);
    for (const { foot, heights, shifts, points } of tracks) {
      heights[frame] = Infinity;
      let lowestPair = Infinity;
      for (let at = 0; at < foot.probes.length; at++) {
        const { node, offset, clearance } = foot.probes[at];
        const row = node * MATRIX;
        const x = world[row] * offset.x + world[row + 1] * offset.y + world[row + 2] * offset.z + world[row + 3];
        const y =
          world[row + 4] * offset.x +
          world[row + 5] * offset.y +
          world[row + 6] * offset.z +
          world[row + 7] -
          clearance;
        const z = world[row + 8] * offset.x + world[row + 9] * offset.y + world[row + 10] * offset.z + world[row + 11];
        heights[frame] = Math.min(heights[frame], y);
        // A foot may pivot or roll on any low point, so the stillest of the low points is the one that bears weight.
        const [dx, dz] = [x - points[at * 3], z - points[at * 3 + 2]];
        const cost = Math.max(y, points[at * 3 + 1]) + STILLNESS_WEIGHT * Math.sqrt(dx * dx + dz * dz);
        if (frame > 0 && cost < lowestPair) {
          lowestPair = cost;
          shifts[frame * 2] = dx;
          shifts[frame * 2 + 1] = dz;
        }
        points[at * 3] = x;
        points[at * 3 + 1] = y;
        points[at * 3 + 2] = z;
      }
    }
  }
  return tracks.map(({ foot, heights, shifts }) => ({ foot, heights, shifts }));
});
