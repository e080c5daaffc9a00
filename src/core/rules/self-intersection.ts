import * as z from 'zod';
import { highest } from '../base/series.js';
import { length } from '../base/text.js';
import { isPlainlyNamed } from '../infer/carriage.js';
import { claimOf, isDeedInLibrary } from '../infer/claim.js';
import { nameOf } from '../infer/clip-name.js';
import { kindOf } from '../infer/kind.js';
import { type SunkLimb, sunkLimbsOf } from '../infer/sunk-limbs.js';
import { pairingsOf } from '../measure/penetration.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { skinScaleOf } from '../measure/skin-shape.js';
import { isHumanoid } from '../rig/roles.js';
import { defineRule } from './api/define.js';

const percent = (share: number): number => Math.round(100 * share);

/** A plain gait or idle keeps its limbs clear. Acting presses them against the body, and seated legs cross. */
function shows(clip: SampledClip, { lasting, pairing }: SunkLimb, maxShare: number): boolean {
  const { seated, lying } = nameOf(clip);
  if ((seated ?? lying) && pairing.limb.endsWith('leg')) return false;
  // On a big-headed character, a raised arm has nowhere else to go.
  if (pairing.obstacle === 'head' && isDeedInLibrary(clip)) return false;
  return lasting > (isPlainlyNamed(clip) || claimOf(clip).stance === 'gait' ? 1 : 2) * maxShare;
}

export default defineRule({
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
        severity: buried.length > 0 ? 'error' : shows(clip, worst, maxShare) ? 'warning' : 'info',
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
