import * as z from 'zod';
import { highest } from '../../base/series.js';
import { length } from '../../base/text.js';
import { setOnFloor } from '../../edit/placement.js';
import { lowestOf } from '../../measure/lowest.js';
import { hasKnownFloor, onFeet } from '../../profile/assumptions.js';
import { floorOf } from '../../profile/floor.js';
import { footingOf } from '../../profile/ground.js';
import { isRun, movesAs } from '../../profile/movement.js';
import { furthestDownOf } from '../../profile/stance.js';
import { bearsOnFeet } from '../../profile/support.js';
import { bodyOf } from '../../rig/body.js';
import { restsOnFloor } from '../../rig/feet.js';
import { scaleOf, sizeOf } from '../../rig/size.js';
import { defineBuiltIn, inapplicable, sized } from '../api/fault.js';
import { sharedOffset, withoutFloor } from '../common/floor.js';
import { heldPose, pushedPose } from '../common/waivers.js';

import { hanging, liftedFoot } from './hanging.js';

/** A single action may hover this many times as high as a cycle. */
const ACTION_LEEWAY = 1.25;
/** A cycle stands at most this many times as high as it comes at its lowest. */
const BRIEF_DIP = 1.4;

export default defineBuiltIn({
  id: 'floating',
  summary: 'The character is off the floor, and nothing holds it up.',
  reports:
    'A grounded clip whose lowest point stays above the floor; any stretch on which a body stands or lies in the air and does not fall; a foot that never comes down in a plain gait or idle.',
  blocks:
    'A gait, or a stance on planted feet, that hovers; a death that ends in mid-air; and any clip that stays far above the floor, unless it is declared airborne. What may be on a bed or a ledge warns.',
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
    const skipped = withoutFloor(clip);
    if (skipped) return skipped;
    const { character } = clip;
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
    const far = gap / (options.blockHeights * sizeOf(character).value);
    if (far > 1 && clip.facts.support !== 'airborne') {
      const hint =
        'Check the unit of the hips’ translation keys: centimetres on a rig in metres play 100 times too high.';
      const explains = ['foot-slide', 'jitter', 'loop-seam', 'pose-pop'];
      return [{ ...facts, size: sized(far, far), assumes: [hasKnownFloor(clip)], code: 'far', hint, explains }];
    }
    if (clip.facts.support === 'airborne' || clip.facts.support === 'seated')
      return inapplicable(`the clip is ${clip.facts.support}`);
    const hangs = hanging(clip, options.blockGap);
    if (!footing || !bearsOnFeet(clip)) return hangs;
    if (!(gap > limit)) return [...hangs, ...liftedFoot(clip, options.blockGap)];

    // A cycle is judged by where it stands, brief dips aside; a run seldom stands.
    const level = footing.level - (isRun(clip) ? options.maxGap * scale : 0);
    const height = movesAs(clip, 'action') ? gap / ACTION_LEEWAY : Math.min(level, BRIEF_DIP * gap);
    const blockGap = options.blockGap * scale + doubt;
    // Bare joints do not show how far a tilted foot reaches, and soles that rest a little high were built so.
    const restGap = restsOnFloor(character) ? Math.max(bodyOf(character).bounds.min[1], 0) : 0;
    const seen = lowestOf(clip).basis === 'joints' ? 1.5 * blockGap : 1.2 * limit + restGap;
    return [
      ...hangs,
      {
        ...facts,
        size: sized(gap / seen, height / blockGap),
        assumes: [hasKnownFloor(clip), onFeet(clip)],
        waivers: () => [heldPose(clip), pushedPose(clip), sharedOffset(clip, footing.level, blockGap)],
        hint: 'Lower the root. If it is meant to fly or stand on something, declare "support": "airborne" or the "floor" height.',
        fixable: bearsOnFeet(clip),
      },
    ];
  },
  repair: {
    name: 'ground',
    stage: 'height',
    alsoMends: ['ground-penetration'],
    apply: ({ sampled, shown }) => ({ keys: setOnFloor(sampled, shown) }),
  },
});
