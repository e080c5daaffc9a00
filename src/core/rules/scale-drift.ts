import * as z from 'zod';
import { highest, rangesWhere } from '../base/series.js';
import { rounded } from '../base/text.js';
import { nameOf } from '../infer/clip-name.js';
import { type Deformation, deformationsOf } from '../infer/deformation.js';
import { kindOf } from '../infer/kind.js';
import { bodyOf } from '../rig/body.js';
import { defineRule } from './api/define.js';
import { blocksIf } from './api/finding.js';

/** Joints with less reach, as a share of the character's size, are scaled for blinks and the like. */
const LEAST_REACH = 0.05;

export default defineRule({
  id: 'scale-drift',
  summary: 'A joint’s scale or a bone’s length differs from rest.',
  reports: 'Scale or bone length off rest by more than the limit, on joints that deform the body.',
  blocks: 'Scale that stays off or ends off, 100x included. Squash and stretch that returns is a warning.',
  options: z.strictObject({
    maxChange: z
      .number()
      .positive()
      .default(0.05)
      .describe(
        'The share by which scale or length may differ from rest; six times this where a limb joins the trunk.',
      ),
    blockChange: z.number().positive().default(0.08).describe('The lasting change that blocks.'),
  }),
  check({ sampled: clip, options }) {
    if (kindOf(clip).value === 'additive') return { skipped: 'an additive clip stores differences, not sizes' };
    const last = clip.frames - 1;
    const off = (ratio: number): number => Math.abs(ratio - 1);
    const peak = ({ ratios }: Deformation): number => highest(ratios.keys(), (frame) => off(ratios[frame])) ?? 0;
    const all = deformationsOf(clip).filter(
      (item) => off(item.ratios[peak(item)]) > options.maxChange * (item.isSocket ? 6 : 1),
    );

    const block = Math.max(options.blockChange, options.maxChange);
    const endsOff = ({ ratios }: Deformation): boolean =>
      // A loop may well start and end on a squashed frame.
      off(ratios[last]) > block &&
      (Math.abs(ratios[last] - ratios[0]) > options.maxChange ||
        ratios.every((ratio) => off(ratio) > options.maxChange));
    const stretched = all.filter(
      (item) => item.of === 'length' && item.ratios.every((ratio) => off(ratio) > 5 * block),
    );
    const lasting = (item: Deformation): boolean => {
      if (item.of === 'length')
        return stretched.includes(item) && stretched.length >= bodyOf(clip.character).joints.length / 4;
      const vanishes = nameOf(clip).vanishing && item.ratios[last] < 0.2 && item.ratios[0] > 0.5;
      return (
        item.reach >= LEAST_REACH &&
        endsOff(item) &&
        off(item.volumes[last]) > 0.7 * off(item.ratios[last]) &&
        !vanishes
      );
    };
    const blocking = all.filter(lasting);
    const worst = highest(blocking.length > 0 ? blocking : all, (item) => off(item.ratios[peak(item)]));
    if (!worst) return [];

    const frame = peak(worst);
    const joint = clip.jointName(worst.node);
    const what = worst.of === 'scale' ? `the scale of ${joint}` : `the bone to ${joint}`;
    return [
      {
        severity: blocksIf(blocking.length > 0),
        frame,
        joint,
        value: off(worst.ratios[frame]),
        limit: options.maxChange,
        unit: 'ratio',
        ranges: rangesWhere(clip.frames, (at) => off(worst.ratios[at]) > options.maxChange),
        message: `${what} is ${rounded(worst.ratios[frame])} times its rest value${blocking.length > 0 ? ' and does not return' : ''} (limit ${rounded(options.maxChange * 100)}% off)`,
        hint:
          blocking.length > 0
            ? 'Remove the scale keys, or apply the armature’s scale and export again in the same units as the mesh.'
            : 'Fine if this is squash and stretch; otherwise remove the keys.',
      },
    ];
  },
});
