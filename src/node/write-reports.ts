import { existsSync } from 'node:fs';
import { readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { MotionQcError, messageOf } from '../core/base/errors.js';
import { suggest } from '../core/base/json.js';
import type { Report } from '../core/judge/report.js';
import type { Attachments } from '../reporters/attachments.js';
import { htmlReport, type PageCode } from '../reporters/html.js';
import { junitReport } from '../reporters/junit.js';
import { markdownReport } from '../reporters/markdown.js';
import { sarifReport } from '../reporters/sarif.js';
import { REPORTERS, type ReportOptions } from './commands/options.js';
import { writeJson, writeOutput } from './output.js';
import { packagePath } from './package.js';
import { nodePlatform } from './platform.js';

export const DEFAULT_OUT = 'motionqc-report';
/** Beside report.html, what it embeds, so that `merge` can build a page without the models at hand. */
export const PAGE_DATA = 'report.data.json';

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

/** An earlier run's page would show another verdict, and `merge` would take its data. The data marks it as motionqc's. */
async function removeEarlierPage(out: string): Promise<void> {
  if (!existsSync(join(out, PAGE_DATA))) return;
  for (const path of [join(out, 'report.html'), join(out, PAGE_DATA)])
    await rm(path, { force: true }).catch((error) => {
      const message = `Could not remove ${path}, which is of an earlier run: ${messageOf(error)}`;
      throw new MotionQcError('OUTPUT_FAILED', message, 'Remove it, or choose another place with --out.');
    });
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
    const data = { blocks, omitted: [...new Set([...notes, ...omitted])] };
    await writeOutput(join(out, 'report.html'), htmlReport(report, data, await readPageCode()));
    await writeOutput(join(out, PAGE_DATA), JSON.stringify({ version: 1, ...data }));
  } else await removeEarlierPage(out);
  await writeJson(join(out, 'report.json'), report);
}
