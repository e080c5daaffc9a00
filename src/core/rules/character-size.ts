import * as z from 'zod';
import { length, rounded } from '../base/text.js';
import { lineage, POSE } from '../motion/model.js';
import { subjectOf } from '../profile/subject.js';
import { bodyOf } from '../rig/body.js';
import { sizeOf } from '../rig/size.js';
import type { Fault } from './api/fault.js';
import { BROKEN, defineBuiltIn, inapplicable, SEEN, UNSEEN } from './api/fault.js';

/** Axes that differ by less than this ratio shear nothing visibly. */
const VISIBLE_SHEAR = 1.25;

export default defineBuiltIn({
  id: 'character-size',
  scope: 'file',
  summary: 'The character’s size or scale looks like a unit mistake.',
  reports: 'A height implausible for metres; a scale of 0.01 or 100 above the skeleton; uneven scale that shears it.',
  blocks:
    'Only a height that differs from the declared one. A unit scale, and the size of what is no person or beast, are info.',
  options: z.strictObject({
    height: z.number().positive().optional().describe('The height that the character must have, in metres.'),
    tolerance: z.number().positive().default(0.1).describe('The share by which it may differ.'),
    minHeight: z.number().nonnegative().default(0.1).describe('The least plausible height.'),
    maxHeight: z.number().positive().default(12).describe('The greatest plausible height.'),
  }),
  check({
    file: {
      opened: { character },
    },
    options,
  }) {
    const { rig, skins } = character.model;
    const { hips, joints } = bodyOf(character);
    if (joints.length === 0 || (skins.length === 0 && !options.height)) return inapplicable('the file has no skeleton');
    const size = sizeOf(character).value;
    const findings: Fault[] = [];
    // Props, ships and insects come in any size.
    const ofBodies = ['humanoid', 'quadruped'].includes(subjectOf(character).value) ? SEEN : UNSEEN;
    const hint = 'glTF is in metres. Check the unit scale of the export.';
    if (options.height && Math.abs(size / options.height - 1) > options.tolerance) {
      findings.push({
        size: BROKEN,
        code: 'height',
        value: size,
        limit: options.height,
        unit: 'm',
        message: `the character is ${length(size)} tall and should be ${length(options.height)}`,
        hint,
      });
    } else if (!options.height && (size < options.minHeight || size > options.maxHeight)) {
      const limit = size < options.minHeight ? options.minHeight : options.maxHeight;
      const guess = size > 50 && size < 300 ? ', which would be right in centimetres' : '';
      findings.push({
        size: ofBodies,
        code: 'height',
        value: size,
        limit,
        unit: 'm',
        message: `the character is ${length(size)} tall${guess}`,
        hint,
      });
    }

    const scales = lineage(rig, hips).map((node) => ({
      joint: rig.names[node],
      scale: [...rig.rest.subarray(node * POSE + 7, node * POSE + POSE)].map(Math.abs),
    }));
    const unit = scales.find(({ scale }) => Math.abs(Math.abs(Math.log10(scale[0])) - 2) < 0.01);
    const uneven = scales.find(({ scale }) => Math.max(...scale) > 1.01 * Math.min(...scale));
    const apply = 'Apply the scale before exporting: engines pass it on to root motion, physics and attachments.';
    if (unit) {
      findings.push({
        size: UNSEEN,
        code: 'unit-scale',
        joint: unit.joint,
        value: unit.scale[0],
        unit: 'ratio',
        message: `${unit.joint} scales the skeleton by ${rounded(unit.scale[0])}`,
        hint: apply,
      });
    }
    if (uneven) {
      const message = `${uneven.joint} has the uneven scale ${uneven.scale.map(rounded).join(', ')}, which shears the joints that turn under it`;
      const size = Math.max(...uneven.scale) > VISIBLE_SHEAR * Math.min(...uneven.scale) ? ofBodies : UNSEEN;
      findings.push({ size, code: 'shear', joint: uneven.joint, message, hint: apply });
    }
    return findings;
  },
});
