import * as z from 'zod';
import { highest, median, quantile, rangesWhere } from '../base/series.js';
import { length } from '../base/text.js';
import { setOnFloor } from '../edit/placement.js';
import { claimOf, isDeedInLibrary, stridesInTurn } from '../infer/claim.js';
import { isRun, nameOf } from '../infer/clip-name.js';
import { footTracksOf } from '../infer/contacts.js';
import {
  type Footing,
  floorUnknown,
  footingOf,
  isBetweenFloors,
  isLoosePose,
  sharedLeewayOf,
  sharedOffsetOf,
  sunkAtEnds,
} from '../infer/ground.js';
import { bearsOnFloor, floorOf, plainlyStands, standingOf, supportOf } from '../infer/stance.js';
import { subjectOf } from '../infer/subject.js';
import { lowestOf } from '../measure/lowest.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { bodyOf } from '../rig/body.js';
import { feetOf, restsOnFloor } from '../rig/feet.js';
import { referencePosition } from '../rig/reference-pose.js';
import { isHumanoid } from '../rig/roles.js';
import { scaleOf, sizeOf } from '../rig/size.js';
import { defineRule } from './api/define.js';
import { blocksIf, type RuleFinding, type Severity } from './api/finding.js';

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

/** A creature rocks on a round base, claws or stiff legs, which animators let sink this much further. */
const CREATURE_LEEWAY = 1.25;
/** A foot that is down only for a moment blocks at this many times the depth. */
const BRIEF_LEEWAY = { cycle: 1.2, deed: 1.5 };
/** A passing overlap shows at this many blocking depths; in a cycle, seen again and again, at half as many unless it is a toe's; in an idle, at one. */
const DEEP = 3;

