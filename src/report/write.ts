import { join } from 'node:path';
import { MotionQcError } from '../base/errors.js';
import { suggest } from '../base/json.js';
import { writeJson, writeOutput } from '../base/output.js';
import type { Attachments } from './attachments.js';
import { htmlReport } from './html.js';
import { junitReport } from './junit.js';
import { markdownReport } from './markdown.js';
import { sarifReport } from './sarif.js';
import type { Report } from './schema.js';

/** `json` is always written and `html` is unless turned off; naming them does no harm. `github` is the CLI's to print. */
const REPORTERS = ['markdown', 'junit', 'sarif', 'github', 'json', 'html'] as const;

export type Reporter = (typeof REPORTERS)[number];

export interface ReportOptions {
  /** The folder for the report. Default: motionqc-report. */
  out?: string;
  /** Formats to write beside report.json. */
  reporters?: Reporter[];
  /** The address at which `out` will be published, for links in the Markdown. */
  assetUrl?: string;
  /** Whether to write report.html. Default: true. */
  html?: boolean;
  /** The most that report.html may embed, in megabytes. Default: 64. */
  maxHtmlSize?: number;
}

export const DEFAULT_OUT = 'motionqc-report';

export function vetReportOptions({ reporters = [], assetUrl }: ReportOptions): void {
  const unknown = reporters.find((name) => !REPORTERS.includes(name));
  if (unknown !== undefined)
    throw new MotionQcError('USAGE', `There is no reporter "${unknown}".`, suggest(unknown, REPORTERS));
  if (assetUrl && (!/^https?:\/\/\S+$/.test(assetUrl) || assetUrl.length > 500)) {
    throw new MotionQcError(
      'USAGE',
      'The asset URL must be an http or https address of at most 500 characters.',
      'Give the address at which the report folder is published.',
    );
  }
}

/** `attachments` is what report.html embeds; without it there is no page. */
export async function writeReports(
  report: Report,
  options: ReportOptions,
  attachments?: Attachments,
  notes: string[] = [],
): Promise<void> {
  const { out = DEFAULT_OUT, reporters = [], assetUrl } = options;
  if (reporters.includes('markdown')) await writeOutput(join(out, 'summary.md'), markdownReport(report, assetUrl));
  if (reporters.includes('junit')) await writeOutput(join(out, 'junit.xml'), junitReport(report));
  if (reporters.includes('sarif')) await writeJson(join(out, 'report.sarif'), sarifReport(report));
  if (attachments) {
    const { blocks, omitted } = attachments.finish();
    await writeOutput(join(out, 'report.html'), await htmlReport(report, blocks, [...new Set([...notes, ...omitted])]));
  }
  await writeJson(join(out, 'report.json'), report);
}
