import { shownFrame } from '../core/base/shown-frame.js';
import { count } from '../core/base/text.js';
import { baseText, judgedIn, occurrences } from '../core/gate/occurrences.js';
import type { Report } from '../core/gate/report.js';
import { asides, type Cause, statusText } from './causes.js';
import { changeStory, type Edit } from './change-story.js';
import {
  assetLink,
  fitted,
  folded,
  notJudgedSection,
  opening,
  roomAfter,
  staleSection,
  tableSection,
  text,
} from './markdown-parts.js';

/** So many of each are shown in full, and the rest folded: faults, files that changed, and one file's edits. */
const [MOST_FAULTS, MOST_FILES, MOST_EDITS] = [8, 6, 3];

/** An entry of "accepted", in a hint. It is made of these characters alone, so it can stand as code, to be copied. */
const ACCEPTANCE = /(\{ "accepted": \["[\w. -]+"\] \})/;

const hintText = (hint: string): string =>
  hint
    .split(ACCEPTANCE)
    .map((part, at) => (at % 2 === 1 ? `\`${part}\`` : text(part, 300)))
    .join('');

function verdictLine({ summary, maxWarnings }: Report, broke: number): string {
  if (broke > 0) return `**This change breaks ${count(broke, 'thing')}.**`;
  const isOver = summary.warnings > (maxWarnings ?? Infinity);
  return `**This change ${isOver ? `brings ${count(summary.warnings, 'warning')}, over the ${maxWarnings} allowed` : 'breaks nothing'}.**`;
}

/** The comment on a run against a base: what broke, what changed, and the rest folded. */
export function changeComment(report: Report, assetUrl?: string, pictures?: string): string {
  const { broke, doubts, warnings, changed } = changeStory(report);
  const picture = (sheet?: string): string =>
    pictures && sheet ? `\n\n  ![Before and after](${assetLink(pictures, sheet)})` : '';
  const fault = (cause: Cause): string => {
    const { file, clip, finding } = cause;
    const place = [clip?.name ?? file.set, finding.frame === undefined ? undefined : `frame ${shownFrame(finding)}`];
    const where = [`**${text(file.path, 120)}**`, ...place.flatMap((part) => (part === undefined ? [] : text(part)))];
    const facts = [finding.message, ...asides(cause)].map((part) => text(part, 400)).join('; ');
    const tags = [finding.rule, statusText(finding)].flatMap((tag) => (tag ? text(tag) : []));
    const mark = finding.severity === 'error' ? '❌' : '⚠️';
    return `- ${mark} ${where.join(', ')}: ${facts}. <sub>${tags.join(' · ')}</sub>\n\n  ${hintText(finding.hint)}${picture(finding.sheet)}\n`;
  };
  const edit = (path: string, { clip, text: words }: Edit): string =>
    `- **${text(path, 120)}**${clip === undefined ? '' : `, ${text(clip)}`}: ${text(words, 300)}.`;
  // A finding's picture shows its clip, or with none, what happened to all the clips of its file.
  const isTold = (path: string, name?: string): boolean =>
    name !== undefined &&
    (broke.some(({ file, clip }) => file.path === path && clip?.name === name) ||
      doubts.some(({ file, finding }) => file.path === path && finding.sheet));
  const [shown, more]: string[][] = [[], []];
  for (const [at, { path, edits }] of changed.entries()) {
    for (const [place, own] of edits.entries()) {
      if (at < MOST_FILES && place < MOST_EDITS && !isTold(path, own.clip))
        shown.push(`${edit(path, own)}${picture(own.sheet)}\n`);
      else
        more.push(
          `${edit(path, own)}${assetUrl && own.sheet ? ` ([picture](${assetLink(assetUrl, own.sheet)}))` : ''}`,
        );
    }
  }
  const existing = occurrences(judgedIn(report))
    .filter(({ finding }) => finding.waived?.id === 'existing')
    .map((own) => ({ ...own, finding: { ...own.finding, waived: undefined }, symptoms: [] }));
  const mended = judgedIn(report).flatMap(({ path, mended: own = [] }) =>
    own.map(({ clip, message }) => `- ${text(path, 120)}${clip ? `, ${text(clip)}` : ''}: ${text(message, 240)}`),
  );

  const lines = opening(report, `${verdictLine(report, broke.length)} ${text(baseText(report), 300)}.`, assetUrl);
  const room = (share: number): number => roomAfter(lines, share);
  const faults = (causes: Cause[], share: number): string[] => [
    ...fitted(causes.slice(0, MOST_FAULTS).map(fault), room(share), 'finding'),
    ...tableSection(`${causes.length - MOST_FAULTS} more`, causes.slice(MOST_FAULTS), room(share)),
  ];
  if (broke.length > 0) lines.push('', '### What broke', '', ...faults(broke, 0.28));
  if (doubts.length + shown.length > 0) lines.push('', '### What changed', '', ...faults(doubts, 0.2));
  lines.push(...fitted(shown, room(0.4), 'change'));
  lines.push(...folded(count(more.length, 'more change'), fitted(more, room(0.3), 'change')));
  lines.push(...tableSection(count(warnings.length, 'new warning'), warnings, room(0.4)));
  lines.push(...folded(`${count(mended.length, 'fault')} mended`, fitted(mended, room(0.3), 'line')));
  lines.push(
    ...tableSection(`${count(existing.length, 'fault')} from before this change, not blocking`, existing, room(0.5)),
  );
  lines.push(...notJudgedSection(report, room(0.5)));
  lines.push(...staleSection(report, room(0.9)));
  return `${lines.join('\n')}\n`;
}
