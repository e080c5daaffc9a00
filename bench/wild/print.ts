import { percent, printTable } from '../corpus.js';
import type { Label } from './lists.js';
import type { Alarm, Merit, Score } from './score.js';

function printList(title: string, lines: string[]): void {
  if (lines.length > 0) console.log(`## ${title} (${lines.length})\n\n${lines.map((line) => `- ${line}\n`).join('')}`);
}

const placeOf = ({ file, clip, rule }: { file: string; clip: string; rule: string }) => `${file} · ${clip} · ${rule}`;

const alarmLine = (alarm: Alarm & { file: string; labels: Label[] }) =>
  [`${placeOf(alarm)}: ${alarm.message}`, ...alarm.labels.map((own) => `${own.label}: ${own.reason}`)].join('\n    ');

const faultLine = (fault: Score['lost'][number]) =>
  [
    `${placeOf(fault)}: ${fault.reason}`,
    ...fault.found.map(({ severity, rule, message }) => `now ${severity}, ${rule}: ${message}`),
  ].join('\n    ');

export function printScore(set: string, score: Score, isVerbose: boolean): void {
  const errorsOf = (merit: Merit) =>
    score.blocked.filter((file) => file.merit === merit).flatMap(({ errors }) => errors.map(alarmLine));
  if (isVerbose) {
    printList('Errors of falsely blocked files', errorsOf('false'));
    printList('Errors of unclearly blocked files', errorsOf('unclear'));
    printList('Real faults lost', score.lost.map(faultLine));
    printList('Real errors that only warn', score.lowered.map(faultLine));
    printList('Faults labelled as missed', score.missed.map(faultLine));
    printList(
      'Bodies misread',
      score.misread.map(({ file, body, read, evidence }) => `${file}: ${body}, read as ${read} (${evidence})`),
    );
    printList('Warnings', score.warnings.map(alarmLine));
  }
  const unlabelled = score.blocked.flatMap(({ errors }) => errors.filter(({ merit }) => merit === 'unlabelled'));
  printList('Errors with no label', unlabelled.map(alarmLine));

  const [warnings, clips] = score.warningsPerClip;
  printTable(
    [`Set "${set}", model-labelled`, 'Count', 'Share'],
    [
      ...Object.entries(score.shares).map(([name, [part, all]]) => [name, `${part} of ${all}`, percent(part, all)]),
      ['Warnings a clip', `${warnings} in ${clips}`, clips === 0 ? '-' : (warnings / clips).toFixed(2)],
    ],
  );
}
