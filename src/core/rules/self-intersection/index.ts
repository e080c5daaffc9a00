import * as z from 'zod';
import { length } from '../../base/text.js';
import { pairingsOf } from '../../measure/penetration.js';
import type { SampledClip } from '../../measure/sampled-clip.js';
import { skinScaleOf } from '../../measure/skin-shape.js';
import { isPlain } from '../../profile/assumptions.js';
import { kindOf } from '../../profile/kind.js';
import { movesAs } from '../../profile/movement.js';
import { bodyOf } from '../../rig/body.js';
import { isHumanoid } from '../../rig/roles.js';
import { defineBuiltIn, inapplicable, sized } from '../api/fault.js';
import { pushedPose } from '../common/waivers.js';
import { type SunkLimb, sunkLimbsOf } from './sunk-limbs.js';

const percent = (share: number): number => Math.round(100 * share);

/** A gait or a plain idle keeps its limbs clear. Acting presses them against the body, and seated legs cross. */
function sizeOf(
  clip: SampledClip,
  { lasting, usual, pairing }: SunkLimb,
  maxShare: number,
  blockShare: number,
): number {
  const keepsClear = isPlain(clip).chance > 0.5 || movesAs(clip, 'stride');
  return sized(lasting / ((keepsClear ? 1 : 2) * maxShare), pairing.obstacle === 'trunk' ? usual / blockShare : 0);
}

export default defineBuiltIn({
  id: 'self-intersection',
  summary: 'An arm is sunk deep into the trunk or the head, or a leg into the other.',
  reports:
    'Humanoids with a mesh: the middle of a limb stays inside another part, beyond what the reference pose has, for a second or a quarter of the clip (15% for legs).',
  blocks:
    'An arm that is buried near the middle of the trunk for half of the clip. Outside a gait or a plain idle, up to twice the limit is info.',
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
    if (!isHumanoid(character.roles)) return inapplicable('the rig is not a humanoid');
    if (kindOf(clip).value === 'additive') return inapplicable('the clip is additive');
    if (bodyOf(character).clusters.length === 0) return { skipped: 'the file has no mesh' };
    if (pairingsOf(character).length === 0) return { skipped: 'the mesh has no trunk or legs to sink into' };

    return sunkLimbsOf(clip, maxShare, maxDepth * skinScaleOf(character)).map((sunk) => {
      const { pairing, deepest, frame, ranges } = sunk;
      const joint = clip.jointName(character.roles.joints.get(deepest.probe.volume.role) ?? deepest.probe.node);
      return {
        size: sizeOf(clip, sunk, maxShare, blockShare),
        waivers: () => [pushedPose(clip)],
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
      };
    });
  },
});
