import * as z from 'zod';
import { highest } from '../base/series.js';
import { length } from '../base/text.js';
import { kindOf } from '../infer/kind.js';
import { sunkLimbsOf } from '../infer/sunk-limbs.js';
import { pairingsOf } from '../measure/penetration.js';
import { skinScaleOf } from '../measure/skin-shape.js';
import { isHumanoid } from '../rig/roles.js';
import { defineRule } from './api/define.js';
import { blocksIf } from './api/finding.js';

const percent = (share: number): number => Math.round(100 * share);

export default defineRule({
  id: 'self-intersection',
  summary: 'An arm is sunk deep into the trunk or the head, or a leg into the other.',
  reports:
    'Humanoids with a mesh: the middle of a limb stays inside another part, beyond what the reference pose has, for a second or a quarter of the clip (15% for legs).',
  blocks: 'An arm that is buried near the middle of the trunk for half of the clip.',
  options: z.strictObject({
    maxShare: z
      .number()
      .positive()
      .default(0.25)
      .describe('How far the middle of a limb may go in, as a share of the way from the surface to the middle.'),
    maxDepth: z.number().positive().default(0.025).describe('Metres that it may go in, whatever share that is.'),
    blockShare: z.number().positive().default(0.6).describe('The share that blocks.'),
  }),
  check({ sampled: clip, options: { maxShare, maxDepth, blockShare } }) {
    const { character } = clip;
    if (character.model.parts.length === 0) return { skipped: 'the file has no mesh' };
    if (!isHumanoid(character.roles)) return { skipped: 'the rig is not a humanoid' };
    if (kindOf(clip).value === 'additive') return { skipped: 'the clip is additive' };
    if (pairingsOf(character).length === 0) return { skipped: 'the mesh has no trunk or legs to sink into' };

    const sunk = sunkLimbsOf(clip, maxShare, maxDepth * skinScaleOf(character));
    const buried = sunk.filter(({ pairing, usual }) => pairing.obstacle === 'trunk' && usual > blockShare);
    const worst = highest(buried.length > 0 ? buried : sunk, ({ lasting }) => lasting);
    if (!worst) return [];
    const { pairing, deepest, frame, ranges } = worst;
    const joint = clip.jointName(character.roles.joints.get(deepest.probe.volume.role) ?? deepest.probe.node);
    return [
      {
        severity: blocksIf(buried.length > 0),
        frame,
        joint,
        mesh: deepest.probe.volume.mesh,
        position: deepest.position.toArray(),
        value: percent(deepest.share),
        limit: percent(maxShare),
        unit: '%',
        ranges,
        message: `the ${pairing.limb} is ${length(deepest.depth)} inside the ${pairing.obstacle} at ${joint}, ${percent(deepest.share)}% of the way to its middle (limit ${percent(maxShare)}%)`,
        hint: 'Swing the limb clear. After retargeting, check that both rigs were matched in one pose: an A-pose taken for a T-pose does this.',
      },
    ];
  },
});
