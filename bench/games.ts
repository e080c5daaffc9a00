import { readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { program } from 'commander';
import { listingOf } from '../src/core/engines/project-files.js';
import { isModelName } from '../src/core/formats/read.js';
import type { Report } from '../src/index.js';
import { findGame } from '../src/node/find-game.js';
import { nodePlatform } from '../src/node/platform.js';
import { percent, printTable } from './corpus.js';
import { type GameScore, readLabels, scoreGame } from './games/score.js';
import { readReport, runGate } from './wild/run.js';

// npm run bench:games -- FOLDER: the gate on whole games, against model-made labels.

program
  .name('npm run bench:games --')
  .argument('<folder>', 'holds a checkout of each game, in a folder named OWNER+NAME')
  .option('--only <pattern>', 'only the games whose names match this regular expression')
  .option('--out <folder>', 'keep each game’s report there')
  .option('--sheets', 'with --out, draw the sheets and the page too, to label by')
  .option('--reuse', 'with --out, score the reports that are there, and run nothing')
  .option('--jobs <n>', 'worker threads')
  .option('--verbose', 'list why states were not played, the files with no character, and every error')
  .parse();
const options =
  program.opts<Partial<Record<'only' | 'out' | 'jobs', string> & Record<'sheets' | 'reuse' | 'verbose', true>>>();
const folder = resolve(program.args[0]);

/** The model files with no mesh, and an engine's own files whose clips move a body that they have no mesh for. */
async function bareFiles({ files }: Report, checkout: string): Promise<Set<string>> {
  const bare = new Set<string>();
  for (const { path, inferences, character, clips } of files) {
    const lacksMesh =
      character || clips.every(({ skipped }) => skipped.some(({ reason }) => reason.includes('no mesh')));
    const listing = isModelName(path) ? await listingOf(nodePlatform, resolve(checkout, path)) : undefined;
    if (listing ? typeof listing === 'object' && !listing.hasMesh : lacksMesh && inferences.subject?.value !== 'prop')
      bare.add(path);
  }
  return bare;
}

const labels = readLabels();
const scores = new Map<string, GameScore>();
const rows: string[][] = [];
const share = ([part, all]: number[]): string => `${part} of ${all} (${percent(part, all)})`;

function rowOf(name: string, engine: string, own: GameScore[]): string[] {
  const sum = (count: (score: GameScore) => number): number => own.reduce((total, score) => total + count(score), 0);
  const [played, cast] = (['played', 'cast'] as const).map((key) => [0, 1].map((at) => sum((score) => score[key][at])));
  const errors = own.flatMap((score) => score.errors);
  const labelled = (label?: string): number => errors.filter((error) => error.label === label).length;
  return [
    name,
    engine,
    ...[sum(({ states }) => states), share(played), share(cast), sum(({ sure }) => sure)].map(String),
    ...[
      share([labelled('real fault'), errors.length]),
      labelled('unclear'),
      labelled('false alarm'),
      sum(({ absent }) => absent),
      labelled(),
    ].map(String),
  ];
}

for (const entry of readdirSync(folder, { withFileTypes: true })) {
  const { name } = entry;
  const checkout = join(folder, name);
  const game = entry.isDirectory() && new RegExp(options.only ?? '').test(name) && findGame(checkout);
  if (!game) continue;
  const out = options.out && resolve(options.out, name);
  const report =
    options.reuse && out ? readReport(out) : runGate(checkout, ['--project', game.folder], { ...options, out });
  if (!report) {
    rows.push([name, game.engine, 'The run stopped.', ...Array(8).fill('')]);
    process.exitCode = 1;
    continue;
  }
  const bare = await bareFiles(report, checkout);
  const score = scoreGame(name, report, ({ path }) => bare.has(path), labels);
  scores.set(name, score);
  rows.push(rowOf(name, game.engine, [score]));
}
if (rows.length === 0) program.error(`${folder} holds no game.`);

for (const [name, { unplayed, uncast }] of options.verbose ? scores : []) {
  const reasons = unplayed.map(({ reason, isCounted }) => `${isCounted ? 'not played' : 'left out'}: ${reason}`);
  const lines = [...new Set(reasons)].map((reason) => `${reasons.filter((own) => own === reason).length} ${reason}`);
  lines.push(...uncast.map((path) => `no character: ${path}`));
  if (lines.length > 0) console.log(`## ${name}\n\n${lines.map((line) => `- ${line}\n`).join('')}`);
}
const listed = [...scores.values()].flatMap(({ errors }) => errors).filter(({ label }) => options.verbose || !label);
if (listed.length > 0) console.log('## Errors, as rows for bench/games/labels.tsv\n');
for (const { game, file, clip, rule, label = '', message } of listed)
  console.log([game, file, clip, rule, label, message].join('\t'));
console.log();
printTable(
  [
    'Game',
    'Engine',
    'States',
    'Played, of those with files',
    'Clips given a character',
    'Surely',
    'Errors deserved (model-labelled)',
    'Unclear',
    'False',
    'Of absent files, not counted',
    'Unlabelled',
  ],
  [...rows, rowOf('All', '', [...scores.values()])],
);
