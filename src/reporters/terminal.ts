import colours from 'picocolors';
import { plain } from '../core/base/escape.js';
import { shownFrame } from '../core/base/shown-frame.js';
import { count, listed } from '../core/base/text.js';
import { changedName, fileLines as changeLines, describeChange } from '../core/compare/describe.js';
import { baseText, type Judged, judgedIn, occurrences, titleOf, totals } from '../core/gate/occurrences.js';
import type { FileReport, Finding, Report } from '../core/gate/report.js';
import { asides, type Cause, causesIn, statusText } from './causes.js';
import { notJudged, notJudgedHeading, notSetUpLines, reasonLines } from './not-judged.js';
import { staleText } from './stale-baseline.js';

/** Lines for the reasons that checks were not judged. */
const MOST_REASONS = 5;

/** picocolors also turns itself on in CI, where stdout is often a file that scripts read. */
export const paint = colours.createColors(
  colours.isColorSupported && Boolean(process.stdout.isTTY || process.env.FORCE_COLOR),
);

/** A finding, and under it `details` and, if it blocks, is a state set's or waits for a setting, its hint. */
function linesOf(finding: Finding, indent: string, details: string[] = []): string[] {
  const { severity, message, rule, hint } = finding;
  const frame = shownFrame(finding);
  const tint = severity === 'error' ? paint.red : paint.yellow;
  const place = paint.dim((frame === undefined ? '' : `f${frame}`).padStart(5));
  const status = statusText(finding);
  const below =
    (severity === 'error' || 'property' in finding || finding.accept || finding.waived?.id === 'unsure') && hint
      ? [...details, hint]
      : details;
  return [
    `${indent}${place}  ${tint(severity.padEnd(7))}  ${plain(message)}  ${paint.dim(rule)}${status ? `  ${tint(status)}` : ''}`,
    ...below.map((text) => `${indent}${' '.repeat(16)}${paint.dim(plain(text))}`),
  ];
}

/** The errors and warnings. Information is left to the report. */
export function findingLines(findings: Finding[], indent: string): string[] {
  return findings.flatMap((finding) => (finding.severity === 'info' ? [] : linesOf(finding, indent)));
}

export function errorLines({ code, message, hint }: NonNullable<FileReport['error']>): string[] {
  return [`  ${paint.red('error')}  ${plain(message)}  ${paint.dim(code)}`, `         ${paint.dim(plain(hint))}`];
}

export function noteLines(warnings: FileReport['warnings']): string[] {
  return warnings.map(({ code, message }) => {
    const label = code === 'FORMAT_NOTE' ? paint.dim('note   ') : paint.yellow('warning');
    return `  ${label}  ${plain(message)}  ${paint.dim(code)}`;
  });
}

export function noticeLines(notices: Report['notices']): string[] {
  return notices.map(({ message }) => `${paint.yellow('warning')}  ${plain(message)}`);
}

export function verdictWord(verdict: Report['verdict']): string {
  return paint.bold(verdict === 'pass' ? paint.green('PASS') : paint.red('FAIL'));
}

const failingFirst = (items: Judged[]): Judged[] =>
  items.toSorted((a, b) => Number(a.verdict === 'pass') - Number(b.verdict === 'pass'));

