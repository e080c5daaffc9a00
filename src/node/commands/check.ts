import { vetOptions } from '../../core/base/options.js';
import { CHECK_OPTIONS, type CheckOptions } from '../../core/commands/check/options.js';
import { DEFAULT_OUT } from '../../core/commands/option-groups.js';
import type { Report } from '../../core/gate/report.js';
import { isValidatedApart } from '../check/validate-apart.js';
import { Pool } from '../pool.js';
import { type ReportFolder, replaceReport } from '../report-folder.js';

/**
 * Checks files, folders and globs, writes the reports and returns the report. A file that cannot be read fails in
 * the report; only a fault of the run itself, such as a bad config, throws a MotionQcError.
 */
export async function check(inputs: string | readonly string[], given: CheckOptions = {}): Promise<Report> {
  const options = vetOptions('check', CHECK_OPTIONS, given);
  return replaceReport(options.out ?? DEFAULT_OUT, 'check', (folder) => checkInto(folder, [inputs].flat(), options));
}

async function checkInto(folder: ReportFolder, named: string[], options: CheckOptions): Promise<Report> {
  const pool = new Pool(options);
  // With fewer files than threads, validation runs beside the measuring.
  const validators = new Pool({ ...options, jobs: pool.size >> 1 || 1 });
  try {
    if (named.length < pool.size && named.some(isValidatedApart)) validators.warmUp('validate');
    // The threads start first, so that they load their modules while this one loads its own.
    const [configured, { checkAll }, { writeReports }] = await Promise.all([
      pool.configure(named, options),
      import('../check/check-all.js'),
      import('../write-reports.js'),
    ]);
    const { report, attachments, notes } = await checkAll(named, options, { ...configured, pool, validators }, folder);
    await writeReports(folder, report, options, attachments, notes);
    return report;
  } finally {
    await Promise.all([pool.close(), validators.close()]);
  }
}
