import * as z from 'zod';
import { highest, median, quantile, rangesWhere } from '../base/series.js';
import { length } from '../base/text.js';
import { setOnFloor } from '../edit/placement.js';
import { lowestOf } from '../measure/lowest.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import type { Assumption } from '../profile/assumptions.js';
import { hasKnownFloor, isPlayedWhole, onFeet, unseated } from '../profile/assumptions.js';
import { footTracksOf } from '../profile/contacts.js';
import { floorOf } from '../profile/floor.js';
import { type Footing, footingOf, sunkAtEnds } from '../profile/ground.js';
import { kindOf } from '../profile/kind.js';
import { isRun, movesAs } from '../profile/movement.js';
import { standingOf } from '../profile/stance.js';
import { bearsOnFeet, supportOf } from '../profile/support.js';
import { bodyOf } from '../rig/body.js';
import { feetOf } from '../rig/feet.js';
import { isHumanoid } from '../rig/roles.js';
import { scaleOf, sizeOf } from '../rig/size.js';
import type { Fault } from './api/fault.js';
import { defineBuiltIn, LARGE, sized, VISIBLE } from './api/fault.js';
import { sharedOffset, withoutFloor } from './common/floor.js';
import { asNamed, heldPose } from './common/waivers.js';

const options = z.strictObject({
  maxDepth: z.number().nonnegative().default(0.02).describe('Metres under the floor that are not reported.'),
  blockDepth: z
    .number()
    .positive()
    .default(0.065)
    .describe('The depth at which standing blocks; a brief dip of the whole body blocks at twice this.'),
  blockHeights: z
    .number()
    .positive()
    .default(2)
    .describe(
      'The depth, in the character’s own heights, that blocks in any clip; a humanoid’s origin blocks at twice this.',
    ),
});

/** A creature rocks on a round base, claws or stiff legs, which animators let sink this much further; and one with no feet, as much again. */
const CREATURE_LEEWAY = 1.25;
/** A foot of a run is up again before this much further depth shows. */
const RUN_LEEWAY = 1.2;
/** A passing overlap shows at this many blocking depths; in a cycle, seen again and again, at half as many unless it is a toe's; in an idle, at one. */
const DEEP = 3;

/** Says once that the file stands somewhere other than on its origin. */
function originFindings(clip: SampledClip, { maxDepth, blockHeights }: z.output<typeof options>): Fault[] {
  const { value: floor, evidence } = floorOf(clip);
  const limit = maxDepth * scaleOf(clip.character);
  if (clip.facts.floor !== undefined || Math.abs(floor) <= limit) return [];
  // In a scene of several characters, each stands where it was put.
  const heights = clip.character.name ? 0 : Math.abs(floor) / sizeOf(clip.character).value;
  return [
    {
      size: sized(heights, isHumanoid(clip.character.roles) ? heights / (2 * blockHeights) : 0),
      code: 'origin',
      wholeFile: true,
      value: Math.abs(floor),
      limit,
      unit: 'm',
      message: `the character stands ${length(Math.abs(floor))} ${floor < 0 ? 'under' : 'over'} its origin (${evidence})`,
      hint: 'Clips are judged against that height. Move the origin to the soles, or declare the "floor" height.',
    },
  ];
}

/** A sunk body is that deep for this share of the clip at least, even in a run. A toe that dips as it pushes off is not. */
const HELD_SHARE = 0.3;

/** How much too low the body stands, in world units: the least that its stance and its soles show. */
function sinkingOf(clip: SampledClip, { level }: Footing): number {
  const { heights } = lowestOf(clip);
  const floor = floorOf(clip).value;
  // An action that sets out from the floor, or comes back to it, knows where the floor is.
  const atEnds = movesAs(clip, 'action') ? floor - Math.max(heights[0], heights[clip.frames - 1]) : Infinity;
  // A staff or a tail that reaches under the floor is not what the body stands on.
  const feet = footTracksOf(clip);
  const soles = heights.map((height, frame) =>
    feet.length > 0 ? Math.min(...feet.map((foot) => foot.heights[frame])) : height,
  );
  // A kneeling body may have one toe under the floor. A sunk one has most of its feet there, or one of them deep.
  const depths = feet.map((foot) => floor - quantile(foot.heights, 0)).sort((a, b) => b - a);
  const ofFeet = feet.length > 0 ? Math.max(2 * depths[feet.length >> 1], depths[0] / DEEP) : Infinity;
  return Math.max(Math.min(-level, 2 * atEnds, ofFeet, 1.25 * (floor - quantile(soles, HELD_SHARE))), 0);
}

