import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { escapeXml } from '../base/escape.js';
import { packagePath } from '../base/package.js';
import type { Block } from './attachments.js';
import { problems, sentence, totals } from './occurrences.js';
import type { Report } from './schema.js';

/** JSON that cannot end its script element. */
const json = (id: string, value: unknown): string =>
  `<script type="application/json" id="${id}">${JSON.stringify(value).replaceAll('<', '\\u003c')}</script>`;

const BLOCK = /^<script type="text\/plain" id="([\w-]+)"( data-failing)?>([\w+/=]*)<\/script>$/;
const NOTES = /^<script type="application\/json" id="omitted">(.*)<\/script>$/;

/** One offline page. The verdict and the errors are in its markup, so they show where scripts may not run. */
export async function htmlReport(report: Report, blocks: Block[], omitted: string[]): Promise<string> {
  const [script, style] = await Promise.all(
    ['js', 'css'].map((type) => readFile(packagePath(`dist/browser/report-page.${type}`), 'utf8')),
  );
  const policy = `default-src 'none'; script-src 'sha256-${createHash('sha256').update(script).digest('base64')}'; style-src 'unsafe-inline'; img-src data: blob:; connect-src data: blob:`;
  const errors = problems(report)
    .filter(({ finding }) => finding.severity === 'error')
    .slice(0, 500);
  const verdict = report.verdict.toUpperCase();
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${verdict} · motionqc</title>
<link rel="icon" href="data:,">
<style>${style}</style>
</head>
<body>
<header id="verdict"><span class="badge ${report.verdict}">${verdict}</span><h1>${escapeXml(totals(report))}</h1><span class="muted">motionqc ${escapeXml(report.tool.version)} · ${escapeXml(report.ruleSet)}</span></header>
<div id="app"><ul>${errors.map((error) => `<li>${escapeXml(`${error.file.path}: ${sentence(error)} (${error.finding.rule})`)}</li>`).join('')}</ul><p>The player, plots and sheets need scripts. Download this file and open it in a browser.</p></div>
${json('report', report)}
${json('omitted', omitted)}
${blocks.map(({ id, data, failing }) => `<script type="text/plain" id="${id}"${failing ? ' data-failing' : ''}>${data}</script>`).join('\n')}
<script>${script}</script>
</body>
</html>
`;
}

/** Reads back what a page embeds, so that shards can be merged without their models at hand. */
export function embeddedIn(html: string): { blocks: Block[]; omitted: string[] } {
  const lines = html.split('\n');
  const blocks = lines.flatMap((line) => {
    const [, id, failing, data] = BLOCK.exec(line) ?? [];
    return id ? [{ id, data, failing: failing !== undefined }] : [];
  });
  return { blocks, omitted: JSON.parse(lines.map((line) => NOTES.exec(line)?.[1]).find(Boolean) ?? '[]') };
}
