import * as z from 'zod';
import { type OptionsOf, option, REPEATED, readNumber, TEXT } from '../base/options.js';

export const UNITS = ['m', 'dm', 'cm', 'mm', 'in', 'ft'] as const;
export const FBX_READERS = ['babylon', 'ufbx'] as const;

const UNIT_NAMES: [RegExp, string][] = [
  [/^met(re|er)s?$/, 'm'],
  [/^centimet(re|er)s?$/, 'cm'],
  [/^millimet(re|er)s?$/, 'mm'],
  [/^inch(es)?$/, 'in'],
  [/^f(oo|ee)t$/, 'ft'],
];

const NO_UNIT = `it must be ${UNITS.join(', ')}, or a number of metres`;

const UNIT = {
  schema: z.union([z.enum(UNITS), z.number().positive(NO_UNIT)], NO_UNIT),
  read: (text: string) => UNIT_NAMES.find(([pattern]) => pattern.test(text))?.[1] ?? (readNumber(text) || text),
};

/** How models are read. */
export const READ_OPTIONS = {
  config: option(TEXT, '<file>', 'config file (default: the nearest motionqc.config.json)'),
  unit: option(UNIT, '<unit>', `unit of BVH files: ${UNITS.join(', ')}, or metres (default: inferred)`),
  encoding: option(TEXT, '<name>', 'text encoding of names in FBX and BVH, such as shift_jis (default: utf-8)'),
  fbxReader: option({ schema: z.enum(FBX_READERS) }, '<name>', 'FBX reader; ufbx needs the lecodes-assets package'),
  root: option(TEXT, '<folder>', 'folder under which models may read buffers and textures'),
};

/** How they are judged. */
export const RULE_OPTIONS = {
  rules: option(TEXT, '<name-or-file>', 'rule set: recommended, strict, mocap, or a file'),
  mesh: option(TEXT, '<file>', 'model that lends its mesh to clips that have none'),
  loops: option(REPEATED, '<glob>', 'clips that are loops; may be repeated', { name: 'loop' }),
};

export const skeleton = option(TEXT, '<file>', 'model whose skeleton every file must match');

/** What a command line or a caller lays over the config file. Paths are from the working folder. */
export type ConfigOptions = OptionsOf<typeof READ_OPTIONS & typeof RULE_OPTIONS & { skeleton: typeof skeleton }>;
