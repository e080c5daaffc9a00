import { readFile } from 'node:fs/promises';
import { MotionQcError } from '../core/base/errors.js';
import { suggest } from '../core/base/json.js';
import { REPORTERS, type ReportOptions } from '../core/commands/option-groups.js';
import type { Report } from '../core/gate/report.js';
import type { Attachments } from '../reporters/attachments.js';
import { htmlReport, type PageCode } from '../reporters/html.js';
import { junitReport } from '../reporters/junit.js';
import { markdownReport } from '../reporters/markdown.js';
import { sarifReport } from '../reporters/sarif.js';
import { jsonFileText } from './output.js';
import { packagePath } from './package.js';
import { nodePlatform } from './platform.js';
import { PAGE_DATA, type ReportFolder } from './report-folder.js';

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

export async function readPageCode(): Promise<PageCode> {
  const [script, style] = await Promise.all(
    ['js', 'css'].map((type) => readFile(packagePath(`dist/browser/report-page.${type}`))),
  );
  return { script: script.toString(), style: style.toString(), hash: nodePlatform.sha256(script) };
}

/** `attachments` is what report.html embeds; without it there is no page. */
export async function writeReports(
  folder: ReportFolder,
  report: Report,
  { reporters = [], assetUrl }: ReportOptions,
  attachments?: Attachments,
  notes: string[] = [],
): Promise<void> {
  if (reporters.includes('markdown')) await folder.write('summary.md', markdownReport(report, assetUrl, true));
  if (reporters.includes('junit')) await folder.write('junit.xml', junitReport(report));
  if (reporters.includes('sarif')) await folder.write('report.sarif', jsonFileText(sarifReport(report)));
  if (attachments) {
    const { blocks, omitted } = attachments.finish();
    const data = { blocks, omitted: [...new Set([...notes, ...omitted])] };
    await folder.write('report.html', htmlReport(report, data, await readPageCode()));
    await folder.write(PAGE_DATA, JSON.stringify({ version: 1, ...data }));
  }
  await folder.finish(report);
}
