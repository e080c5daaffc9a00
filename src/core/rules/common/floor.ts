import { length } from '../../base/text.js';
import type { SampledClip } from '../../measure/sampled-clip.js';
import { hasKnownFloor } from '../../profile/assumptions.js';
import { floorOf, sharedLevelOf } from '../../profile/floor.js';
import { kindOf } from '../../profile/kind.js';
import { takesStairs } from '../../profile/stairs.js';
import { hasFloor, subjectOf } from '../../profile/subject.js';
import { bodyOf } from '../../rig/body.js';
import type { Waiver } from '../api/fault.js';
import { inapplicable, UNLIKELY } from '../api/fault.js';
import type { Skip } from '../api/finding.js';
import { sharedByAllClips } from './waivers.js';

// What the rules about the floor share.

/** Why the floor cannot be judged for this clip, if it cannot. */
export function withoutFloor(clip: SampledClip): Skip | undefined {
  if (bodyOf(clip.character).joints.length === 0) return inapplicable('the file has no mesh and no joints');
  if (kindOf(clip).value === 'additive') return inapplicable('an additive clip has no place on the floor');
  if (takesStairs(clip))
    return { skipped: 'it goes to another level on planted feet, so its floor is at no one height' };
  const { chance, setting } = hasKnownFloor(clip);
  if (chance >= UNLIKELY) return undefined;
  return setting === 'subject' || !hasFloor(clip.character)
    ? inapplicable(`the subject (${subjectOf(clip.character).value}) has no floor`)
    : { skipped: 'it does not rest on the origin, and has no feet with a mesh, so nothing shows a floor' };
}

/** A file's clips agree if this share of them do. */
const NEARLY_ALL = 0.8;

/** An offset that all of a file's clips share is one that the game makes up for. `offset` and `within` are in world units. */
export function sharedOffset(clip: SampledClip, offset: number, within: number): Waiver | undefined {
  const shared = clip.facts.floor === undefined ? sharedLevelOf(clip) : undefined;
  if (!shared || shared.share < NEARLY_ALL) return undefined;
  const usual = shared.value - floorOf(clip).value;
  const isAlike = Math.abs(usual - offset) < within && usual / offset > 0.5;
  return isAlike
    ? sharedByAllClips(
        `${shared.clips} clips stand ${length(Math.abs(usual))} ${usual < 0 ? 'under' : 'over'} the floor`,
      )
    : undefined;
}
