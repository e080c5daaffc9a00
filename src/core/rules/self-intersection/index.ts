import * as z from 'zod';
import { length } from '../../base/text.js';
import { pairingsOf } from '../../measure/penetration.js';
import type { SampledClip } from '../../measure/sampled-clip.js';
import { skinScaleOf } from '../../measure/skin-shape.js';
import { isPlain, isWholeBody } from '../../profile/assumptions.js';
import { kindOf } from '../../profile/kind.js';
import { movesAs } from '../../profile/movement.js';
import { subjectOf } from '../../profile/subject.js';
import { bodyOf } from '../../rig/body.js';
import { isHumanoid } from '../../rig/roles.js';
import { defineBuiltIn, type Fault, inapplicable, sized, UNLIKELY } from '../api/fault.js';
import { pushedPose } from '../common/waivers.js';
import { crossedLegs } from './crossed-legs.js';
import { type SunkLimb, sunkLimbsOf } from './sunk-limbs.js';

const percent = (share: number): number => Math.round(100 * share);

/** A person's gait or plain idle keeps the limbs clear. Acting presses them in, seated legs cross, and a creature tucks its own. */
function sizeOf(
  clip: SampledClip,
  { lasting, usual, pairing }: SunkLimb,
  maxShare: number,
  blockShare: number,
): number {
  const keepsClear = isHumanoid(clip.character.roles) && (isPlain(clip).chance > 0.5 || movesAs(clip, 'stride'));
  const breaks = pairing.obstacle === 'trunk' && /arm|head/.test(pairing.limb);
  return sized(lasting / ((keepsClear ? 1 : 2) * maxShare), breaks ? usual / blockShare : 0);
}

export default defineBuiltIn({
  id: 'self-intersection',
  summary: 'A limb, a head or a tail is sunk deep into the trunk, an arm into the head, or a leg into the other.',
  reports:
    'Any whole body with a mesh: the middle of a part stays inside another part, beyond what the reference pose has, for a second or a quarter of the clip (15% for legs). A humanoid’s gait whose legs pass each other on the wrong sides.',
  blocks:
    'A humanoid’s arm, or any head, that is buried near the middle of the trunk for half of the clip. On a creature, and outside a gait or a plain idle, up to twice the limit is info.',
  options: z.strictObject({
    maxShare: z
      .number()
      .positive()
      .default(0.25)
      .describe('How far the middle of a limb may go in, as a share of the way from the surface to the middle.'),
    maxDepth: z.number().positive().default(0.025).describe('Metres that it may go in, whatever share that is.'),
    blockShare: z.number().positive().default(0.6).describe('The share that blocks.'),
    maxCrossing: z
      .number()
      .positive()
      .default(2)
      .describe('Degrees that each leg of a humanoid’s gait may lean past the other.'),
  }),
  check({ sampled: clip, options: { maxShare, maxDepth, blockShare, maxCrossing } }) {
    const { character } = clip;
    const whole = isWholeBody(clip);
    if (whole.chance < UNLIKELY) return inapplicable(`the subject (${subjectOf(character).value}) is not a whole body`);
    if (kindOf(clip).value === 'additive') return inapplicable('the clip is additive');
    const crossed = crossedLegs(clip, maxCrossing);
    if (crossed.length > 0 && pairingsOf(character).length === 0) return crossed;
    if (bodyOf(character).clusters.length === 0) return { skipped: 'the file has no mesh' };
    if (pairingsOf(character).length === 0)
      return isHumanoid(character.roles)
        ? { skipped: 'the mesh has no trunk or legs to sink into' }
        : inapplicable('the body has no trunk with parts that are clear of it');

    const sunken = sunkLimbsOf(clip, maxShare, maxDepth * skinScaleOf(character)).map((sunk): Fault => {
      const { pairing, deepest, frame, ranges } = sunk;
      const joint = clip.jointName(deepest.probe.joint);
      return {
        size: sizeOf(clip, sunk, maxShare, blockShare),
        assumes: [whole],
        waivers: () => [pushedPose(clip)],
        frame,
        joint,
        mesh: deepest.probe.mesh,
        position: deepest.position.toArray(),
        value: percent(deepest.share),
        limit: percent(maxShare),
        unit: '%',
        ranges,
        series: () => ({
          title: `How far the ${pairing.limb} is into the ${pairing.obstacle}`,
          lines: [{ label: joint, values: sunk.percents() }],
        }),
        message: `the ${pairing.limb} is ${length(deepest.depth)} inside the ${pairing.obstacle} at ${joint}, ${percent(deepest.share)}% of the way to its middle (limit ${percent(maxShare)}%)`,
        hint:
          !isHumanoid(character.roles) || pairing.limb === 'head'
            ? 'Unless it is meant to be tucked away, look for a flipped or offset joint between it and the trunk.'
            : 'Swing the limb clear. After retargeting, check that both rigs were matched in one pose: an A-pose taken for a T-pose does this.',
      };
    });
    return [...sunken, ...crossed];
  },
});
