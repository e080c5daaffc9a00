import { hexToBytes } from '@noble/hashes/utils.js';
import { escapeXml } from '../core/base/escape.js';
import { sha256 } from '../core/base/hash.js';
import type { Diff } from '../core/commands/diff/result.js';
import { describeChange, diffHeadline } from '../core/compare/describe.js';
import { judgedIn, problems, sentence, totals } from '../core/gate/occurrences.js';
import type { Report } from '../core/gate/report.js';
import type { Block, PageData } from './attachments.js';
import { notJudged, notJudgedSentence } from './not-judged.js';

// The markup of the four pages. They share one script, which reads from the body which page it is in.

export interface PageCode {
  script: string;
  style: string;
  /** The script's SHA-256 in hex, where it is already known. */
  hash?: string;
}

export type PageKind = 'report' | 'diff' | 'studio' | 'drop';

/** What each page may do beyond running its own script and reading its own data. None may reach another origin. */
const ALLOWED: Record<PageKind, { script?: string; connect?: string; worker?: string }> = {
  report: {},
  diff: {},
  studio: { connect: " 'self'" },
  drop: { script: " 'wasm-unsafe-eval'", worker: '; worker-src blob:' },
};

const NEEDS_SCRIPTS = '<noscript><p>This page needs scripts.</p></noscript>';

const DROP_AREA = `<section id="drop">
<div class="drop-area">
<svg viewBox="0 0 48 48" aria-hidden="true"><circle cx="28" cy="8" r="4"/><path d="M26 15l-4 13 8 6-1 11M22 28l-4 9-10 2M13 23l5-6 8-2 5 8 7 1"/></svg>
<h2>Drop animation files here</h2>
<p class="muted">FBX, GLB, VRM, BVH, or glTF with its folder. Add a motionqc.config.json to judge by your own settings.</p>
<div class="actions">
<label class="button primary">Choose files<input type="file" id="files" multiple></label>
<label class="button">Choose a folder<input type="file" id="folder" webkitdirectory></label>
</div>
<p class="muted">They are judged in this page. Nothing leaves your machine.</p>
</div>
</section>
`;

/** JSON that cannot end its script element. */
const json = (id: string, value: unknown): string =>
  `<script type="application/json" id="${id}">${JSON.stringify(value).replaceAll('<', '\\u003c')}</script>`;

const embed = ({ id, data, failing }: Block): string =>
  `<script type="text/plain" id="${id}"${failing ? ' data-failing' : ''}>${data}</script>`;

const listOf = (lines: string[]): string => `<ul>${lines.map((line) => `<li>${escapeXml(line)}</li>`).join('')}</ul>`;

interface Content {
  title: string;
  /** Markup that stays above the app. */
  before?: string;
  /** Markup that shows until the script has run, or where it may not. */
  header?: string;
  body?: string;
  data?: string[];
}

function page(kind: PageKind, { script, style, hash = sha256(script) }: PageCode, content: Content): string {
  const { title, before = '', header = '', body = NEEDS_SCRIPTS, data = [] } = content;
  const { script: running = '', connect = '', worker = '' } = ALLOWED[kind];
  const digest = btoa(String.fromCharCode(...hexToBytes(hash)));
  const policy = `default-src 'none'; script-src 'sha256-${digest}'${running}; style-src 'unsafe-inline'; img-src data: blob:; connect-src data: blob:${connect}${worker}; base-uri 'none'; form-action 'none'`;
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<link rel="icon" href="data:,">
<style id="page-style">${style}</style>
</head>
<body data-page="${kind}">
<header id="verdict">${header}</header>
${before}<div id="app">${body}</div>
${data.join('\n')}
<script id="page-script">${script}</script>
</body>
</html>
`;
}

/** One offline page. The verdict and the errors are in its markup, so they show where scripts may not run. */
export function htmlReport(report: Report, { blocks, omitted }: PageData, code: PageCode): string {
  const errors = problems(report)
    .filter(({ finding }) => finding.severity === 'error')
    .slice(0, 500)
    .map((error) => `${error.file.path}: ${sentence(error)} (${error.finding.rule})`);
  const verdict = report.verdict.toUpperCase();
  return page('report', code, {
    title: `${verdict} · motionqc`,
    header: `<span class="badge ${report.verdict}">${verdict}</span><h1>${escapeXml(totals(report))}</h1><span class="muted">motionqc ${escapeXml(report.tool.version)} · ${escapeXml(report.ruleSet)}</span>`,
    body: `${listOf(errors)}<p>${escapeXml(notJudgedSentence(notJudged(judgedIn(report)), 12) ?? '')}</p><p>The player, plots and sheets need scripts. Download this file and open it in a browser.</p>`,
    data: [json('report', report), json('omitted', omitted), ...blocks.map(embed)],
  });
}

export function diffPage(diff: Diff, { blocks, omitted }: PageData, code: PageCode): string {
  return page('diff', code, {
    title: 'diff · motionqc',
    header: `<h1>${escapeXml(diffHeadline(diff))}</h1>`,
    body: listOf(diff.clips.map((clip) => `${clip.name}: ${describeChange(clip)}`)),
    data: [json('diff', diff), json('omitted', omitted), ...blocks.map(embed)],
  });
}

export function studioPage(code: PageCode): string {
  return page('studio', code, { title: 'motionqc studio' });
}

/** `worker` is the script that judges files, gzipped and in base64. */
export function dropPage(code: PageCode, worker: string): string {
  return page('drop', code, {
    title: 'motionqc',
    before: DROP_AREA,
    data: [embed({ id: 'worker', data: worker, failing: false })],
  });
}