/** Says once that the file stands somewhere other than on its origin. */
function originFindings(clip: SampledClip, { maxDepth, blockHeights }: z.output<typeof options>): RuleFinding[] {
  const { value: floor, evidence } = floorOf(clip);
  const limit = maxDepth * scaleOf(clip.character);
  if (clip.facts.floor !== undefined || Math.abs(floor) <= limit) return [];
  // In a scene of several characters, each stands where it was put.
  const heights = clip.character.name ? 0 : Math.abs(floor) / sizeOf(clip.character).value;
  return [
    {
      severity:
        heights > 2 * blockHeights && isHumanoid(clip.character.roles) ? 'error' : heights > 1 ? 'warning' : 'info',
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

/** How far a foot's own joint gets under its height at rest. A pointed toe goes through the floor and leaves it alone. */
function ankleDrop(clip: SampledClip): number {
  const { character, motion } = clip;
  const sole = restsOnFloor(character) ? 0 : bodyOf(character).bounds.min[1];
  const drops = feetOf(character).map(({ joint }) => {
    const lowest = motion
      .path(joint)
      .reduce((least, value, at) => (at % 3 === 1 ? Math.min(least, value) : least), Infinity);
    return referencePosition(character, joint).y - sole - (lowest - floorOf(clip).value);
  });
  return drops.length > 0 && lowestOf(clip).basis === 'vertices' ? Math.max(...drops) : Infinity;
}

/** With no name to say so, only a person shows that a clip stands: on planted feet, or in to the knees. */
function isMeantToStand(clip: SampledClip, { steadiness }: Footing, lowBy: number): boolean {
  const { character } = clip;
  if (claimOf(clip).stance !== 'unknown' || nameOf(clip).loop || clip.facts.floor !== undefined) return true;
  return (
    isHumanoid(character.roles) && (steadiness > 0.3 || lowBy > 0.2 * sizeOf(character).value || stridesInTurn(clip))
  );
}

/** How the body meets the floor, whose deepest frame is `frame`. `lowBy` is how much too low it stands, in world units. */
function weigh(
  clip: SampledClip,
  frame: number,
  limit: number,
  blockDepth: number,
): { severity: Severity; lowBy: number } {
  const { heights } = lowestOf(clip);
  const floor = floorOf(clip).value;
  const name = nameOf(clip);
  const depth = floor - heights[frame];
  const hips = clip.motion.path(Math.max(bodyOf(clip.character).hips, 0)).filter((_, at) => at % 3 === 1);
  // Whatever sits has its origin at the seat, or under it.
  if (name.seated && !plainlyStands(clip) && hips[frame] > floor - blockDepth) return { severity: 'info', lowBy: 0 };

  const footing = footingOf(clip);
  const repeats = Boolean(name.loop ?? name.gait ?? name.idle) && !name.transition;
  const mayBlock = blocksIf(!isLoosePose(clip) && !isBetweenFloors(clip));
  if (!bearsOnFloor(clip) || !footing?.isCharacter) {
    const lowBy = repeats || clip.facts.support ? 0 : sunkAtEnds(clip);
    const lies =
      supportOf(clip).value === 'lying' &&
      !name.vanishing &&
      floor - median(heights) > DEEP * blockDepth &&
      median(hips) < floor - blockDepth;
    return { severity: lowBy > blockDepth ? mayBlock : lies ? 'warning' : 'info', lowBy };
  }

  // A deed that sets out from the floor, or comes back to it, knows where the floor is.
  const findsFloor = !repeats && floor - Math.max(heights[0], heights[clip.frames - 1]) <= limit;
  const onToes = name.gait && ankleDrop(clip) < -footing.level / 2;
  // A staff or a tail that reaches under the floor is not what the body stands on.
  const soles = footTracksOf(clip).map((foot) => floor - quantile(foot.heights, 0.1));
  const onStaff = soles.length > 0 && Math.max(...soles) < limit / 2;
  const lowBy = findsFloor || onToes || onStaff ? 0 : -footing.level;
  const runs = isRun(clip);
  // A toe or a paw dips alone; a body that drops takes its hips and all its feet along.
  const drops =
    standingOf(clip)[frame] === 1 &&
    median(hips) - hips[frame] > depth / 2 &&
    footTracksOf(clip).every((foot) => floor - foot.heights[frame] > limit);
  // A foot that is down for a moment, in a run, a lunge or a landing, is up again before a little depth shows.
  const isBrief = lowBy > blockDepth && footing.doubt === 0 && (repeats ? runs : isDeedInLibrary(clip));
  const leeway = isBrief ? BRIEF_LEEWAY[repeats ? 'cycle' : 'deed'] : 1;
  if (lowBy > leeway * blockDepth || (drops && repeats && !runs && depth > 2 * blockDepth))
    return { severity: isMeantToStand(clip, footing, lowBy) ? mayBlock : 'warning', lowBy };
  // Claws, paws and bare joints show the floor less exactly than a sole does.
  const hasSoles = footing.doubt === 0 && isHumanoid(clip.character.roles);
  const standsLow = lowBy > (hasSoles ? 1.5 : 2.5) * limit && footing.steadiness > 0.5;
  const isToe = feetOf(clip.character).some(({ nodes }) => nodes.includes(lowestOf(clip).joints[frame]));
  const deep = name.idle && !name.gait ? 1 : repeats && !isToe ? DEEP / 2 : DEEP;
  const rolls = isToe && !name.idle && isHumanoid(clip.character.roles) && depth < 2 * blockDepth;
  const dips = (drops && !rolls && depth > (name.idle && hasSoles ? 1 : 2.5) * limit) || depth > deep * blockDepth;
  return { severity: standsLow || (dips && !name.transition) ? 'warning' : 'info', lowBy };
}

/** Whether the body is meant to go under: out of sight before it appears or after it goes, or down from where it stood. */
function leavesFloor(clip: SampledClip): boolean {
  const { heights } = lowestOf(clip);
  const visitsFloor =
    floorOf(clip).value - Math.max(heights[0], heights[clip.frames - 1]) < sizeOf(clip.character).value;
  const hips = clip.motion.path(Math.max(bodyOf(clip.character).hips, 0));
  const changesLevel = Math.abs(hips[hips.length - 2] - hips[1]) > sizeOf(clip.character).value;
  return Boolean(nameOf(clip).vanishing) || (visitsFloor && changesLevel);
}

export default defineRule({
  id: 'ground-penetration',
  summary: 'The body goes through the floor.',
  reports:
    'The lowest deformed vertex of the body (the lowest joint, without a mesh) under the floor; once for a file, an origin that is not at the soles.',
  blocks:
    'Standing or walking sunk into the floor, and any clip far under it. Deep dips warn; toes that dip, falls, rolls and seated clips are info.',
  options,
  check({ sampled: clip, options: limits }) {
    const skipped = floorUnknown(clip);
    if (skipped) return { skipped };
    const { heights, joints, basis } = lowestOf(clip);
    const floor = floorOf(clip).value;
    const scale = scaleOf(clip.character);
    const doubt = footingOf(clip)?.doubt ?? 0;
    const limit = limits.maxDepth * scale + doubt;
    const frame = highest(heights.keys(), (at) => -heights[at]) ?? 0;
    const depth = floor - heights[frame];
    const origin = originFindings(clip, limits);
    if (!(depth > limit)) return origin;

    const leeway = isHumanoid(clip.character.roles) ? 1 : CREATURE_LEEWAY;
    const blockDepth = Math.max(limits.blockDepth * leeway * scale + doubt, limit);
    const { severity, lowBy } = weigh(clip, frame, limit, blockDepth);
    const sunk = lowBy > blockDepth;
    const buried = depth > limits.blockHeights * sizeOf(clip.character).value && !leavesFloor(clip);
    const joint = clip.jointName(joints[frame]);
    const what = basis === 'vertices' ? `the mesh at ${joint}` : `${joint} (by joints; there is no mesh)`;
    // Whether what has wings and no gait stands or hovers is unsure, so the floor does not block it.
    const subject = subjectOf(clip.character);
    const mayHover =
      subject.value === 'flyer' && subject.sure === false && !clip.facts.support && clip.facts.floor === undefined;
    const finding: RuleFinding = {
      severity: buried ? 'error' : mayHover && severity === 'error' ? 'warning' : severity,
      frame,
      joint,
      value: depth,
      limit,
      unit: 'm',
      ranges: rangesWhere(clip.frames, (at) => floor - heights[at] > limit),
      message: `${what} is ${length(depth)} under the floor (limit ${length(limit)})${sunk ? `; the character stands ${length(lowBy)} too low` : ''}`,
      hint: sunk
        ? 'Raise the root, or declare the "floor" height if it is meant to stand there.'
        : buried
          ? 'Check the unit and the up axis of the translation keys, and the skin of that joint.'
          : 'Lift the pose on these frames if the overlap shows in the game.',
      fixable: sunk,
    };
    const shared = lowBy > limit && severity !== 'info' && !buried ? -(sharedOffsetOf(clip) ?? 0) : 0;
    const isShared =
      shared > limit && shared < sharedLeewayOf(clip.character) * blockDepth && Math.abs(lowBy - shared) < blockDepth;
    return [...origin, isShared ? { ...finding, severity: 'warning', code: 'all-clips', wholeFile: true } : finding];
  },
  repair: {
    name: 'ground',
    stage: 'height',
    alsoMends: ['floating'],
    apply: ({ sampled, shown }) => ({ keys: setOnFloor(sampled, shown) }),
  },
});
