import { escapeMarkdown, truncated } from '../core/base/escape.js';
import { shownFrame } from '../core/base/shown-frame.js';
import { count } from '../core/base/text.js';
import { judgedIn } from '../core/gate/occurrences.js';
import type { Report } from '../core/gate/report.js';
import { asides, type Cause } from './causes.js';
import { notJudged, notJudgedHeading, notSetUpLines, reasonLines } from './not-judged.js';

/** GitHub refuses a comment of over 65,536 characters. */
const MOST_CHARACTERS = 59_000;
const MOST_REASONS = 12;

export const text = (value: string | number | undefined, length = 80): string =>
  escapeMarkdown(truncated(String(value ?? ''), length));

/** As many lines as fit in `room`, and a count of the rest. */
export function fitted(lines: string[], room: number, noun: string): string[] {
  let used = 0;
  const kept = lines.filter(({ length }) => {
    used += length + 1;
    return used <= room - 100;
  });
  return kept.length === lines.length
    ? kept
    : [...kept, '', `…and ${count(lines.length - kept.length, `more ${noun}`)} in the full report.`];
}

export function table(found: Cause[], room: number): string[] {
  const rows = found.map((cause) => {
    const { file, clip, finding } = cause;
    const what = [finding.message, ...asides(cause)].map((part) => text(part, 240)).join('; ');
    return `| ${[text(file.path, 120), text(clip?.name ?? file.set), text(finding.rule), text(shownFrame(finding)), what].join(' | ')} |`;
  });
  return ['| File | Clip | Rule | Frame | Finding |', '|---|---|---|--:|---|', ...fitted(rows, room - 100, 'finding')];
}

export function folded(summary: string, lines: string[]): string[] {
  return lines.length === 0 ? [] : ['', `<details><summary>${summary}</summary>`, '', ...lines, '', '</details>'];
}

export function assetLink(assetUrl: string, path: string): string {
  const encoded = path.split('/').map(encodeURIComponent).join('/');
  return `${assetUrl.replace(/\/?$/, '/')}${encoded}`.replace(
    /[\s()<>"]/g,
    (character) => `%${character.charCodeAt(0).toString(16).padStart(2, '0')}`,
  );
}

/** The room for a section that takes this share of what `lines` have left. */
export const roomAfter = (lines: string[], share: number): number =>
  (MOST_CHARACTERS - lines.join('\n').length - 600) * share;

/** The verdict, the totals, the link to the page and the notices. */
export function opening({ verdict, notices }: Report, totals: string, assetUrl?: string): string[] {
  return [
    `## ${verdict === 'pass' ? '✅ motionqc: pass' : '❌ motionqc: fail'}`,
    '',
    totals,
    ...(assetUrl ? ['', `[Open the full report](${assetLink(assetUrl, 'report.html')})`] : []),
    ...notices.slice(0, 3).flatMap(({ message }) => ['', `> ${text(message, 400)}`]),
  ];
}

export function notJudgedSection(report: Report, room: number): string[] {
  const unjudged = notJudged(judgedIn(report));
  const reasons = [...reasonLines(unjudged, MOST_REASONS), ...notSetUpLines(unjudged)].map(
    (line) => `- ${text(line, 300)}`,
  );
  return unjudged.checks > 0 ? folded(notJudgedHeading(unjudged), fitted(reasons, room, 'line')) : [];
}

export function tableSection(summary: string, found: Cause[], room: number): string[] {
  return folded(summary, found.length > 0 ? table(found, room) : []);
}

export function staleSection({ staleBaseline }: Report, room: number): string[] {
  const stale = staleBaseline.map(({ file, clip, rule }) => `- ${text(file, 120)} ${text(clip)} ${text(rule)}`);
  return folded('Baseline entries that no longer apply', fitted(stale, room, 'line'));
}
