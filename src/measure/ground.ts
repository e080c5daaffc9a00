import { lazy } from '../base/lazy.js';
import { restPosition } from '../motion/kinematics.js';
import { bodyOf, scaleOf } from './body.js';
import { footTracksOf } from './contacts.js';
import { feetOf, restsOnFloor } from './feet.js';
import { kindOf } from './kind.js';
import { lowestOf } from './lowest.js';
import { quantile, shareWhere } from './series.js';
import { floorOf, standingOf } from './stance.js';
import type { Performance } from './subject.js';

/** Why the floor cannot be judged for this clip, if it cannot. */
export function floorUnknown(clip: Performance): string | undefined {
  if (bodyOf(clip.character).joints.length === 0) return 'the file has no mesh and no joints';
  return kindOf(clip).value === 'additive' ? 'an additive clip has no place on the floor' : undefined;
}

export interface Footing {
  /** The height above the floor at which the body bears its weight: low among its standing frames, brief dips aside. */
  level: number;
  /** The share of all frames on which the body stands steadily at that level. */
  steadiness: number;
  /** How far `level` may be wrong because the soles are estimated from joints, in world units. */
  doubt: number;
  /** Whether this is a character, which is made to stand on the floor, and not just an animated object. */
  isCharacter: boolean;
}

/** Per frame, the lowest that the body may reach: without a mesh, toes that have no joint count too. */
export const furthestDownOf = lazy((clip: Performance): Float32Array => {
  const { heights, basis } = lowestOf(clip);
  return basis === 'vertices'
    ? heights
    : heights.map((height, frame) => Math.min(height, ...footTracksOf(clip).map((foot) => foot.heights[frame])));
});

/**
 * How far under the floor the character stands as a clip begins or ends, if it stands there at nearly full height
 * and is lowered as a whole. This is how a jump or a fall shows where it takes the floor to be.
 */
export function sunkAtEnds(clip: Performance): number {
  const { rig } = clip.character.model;
  const { hips, bounds } = bodyOf(clip.character);
  const { heights } = lowestOf(clip);
  if (feetOf(clip.character).length === 0) return 0;
  const restHeight = restPosition(rig, hips).y - bounds.min[1];
  const depths = [0, clip.frames - 1].flatMap((frame) => {
    const tall = (clip.motion.path(hips)[frame * 3 + 1] - heights[frame]) / restHeight;
    const flat = footTracksOf(clip).every(
      (foot) => foot.heights[frame] < heights[frame] + 0.02 * scaleOf(clip.character),
    );
    return standingOf(clip)[frame] && flat && tall > 0.85 && tall < 1.03 ? [floorOf(clip).value - heights[frame]] : [];
  });
  return depths.length > 0 ? Math.min(...depths) : 0;
}

/** Undefined if the body is seldom on its feet. */
export const footingOf = lazy((clip: Performance): Footing | undefined => {
  const { character, frames } = clip;
  const { basis } = lowestOf(clip);
  const heights = furthestDownOf(clip);
  const standing = standingOf(clip);
  const upright = heights.filter((_, frame) => standing[frame] === 1);
  if (upright.length < 0.3 * frames) return undefined;
  const scale = scaleOf(character);
  // A gait is in the air for much of its cycle, so only its low frames count.
  const ceiling = clip.name.gait ? quantile(upright, 0.1) + 0.035 * scale : Infinity;
  const level = quantile(
    upright.filter((height) => height <= ceiling),
    0.5,
  );
  return {
    level: level - floorOf(clip).value,
    steadiness: shareWhere(
      frames,
      (frame) => standing[frame] === 1 && Math.abs(heights[frame] - level) < 0.015 * scale,
    ),
    doubt: (basis === 'vertices' ? 0 : restsOnFloor(character) ? 0.005 : 0.025) * scale,
    isCharacter:
      character.model.skins.length > 0 ||
      feetOf(character).length > 0 ||
      restsOnFloor(character) ||
      clip.facts.floor !== undefined,
  };
});
