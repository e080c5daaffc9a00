import { declared, type Inference } from '../base/inference.js';
import { lazy } from '../base/lazy.js';
import { highest, median, quantile, shareWhere } from '../base/series.js';
import { orientationOf } from '../measure/heading.js';
import { lowestOf } from '../measure/lowest.js';
import type { SampledClip, Support } from '../measure/sampled-clip.js';
import { bodyOf } from '../rig/body.js';
import { feetOf, restsOnFloor } from '../rig/feet.js';
import { referencePosition } from '../rig/reference-pose.js';
import { isHumanoid } from '../rig/roles.js';
import { scaleOf, sizeOf } from '../rig/size.js';
import { nameOf } from './clip-name.js';
import { footTracksOf } from './contacts.js';
import { likelyFloors, ORIGIN } from './floor.js';
import { perFile } from './per-file.js';
import { movesAtAll } from './significance.js';

/** A foot within this share of the character’s size of the lowest point is what it stands on. */
const FOOT_IS_LOWEST = 0.05;
/** The cosine of the trunk’s greatest tilt on its feet: people stoop by 70 degrees. */
const HUMANOID_UPRIGHT = 0.35;
/** The same for other bodies, whose trunks stay within 37 degrees of how they rest. */
const CREATURE_UPRIGHT = 0.8;
/** Hips under this share of their rest height are sitting or lying. */
const LOWEST_HIPS = 0.4;
/** A body within this share of its size of one height does not bob. */
const HELD_HEIGHT = 0.003;
/** And on this share of frames, it stands. */
const HELD_SHARE = 0.6;
/** A clip on its feet in this share of frames is grounded. */
const GROUNDED_SHARE = 0.5;
/** On its feet in this share, it never leaves them. */
const ALWAYS = 0.95;
/** Hips lower than this share of their rest height are in a crouch or a landing. */
export const LEAST_STANCE = 0.85;
/** Hips higher than this share of it hang over stretched legs, in the air. */
export const TALLEST_STANCE = 1.03;
/** A body on its feet in a smaller share of frames does not show where the floor is. */
const LEAST_STANDING = 0.3;
/** Even a sprint is on the ground for this share of its cycle. */
const STANCE_QUANTILE = 0.1;
/** Metres above that within which a gait’s sole still bears weight. */
const STANCE_BAND = 0.035;

/** Per frame, 1 if the body is on its feet in posture, wherever the floor may be: trunk up, hips high, a foot lowest. */
export const standingOf = lazy((clip: SampledClip): Uint8Array => {
  const { character, motion, frames } = clip;
  const { hips, bounds } = bodyOf(character);
  const { heights } = lowestOf(clip);
  const { uprightness } = orientationOf(clip);
  const feet = footTracksOf(clip);
  const near = FOOT_IS_LOWEST * sizeOf(character).value;
  const carrier = character.roles.joints.get('leftUpperLeg') ?? hips;
  const hipHeight = carrier < 0 ? 0 : referencePosition(character, carrier).y - bounds.min[1];
  const path = carrier < 0 ? undefined : motion.path(carrier);
  return new Uint8Array(frames).map((_, frame) => {
    if (uprightness[frame] < (isHumanoid(character.roles) ? HUMANOID_UPRIGHT : CREATURE_UPRIGHT)) return 0;
    return Number(
      feet.length === 0 ||
        !path ||
        (feet.some((foot) => foot.heights[frame] < heights[frame] + near) &&
          path[frame * 3 + 1] - heights[frame] >= LOWEST_HIPS * hipHeight),
    );
  });
});

/** The height of the hips over the body's lowest point on a frame, as a share of what it is at rest. */
export function tallnessAt(clip: SampledClip, frame: number): number {
  const { hips, bounds } = bodyOf(clip.character);
  const atRest = referencePosition(clip.character, hips).y - bounds.min[1];
  return (clip.motion.path(hips)[frame * 3 + 1] - lowestOf(clip).heights[frame]) / atRest;
}

/** Whether the lowest point keeps one height. Whatever flies or swims also bobs. */
function holdsHeight(clip: SampledClip): boolean {
  const { heights } = lowestOf(clip);
  const [level, band] = [median(heights), HELD_HEIGHT * sizeOf(clip.character).value];
  return shareWhere(clip.frames, (frame) => Math.abs(heights[frame] - level) < band) > HELD_SHARE;
}

/** Whether a hand is over the head's base for most of the clip, as when the body hangs or climbs. */
function holdsOn({ character: { roles }, motion, frames }: SampledClip): boolean {
  if (!isHumanoid(roles)) return false;
  const [head, ...hands] = (['head', 'leftHand', 'rightHand'] as const).map((role) =>
    motion.path(roles.joints.get(role) as number),
  );
  return shareWhere(frames, (frame) => hands.some((hand) => hand[frame * 3 + 1] > head[frame * 3 + 1])) > HELD_SHARE;
}

