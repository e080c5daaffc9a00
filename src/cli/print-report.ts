import { appendFile } from 'node:fs/promises';
import { join } from 'node:path';
import { githubAnnotations } from '../report/github.js';
import { markdownReport } from '../report/markdown.js';
import type { Report } from '../report/schema.js';
import { plain, terminalReport } from '../report/terminal.js';
import { DEFAULT_OUT, type ReportOptions } from '../report/write.js';

/** Prints a finished run and sets the exit code. */
export async function printReport(report: Report, options: ReportOptions & { quiet?: boolean }): Promise<void> {
  if (options.reporters?.includes('github')) {
    const annotations = githubAnnotations(report);
    if (annotations) console.log(annotations);
    if (process.env.GITHUB_STEP_SUMMARY)
      await appendFile(process.env.GITHUB_STEP_SUMMARY, markdownReport(report, options.assetUrl));
  }
  console.log(terminalReport(report, options.quiet));
  console.log(
    `      Report: ${plain(join(options.out ?? DEFAULT_OUT, options.html === false ? 'report.json' : 'report.html'))}`,
  );
  process.exitCode = report.verdict === 'pass' ? 0 : 1;
}
