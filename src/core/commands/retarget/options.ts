import * as z from 'zod';
import { type OptionsOf, option, REPEATED, required, switchOff, switchOn, TEXT } from '../../base/options.js';
import { QUALITIES, type Quality } from '../../retarget/outcome.js';
import { extras, JUDGING, keep, output, READING, SHEETS } from '../option-groups.js';

export const DEFAULT_QUALITY: Quality = 'good';

/** How a source is treated, by `retarget` or in a recipe. */
export const retargetingSchema = z
  .strictObject({
    calibrate: z
      .enum(['auto', 'always', 'never'])
      .describe(
        'Read a level head and straight wrists from the take. Default: auto, for a skeleton fitted to markers.',
      ),
    keepCalibrationFrames: z.boolean().describe('Keep a T-pose at either end, from which the motion jumps.'),
    relaxHands: z.boolean().describe('Relax the fingers that the source does not pose. Default: true.'),
    keyHelpers: z.boolean().describe('Key IK and weapon bones to follow their limbs. Default: true.'),
  })
  .partial();

export type Retargeting = z.infer<typeof retargetingSchema>;

export const RETARGET_OPTIONS = {
  to: required(option(TEXT, '<file>', 'the character that is to play them')),
  out: output('<path>', 'a .glb, .fbx or .bvh path, or a folder (default: <target>-animated.glb)'),
  sourceMap: option(
    { ...REPEATED, schema: z.union([z.string(), z.array(z.string())]) },
    '<[glob=]name-or-file>',
    'rig map for the sources that it fits; may be repeated (default: detected)',
  ),
  targetMap: option(TEXT, '<name-or-file>', 'rig map of the target (default: detected)'),
  minQuality: option(
    { schema: z.enum(QUALITIES) },
    '<quality>',
    `refuse a poorer pairing of joints (default: ${DEFAULT_QUALITY})`,
  ),
  keep,
  inPlace: switchOn('remove root travel'),
  calibrate: option(
    { schema: retargetingSchema.shape.calibrate.unwrap() },
    '<when>',
    'read a level head and straight wrists from the take (default: auto, for a skeleton fitted to markers)',
  ),
  keepCalibrationFrames: switchOn('keep a T-pose at either end of a take'),
  relaxHands: switchOff('leave the fingers that the source does not pose as they rest'),
  keyHelpers: switchOff('do not key IK and weapon bones to follow their limbs'),
  targetClips: switchOff('leave out the target’s own clips'),
  extras,
  ...SHEETS,
  ...JUDGING,
  ...READING,
};

export type RetargetOptions = OptionsOf<typeof RETARGET_OPTIONS>;
