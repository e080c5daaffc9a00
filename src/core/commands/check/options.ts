import * as z from 'zod';
import { callback, grouped, type OptionsOf, option, switchOff, switchOn, TEXT } from '../../base/options.js';
import type { Progress } from '../../base/progress.js';
import { skeleton } from '../../config/config-options.js';
import type { Report } from '../../gate/report.js';
import {
  baseline,
  cacheDir,
  JUDGING,
  jobs,
  maxWarnings,
  onProgress,
  project,
  READING,
  REPORTING,
  SHEETS,
} from '../option-groups.js';

const NO_SHARD = 'it must be I/N, such as 1/4, which a program gives as { index: 1, count: 4 }';

const SHARD = {
  schema: z.object({ index: z.number(), count: z.number() }, NO_SHARD),
  read(text: string) {
    const [, index, count] = /^(\d+)\/(\d+)$/.exec(text) ?? [];
    return index && { index: Number(index), count: Number(count) };
  },
};

/** What decides the verdict, here and in the studio. */
export const GATING = grouped('Judging:', {
  ...JUDGING,
  baseline,
  project: project('also read a Godot, Unity or Unreal project’s import settings and state machines'),
  unused: switchOn('also judge the project’s models that nothing in it uses'),
  skeleton,
  maxWarnings,
});

export const CHECK_OPTIONS = {
  ...GATING,
  against: option(
    TEXT,
    '<ref|folder>',
    'judge the change from a git revision, or from a folder laid out like the input',
    {
      group: 'Judging:',
    },
  ),
  updateBaseline: switchOn('write today’s findings to the baseline, and prune it', { group: 'Judging:' }),
  ...grouped('Reporting:', { ...REPORTING, ...SHEETS, models: switchOff('keep meshes and motion out of report.html') }),
  ...READING,
  ...grouped('Running:', {
    jobs,
    changed: option(TEXT, '<ref>', 'check only what git says changed since this revision'),
    /** `index` counts from 1. */
    shard: option(SHARD, '<i/n>', 'check the i-th of n shares of the files'),
    cache: switchOff('neither read nor write the cache'),
    cacheDir,
  }),
  /** Called at the start and as each file is judged. */
  onProgress,
  /** Called in the other stages of a long run: as each model is looked at, each state set judged, and each sheet drawn. */
  onStage: callback<(stage: string, progress: Progress) => void>(),
  /** If there are sheets to draw, it is called first, with the report as it stands without them. */
  onVerdict: callback<(report: Report) => void | Promise<void>>(),
};

export type CheckOptions = OptionsOf<typeof CHECK_OPTIONS>;
