import { lazy } from '../base/lazy.js';
import { quantile, shareWhere } from '../base/series.js';
import { lowestOf } from '../measure/lowest.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { bodyOf } from '../rig/body.js';
import { feetOf, restsOnFloor } from '../rig/feet.js';
import { referencePosition } from '../rig/reference-pose.js';
import { scaleOf } from '../rig/size.js';
import { nameOf } from './clip-name.js';
import { footTracksOf } from './contacts.js';
import { kindOf } from './kind.js';
import { floorOf, standingOf } from './stance.js';

/** Metres within which all soles lie when a body stands square. */
const FLAT_FEET = 0.02;
/** Hips lower than this share of their rest height are in a crouch or a landing. */
const LEAST_STANCE = 0.85;
/** Hips higher than this share of it hang over stretched legs, in the air. */
const TALLEST_STANCE = 1.03;
/** A body on its feet in a smaller share of frames does not show where the floor is. */
const LEAST_STANDING = 0.3;
/** Even a sprint is on the ground for this share of its cycle. */
const STANCE_QUANTILE = 0.1;
/** Metres above that within which a gait’s sole still bears weight. */
const STANCE_BAND = 0.035;
/** Metres within which a standing sole holds its height. */
const STEADY_BAND = 0.015;
/** Metres by which soles estimated from joints may be off, if the rest pose stands on the floor. */
const SOLE_DOUBT = 0.005;
/** And if it does not, so that nothing shows how thick a foot is. */
const UNKNOWN_SOLE_DOUBT = 0.025;

/** Why the floor cannot be judged for this clip, if it cannot. */
export function floorUnknown(clip: SampledClip): string | undefined {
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
export const furthestDownOf = lazy((clip: SampledClip): Float32Array => {
  const { heights, basis } = lowestOf(clip);
  return basis === 'vertices'
    ? heights
    : heights.map((height, frame) => Math.min(height, ...footTracksOf(clip).map((foot) => foot.heights[frame])));
});

/**
 * How far under the floor the character stands as a clip begins or ends, if it stands there at nearly full height
 * and is lowered as a whole. This is how a jump or a fall shows where it takes the floor to be.
 */
export function sunkAtEnds(clip: SampledClip): number {
  const { hips, bounds } = bodyOf(clip.character);
  const { heights } = lowestOf(clip);
  if (feetOf(clip.character).length === 0) return 0;
  const restHeight = referencePosition(clip.character, hips).y - bounds.min[1];
  const depths = [0, clip.frames - 1].flatMap((frame) => {
    const tall = (clip.motion.path(hips)[frame * 3 + 1] - heights[frame]) / restHeight;
    const flat = footTracksOf(clip).every(
      (foot) => foot.heights[frame] < heights[frame] + FLAT_FEET * scaleOf(clip.character),
    );
    return standingOf(clip)[frame] && flat && tall > LEAST_STANCE && tall < TALLEST_STANCE
      ? [floorOf(clip).value - heights[frame]]
      : [];
  });
  return depths.length > 0 ? Math.min(...depths) : 0;
}

/** Undefined if the body is seldom on its feet. */
export const footingOf = lazy((clip: SampledClip): Footing | undefined => {
  const { character, frames } = clip;
  const { basis } = lowestOf(clip);
  const heights = furthestDownOf(clip);
  const standing = standingOf(clip);
  const upright = heights.filter((_, frame) => standing[frame] === 1);
  if (upright.length < LEAST_STANDING * frames) return undefined;
  const scale = scaleOf(character);
  // A gait is in the air for much of its cycle, so only its low frames count.
  const ceiling = nameOf(clip).gait ? quantile(upright, STANCE_QUANTILE) + STANCE_BAND * scale : Infinity;
  const level = quantile(
    upright.filter((height) => height <= ceiling),
    0.5,
  );
  return {
    level: level - floorOf(clip).value,
    steadiness: shareWhere(
      frames,
      (frame) => standing[frame] === 1 && Math.abs(heights[frame] - level) < STEADY_BAND * scale,
    ),
    doubt: (basis === 'vertices' ? 0 : restsOnFloor(character) ? SOLE_DOUBT : UNKNOWN_SOLE_DOUBT) * scale,
    isCharacter:
      character.model.skins.length > 0 ||
      feetOf(character).length > 0 ||
      restsOnFloor(character) ||
      clip.facts.floor !== undefined,
  };
});
