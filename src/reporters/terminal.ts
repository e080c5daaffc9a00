import colours from 'picocolors';
import { printable } from '../core/base/escape.js';
import { count } from '../core/base/text.js';
import { describeChange } from '../core/judge/changes.js';
import { totals } from '../core/judge/occurrences.js';
import type { FileReport, Finding, Report } from '../core/judge/report.js';

/** picocolors also turns itself on in CI, where stdout is often a file that scripts read. */
export const paint = colours.createColors(
  colours.isColorSupported && Boolean(process.stdout.isTTY || process.env.FORCE_COLOR),
);

/** Users' text for a terminal or a CI log, where "::" at the start of a line, or "##[" anywhere, is a command. */
export function plain(text: string): string {
  return printable(text)
    .replace(/^(\s*):(?=:)/, '$1:\u200b')
    .replaceAll('##[', '##\u200b[')
    .replaceAll('##vso[', '##\u200bvso[');
}

export function findingLines(findings: Finding[], indent: string): string[] {
  return findings.flatMap(({ frame, severity, message, rule, hint, baselined }) => {
    if (baselined) return [];
    const tint = severity === 'error' ? paint.red : severity === 'warning' ? paint.yellow : paint.blue;
    const line = `${indent}${paint.dim((frame === undefined ? '' : `f${frame}`).padStart(5))}  ${tint(severity.padEnd(7))}  ${plain(message)}  ${paint.dim(rule)}`;
    return severity === 'error' && hint ? [line, `${indent}${' '.repeat(16)}${paint.dim(plain(hint))}`] : [line];
  });
}

export function errorLines({ code, message, hint }: NonNullable<FileReport['error']>): string[] {
  return [`  ${paint.red('error')}  ${plain(message)}  ${paint.dim(code)}`, `         ${paint.dim(plain(hint))}`];
}

export function noteLines(warnings: FileReport['warnings']): string[] {
  return warnings.map(({ code, message }) => `  ${paint.yellow('warning')}  ${plain(message)}  ${paint.dim(code)}`);
}

export function verdictWord(verdict: Report['verdict']): string {
  return paint.bold(verdict === 'pass' ? paint.green('PASS') : paint.red('FAIL'));
}

export function fileLines(file: FileReport, quiet = false): string[] {
  const shown = (findings: Finding[]): Finding[] => findings.filter(({ severity }) => !quiet || severity === 'error');
  const clips = file.clips.flatMap((clip) => {
    const lines = findingLines(shown(clip.findings), '  ');
    return lines.length > 0 ? [`  ${paint.bold(plain(clip.name))}`, ...lines] : [];
  });
  const changes = (file.changes?.clips ?? [])
    .filter(({ status }) => status !== 'same')
    .map((clip) => `  ${paint.cyan('changed')}  ${plain(clip.name)}: ${plain(describeChange(clip))}`);
  const notes = quiet ? [] : noteLines(file.warnings);
  return [
    ...(file.error ? errorLines(file.error) : []),
    ...notes,
    ...changes,
    ...findingLines(shown(file.findings), '  '),
    ...clips,
  ];
}

/** Findings by file and clip, in the manner of ESLint, then the verdict. */
export function terminalReport(report: Report, quiet = false): string {
  const files = report.files.flatMap((file) => {
    const lines = fileLines(file, quiet);
    return lines.length > 0 ? [paint.underline(plain(file.path)), ...lines, ''] : [];
  });
  const fixable = report.files
    .flatMap((file) => file.clips.flatMap(({ findings }) => findings))
    .filter((finding) => finding.fixable && !finding.baselined).length;
  const stale = report.staleBaseline.map(
    ({ file, clip, rule }) => `  stale  ${plain([file, clip, rule].filter(Boolean).join('  '))}`,
  );
  return [
    ...files,
    ...report.notices.map(({ message }) => `${paint.yellow('warning')}  ${plain(message)}`),
    ...(stale.length > 0
      ? [
          `${count(stale.length, 'baseline entry', 'baseline entries')} no longer apply; prune with --update-baseline:`,
          ...stale,
        ]
      : []),
    `${verdictWord(report.verdict)}  ${totals(report)}`,
    ...(fixable > 0 ? [`      ${count(fixable, 'finding')} may be repaired by "motionqc fix".`] : []),
  ].join('\n');
}
