import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { createCharacter } from '../fixtures/character.js';
import { median } from '../src/core/base/series.js';
import { writeGlb } from '../src/core/formats/gltf/io.js';
import { writeOutput } from '../src/node/output.js';
import { printTable } from './corpus.js';
import { folder, MOTIONQC, timed } from './timing.js';

// npm run bench:against: one changed file among 1,000, against the CPU time of its two versions alone.

const FILES = 1000;
const RUNS = 5;
const TARGET = 1.5;

const hero = (lift: number): Promise<Uint8Array> =>
  writeGlb(createCharacter(['Idle', 'Wave', 'Jump', 'WalkForward', { act: 'Walk', defect: 'hovering', amount: lift }]));
const [before, after] = [await hero(0), await hero(0.004)];
const git = (...words: string[]) =>
  execFileSync('git', ['-c', 'user.name=bench', '-c', 'user.email=bench@example.invalid', ...words], { cwd: folder });

for (let at = 0; at < FILES; at++) {
  for (const version of ['old', 'new']) await writeOutput(join(folder, version, `${at % 20}`, `${at}.glb`), before);
}
git('init', '--quiet');
git('add', 'new');
git('commit', '--quiet', '--no-gpg-sign', '-m', 'base');
await writeOutput(join(folder, '.git/info/exclude'), 'old\nmotionqc-report\n');
await writeOutput(join(folder, 'new/0/0.glb'), after);

const check = (...rest: string[]): string[] => [
  ...MOTIONQC,
  'check',
  '--no-sheets',
  '--no-html',
  '--no-cache',
  '--jobs',
  '1',
  ...rest,
];
const commands = {
  'The two versions alone, in one run': check('old/0/0.glb', 'new/0/0.glb'),
  '--against a revision': check('new', '--against', 'HEAD'),
  '--against a folder': check('new', '--against', 'old'),
};
// They take turns, so that a machine whose speed drifts favours none.
const rounds = Array.from({ length: RUNS }, () => Object.values(commands).map((command) => timed(command).cpuSeconds));
const seconds = Object.keys(commands).map((_, at) => median(rounds.map((round) => round[at])));
console.log(`${FILES} files of ${Math.round(before.length / 1000)} kB`);
printTable(
  ['Run', 'CPU time', 'Ratio'],
  Object.keys(commands).map((name, at) => [name, `${seconds[at].toFixed(2)} s`, (seconds[at] / seconds[0]).toFixed(2)]),
);
if (seconds.some((own) => own > TARGET * seconds[0])) process.exitCode = 1;
