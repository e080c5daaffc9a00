import { createHash } from 'node:crypto';
import { escapeXml } from '../core/base/escape.js';
import { problems, sentence, totals } from '../core/judge/occurrences.js';
import type { Report } from '../core/judge/report.js';
import type { PageData } from './attachments.js';
import { notJudged, notJudgedSentence } from './not-judged.js';

/** JSON that cannot end its script element. */
const json = (id: string, value: unknown): string =>
  `<script type="application/json" id="${id}">${JSON.stringify(value).replaceAll('<', '\\u003c')}</script>`;

/** One offline page. The verdict and the errors are in its markup, so they show where scripts may not run. */
export function htmlReport(
  report: Report,
  { blocks, omitted }: PageData,
  { script, style }: { script: string; style: string },
): string {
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
<div id="app"><ul>${errors.map((error) => `<li>${escapeXml(`${error.file.path}: ${sentence(error)} (${error.finding.rule})`)}</li>`).join('')}</ul><p>${escapeXml(notJudgedSentence(notJudged(report.files), 12) ?? '')}</p><p>The player, plots and sheets need scripts. Download this file and open it in a browser.</p></div>
${json('report', report)}
${json('omitted', omitted)}
${blocks.map(({ id, data, failing }) => `<script type="text/plain" id="${id}"${failing ? ' data-failing' : ''}>${data}</script>`).join('\n')}
<script>${script}</script>
</body>
</html>
`;
}
