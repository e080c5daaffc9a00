import { printable, truncated } from '../core/base/escape.js';
import { count } from '../core/base/text.js';
import { judgedIn, sentence } from '../core/gate/occurrences.js';
import type { Report } from '../core/gate/report.js';
import { asides, causesIn, statusText } from './causes.js';
import { notJudged, notJudgedSentence } from './not-judged.js';

/** GitHub shows this many annotations of a level in one step. */
const SHOWN = 10;
const MOST_REASONS = 5;

const data = (text: string): string => printable(text).replaceAll('%', '%25').replaceAll('##[', '##\u200b[');
const property = (text: string): string => data(text).replaceAll(':', '%3A').replaceAll(',', '%2C');

/** Workflow commands for the worst causes of each level, and for what was not judged. */
export function githubAnnotations(report: Report): string {
  const all = causesIn(judgedIn(report));
  const lines = ['error', 'warning'].flatMap((level) => {
    const found = all.filter(({ finding }) => finding.severity === level);
    const commands = found.slice(0, SHOWN).map((occurrence) => {
      const { file, finding } = occurrence;
      const status = statusText(finding);
      const text = [sentence(occurrence), ...asides(occurrence)].join('; ');
      return `::${level} file=${property(file.path)},title=${property(`motionqc ${finding.rule}${status ? ` (${status})` : ''}`)}::${data(`${truncated(text, 1000)}. ${finding.hint}`)}`;
    });
    return found.length > SHOWN
      ? [...commands, `::notice title=motionqc::${count(found.length - SHOWN, `more ${level}`)} in the report.`]
      : commands;
  });
  const unjudged = notJudgedSentence(notJudged(judgedIn(report)), MOST_REASONS);
  if (unjudged) lines.push(`::notice title=motionqc::${data(truncated(unjudged, 1000))}`);
  return lines.join('\n');
}