/** The size of a passing overlap on `frame`. A toe or a paw dips alone; a body that drops takes its hips and all its feet along. */
function dipSize(clip: SampledClip, frame: number, depth: number, limit: number, blockDepth: number): number {
  const { joints, basis } = lowestOf(clip);
  const floor = floorOf(clip).value;
  const hips = hipHeights(clip);
  const drops =
    standingOf(clip)[frame] === 1 &&
    median(hips) - hips[frame] > depth / 2 &&
    footTracksOf(clip).every((foot) => floor - foot.heights[frame] > limit);
  const [isIdle, isAction] = [movesAs(clip, 'idle'), movesAs(clip, 'action')];
  const isToe = feetOf(clip.character).some(({ nodes }) => nodes.includes(joints[frame]));
  const isHuman = isHumanoid(clip.character.roles);
  const passing = blockDepth * (isIdle ? 1 : isAction || isToe ? DEEP : DEEP / 2);
  const dropped =
    isIdle && isHuman && basis === 'vertices' ? 1.4 * limit : isToe && isHuman ? 2 * blockDepth : 2.5 * limit;
  return sized(
    depth / (drops ? Math.min(dropped, passing) : passing),
    drops && !isAction && !isRun(clip) ? depth / (2 * blockDepth) : 0,
  );
}

/** Seconds for which a foot must stay under to be no passing dip, and the blocking depths at which that shows in a humanoid's cycle, and elsewhere. */
const [LASTING, STEPS_THROUGH, PLUNGES] = [0.2, 1.4, 3.5];

/** The size of a foot's going through the floor and staying there, beyond the level that the clip keeps otherwise. */
function plungeSize(clip: SampledClip, blockDepth: number): number {
  const width = Math.round(LASTING * clip.fps) + 1;
  const { heights } = lowestOf(clip);
  const level = Math.min(floorOf(clip).value, Math.max(heights[0], quantile(heights, 1 - HELD_SHARE)));
  let deepest = 0;
  for (const foot of footTracksOf(clip)) {
    for (let from = 0; from + width <= clip.frames; from++) {
      if (level - foot.heights[from] > deepest)
        deepest = Math.max(deepest, level - Math.max(...foot.heights.subarray(from, from + width)));
    }
  }
  const isWatched = isHumanoid(clip.character.roles) && !movesAs(clip, 'action');
  return sized(deepest / (blockDepth * (isWatched ? STEPS_THROUGH : PLUNGES)));
}

function hipHeights({ motion, character }: SampledClip): Float32Array {
  return motion.path(Math.max(bodyOf(character).hips, 0)).filter((_, at) => at % 3 === 1);
}

/** A body that goes from the floor to another level, or comes from one, is meant to be under it. */
function changesLevel(clip: SampledClip): boolean {
  const [{ heights }, hips, size] = [lowestOf(clip), hipHeights(clip), sizeOf(clip.character).value];
  const visitsFloor = floorOf(clip).value - Math.max(heights[0], heights[clip.frames - 1]) < size;
  return visitsFloor && Math.abs(hips[clip.frames - 1] - hips[0]) > size;
}

