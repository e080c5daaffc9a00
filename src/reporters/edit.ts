import { plain } from '../core/base/escape.js';
import { count, length } from '../core/base/text.js';
import type { EditedClip, EditResult, LoopCandidate } from '../core/commands/edit/result.js';
import { exportLines, omissionLines } from './remarks.js';
import { fileLines, paint, verdictWord } from './terminal.js';

function cycleLine(label: string, { from, to, mismatch, gap }: LoopCandidate): string {
  const ends = gap < 5e-5 ? 'ends meet' : `ends ${length(gap)} apart`;
  return `      ${label.padEnd(9)}  ${`${from}:${to}`.padEnd(11)}  mismatch ${Math.round(mismatch * 100)}%, ${ends}`;
}

function clipLines({ name, steps, loop }: EditedClip): string[] {
  const cycles = loop ? [cycleLine('chosen', loop), ...loop.runnersUp.map((own) => cycleLine('runner-up', own))] : [];
  const stepLines = steps.flatMap((step) => [`    ${plain(step)}`, ...(step.startsWith('looped') ? cycles : [])]);
  return steps.length > 0 ? [`  ${paint.bold(plain(name))}`, ...stepLines] : [];
}

export function editText({ input, output, addedRoot, clips, leftOut, exported, report }: EditResult): string {
  const findings = fileLines(report);
  return [
    paint.underline(plain(input)),
    ...(addedRoot ? [`  Added the joint "${plain(addedRoot)}" above the skeleton.`] : []),
    ...clips.flatMap(clipLines),
    ...omissionLines(leftOut),
    ...(findings.length > 0 ? ['', 'In the result:', ...findings] : []),
    '',
    ...exportLines(exported),
    `${verdictWord(report.verdict)}  wrote ${count(clips.length, 'clip')} to ${plain(output)}`,
  ].join('\n');
}
