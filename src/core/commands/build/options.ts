import { grouped, type OptionsOf, switchOff, switchOn, withoutFlag } from '../../base/options.js';
import {
  baseline,
  cacheDir,
  DEFAULT_OUT,
  JUDGING,
  jobs,
  maxWarnings,
  onProgress,
  output,
  READING,
  REPORTING,
  reporters,
  SHEETS,
} from '../option-groups.js';

export const BUILD_OPTIONS = {
  force: switchOn('make and judge everything again, and replace files that build did not write'),
  ...grouped('Judging:', { rules: JUDGING.rules, loops: JUDGING.loops, baseline, maxWarnings }),
  ...grouped('Reporting:', {
    ...REPORTING,
    out: output('<folder>', `folder for the report and sheets (default: ${DEFAULT_OUT}/build-<recipe>)`),
    reporters: reporters('markdown, junit or sarif'),
    maxHtmlSize: withoutFlag(REPORTING.maxHtmlSize),
    ...SHEETS,
  }),
  ...READING,
  ...grouped('Running:', { jobs, cache: switchOff('reuse no stage of an earlier build'), cacheDir }),
  onProgress,
};

export type BuildOptions = OptionsOf<typeof BUILD_OPTIONS>;
