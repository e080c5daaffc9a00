import { printable, truncated } from '../core/base/escape.js';
import { count } from '../core/base/text.js';
import { problems, sentence } from '../core/judge/occurrences.js';
import type { Report } from '../core/judge/report.js';

/** GitHub shows this many annotations of a level in one step. */
const SHOWN = 10;

const data = (text: string): string => printable(text).replaceAll('%', '%25').replaceAll('##[', '##\u200b[');
const property = (text: string): string => data(text).replaceAll(':', '%3A').replaceAll(',', '%2C');

/** Workflow commands for the worst findings of each level. */
export function githubAnnotations(report: Report): string {
  const all = problems(report);
  const lines = ['error', 'warning'].flatMap((level) => {
    const found = all.filter(({ finding }) => finding.severity === level);
    const commands = found.slice(0, SHOWN).map((occurrence) => {
      const { file, finding } = occurrence;
      return `::${level} file=${property(file.path)},title=${property(`motionqc ${finding.rule}`)}::${data(`${truncated(sentence(occurrence), 1000)}. ${finding.hint}`)}`;
    });
    return found.length > SHOWN
      ? [...commands, `::notice title=motionqc::${count(found.length - SHOWN, `more ${level}`)} in the report.`]
      : commands;
  });
  return lines.join('\n');
}
