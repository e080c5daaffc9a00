import { appendFile } from 'node:fs/promises';
import { join } from 'node:path';
import { plain } from '../core/base/escape.js';
import type { Report } from '../core/judge/report.js';
import type { ReportOptions } from '../node/commands/options.js';
import { DEFAULT_OUT } from '../node/write-reports.js';
import { githubAnnotations } from '../reporters/github.js';
import { markdownReport } from '../reporters/markdown.js';
import { terminalReport } from '../reporters/terminal.js';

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
