import type { Inference } from '../base/inference.js';
import { chanceOf, declared, measured, SURE } from '../base/inference.js';
import { lazy } from '../base/lazy.js';
import { highest, median, quantile } from '../base/series.js';
import { lowestOf } from '../measure/lowest.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { bodyOf } from '../rig/body.js';
import { feetOf, restsOnFloor } from '../rig/feet.js';
import { isHumanoid } from '../rig/roles.js';
import { scaleOf, sizeOf } from '../rig/size.js';
import { activityOf } from './activity.js';
import { isRun, movementOf, movesAs } from './movement.js';
import { perFile } from './per-file.js';
import { furthestDownOf, standingOf } from './stance.js';
import { supportOf } from './support.js';

/** Metres, at the reference height, within which two stances are on one floor. */
const SAME_FLOOR = 0.04;
/** Bare joints that reach this share of the size under the origin were not built to stand on it. */
const BUILT_AROUND_MIDDLE = 0.35;
/** A body on its feet in a smaller share of frames does not show where the floor is. */
const LEAST_STANDING = 0.3;
/** Even a sprint is on the ground for this share of its cycle. */
export const STANCE_QUANTILE = 0.1;
/** Metres above that within which a gait’s sole still bears weight. */
const STANCE_BAND = 0.035;
/** So many clips of a creature outvote its rest pose on where the floor is. */
const MANY_CLIPS = 6;
/** Within this share of the character's size, the origin may be the floor as well as the height that was inferred. */
const NEAR_ORIGIN = 0.1;

const ORIGIN = measured(0, 'the origin, where glTF puts the floor');

/** The world height at which the body bears its weight, brief dips aside. Undefined if it is seldom on its feet. */
export const stanceLevelOf = lazy((clip: SampledClip): number | undefined => {
  const standing = standingOf(clip);
  const heights = furthestDownOf(clip);
  const bears = chanceOf(supportOf(clip), 'grounded') > SURE;
  const onFeet = heights.filter((_, frame) => standing[frame] === 1);
  const upright = onFeet.length >= LEAST_STANDING * clip.frames ? onFeet : bears ? heights : undefined;
  if (!upright) return undefined;
  // A run is in the air for much of its cycle, and bare joints rise as a foot rolls, so only the low frames count.
  const rises = isRun(clip) || (movesAs(clip, 'stride') && lowestOf(clip).basis === 'joints');
  const ceiling = rises ? quantile(upright, STANCE_QUANTILE) + STANCE_BAND * scaleOf(clip.character) : Infinity;
  return median(upright.filter((height) => height <= ceiling));
});

/** The heights at which a file's clips stand. Poses are left out: one may be a copy of the rest pose, or in mid-air. */
const stancesOf = perFile((clips): number[] =>
  clips.flatMap((clip) => {
    const { value } = activityOf(clip);
    const counts =
      value === 'pose' ? chanceOf(movementOf(clip), 'idle') > SURE : value !== 'additive' && value !== 'leftover';
    return (counts && supportOf(clip).value === 'grounded' ? stanceLevelOf(clip) : undefined) ?? [];
  }),
);

/** The height at which most of a file's clips stand, if at least two agree: how many do, and their share of those that stand. */
export const sharedLevelOf = perFile(([clip]): { value: number; clips: number; share: number } | undefined => {
  const sorted = stancesOf(clip).toSorted((a, b) => a - b);
  const width = SAME_FLOOR * scaleOf(clip.character);
  let [best, from] = [[0, 0], 0];
  for (const [to, level] of sorted.entries()) {
    while (level - sorted[from] > width) from++;
    if (to + 1 - from > best[1] - best[0]) best = [from, to + 1];
  }
  const together = sorted.slice(...best);
  return together.length >= 2
    ? { value: median(together), clips: together.length, share: together.length / sorted.length }
    : undefined;
});

/**
 * The floors that the file's clips bear out best. Many models do not have their origin at the soles, and many are saved
 * in a pose, so the origin, the soles at rest and the height that the clips share are put to the vote.
 */
const votedFloorsOf = perFile(([clip]): Inference<number>[] => {
  const { character } = clip;
  const { bounds, clusters } = bodyOf(character);
  const [sole, size] = [bounds.min[1], sizeOf(character).value];
  const votes = ({ value }: Inference<number>): number =>
    stancesOf(clip).filter((level) => Math.abs(level - value) < SAME_FLOOR * scaleOf(character)).length;
  // Without a mesh the lowest joint is only near the sole, so a small offset says nothing.
  const showsSole = clusters.length > 0 || Math.abs(sole) > BUILT_AROUND_MIDDLE * size;
  const built = showsSole ? [ORIGIN, measured(sole, 'the lowest point of the body at rest')] : [ORIGIN];
  const most = votes(highest(built, votes) ?? ORIGIN);
  const shared = sharedLevelOf(clip);
  const isNear = shared && built.some(({ value }) => Math.abs(value - shared.value) < size);
  if (isNear && shared.clips > 2 * most)
    return [measured(shared.value, `the height at which ${shared.clips} of the file’s clips stand`)];
  return built.filter((floor) => votes(floor) === most);
});

/** Only feet, or a body that rests on its origin, show a floor; bare joints do not show where a creature's feet end. */
function confidenceIn(clip: SampledClip, floor: number): number {
  const { character } = clip;
  const isShown =
    restsOnFloor(character) ||
    isHumanoid(character.roles) ||
    character.facts.subject ||
    clip.facts.support === 'grounded';
  if (!isShown && (feetOf(character).length === 0 || lowestOf(clip).basis === 'joints')) return 0.05;
  const level = floor === 0 ? floor : (stanceLevelOf(clip) ?? floor);
  const isBetween =
    Math.abs(floor) < NEAR_ORIGIN * sizeOf(character).value && level > Math.min(floor, 0) && level < Math.max(floor, 0);
  // Where a creature is off its origin, only the clips that agree show where it is meant to stand.
  const isBorneOut = isShown || sharedLevelOf(clip) !== undefined;
  // A garment's lowest point is no sole.
  const { clusters, drivers } = bodyOf(character);
  if (clusters.length > 0 && isHumanoid(character.roles) && !feetOf(character).some(({ joint }) => drivers.has(joint)))
    return 0.4;
  return isBetween || !isBorneOut ? 0.7 : 0.95;
}

/** World height of the floor. Where the file bears out two equally, it is the one that this clip is nearer to. */
export const floorOf = lazy((clip: SampledClip): Inference<number> => {
  const { character, facts } = clip;
  if (facts.floor !== undefined) return declared(facts.floor);
  if (facts.isGrounded) {
    const value = stanceLevelOf(clip) ?? median(lowestOf(clip).heights);
    return { value, evidence: 'the engine stands the clip on the floor', confidence: 1, source: 'engine' };
  }
  // A person's soles show the floor. A creature's rest pose may be one that none of its many clips stands in.
  const isOutvoted = !isHumanoid(character.roles) && character.model.clips.length >= MANY_CLIPS;
  const floors = restsOnFloor(character) && !isOutvoted ? [ORIGIN] : votedFloorsOf(clip);
  const level = floors.length > 1 ? (stanceLevelOf(clip) ?? median(lowestOf(clip).heights)) : 0;
  const floor = highest(floors, ({ value }) => -Math.abs(value - level)) ?? ORIGIN;
  return { ...floor, confidence: confidenceIn(clip, floor.value) };
});
