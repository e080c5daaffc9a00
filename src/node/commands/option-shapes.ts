import * as z from 'zod';
import { anyFunction, anyNumber, type OptionShape, strings } from '../../core/base/options.js';
import type { CheckOptions, JudgingOptions, ReadingOptions, ReportOptions, SheetOptions } from './options.js';

export const millimetres = z.number().nonnegative();

export const baselineOption = z.union([z.string(), z.literal(false)]);

export const READING: OptionShape<ReadingOptions> = {
  config: z.string(),
  unit: z.union([z.string(), anyNumber]),
  encoding: z.string(),
  fbxReader: z.string(),
  root: z.string(),
  timeout: anyNumber,
};

export const JUDGING: OptionShape<JudgingOptions> = { rules: z.string(), mesh: z.string(), loops: strings };

export const DRAWING: OptionShape<SheetOptions> = { sheets: z.boolean(), browser: z.string() };

export const REPORTING: OptionShape<ReportOptions> = {
  out: z.string(),
  reporters: strings,
  assetUrl: z.string(),
  html: z.boolean(),
  maxHtmlSize: anyNumber,
  quiet: z.boolean(),
};

export const CHECKING: OptionShape<CheckOptions> = {
  ...READING,
  ...JUDGING,
  ...DRAWING,
  ...REPORTING,
  skeleton: z.string(),
  jobs: anyNumber,
  models: z.boolean(),
  cache: z.boolean(),
  cacheDir: z.string(),
  project: z.string(),
  baseline: baselineOption,
  updateBaseline: z.boolean(),
  changed: z.string(),
  shard: z.object({ index: anyNumber, count: anyNumber }),
  maxWarnings: anyNumber,
  onProgress: anyFunction,
  onVerdict: anyFunction,
};
