import { lazy } from '../base/lazy.js';
import { type FrameRange, quantile, rangesWhere } from '../base/series.js';
import { type FootPath, footPathsOf } from '../measure/foot-paths.js';
import { lowestOf } from '../measure/lowest.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { scaleOf } from '../rig/size.js';

/** A foot stands at this quantile of its heights: low enough for a sprint, and above a brief dip. */
const STANDING_QUANTILE = 0.15;

/** A sole within this of its standing level is down, in metres at the reference height. */
const CONTACT_HEIGHT = 0.025;
/** Joints only estimate the sole. */
const CONTACT_HEIGHT_BY_JOINTS = 0.035;
/** A foot whose lowest moments are further than this above the others' never lands. */
const UNEVEN_GROUND = 0.04;

export interface FootTrack extends FootPath {
  /** The frames on which the foot is down. By height alone, since speed is what gets judged. */
  contacts: FrameRange[];
}

/** The feet are measured against the level that they stand on, so that a sunk or hovering clip still has steps. */
export const footTracksOf = lazy((clip: SampledClip): FootTrack[] => {
  const scale = scaleOf(clip.character);
  const paths = footPathsOf(clip);
  const levels = paths.map(({ heights }) => quantile(heights, STANDING_QUANTILE));
  const band = (lowestOf(clip).basis === 'joints' ? CONTACT_HEIGHT_BY_JOINTS : CONTACT_HEIGHT) * scale;
  return paths.map((path, at) => {
    const level = Math.min(levels[at], Math.min(...levels) + UNEVEN_GROUND * scale);
    return { ...path, contacts: rangesWhere(clip.frames, (frame) => path.heights[frame] < level + band) };
  });
});
