import { count } from '../core/base/text.js';
import { describeChange, fileLines } from '../core/compare/describe.js';
import { judgedIn, totals } from '../core/gate/occurrences.js';
import type { Report } from '../core/gate/report.js';
import { causesIn } from './causes.js';
import { changeComment } from './change-comment.js';
import {
  assetLink,
  fitted,
  folded,
  notJudgedSection,
  opening,
  roomAfter,
  staleSection,
  table,
  tableSection,
  text,
} from './markdown-parts.js';

const MOST_PICTURES = 8;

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

/**
 * The pull-request comment. `assetUrl` is where the report's folder is published. Without it, a comment that `isInFolder`
 * shows a change's pictures from beside it.
 */
export function markdownReport(report: Report, assetUrl?: string, isInFolder = false): string {
  if (report.against) return changeComment(report, assetUrl, assetUrl ?? (isInFolder ? '.' : undefined));
  const all = causesIn(judgedIn(report));
  const [errors, warnings] = ['error', 'warning'].map((severity) =>
    all.filter(({ finding }) => finding.severity === severity),
  );
  const hints = [...new Set(errors.map(({ finding }) => `- **${text(finding.rule)}**: ${text(finding.hint, 240)}`))];
  const link = (sheet?: string): string => (assetUrl && sheet ? ` ([sheet](${assetLink(assetUrl, sheet)}))` : '');
  const clips = report.files.flatMap(({ path, changes }) =>
    (changes?.clips ?? [])
      .filter(({ status }) => status !== 'same')
      .map((clip) => `- ${text(path, 120)}, ${text(clip.name)}: ${text(describeChange(clip), 200)}${link(clip.sheet)}`),
  );
  const wholes = report.files.flatMap(({ path, changes }) =>
    (changes ? fileLines(changes) : []).map(
      (line) => `- ${text(path, 120)}: ${text(line.text, 200)}${link(line.sheet)}`,
    ),
  );

  const lines = opening(report, `${totals(report)}.`, assetUrl);
  const room = (share: number): number => roomAfter(lines, share);
  if (errors.length > 0) lines.push('', ...table(errors, room(0.55)));
  if (assetUrl) lines.push('', ...fitted(pictures(report, assetUrl), room(0.3), 'picture'));
  lines.push(...folded('What to do', fitted(hints, room(0.2), 'hint')));
  lines.push(
    ...folded(`What changed: ${count(clips.length, 'clip')}`, fitted([...wholes, ...clips], room(0.4), 'line')),
  );
  lines.push(...notJudgedSection(report, room(0.3)));
  lines.push(...tableSection(count(warnings.length, 'warning'), warnings, room(0.8)));
  lines.push(...staleSection(report, room(0.9)));
  return `${lines.join('\n')}\n`;
}
