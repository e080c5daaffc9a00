import { lazy } from '../base/lazy.js';
import { shareWhere } from '../base/series.js';
import { lowestOf } from '../measure/lowest.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { bodyOf } from '../rig/body.js';
import type { Character } from '../rig/character.js';
import { feetOf, restsOnFloor } from '../rig/feet.js';
import { isHumanoid } from '../rig/roles.js';
import { scaleOf, sizeOf } from '../rig/size.js';
import { nameOf } from './clip-name.js';
import { footTracksOf } from './contacts.js';
import { sharedLevel } from './floor.js';
import { kindOf } from './kind.js';
import { perFile } from './per-file.js';
import {
  fileStancesOf,
  floorOf,
  furthestDownOf,
  LEAST_STANCE,
  stanceLevelOf,
  standingOf,
  supportOf,
  TALLEST_STANCE,
  tallnessAt,
} from './stance.js';
import { hasFloor, subjectOf } from './subject.js';

/** Metres within which all soles lie when a body stands square. */
const FLAT_FEET = 0.02;
/** Metres within which a standing sole holds its height. */
const STEADY_BAND = 0.015;
/** Metres by which soles estimated from joints may be off, if the rest pose stands on the floor. */
const SOLE_DOUBT = 0.005;
/** And if it does not, so that nothing shows how thick a foot is. */
const UNKNOWN_SOLE_DOUBT = 0.025;
/** A file's clips agree if this share of them do. */
const NEARLY_ALL = 0.8;

/**
 * An offset that all of a file's clips share is one the game can make up for, up to this many blocking limits. Soles
 * show the floor; claws and tips of legs hardly do.
 */
export function sharedLeewayOf({ roles }: Character): number {
  return isHumanoid(roles) ? 1.5 : 3;
}

/** Why the floor cannot be judged for this clip, if it cannot. */
export function floorUnknown(clip: SampledClip): string | undefined {
  const { character, facts } = clip;
  if (bodyOf(character).joints.length === 0) return 'the file has no mesh and no joints';
  if (kindOf(clip).value === 'additive') return 'an additive clip has no place on the floor';
  if (facts.floor !== undefined || facts.support === 'grounded') return undefined;
  const { value: subject, sure } = subjectOf(character);
  if (!hasFloor(character) && sure !== false) return `the subject (${subject}) has no floor`;
  if (restsOnFloor(character) || isHumanoid(character.roles) || character.facts.subject) return undefined;
  if (feetOf(character).length === 0) return 'it has no feet and does not rest on the origin, so nothing shows a floor';
  return lowestOf(clip).basis === 'joints'
    ? 'it has no mesh and does not rest on the origin, so nothing shows where its feet end'
    : undefined;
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
    isCharacter:
      character.model.skins.length > 0 ||
      feetOf(character).length > 0 ||
      restsOnFloor(character) ||
      clip.facts.floor !== undefined,
  };
});

/** How far over the floor all of the file's clips stand, if there are several and they agree. Negative under it. */
export function sharedOffsetOf(clip: SampledClip): number | undefined {
  const shared = clip.facts.floor === undefined ? agreedLevelOf(clip) : undefined;
  return shared === undefined ? undefined : shared - floorOf(clip).value;
}

const agreedLevelOf = perFile(([clip]): number | undefined => {
  const stances = fileStancesOf(clip);
  const shared = sharedLevel(clip.character, stances);
  return shared && shared.clips >= NEARLY_ALL * stances.length ? shared.value : undefined;
});

/** Whether the clip is a held pose that does not claim to stand: it may be from mid-air, or be added to another. */
export function isLoosePose(clip: SampledClip): boolean {
  const name = nameOf(clip);
  const stands = !name.pose && (name.idle ?? name.gait) && supportOf(clip).value === 'grounded';
  return kindOf(clip).value === 'pose' && !clip.facts.support && !stands;
}

/** Within this share of the character's size, the origin may be the floor as well as the height that was inferred. */
const NEAR_ORIGIN = 0.1;

/** Whether the clip stands between the inferred floor and an origin near it, so that either may be the one meant. */
export function isBetweenFloors(clip: SampledClip): boolean {
  const floor = floorOf(clip).value;
  const isNear = clip.facts.floor === undefined && Math.abs(floor) < NEAR_ORIGIN * sizeOf(clip.character).value;
  const level = stanceLevelOf(clip) ?? floor;
  return isNear && level > Math.min(floor, 0) && level < Math.max(floor, 0);
}
