import * as z from 'zod';
import { highest, rangesWhere } from '../base/series.js';
import { length } from '../base/text.js';
import { setOnFloor } from '../edit/placement.js';
import { nameOf } from '../infer/clip-name.js';
import { floorUnknown, footingOf, sunkAtEnds } from '../infer/ground.js';
import { floorOf, standingOf, supportOf } from '../infer/stance.js';
import { lowestOf } from '../measure/lowest.js';
import { feetOf } from '../rig/feet.js';
import { scaleOf } from '../rig/size.js';
import { defineRule } from './api/define.js';
import { blocksIf } from './api/finding.js';

export default defineRule({
  id: 'ground-penetration',
  summary: 'The body goes through the floor.',
  reports: 'The lowest deformed vertex of the body (the lowest joint, without a mesh) under the floor.',
  blocks: 'Standing or walking sunk into the floor. Toes that dip, falls, rolls and airborne clips are warnings.',
  options: z.strictObject({
    maxDepth: z.number().nonnegative().default(0.02).describe('Metres under the floor that are not reported.'),
    blockDepth: z
      .number()
      .positive()
      .default(0.065)
      .describe('The depth at which standing blocks; a brief dip blocks at twice this.'),
  }),
  check({ sampled: clip, options }) {
    const skipped = floorUnknown(clip);
    if (skipped) return { skipped };
    const { heights, joints, basis } = lowestOf(clip);
    const floor = floorOf(clip).value;
    const scale = scaleOf(clip.character);
    const footing = footingOf(clip);
    const limit = options.maxDepth * scale + (footing?.doubt ?? 0);
    const frame = highest(heights.keys(), (at) => -heights[at]) ?? 0;
    const depth = floor - heights[frame];
    if (!(depth > limit)) return [];

    // A body without feet rocks on a round base, which animators let sink further.
    const leeway = feetOf(clip.character).length > 0 ? 1 : 1.25;
    const blockDepth = Math.max(options.blockDepth * leeway * scale + (footing?.doubt ?? 0), limit);
    const support = supportOf(clip).value;
    const repeats = nameOf(clip).loop ?? nameOf(clip).gait ?? nameOf(clip).idle;
    const grounded = support === 'grounded' && footing?.isCharacter;
    const lowBy = grounded ? -footing.level : repeats || clip.facts.support ? 0 : sunkAtEnds(clip);
    const sunk = lowBy > blockDepth;
    const plunges = grounded && repeats && standingOf(clip)[frame] && depth > 2 * blockDepth;
    const joint = clip.jointName(joints[frame]);
    const what = basis === 'vertices' ? `the mesh at ${joint}` : `${joint} (by joints; there is no mesh)`;
    return [
      {
        severity: blocksIf((sunk || plunges) && !nameOf(clip).seated),
        frame,
        joint,
        value: depth,
        limit,
        unit: 'm',
        ranges: rangesWhere(clip.frames, (at) => floor - heights[at] > limit),
        message: `${what} is ${length(depth)} under the floor (limit ${length(limit)})${sunk ? `; the character stands ${length(lowBy)} too low` : ''}`,
        hint: sunk
          ? 'Raise the root, or declare the "floor" height if it is not 0.'
          : 'Lift the pose on these frames if the overlap shows in the game.',
        fixable: sunk,
      },
    ];
  },
  repair: {
    name: 'ground',
    stage: 'height',
    alsoMends: ['floating'],
    apply: ({ sampled, shown }) => ({ keys: setOnFloor(sampled, shown) }),
  },
});
