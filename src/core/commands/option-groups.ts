// Options that several commands have, so that they are spelt and explained once. The files of options are loaded by the
// main thread, and their types are public, so they import none of the engine.

import * as z from 'zod';
import {
  COMMA_LIST,
  COUNT_CAP,
  callback,
  grouped,
  type Option,
  type OptionsOf,
  option,
  POSITIVE,
  POSITIVE_WHOLE,
  REPEATED,
  SIZE_CAP,
  switchOff,
  switchOn,
  TEXT,
} from '../base/options.js';
import type { Progress } from '../base/progress.js';
import { READ_OPTIONS, RULE_OPTIONS } from '../config/config-options.js';

export const DEFAULT_OUT = 'motionqc-report';
export const DEFAULT_CACHE = '.motionqc-cache';

/** `json` is always written and `html` is unless turned off; naming them does no harm. `github` is the CLI's to print. */
export const REPORTERS = ['markdown', 'junit', 'sarif', 'github', 'json', 'html'] as const;

export type Reporter = (typeof REPORTERS)[number];

export const output = (value: string, help: string): Option<string> => option(TEXT, value, help, { short: 'o' });

/** Which names there are is checked once the earlier report has been withdrawn. */
export const reporters = (names: string): Option<Reporter[]> =>
  option(COMMA_LIST, '<names>', `also write ${names}; comma-separated`, { name: 'reporter' }) as Option<Reporter[]>;

export const keep = option(REPEATED, '<glob>', 'only the clips with such a name; may be repeated');
export const extras = switchOn('store loop, speed and footsteps in each animation’s extras');
export const maxWarnings = option(COUNT_CAP, '<n>', 'fail on more warnings than this');
export const baseline = option(
  { schema: z.union([z.string(), z.literal(false)]) },
  '<file>',
  'accept the findings in this file (default: motionqc.baseline.json, if it is there)',
  { off: 'accept no findings' },
);
export const project = (help: string): Option<string | false> =>
  option({ schema: z.union([z.string(), z.literal(false)]) }, '<folder>', help, {
    off: 'read no project, though the config names one',
  });
export const onProgress = callback<(progress: Progress) => void>();

export const { timeout, jobs, cacheDir } = grouped('Running:', {
  timeout: option(POSITIVE, '<seconds>', 'time limit for one file (default: 300)'),
  jobs: option(POSITIVE_WHOLE, '<n>', 'worker threads (default: one per core, at most 8)'),
  cacheDir: option(TEXT, '<folder>', `cache folder (default: ${DEFAULT_CACHE})`),
});

/** What every command that reads models takes. */
export const READING = { ...grouped('Reading:', READ_OPTIONS), timeout };

/** What every command that judges its result takes. */
export const JUDGING = grouped('Judging:', RULE_OPTIONS);

export const SHEETS = {
  sheets: switchOff('render no contact sheets'),
  browser: option(TEXT, '<path>', 'has no effect, since sheets need no browser'),
};

export const REPORTING = grouped('Reporting:', {
  out: output('<folder>', `folder for the report (default: ${DEFAULT_OUT})`),
  reporters: reporters('markdown, junit, sarif or github'),
  assetUrl: option(TEXT, '<url>', 'where the report folder will be published, for pictures in the Markdown'),
  html: switchOff('write no report.html'),
  maxHtmlSize: option(SIZE_CAP, '<megabytes>', 'most that report.html may embed (default: 64)'),
  /** Changes nothing in a function, since none prints. */
  quiet: switchOn('print errors only', { short: 'q' }),
});

export type ReportOptions = OptionsOf<typeof REPORTING>;
export type PoolOptions = OptionsOf<{ jobs: typeof jobs; timeout: typeof timeout }>;
