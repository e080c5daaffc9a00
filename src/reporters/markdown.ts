import { escapeMarkdown, truncated } from '../core/base/escape.js';
import { count } from '../core/base/text.js';
import { describeChange } from '../core/gate/changes.js';
import { judgedIn, totals } from '../core/gate/occurrences.js';
import type { Report } from '../core/gate/report.js';
import { asides, type Cause, causesIn } from './causes.js';
import { notJudged, notJudgedHeading, notSetUpLines, reasonLines } from './not-judged.js';

/** GitHub refuses a comment of over 65,536 characters. */
const MOST_CHARACTERS = 59_000;
const MOST_PICTURES = 8;
const MOST_REASONS = 12;

const text = (value: string | number | undefined, length = 80): string =>
  escapeMarkdown(truncated(String(value ?? ''), length));

/** As many lines as fit in `room`, and a count of the rest. */
function fitted(lines: string[], room: number, noun: string): string[] {
  let used = 0;
  const kept = lines.filter(({ length }) => {
    used += length + 1;
    return used <= room - 100;
  });
  return kept.length === lines.length
    ? kept
    : [...kept, '', `…and ${count(lines.length - kept.length, `more ${noun}`)} in the full report.`];
}

function table(found: Cause[], room: number): string[] {
  const rows = found.map((cause) => {
    const { file, clip, finding } = cause;
    const what = [finding.message, ...asides(cause)].map((part) => text(part, 240)).join('; ');
    return `| ${[text(file.path, 120), text(clip?.name ?? file.set), text(finding.rule), text(finding.frame), what].join(' | ')} |`;
  });
  return ['| File | Clip | Rule | Frame | Finding |', '|---|---|---|--:|---|', ...fitted(rows, room - 100, 'finding')];
}

function folded(summary: string, lines: string[]): string[] {
  return lines.length === 0 ? [] : ['', `<details><summary>${summary}</summary>`, '', ...lines, '', '</details>'];
}

function assetLink(assetUrl: string, path: string): string {
  const encoded = path.split('/').map(encodeURIComponent).join('/');
  return `${assetUrl.replace(/\/?$/, '/')}${encoded}`.replace(
    /[\s()<>"]/g,
    (character) => `%${character.charCodeAt(0).toString(16).padStart(2, '0')}`,
  );
}

function pictures(report: Report, assetUrl: string): string[] {
  const failing = judgedIn(report).flatMap((file) =>
    file.clips.filter(({ verdict, sheet }) => verdict === 'fail' && sheet),
  );
  return failing
    .slice(0, MOST_PICTURES)
    .map(
      ({ name, sheet, preview }) =>
        `[![${text(name)}](${assetLink(assetUrl, preview ?? sheet ?? '')})](${assetLink(assetUrl, sheet ?? '')})`,
    );
}

/** The pull-request comment. `assetUrl` is where the report's folder is published. */
export function markdownReport(report: Report, assetUrl?: string): string {
  const all = causesIn(judgedIn(report));
  const [errors, warnings] = ['error', 'warning'].map((severity) =>
    all.filter(({ finding }) => finding.severity === severity),
  );
  const hints = [...new Set(errors.map(({ finding }) => `- **${text(finding.rule)}**: ${text(finding.hint, 240)}`))];
  const changes = report.files.flatMap(({ path, changes: change }) =>
    (change?.clips ?? [])
      .filter(({ status }) => status !== 'same')
      .map(
        (clip) =>
          `- ${text(path, 120)}, ${text(clip.name)}: ${text(describeChange(clip), 200)}${assetUrl && clip.sheet ? ` ([sheet](${assetLink(assetUrl, clip.sheet)}))` : ''}`,
      ),
  );
  const stale = report.staleBaseline.map(({ file, clip, rule }) => `- ${text(file, 120)} ${text(clip)} ${text(rule)}`);
  const unjudged = notJudged(judgedIn(report));
  const reasons = [...reasonLines(unjudged, MOST_REASONS), ...notSetUpLines(unjudged)].map(
    (line) => `- ${text(line, 300)}`,
  );

  const lines = [
    `## ${report.verdict === 'pass' ? '✅ motionqc: pass' : '❌ motionqc: fail'}`,
    '',
    `${totals(report)}.`,
  ];
  // Each section takes at most its share of the room that is left.
  const room = (share: number): number => (MOST_CHARACTERS - lines.join('\n').length - 600) * share;
  if (assetUrl) lines.push('', `[Open the full report](${assetLink(assetUrl, 'report.html')})`);
  lines.push(...report.notices.slice(0, 3).flatMap(({ message }) => ['', `> ${text(message, 400)}`]));
  if (errors.length > 0) lines.push('', ...table(errors, room(0.55)));
  if (assetUrl) lines.push('', ...fitted(pictures(report, assetUrl), room(0.3), 'picture'));
  lines.push(...folded('What to do', fitted(hints, room(0.2), 'hint')));
  lines.push(...folded(`What changed: ${count(changes.length, 'clip')}`, fitted(changes, room(0.4), 'clip')));
  if (unjudged.checks > 0) lines.push(...folded(notJudgedHeading(unjudged), fitted(reasons, room(0.3), 'line')));
  lines.push(...folded(count(warnings.length, 'warning'), warnings.length > 0 ? table(warnings, room(0.8)) : []));
  lines.push(...folded('Baseline entries that no longer apply', fitted(stale, room(0.9), 'line')));
  return `${lines.join('\n')}\n`;
}
