import * as z from 'zod';
import type { ChangeRuleDefinition } from '../api/change-rule.js';
import { exportSettings } from './export-settings.js';
import { losses, reclassification } from './losses.js';
import { rigChanges } from './rig.js';

const options = z.strictObject({
  maxDegrees: z
    .number()
    .nonnegative()
    .default(5)
    .describe('Degrees by which a joint may be turned in every clip, or play otherwise in another file’s.'),
  maxDistance: z
    .number()
    .nonnegative()
    .default(0.01)
    .describe('Metres by which coarser keys may move a joint, or a new rest pose stretch a bone.'),
});

const rule: ChangeRuleDefinition<z.infer<typeof options>> = {
  id: 'regression',
  scope: 'change',
  summary: 'The change lost or spoiled something that the game may depend on.',
  reports:
    'With --against: files, clips, joints, named empty nodes, morph targets, materials, events and pointer tracks that are gone or renamed; another size, axes or rest pose; a model turned or moved as a whole; and one change across clips, as an export setting makes: clips cut, retimed or keyed more coarsely, a joint offset or frozen, fewer influences, a part that no longer follows its morph.',
  blocks:
    'A loss, unless an engine’s project was read and nothing in it names the thing. A moved file only where the project names its old path. A body that has lost a limb’s joint, or is twice as far from a person’s size as it was. A rig that no longer fits another file’s clips or character.',
  options,
  async check(context) {
    const { compared, options: limits } = context;
    return [
      ...losses(context),
      ...reclassification(context),
      ...(compared ? [...(await rigChanges(compared, context)), ...exportSettings(compared, limits)] : []),
    ];
  },
};

export default rule;
