import { lazy } from '../base/lazy.js';
import { bodyOf, scaleOf } from './body.js';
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

/** Undefined if the body is seldom on its feet. */
export const footingOf = lazy((clip: Performance): Footing | undefined => {
  const { character, frames } = clip;
  const { heights, basis } = lowestOf(clip);
  const standing = standingOf(clip);
  const upright = heights.filter((_, frame) => standing[frame] === 1);
  if (upright.length < 0.3 * frames) return undefined;
  const level = quantile(upright, 0.3);
  const scale = scaleOf(character);
  return {
    level: level - floorOf(clip).value,
    steadiness: shareWhere(
      frames,
      (frame) => standing[frame] === 1 && Math.abs(heights[frame] - level) < 0.015 * scale,
    ),
    doubt: (basis === 'vertices' ? 0 : restsOnFloor(character) ? 0.01 : 0.025) * scale,
    isCharacter:
      character.model.skins.length > 0 ||
      feetOf(character).length > 0 ||
      restsOnFloor(character) ||
      clip.facts.floor !== undefined,
  };
});
