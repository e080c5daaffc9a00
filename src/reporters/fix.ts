import { plain } from '../core/base/escape.js';
import { amount, count, length, rounded } from '../core/base/text.js';
import type { FixResult, RepairOutcome } from '../core/commands/fix/result.js';
import { judgedIn } from '../core/gate/occurrences.js';
import type { Finding } from '../core/gate/report.js';
import { exportLines, omissionLines } from './remarks.js';
import { fileLines, paint, verdictWord } from './terminal.js';
import { whyDropped } from './why-dropped.js';

const measured = (finding?: Finding): string =>
  !finding
    ? 'none'
    : finding.value === undefined
      ? (finding.code ?? 'found')
      : amount({ value: finding.value, unit: finding.unit });

const UNMOVING: Record<string, string | undefined> = {
  phase: 'the same loop, started later',
  normals: 'no vertex moved',
};

function outcomeLines({ repair, before, after, speeds, moved, droppedFor, sideEffects }: RepairOutcome): string[] {
  if (droppedFor) return [`    ${paint.yellow('dropped')}   ${repair}: ${plain(whyDropped(droppedFor))}`];
  const changes = [
    ...(before ? [`${before.rule} ${measured(before)} -> ${measured(after)}`] : []),
    ...(speeds
      ? [
          speeds.of === 'travel'
            ? `travel removed; its speed was ${rounded(speeds.before)} m/s`
            : `planted feet slide at ${rounded(speeds.before)} -> ${rounded(speeds.after)} m/s`,
        ]
      : []),
    UNMOVING[repair] ?? `joints moved at most ${moved < 5e-6 ? '0 mm' : length(moved)}`,
  ];
  return [
    `    ${paint.green('repaired')}  ${repair}: ${changes.join('; ')}`,
    ...sideEffects.map(({ rule, message }) => `              in exchange, ${rule} warns: ${plain(message)}`),
  ];
}

export function fixText({ verdict, input, output, clips, meshes, leftOut, exported, report, sets }: FixResult): string {
  const mended = [{ name: 'meshes', outcomes: meshes }, ...clips];
  const repairs = mended.flatMap(({ name, outcomes }) =>
    outcomes.length > 0 ? [`  ${paint.bold(plain(name))}`, ...outcomes.flatMap(outcomeLines)] : [],
  );
  const remaining = judgedIn({ files: [report], sets }).flatMap((judged) => fileLines(judged));
  const applied = mended.flatMap(({ outcomes }) => outcomes).filter(({ droppedFor }) => !droppedFor).length;
  const lines = [
    paint.underline(plain(input)),
    ...(repairs.length > 0 ? repairs : ['  Nothing to repair.']),
    ...omissionLines(leftOut),
    ...(remaining.length > 0 ? ['', 'What remains:', ...remaining] : []),
    '',
    ...exportLines(exported),
    `${verdictWord(verdict)}  after ${count(applied, 'repair')}; ${output ? `wrote ${plain(output)}` : 'nothing was written'}`,
  ];
  return lines.join('\n');
}
