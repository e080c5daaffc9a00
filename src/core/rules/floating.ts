import * as z from 'zod';
import { highest } from '../base/series.js';
import { length } from '../base/text.js';
import { setOnFloor } from '../edit/placement.js';
import { nameOf } from '../infer/clip-name.js';
import { floorUnknown, footingOf, furthestDownOf } from '../infer/ground.js';
import { floorOf, supportOf } from '../infer/stance.js';
import { lowestOf } from '../measure/lowest.js';
import { restsOnFloor } from '../rig/feet.js';
import { scaleOf } from '../rig/size.js';
import { defineRule } from './api/define.js';
import { blocksIf } from './api/finding.js';

export default defineRule({
  id: 'floating',
  summary: 'The character never touches the floor, in a clip that should.',
  reports: 'A grounded clip whose lowest point stays above the floor on every frame.',
  blocks: 'A gait, or a stance on planted feet, that hovers.',
  options: z.strictObject({
    maxGap: z.number().nonnegative().default(0.03).describe('Metres above the floor that are not reported.'),
    blockGap: z.number().positive().default(0.06).describe('The gap that blocks.'),
  }),
  check({ sampled: clip, options }) {
    const support = supportOf(clip).value;
    const skipped = floorUnknown(clip) ?? (support === 'grounded' ? undefined : `the clip is ${support}`);
    if (skipped) return { skipped };
    if (nameOf(clip).seated && !clip.facts.support) return { skipped: 'the character may be on a seat' };
    const footing = footingOf(clip);
    if (!footing?.isCharacter) return { skipped: 'nothing in the file stands on feet' };

    const { joints } = lowestOf(clip);
    const heights = furthestDownOf(clip);
    const scale = scaleOf(clip.character);
    const frame = highest(heights.keys(), (at) => -heights[at]) ?? 0;
    const gap = heights[frame] - floorOf(clip).value;
    const limit = options.maxGap * scale + footing.doubt;
    if (!(gap > limit)) return [];

    // A creature that flies bobs about; feet that hold one height are standing on something.
    const planted =
      clip.facts.support ||
      nameOf(clip).gait ||
      (footing.steadiness > 0.3 &&
        (restsOnFloor(clip.character) || clip.character.roles.joints.size > 0 || nameOf(clip).idle));
    // A cycle is judged by where it stands, brief dips aside; a single deed gets the benefit of the doubt.
    const repeats = nameOf(clip).gait ?? nameOf(clip).idle;
    const joint = clip.jointName(joints[frame]);
    return [
      {
        severity: blocksIf(
          planted &&
            (repeats ? Math.min(footing.level, gap + options.maxGap * scale) : gap / 1.25) >
              options.blockGap * scale + footing.doubt,
        ),
        frame,
        joint,
        value: gap,
        limit,
        unit: 'm',
        message: `the character never comes nearer the floor than ${length(gap)}, at ${joint} (limit ${length(limit)})`,
        hint: 'Lower the root. If it is meant to fly or stand on something, declare "support": "airborne" or the "floor" height.',
        fixable: Boolean(planted),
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
