import * as z from 'zod';
import { replaceBrokenKeys } from '../edit/glitches.js';
import { tidyQuaternions } from '../edit/quaternions.js';
import type { ValidatorIssue } from '../formats/gltf/validate.js';
import type { Fault } from './api/fault.js';
import { BROKEN, defineBuiltIn, SEEN, UNSEEN } from './api/fault.js';

/** Errors that runtimes play through: they renormalise, recompute or ignore what is wrong. */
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
  'IMAGE_MIME_TYPE_INVALID',
  'ACCESSOR_INVALID_SIGN',
  'ACCESSOR_NON_CLAMPED',
  'EMPTY_ENTITY',
  'MESH_PRIMITIVE_TOO_FEW_TEXCOORDS',
  'ANIMATION_DUPLICATE_TARGETS',
  'ANIMATION_SAMPLER_INPUT_ACCESSOR_WITHOUT_BOUNDS',
  'ACCESSOR_ANIMATION_INPUT_NEGATIVE',
  'ANIMATION_SAMPLER_INPUT_ACCESSOR_TOO_FEW_ELEMENTS',
];

/** Messages about form alone: the specification itself says what a player does, and all players do it. */
const WITHOUT_EFFECT = [
  'NODE_SKINNED_MESH_NON_ROOT',
  'NODE_SKINNED_MESH_LOCAL_TRANSFORMS',
  'ANIMATION_CHANNEL_TARGET_NODE_SKIN',
  'ACCESSOR_JOINTS_USED_ZERO_WEIGHT',
  'IMAGE_FEATURES_UNSUPPORTED',
  'INVALID_EXTENSION_NAME_FORMAT',
  'MATERIAL_ALPHA_CUTOFF_INVALID_MODE',
  'MESH_PRIMITIVE_GENERATED_TANGENT_SPACE',
  'MULTIPLE_EXTENSIONS',
  'UNEXPECTED_PROPERTY',
];

const HINTS = {
  [BROKEN]: 'Engines may refuse or misplay this file. Export it again, or update the exporter.',
  [SEEN]: 'Runtimes cope with this; a newer exporter may remove it.',
  [UNSEEN]: 'This changes nothing that is played; a newer exporter may remove it.',
};

/** Only a warning to the validator, but three.js throws on such a primitive if it is skinned. */
const NO_POSITION = 'MESH_PRIMITIVE_NO_POSITION';
const NOT_UNIT = 'ACCESSOR_ANIMATION_SAMPLER_OUTPUT_NON_NORMALIZED_QUATERNION';

export default defineBuiltIn({
  id: 'gltf-validator',
  scope: 'file',
  summary: 'The file breaks the glTF specification.',
  reports: 'The Khronos validator’s errors and warnings, grouped by code. FBX and BVH are validated as converted.',
  blocks:
    'A skinned model with a mesh that has no positions; and errors, except those that every major runtime tolerates. What changes nothing is info: rounding, a stride on tightly packed data, an unused accessor.',
  options: z.strictObject({
    tolerate: z.array(z.string()).default(TOLERATED).describe('Error codes that do not block.'),
    ignore: z.array(z.string()).default([]).describe('Codes that are not reported.'),
  }),
  async check({ file: { opened: file }, options }) {
    const effectOf = ({ code, severity, harmless, pointer }: ValidatorIssue): number => {
      if (harmless) return UNSEEN;
      // Shaders clamp a colour or a roughness.
      if (code === 'VALUE_NOT_IN_RANGE' && pointer?.startsWith('/materials/')) return SEEN;
      const isError = severity === 'error' || (code === NO_POSITION && file.model.skins.length > 0);
      if (isError && !options.tolerate.includes(code)) return BROKEN;
      return WITHOUT_EFFECT.includes(code) || TOLERATED.includes(code) ? UNSEEN : SEEN;
    };
    const issues = (await file.validate()).filter(
      ({ code, severity }) => severity !== 'info' && !options.ignore.includes(code),
    );
    return issues.map(
      (issue): Fault => ({
        size: effectOf(issue),
        code: issue.code,
        value: issue.count,
        unit: 'messages',
        message: `${issue.code}${issue.count > 1 ? ` (${issue.count} times)` : ''}: ${issue.message}${issue.pointer ? ` At ${issue.pointer}` : ''}`,
        hint: HINTS[effectOf(issue)],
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
