import { vetOptions } from '../../core/base/options.js';
import type { Report } from '../../core/judge/report.js';
import { Pool } from '../pool.js';
import { CHECKING } from './option-shapes.js';
import type { CheckOptions } from './options.js';

/**
 * Checks files, folders and globs, writes the reports and returns the report. A file that cannot be read fails in
 * the report; only a fault of the run itself, such as a bad config, throws a MotionQcError.
 */
export async function check(inputs: string | readonly string[], given: CheckOptions = {}): Promise<Report> {
  const options = vetOptions('check', CHECKING, given);
  const pool = new Pool(options);
  const named = [inputs].flat();
  // With fewer files than threads, validation runs beside the measuring.
  const validators = new Pool({ ...options, jobs: pool.size >> 1 || 1 });
  try {
    if (named.length < pool.size && named.some((path) => /\.(gl|vrm)\w*$/i.test(path))) validators.warmUp('validate');
    // The threads start first, so that they load their modules while this one loads its own.
    const [configured, { checkAll }, { writeReports }] = await Promise.all([
      pool.configure(options),
      import('../check/check-all.js'),
      import('../write-reports.js'),
    ]);
    const { report, attachments, notes } = await checkAll(named, options, { ...configured, pool, validators });
    await writeReports(report, options, attachments, notes);
    return report;
  } finally {
    await Promise.all([pool.close(), validators.close()]);
  }
}
