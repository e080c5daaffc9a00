import * as z from 'zod';
import { type OptionsOf, option, REPEATED, required, switchOff, switchOn, TEXT } from '../../base/options.js';
import { QUALITIES, type Quality } from '../../retarget/outcome.js';
import { extras, JUDGING, keep, output, READING, SHEETS } from '../option-groups.js';

export const DEFAULT_QUALITY: Quality = 'good';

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
  targetClips: switchOff('leave out the target’s own clips'),
  extras,
  ...SHEETS,
  ...JUDGING,
  ...READING,
};

export type RetargetOptions = OptionsOf<typeof RETARGET_OPTIONS>;