/** What blocks, in the file and then in its clips; then the rest. */
export function fileLines(file: Judged, quiet = false): string[] {
  const causes = new Map(causesIn([file]).map((cause) => [cause.finding, cause]));
  const shown = (findings: Finding[], severities = ['error', 'warning']): string[] =>
    findings.flatMap((finding) => {
      const cause = causes.get(finding);
      const isShown = cause && severities.includes(finding.severity) && (!quiet || finding.severity === 'error');
      return isShown ? linesOf(finding, '  ', asides(cause)) : [];
    });
  const clipLines = (verdict: Report['verdict']): string[] =>
    file.clips.flatMap((clip) => {
      const lines = clip.verdict === verdict ? shown(clip.findings) : [];
      return lines.length > 0 ? [`  ${paint.bold(plain(clip.name))}`, ...lines] : [];
    });
  const changes = [
    ...[
      ...(file.changes ? changeLines(file.changes, file.findings).map(({ text }) => text) : []),
      ...(file.changes?.clips ?? [])
        .filter(({ status }) => status !== 'same')
        .map((clip) => `${changedName(clip)}: ${describeChange(clip)}`),
    ].map((text) => `  ${paint.cyan('changed')}  ${plain(text)}`),
    ...(file.mended ?? []).map(
      ({ clip, message, rule }) =>
        `  ${paint.green('mended')}   ${plain(`${clip ? `${clip}: ` : ''}${message}`)}  ${paint.dim(rule)}`,
    ),
  ];
  const failing = clipLines('fail');
  const aboutFile = [
    ...shown(file.findings, ['warning']),
    ...(quiet ? [] : noteLines(file.warnings.filter(({ severity }) => severity !== 'info'))),
    ...changes,
  ];
  return [
    ...(file.error ? errorLines(file.error) : []),
    ...shown(file.findings, ['error']),
    ...failing,
    // Without a heading, these would read as the last failing clip's.
    ...(failing.length > 0 && aboutFile.length > 0 ? [`  ${paint.bold('(file)')}`] : []),
    ...aboutFile,
    ...clipLines('pass'),
  ];
}

/** The rules that block, most often first: a long list of findings scrolls away, and this stays in sight. */
function blockers(causes: Cause[]): string[] {
  const counts = new Map<string, number>();
  for (const { finding } of causes)
    if (finding.severity === 'error') counts.set(finding.rule, (counts.get(finding.rule) ?? 0) + 1);
  const rules = [...counts].sort((a, b) => b[1] - a[1]).map(([rule, times]) => `${rule} (${times})`);
  return rules.length > 0 ? [`Blocked by ${listed(rules, 6)}.`] : [];
}

function notJudgedLines(report: Report, quiet: boolean): string[] {
  const summary = notJudged(judgedIn(report));
  if (summary.checks === 0) return [];
  if (quiet) return [`${notJudgedHeading(summary)}.`];
  const details = [...reasonLines(summary, MOST_REASONS), ...notSetUpLines(summary)];
  return [`${notJudgedHeading(summary)}:`, ...details.map((line) => `  ${paint.dim(plain(line))}`)];
}

/** Findings by file and clip, in the manner of ESLint and with the failing first; what was not judged; the verdict. */
export function terminalReport(report: Report, quiet = false): string {
  const files = failingFirst(judgedIn(report)).flatMap((file) => {
    const lines = fileLines(file, quiet);
    return lines.length > 0 ? [paint.underline(plain(titleOf(file))), ...lines, ''] : [];
  });
  const findings = occurrences(judgedIn(report)).map(({ finding }) => finding);
  const fixable = findings.filter(({ fixable: has, severity }) => has && severity !== 'info').length;
  const remarks = report.files.flatMap(({ warnings }) => warnings);
  const notes = [...findings.filter(({ baselined, status }) => !baselined && status !== 'existing'), ...remarks].filter(
    ({ severity }) => severity === 'info',
  ).length;
  const stale = report.staleBaseline.map(
    ({ file, clip, rule }) => `  stale  ${plain([file, clip, rule].filter(Boolean).join('  '))}`,
  );
  const closing = [
    ...(report.against ? [`${plain(baseText(report) ?? '')}.`] : []),
    ...blockers(causesIn(judgedIn(report))),
    ...(fixable > 0 ? [`${count(fixable, 'finding')} may be repaired by "motionqc fix".`] : []),
    ...(notes > 0 && !quiet ? [`${count(notes, 'note is', 'notes are')} in the report.`] : []),
  ];
  return [
    ...files,
    ...noticeLines(report.notices),
    ...(stale.length > 0 ? [`${staleText(stale.length)}:`, ...stale] : []),
    ...notJudgedLines(report, quiet),
    `${verdictWord(report.verdict)}  ${totals(report)}`,
    ...closing.map((line) => `      ${line}`),
  ].join('\n');
}
