import { readFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { Option, program } from 'commander';
import type { Report } from '../src/index.js';
import { fill, mismatches } from './wild/folder.js';
import { readSet, SETS } from './wild/lists.js';
import { printScore } from './wild/print.js';
import { runGate } from './wild/run.js';
import { score } from './wild/score.js';

// npm run bench:wild -- FOLDER: the gate against model-made labels, on files as public games ship them.

program
  .name('npm run bench:wild --')
  .argument('<folder>', 'holds the files of one set, under their names in the list')
  .addOption(new Option('--set <name>', 'default: the folder’s name if it is a set’s, or else games').choices(SETS))
  .option('--from <clones>', 'first fill the folder from git clones at CLONES/OWNER/NAME')
  .option('--only <pattern>', 'only the files whose names match this regular expression')
  .option('--cli <file>', 'the build to score', join(import.meta.dirname, '../dist/cli.js'))
  .option('--report <file>', 'score this report.json, and run nothing')
  .option('--out <folder>', 'keep the report there')
  .option('--jobs <n>', 'worker threads')
  .option('--verbose', 'list each false block, lost fault, misread body and warning')
  .parse();
const options = program.opts<
  Partial<Record<'set' | 'from' | 'only' | 'report' | 'out' | 'jobs', string>> & { cli: string; verbose?: boolean }
>();
const folder = resolve(program.args[0]);
const set = options.set ?? SETS.find((name) => name === basename(folder)) ?? 'games';
const files = readSet(set).filter(({ file }) => new RegExp(options.only ?? '').test(file));
if (files.length === 0) program.error(`No file of the set "${set}" is chosen.`);

if (options.from) fill(folder, files, options.from);
const wrong = mismatches(folder, files);
if (wrong.length > 0)
  program.error(`${wrong.join('\n')}\nClone each repository from GitHub to CLONES/OWNER/NAME, and add --from CLONES.`);

const report: Report | undefined = options.report
  ? JSON.parse(readFileSync(options.report, 'utf8'))
  : runGate(folder, ['--', ...files.map(({ file }) => file)], options);
if (!report) throw new Error('The gate stopped without a report.');
printScore(set, score(files, report.files), options.verbose ?? false);
