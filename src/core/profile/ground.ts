import { lazy } from '../base/lazy.js';
import { shareWhere } from '../base/series.js';
import { lowestOf } from '../measure/lowest.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { bodyOf } from '../rig/body.js';
import { feetOf, restsOnFloor } from '../rig/feet.js';
import { scaleOf } from '../rig/size.js';
import { footTracksOf } from './contacts.js';
import { floorOf, stanceLevelOf } from './floor.js';
import { movesAs } from './movement.js';
import { furthestDownOf, standingOf, tallnessAt } from './stance.js';
import { bearsOnFeet, supportOf } from './support.js';

/** Metres within which all soles lie when a body stands square. */
const FLAT_FEET = 0.02;
/** Metres within which a standing sole holds its height. */
const STEADY_BAND = 0.015;
/** Metres by which soles estimated from joints may be off: if the rest pose stands on the floor, and if nothing shows how thick a foot is. */
const [SOLE_DOUBT, UNKNOWN_SOLE_DOUBT] = [0.005, 0.025];
/** Hips between these shares of their rest height are neither in a crouch nor over legs that hang. */
const [LEAST_STANCE, TALLEST_STANCE] = [0.85, 1.03];

export interface Footing {
  /** The height above the floor at which the body bears its weight: low among its standing frames, brief dips aside. */
  level: number;
  /** The share of all frames on which the body stands steadily at that level. */
  steadiness: number;
  /** How far `level` may be wrong because the soles are estimated from joints, in world units. */
  doubt: number;
}

/** Undefined if the body is seldom on its feet. */
export const footingOf = lazy((clip: SampledClip): Footing | undefined => {
  const { character, frames } = clip;
  const level = stanceLevelOf(clip);
  if (level === undefined) return undefined;
  const heights = furthestDownOf(clip);
  const scale = scaleOf(character);
  const soleDoubt = restsOnFloor(character) ? SOLE_DOUBT : UNKNOWN_SOLE_DOUBT;
  return {
    level: level - floorOf(clip).value,
    steadiness: shareWhere(frames, (frame) => Math.abs(heights[frame] - level) < STEADY_BAND * scale),
    doubt: lowestOf(clip).basis === 'vertices' ? 0 : soleDoubt * scale,
  };
});

/**
 * How far under the floor the character stands as a clip begins or ends, if it stands there at nearly full height
 * and is lowered as a whole. This is how a jump or a fall shows where it takes the floor to be.
 */
export function sunkAtEnds(clip: SampledClip): number {
  const { heights } = lowestOf(clip);
  if (feetOf(clip.character).length === 0) return 0;
  const depths = [0, clip.frames - 1].flatMap((frame) => {
    const tall = tallnessAt(clip, frame);
    const flat = footTracksOf(clip).every(
      (foot) => foot.heights[frame] < heights[frame] + FLAT_FEET * scaleOf(clip.character),
    );
    return standingOf(clip)[frame] && flat && tall > LEAST_STANCE && tall < TALLEST_STANCE
      ? [floorOf(clip).value - heights[frame]]
      : [];
  });
  return depths.length > 0 ? Math.min(...depths) : 0;
}

/** Metres from the floor within which a body that leaves it stands on it, and the share of a clip for which it must. */
const [ON_FLOOR, LEAST_ON_FLOOR] = [0.05, 0.25];

/** Whether the hips stay at one height from a frame on. */
export function hasLevelHips({ character, motion }: SampledClip, from = 0): boolean {
  const path = motion.path(bodyOf(character).hips).subarray(3 * from);
  return path.every((value, at) => at % 3 !== 1 || Math.abs(value - path[1]) < ON_FLOOR * scaleOf(character));
}

export function isOnFloorAt(clip: SampledClip, frame: number): boolean {
  return furthestDownOf(clip)[frame] - floorOf(clip).value < ON_FLOOR * scaleOf(clip.character);
}

/** Whether the feet are put down at all: they bear the body, or it jumps from the floor or lands on it. */
export function hasContacts(clip: SampledClip): boolean {
  if (bearsOnFeet(clip)) return true;
  if (clip.facts.support || supportOf(clip).value !== 'airborne' || !movesAs(clip, 'action')) return false;
  const [heights, near] = [furthestDownOf(clip), ON_FLOOR * scaleOf(clip.character)];
  const stands = (frame: number): boolean =>
    standingOf(clip)[frame] === 1 && Math.abs(heights[frame] - floorOf(clip).value) < near;
  return shareWhere(clip.frames, stands) > LEAST_ON_FLOOR;
}