export default defineBuiltIn({
  id: 'ground-penetration',
  summary: 'The body goes through the floor.',
  reports:
    'The lowest deformed vertex of the body (the lowest joint, without a mesh) under the floor; once for a file, an origin that is not at the soles.',
  blocks:
    'Standing or walking sunk into the floor, any clip far under it, and a humanoid’s origin far from its soles. Deep dips warn; toes that dip, falls, rolls and seated clips are info.',
  options,
  check({ sampled: clip, options: limits }) {
    const skipped = withoutFloor(clip);
    if (skipped) return skipped;
    const { heights, joints, basis } = lowestOf(clip);
    const floor = floorOf(clip).value;
    const scale = scaleOf(clip.character);
    const footing = footingOf(clip);
    const doubt = footing?.doubt ?? 0;
    const limit = limits.maxDepth * scale + doubt;
    const frame = highest(heights.keys(), (at) => -heights[at]) ?? 0;
    const depth = floor - heights[frame];
    const origin = originFindings(clip, limits);
    if (!(depth > limit)) return origin;

    const leeway = isHumanoid(clip.character.roles)
      ? 1
      : CREATURE_LEEWAY ** (feetOf(clip.character).length > 0 ? 1 : 2);
    const blockDepth = Math.max(limits.blockDepth * leeway * scale + doubt, limit);
    const joint = clip.jointName(joints[frame]);
    const what = basis === 'vertices' ? `the mesh at ${joint}` : `${joint} (by joints; there is no mesh)`;
    const under = (size: number, support: Assumption[], more: Partial<Fault>): Fault => ({
      size,
      assumes: [hasKnownFloor(clip), ...support],
      waivers: () => [asNamed(clip, 'vanishing'), heldPose(clip)],
      frame,
      joint,
      value: depth,
      limit,
      unit: 'm',
      ranges: rangesWhere(clip.frames, (at) => floor - heights[at] > limit),
      message: `${what} is ${length(depth)} under the floor (limit ${length(limit)})`,
      hint: 'Lift the pose on these frames if the overlap shows in the game.',
      ...more,
    });

    const buried = changesLevel(clip) ? 0 : depth / (limits.blockHeights * sizeOf(clip.character).value);
    if (buried > 1) {
      const hint = 'Check the unit and the up axis of the translation keys, and the skin of that joint.';
      return [...origin, under(sized(buried, buried), [], { hint, waivers: () => [asNamed(clip, 'ending')] })];
    }
    const isGrounded = footing !== undefined && bearsOnFeet(clip);
    const lowBy = isGrounded
      ? sinkingOf(clip, footing)
      : kindOf(clip).value === 'loop' || clip.facts.support
        ? 0
        : sunkAtEnds(clip);
    // Claws, paws and bare joints show the floor less exactly than a sole does.
    const seen = (doubt === 0 && isHumanoid(clip.character.roles) ? 1.7 : 2.5) * limit;
    const isSteady = isGrounded && footing.steadiness > 0.5;
    const stance = under(
      sized(isSteady ? lowBy / seen : 0, lowBy / (blockDepth * (isRun(clip) ? RUN_LEEWAY : 1))),
      [isGrounded ? onFeet(clip) : unseated(clip)],
      {
        waivers: () => [heldPose(clip), sharedOffset(clip, -lowBy, blockDepth)],
        message: `${what} is ${length(depth)} under the floor (limit ${length(limit)}); the character stands ${length(lowBy)} too low`,
        hint: 'Raise the root, or declare the "floor" height if it is meant to stand there.',
        fixable: lowBy > blockDepth,
      },
    );
    // A body that ends up lying is in the floor if its hips are, and not only a limb.
    const last = clip.frames - 1;
    const lies = hipHeights(clip)[last] < floor + limit ? (floor - heights[last]) / (DEEP * blockDepth) : 0;
    const overlap = isGrounded
      ? under(
          dipSize(clip, frame, stance.size >= VISIBLE ? depth - lowBy : depth, limit, blockDepth),
          [onFeet(clip)],
          {},
        )
      : under(sized(supportOf(clip).value === 'lying' ? lies : 0), [], {});
    // A jump in place may hang its legs under the floor, but one that lands knows where that is.
    const isOnFloor = Math.abs(heights[last] - floor) < 2 * limit;
    const plunge = under(
      isGrounded || (supportOf(clip).value !== 'lying' && movesAs(clip, 'action') && isOnFloor)
        ? plungeSize(clip, blockDepth)
        : 0,
      isPlayedWhole(clip),
      {
        waivers: () => [asNamed(clip, 'vanishing')],
      },
    );
    return [...origin, ...(stance.size >= VISIBLE ? [stance] : []), ...(stance.size >= LARGE ? [] : [overlap, plunge])];
  },
  repair: {
    name: 'ground',
    stage: 'height',
    alsoMends: ['floating'],
    apply: ({ sampled, shown }) => ({ keys: setOnFloor(sampled, shown) }),
  },
});
