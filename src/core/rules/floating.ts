import * as z from 'zod';
import { highest } from '../base/series.js';
import { length } from '../base/text.js';
import { setOnFloor } from '../edit/placement.js';
import { isDeedInLibrary } from '../infer/claim.js';
import { isRun, nameOf } from '../infer/clip-name.js';
import {
  floorUnknown,
  footingOf,
  isBetweenFloors,
  isLoosePose,
  sharedLeewayOf,
  sharedOffsetOf,
} from '../infer/ground.js';
import { bearsOnFloor, floorOf, furthestDownOf, plainlyStands, supportOf } from '../infer/stance.js';
import { lowestOf } from '../measure/lowest.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { bodyOf } from '../rig/body.js';
import { feetOf, restsOnFloor } from '../rig/feet.js';
import { scaleOf, sizeOf } from '../rig/size.js';
import { defineRule } from './api/define.js';
import type { RuleFinding } from './api/finding.js';

/** Feet that hold one height on this share of frames are planted. */
const STEADY_SHARE = 0.3;
/** A single deed may hover this many times as high as a cycle. */
const DEED_LEEWAY = 1.25;

/** A blow or a throw may be made for mid-air. */
function mayLeap(clip: SampledClip): boolean {
  return !clip.facts.support && nameOf(clip).action !== undefined && isDeedInLibrary(clip);
}

export default defineRule({
  id: 'floating',
  summary: 'The character never touches the floor, in a clip that should.',
  reports: 'A grounded clip whose lowest point stays above the floor on every frame.',
  blocks: 'A gait, or a stance on planted feet, that hovers; and a clip of any kind that stays far above the floor.',
  options: z.strictObject({
    maxGap: z.number().nonnegative().default(0.03).describe('Metres above the floor that are not reported.'),
    blockGap: z.number().positive().default(0.06).describe('The gap that blocks.'),
    blockHeights: z
      .number()
      .positive()
      .default(4)
      .describe('The gap, in the character’s own heights, that blocks whatever the clip is called.'),
  }),
  check({ sampled: clip, options }) {
    const unknown = floorUnknown(clip);
    if (unknown) return { skipped: unknown };
    const { character } = clip;
    const name = nameOf(clip);
    const heights = furthestDownOf(clip);
    const scale = scaleOf(character);
    const frame = highest(heights.keys(), (at) => -heights[at]) ?? 0;
    const gap = heights[frame] - floorOf(clip).value;
    const footing = footingOf(clip);
    const doubt = footing?.doubt ?? 0;
    const limit = options.maxGap * scale + doubt;
    const joint = clip.jointName(lowestOf(clip).joints[frame]);
    const facts = {
      frame,
      joint,
      value: gap,
      limit,
      unit: 'm',
      message: `the character never comes nearer the floor than ${length(gap)}, at ${joint} (limit ${length(limit)})`,
    };
    if (gap > options.blockHeights * sizeOf(character).value && clip.facts.support !== 'airborne') {
      const hint =
        'Check the unit of the hips’ translation keys: centimetres on a rig in metres play 100 times too high.';
      return [
        { ...facts, severity: 'error', code: 'far', hint, explains: ['foot-slide', 'jitter', 'loop-seam', 'pose-pop'] },
      ];
    }

    if (!bearsOnFloor(clip)) return { skipped: `the clip is ${supportOf(clip).value}` };
    if (name.seated && !clip.facts.support && !plainlyStands(clip))
      return { skipped: 'the character may be on a seat' };
    if (!footing?.isCharacter) return { skipped: 'nothing in the file stands on feet' };
    if (!(gap > limit)) return [];

    // A creature that flies bobs about; feet that hold one height are standing on something.
    const feet = feetOf(character);
    const isOnFeet =
      feet.length === 0 || name.idle || feet.some(({ nodes }) => nodes.includes(lowestOf(clip).joints[frame]));
    const steady =
      footing.steadiness > STEADY_SHARE &&
      isOnFeet &&
      (restsOnFloor(character) || character.roles.joints.size > 0 || name.idle);
    const planted = Boolean(clip.facts.support || name.gait || steady);
    // A cycle is judged by where it stands, brief dips aside; a run seldom stands, and a deed gets the benefit of the doubt.
    const level = footing.level - (isRun(clip) ? options.maxGap * scale : 0);
    const height = (name.gait ?? name.idle) ? Math.min(level, gap + options.maxGap * scale) : gap / DEED_LEEWAY;
    const blockGap = options.blockGap * scale + doubt;
    const blocks = planted && height > blockGap && !isLoosePose(clip) && !isBetweenFloors(clip) && !mayLeap(clip);
    // Bare joints do not show how far a tilted foot reaches, and soles that rest a little high were built so.
    const restGap = restsOnFloor(character) ? Math.max(bodyOf(character).bounds.min[1], 0) : 0;
    const seen = lowestOf(clip).basis === 'joints' ? 1.5 * blockGap : planted ? limit + restGap : blockGap;
    const shows = blocks || (gap > seen && !isLoosePose(clip) && !mayLeap(clip));
    const finding: RuleFinding = {
      ...facts,
      severity: blocks ? 'error' : shows ? 'warning' : 'info',
      hint: 'Lower the root. If it is meant to fly or stand on something, declare "support": "airborne" or the "floor" height.',
      fixable: planted,
    };
    const shared = sharedOffsetOf(clip) ?? 0;
    // What has no legs and hovers in every clip was made to.
    const byDesign = feet.length === 0;
    if (
      shared <= limit ||
      Math.abs(footing.level - shared) > blockGap ||
      (!byDesign && shared > sharedLeewayOf(character) * blockGap)
    )
      return [finding];
    return [{ ...finding, severity: shows && !byDesign ? 'warning' : 'info', code: 'all-clips', wholeFile: true }];
  },
  repair: {
    name: 'ground',
    stage: 'height',
    alsoMends: ['ground-penetration'],
    apply: ({ sampled, shown }) => ({ keys: setOnFloor(sampled, shown) }),
  },
});
