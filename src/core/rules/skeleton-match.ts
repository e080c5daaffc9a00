import * as z from 'zod';
import { highest } from '../base/series.js';
import { listed } from '../base/text.js';
import { compareSkeletons, type JointDifference } from '../rig/compare.js';
import { breaksPlayback, misplaysOf, RigPairing } from '../rig/misplay.js';
import { skeletonsOf } from '../rig/skeleton.js';
import type { Fault } from './api/fault.js';
import { BROKEN, defineBuiltIn, inapplicable, UNSEEN } from './api/fault.js';

const KINDS = ['missing', 'extra', 'renamed', 're-parented', 're-posed'] as const;

const inOrder = (differences: JointDifference[]): JointDifference[] =>
  KINDS.flatMap((kind) => differences.filter((difference) => difference.kind === kind));

/** A changed name or parent is what breaks binding, so all of those are named; re-posed joints come by the dozen. */
function describe(differences: JointDifference[], mostReposed: number): string[] {
  return KINDS.flatMap((kind) => {
    const details = differences.filter((difference) => difference.kind === kind).map(({ detail }) => detail);
    return details.length > 0
      ? `${details.length} ${kind}: ${listed(details, kind === 're-posed' ? mostReposed : 200)}`
      : [];
  });
}

export default defineBuiltIn({
  id: 'skeleton-match',
  scope: 'file',
  summary: 'The file’s clips would play wrongly on the reference skeleton.',
  reports:
    'Each missing, extra, renamed, re-parented or re-posed joint, against --skeleton. Those that change nothing in playback are info: rounding, a file saved posed, spare end joints.',
  blocks:
    'A renamed or re-parented joint; a missing one that moves the body, or any missing from a skinned character; an extra one that moves the joints below it; other joint axes, units or size; keyed bone lengths that differ; a joint that rests otherwise and is not keyed. With `exact`, any mismatch.',
  options: z.strictObject({
    tolerance: z
      .number()
      .nonnegative()
      .default(1e-5)
      .describe('The difference in each number of a joint’s pose that is not reported at all.'),
    exact: z.boolean().default(false).describe('Whether every difference blocks, harmless or not.'),
    maxDegrees: z
      .number()
      .nonnegative()
      .default(5)
      .describe('Degrees by which a joint may play otherwise than in its own file.'),
    maxDistance: z
      .number()
      .nonnegative()
      .default(0.01)
      .describe('Metres by which a clip may stretch a bone, or sink or lift the body.'),
  }),
  check({ file: { opened: file }, options }) {
    if (!file.reference) return inapplicable('no reference skeleton was given');
    const [reference] = skeletonsOf(file.reference.model);
    const hint = `Export from the rig of ${file.reference.path}, or move the clip onto it with "motionqc retarget".`;
    const comparisons = skeletonsOf(file.model).map((skeleton) => ({
      skeleton,
      differences: inOrder(compareSkeletons(skeleton, reference, options.tolerance)),
    }));
    const nearest = highest(comparisons, ({ differences }) => -differences.length);
    if (!nearest) return [{ size: BROKEN, message: 'the file has no skeleton', hint }];
    const { skeleton, differences } = nearest;
    if (differences.length === 0) return [];
    const error = (joints: { joint: string }[], messages: string[]): Fault[] => [
      {
        size: BROKEN,
        joint: joints[0].joint,
        value: joints.length,
        limit: 0,
        unit: 'joints',
        message: messages.join('; '),
        hint,
      },
    ];
    if (options.exact) return error(differences, describe(differences, 20));

    const pairing = new RigPairing(file.model, skeleton.nodes, file.reference.model);
    const breaking = differences.filter((difference) => breaksPlayback(pairing, difference));
    if (breaking.length > 0) return error(breaking, describe(breaking, 0));
    const misplays = misplaysOf(pairing, file.asset.format.startsWith('gl'), options);
    if (misplays.length > 0)
      return error(
        misplays,
        misplays.map(({ detail }) => detail),
      );
    return [
      {
        size: UNSEEN,
        code: 'harmless',
        joint: differences[0].joint,
        message: `${describe(differences, 5).join('; ')}; clips play the same on the reference`,
        hint: 'Nothing needs doing. Set "exact" on this rule to block every difference.',
      },
    ];
  },
});
