import { lazy } from '../base/lazy.js';
import { MATRIX } from '../motion/model.js';
import { scaleOf } from './body.js';
import { type Foot, feetOf } from './feet.js';
import { lowestOf } from './lowest.js';
import { type FrameRange, quantile, rangesWhere } from './series.js';
import type { Performance } from './subject.js';

/** A sole within this of its standing level is down, in metres at the reference height. */
const CONTACT_HEIGHT = 0.025;
/** Joints only estimate the sole. */
const CONTACT_HEIGHT_BY_JOINTS = 0.035;
/** A foot whose lowest moments are further than this above the others' never lands. */
const UNEVEN_GROUND = 0.04;

export interface FootTrack {
  foot: Foot;
  /** Per frame, the world height of the sole's lowest point. */
  heights: Float32Array;
  /** Per frame, the world x and z by which the point that bears weight moved since the frame before. */
  shifts: Float32Array;
  /** The frames on which the foot is down. By height alone, since speed is what gets judged. */
  contacts: FrameRange[];
}

/** The feet are measured against the level that they stand on, so that a sunk or hovering clip still has steps. */
export const footTracksOf = lazy((clip: Performance): FootTrack[] => {
  const { character, motion, frames } = clip;
  const scale = scaleOf(character);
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
        const cost = Math.max(y, points[at * 3 + 1]) + 0.3 * Math.sqrt(dx * dx + dz * dz);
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
  const levels = tracks.map(({ heights }) => quantile(heights, 0.15));
  const band = (lowestOf(clip).basis === 'joints' ? CONTACT_HEIGHT_BY_JOINTS : CONTACT_HEIGHT) * scale;
  return tracks.map(({ foot, heights, shifts }, at) => {
    const level = Math.min(levels[at], Math.min(...levels) + UNEVEN_GROUND * scale);
    return { foot, heights, shifts, contacts: rangesWhere(frames, (frame) => heights[frame] < level + band) };
  });
});
