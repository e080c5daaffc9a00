import { writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { corpusPath, printTable } from './corpus.js';
import { longTake } from './edits/long-take.js';
import { folder, MOTIONQC, timed } from './timing.js';

// npm run bench:long-retarget -- [--minutes N] [--cuts] [another release's dist/cli.js]
// --cuts joins the walks with a jump between each two, which the gate then has hundreds of to explain.

const { values, positionals } = parseArgs({
  options: { minutes: { type: 'string', default: '20' }, cuts: { type: 'boolean' } },
  allowPositionals: true,
});
/** One stride of the walk, at 30 fps. */
const STRIDE: [number, number] = [31, 63];

const walk = corpusPath('failing', 'mocap', 'walk.bvh');
writeFileSync(join(folder, 'take.bvh'), longTake(walk, 60 * Number(values.minutes), values.cuts ? undefined : STRIDE));
const target = corpusPath('corpus', 'mesh2motion', 'human-male.glb');
const flags = ['retarget', 'take.bvh', '--to', target, '--out', 'out.glb', '--no-sheets', '--timeout', '3600'];
const commands = [MOTIONQC, ...positionals.map((path) => [process.execPath, resolve(path)])];
const costs = commands.map((command) => timed([...command, ...flags]));
printTable(
  [`${values.minutes} minutes at 30 fps`, 'CPU seconds', 'MB', 'Times as long'],
  costs.map(({ cpuSeconds, megabytes }, at) => [
    positionals[at - 1] ?? 'this build',
    cpuSeconds.toFixed(1),
    megabytes.toFixed(0),
    (cpuSeconds / costs[0].cpuSeconds).toFixed(2),
  ]),
);
