import { plain } from '../core/base/escape.js';
import { byteSize, count, length, listed } from '../core/base/text.js';
import type { BuildResult, BuiltOutput, Remarks, Step } from '../core/build/results.js';
import { remarkLines } from './remarks.js';
import { paint, terminalReport, verdictWord } from './terminal.js';

/** A step that changes the file by less than this, and moves nothing, is not worth a line. */
const LEAST_BYTES = 100;

function inputLines({ key, path, clips, notes, warnings }: Remarks, quiet: boolean): string[] {
  if (quiet || (!clips && notes.length + warnings.length === 0)) return [];
  return [
    `${paint.underline(plain(path ?? key))}${clips ? `  ${plain(listed(clips, 8))}` : ''}`,
    ...remarkLines({ notes, warnings }),
  ];
}

function stepLine({ step, bytesSaved, movedMillimetres, meanMillimetres = 0 }: Step): string[] {
  const bytes = `${bytesSaved < 0 ? 'added' : 'saved'} ${byteSize(Math.abs(bytesSaved)).padStart(8)}`;
  if (Math.abs(bytesSaved) < LEAST_BYTES && !movedMillimetres) return [];
  const moved = movedMillimetres
    ? `  moved the surface by at most ${length(movedMillimetres / 1000)}, ${length(meanMillimetres / 1000)} on average`
    : '';
  return [`  ${step.padEnd(10)}  ${bytes}${moved}`];
}

function outputLines(
  { name, output, status, costs, steps = [], movedMillimetres }: BuiltOutput,
  showsSteps: boolean,
): string[] {
  const facts = [
    costs?.triangles && count(costs.triangles, 'triangle'),
    costs && byteSize(costs.bytes),
    movedMillimetres && `surface within ${length(movedMillimetres / 1000)}`,
    status === 'current' ? 'unchanged' : status,
  ];
  return [
    `${paint.bold(plain(name))}  ${plain(output)}  ${facts.filter(Boolean).join(', ')}`,
    ...(showsSteps ? steps.flatMap(stepLine) : []),
  ];
}

export function buildText({ verdict, inputs, tiers, clipFile, report, folder }: BuildResult, quiet = false): string {
  const outputs = [...tiers, ...(clipFile ? [clipFile] : [])].flatMap((output) =>
    outputLines(output, !quiet && report !== undefined),
  );
  if (!report) return [...outputs, `${verdictWord(verdict)}  nothing has changed since the last build`].join('\n');
  const remarks = inputs.flatMap((input) => inputLines(input, quiet));
  return [
    ...remarks,
    ...(remarks.length > 0 ? [''] : []),
    ...outputs,
    '',
    terminalReport(report, quiet),
    ...(verdict === 'fail' ? ['      Nothing was written; any earlier outputs are as they were.'] : []),
    `      The report is in ${plain(folder)}.`,
  ].join('\n');
}
