import * as z from 'zod';
import { replaceBrokenKeys } from '../edit/glitches.js';
import { tidyQuaternions } from '../edit/quaternions.js';
import type { ValidatorIssue } from '../formats/gltf/validate.js';
import { defineRule } from './api/define.js';
import type { RuleFinding, Severity } from './api/finding.js';

/** Errors that runtimes play through: they renormalise, recompute or ignore what is wrong. docs/rules.md lists them. */
export const TOLERATED = [
  'ACCESSOR_WEIGHTS_NON_NORMALIZED',
  'ACCESSOR_JOINTS_INDEX_DUPLICATE',
  'ACCESSOR_VECTOR3_NON_UNIT',
  'ACCESSOR_MIN_MISMATCH',
  'ACCESSOR_MAX_MISMATCH',
  'ACCESSOR_ELEMENT_OUT_OF_MIN_BOUND',
  'ACCESSOR_ELEMENT_OUT_OF_MAX_BOUND',
  'SKIN_NO_COMMON_ROOT',
  'SKIN_SKELETON_INVALID',
  'BOM_FOUND',
  'IMAGE_IO_ERROR',
];

const NOT_UNIT = 'ACCESSOR_ANIMATION_SAMPLER_OUTPUT_NON_NORMALIZED_QUATERNION';

export default defineRule({
  id: 'gltf-validator',
  scope: 'file',
  summary: 'The file breaks the glTF specification.',
  reports: 'The Khronos validator’s errors and warnings, grouped by code. FBX and BVH are validated as converted.',
  blocks: 'Errors, except those that every major runtime tolerates.',
  options: z.strictObject({
    tolerate: z.array(z.string()).default(TOLERATED).describe('Error codes that are reported as warnings.'),
    ignore: z.array(z.string()).default([]).describe('Codes that are not reported.'),
  }),
  async check({ file: { opened: file }, options }) {
    const severityOf = ({ code, severity }: ValidatorIssue): Severity =>
      options.tolerate.includes(code) ? 'warning' : severity;
    const issues = (await file.validate()).filter(
      ({ code, severity }) => severity !== 'info' && !options.ignore.includes(code),
    );
    return issues.map(
      (issue): RuleFinding => ({
        severity: severityOf(issue),
        code: issue.code,
        value: issue.count,
        unit: 'messages',
        message: `${issue.code}${issue.count > 1 ? ` (${issue.count} times)` : ''}: ${issue.message}${issue.pointer ? ` At ${issue.pointer}` : ''}`,
        hint:
          severityOf(issue) === 'error'
            ? 'Engines may refuse or misplay this file. Export it again, or update the exporter.'
            : 'Runtimes cope with this; a newer exporter may remove it.',
        fixable: issue.code === NOT_UNIT || undefined,
      }),
    );
  },
  repair: [
    {
      name: 'broken-keys',
      stage: 'keys',
      apply: ({ sampled, finding }) =>
        finding.code === 'broken-key' ? { keys: replaceBrokenKeys(sampled.motion.clip) } : undefined,
    },
    {
      name: 'quaternions',
      stage: 'signs',
      alsoMends: ['quaternion-flip'],
      apply: ({ sampled, finding }) =>
        finding.code === NOT_UNIT ? { keys: tidyQuaternions(sampled.motion.clip) } : undefined,
    },
  ],
});
