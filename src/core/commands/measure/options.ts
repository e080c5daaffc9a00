import * as z from 'zod';
import { type OptionsOf, option, REPEATED } from '../../base/options.js';
import { RULE_OPTIONS } from '../../config/config-options.js';
import { keep, output, READING } from '../option-groups.js';

export const MEASURE_OPTIONS = {
  out: output('<file>', 'where to write them (default: stdout)'),
  format: option({ schema: z.enum(['csv', 'json']) }, '<format>', 'default: json if --out ends in .json, else csv'),
  keep,
  joints: option(REPEATED, '<glob>', 'add the world positions of these joints; may be repeated'),
  mesh: RULE_OPTIONS.mesh,
  ...READING,
};

export type MeasureOptions = OptionsOf<typeof MEASURE_OPTIONS>;
