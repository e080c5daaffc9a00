import { appendFile } from 'node:fs/promises';
import { join } from 'node:path';
import { plain } from '../core/base/escape.js';
import { DEFAULT_OUT, type ReportOptions } from '../core/commands/option-groups.js';
import type { Report } from '../core/gate/report.js';
import { githubAnnotations } from '../reporters/github.js';
import { markdownReport } from '../reporters/markdown.js';
import { noticeLines, terminalReport } from '../reporters/terminal.js';
import { showStatus } from './progress.js';

/** Prints a run whose sheets are still to be drawn. */
export function printVerdict(report: Report, { quiet }: ReportOptions): void {
  console.log(terminalReport(report, quiet));
  showStatus('      Drawing the sheets…');
}

/** Clears the status line, and gives GitHub its annotations and summary if they are asked for. */
export async function printForCi(report: Report, options: ReportOptions): Promise<void> {
  showStatus('');
  if (options.reporters?.includes('github')) {
    const annotations = githubAnnotations(report);
    if (annotations) console.log(annotations);
    if (process.env.GITHUB_STEP_SUMMARY)
      await appendFile(process.env.GITHUB_STEP_SUMMARY, markdownReport(report, options.assetUrl));
  }
}

/** Prints a finished run, or what it adds to one that was `printed` before its sheets, and sets the exit code. */
export async function printReport(report: Report, options: ReportOptions, printed?: Report): Promise<void> {
  await printForCi(report, options);
  // A file that three.js cannot draw fails, and then the verdict is given again.
  if (printed?.summary.errors !== report.summary.errors) console.log(terminalReport(report, options.quiet));
  else
    for (const line of noticeLines(report.notices.filter((own) => !printed.notices.includes(own)))) console.log(line);
  console.log(
    `      Report: ${plain(join(options.out ?? DEFAULT_OUT, options.html === false ? 'report.json' : 'report.html'))}`,
  );
  process.exitCode = report.verdict === 'pass' ? 0 : 1;
}