/** Whether the motion is that of a body that bears its weight on its legs from start to end, whatever the name says. */
export const plainlyStands = lazy((clip: SampledClip): boolean => {
  const standing = standingOf(clip);
  if (feetOf(clip.character).length === 0 || shareWhere(clip.frames, (at) => standing[at] === 1) < ALWAYS) return false;
  const tallness = median(Array.from(standing, (_, frame) => tallnessAt(clip, frame)));
  return tallness > LEAST_STANCE && tallness < TALLEST_STANCE && holdsHeight(clip) && !holdsOn(clip);
});

export const supportOf = lazy((clip: SampledClip): Inference<Support> => {
  if (clip.facts.support) return declared(clip.facts.support);
  const name = nameOf(clip);
  const claim = name.airborne ?? name.lying;
  // A jump or a fall may be one held pose that the game moves, so only an idle or a gait on foot can belie its name.
  const belied = /^(hover|float)/.test(claim ?? '')
    ? holdsHeight(clip) || /^(walk|run|jog)/.test(name.gait ?? '')
    : claim && claim !== name.gait && (name.idle ?? name.gait) && !name.action && plainlyStands(clip);
  if (claim && !belied && name.airborne) return { value: 'airborne', evidence: `the name says "${claim}"` };
  const standing = standingOf(clip);
  const share = shareWhere(clip.frames, (frame) => standing[frame] === 1);
  const evidence = `on its feet in ${Math.round(share * 100)}% of frames`;
  if (claim && !belied) return { value: 'lying', evidence: `the name says "${claim}"; ${evidence}` };
  if (share >= GROUNDED_SHARE)
    return { value: 'grounded', evidence: claim ? `${evidence}, though the name says "${claim}"` : evidence };
  const upright = name.seated || name.transition || name.action ? undefined : (name.gait ?? name.idle);
  return upright
    ? { value: 'lying', evidence: `${evidence}, though the name says "${upright}"`, sure: false }
    : { value: 'lying', evidence };
});

/** Whether the clip is held to the floor: it is grounded, or is named so and has a body that is made to stand. */
export function bearsOnFloor(clip: SampledClip): boolean {
  const { value, sure } = supportOf(clip);
  return value === 'grounded' || (sure === false && (isHumanoid(clip.character.roles) || restsOnFloor(clip.character)));
}

/** Per frame, the lowest that the body may reach: without a mesh, toes that have no joint count too. */
export const furthestDownOf = lazy((clip: SampledClip): Float32Array => {
  const { heights, basis } = lowestOf(clip);
  return basis === 'vertices'
    ? heights
    : heights.map((height, frame) => Math.min(height, ...footTracksOf(clip).map((foot) => foot.heights[frame])));
});

/** The world height at which the body bears its weight, brief dips aside. Undefined if it is seldom on its feet. */
export const stanceLevelOf = lazy((clip: SampledClip): number | undefined => {
  const standing = standingOf(clip);
  const heights = furthestDownOf(clip);
  const upright =
    supportOf(clip).sure === false && bearsOnFloor(clip)
      ? heights
      : heights.filter((_, frame) => standing[frame] === 1);
  if (upright.length < LEAST_STANDING * clip.frames) return undefined;
  // Most gaits are in the air for much of their cycle, so only the low frames count. A walk always has a foot down.
  const { gait } = nameOf(clip);
  const leavesFloor = gait && !(gait.startsWith('walk') && lowestOf(clip).basis === 'vertices');
  const ceiling = leavesFloor ? quantile(upright, STANCE_QUANTILE) + STANCE_BAND * scaleOf(clip.character) : Infinity;
  return median(upright.filter((height) => height <= ceiling));
});

/** The heights at which a file's clips stand. Poses are left out: one may be a copy of the rest pose, or in mid-air. */
export const fileStancesOf = perFile((clips): number[] =>
  clips.flatMap((clip) => {
    const isSeated = nameOf(clip).seated && !plainlyStands(clip);
    const counts = bearsOnFloor(clip) && !isSeated && !nameOf(clip).additive && (movesAtAll(clip) || nameOf(clip).idle);
    return (counts ? stanceLevelOf(clip) : undefined) ?? [];
  }),
);

/** So many clips of a creature outvote its rest pose on where the floor is. */
const MANY_CLIPS = 6;

const fileFloorsOf = perFile(([clip]) => likelyFloors(clip.character, fileStancesOf(clip)));

/** World height of the floor. Where the file bears out two equally, it is the one that this clip is nearer to. */
export const floorOf = lazy((clip: SampledClip): Inference<number> => {
  if (clip.facts.floor !== undefined) return declared(clip.facts.floor);
  // A person's soles show the floor. A creature's rest pose may be one that none of its many clips stands in.
  const isOutvoted = !isHumanoid(clip.character.roles) && clip.character.model.clips.length >= MANY_CLIPS;
  const floors = restsOnFloor(clip.character) && !isOutvoted ? [ORIGIN] : fileFloorsOf(clip);
  if (floors.length === 1) return floors[0];
  const level = stanceLevelOf(clip) ?? median(lowestOf(clip).heights);
  return highest(floors, ({ value }) => -Math.abs(value - level)) ?? ORIGIN;
});
