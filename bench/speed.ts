import { join, resolve } from 'node:path';
import { writeOutput } from '../src/node/output.js';
import { corpusFiles, printTable } from './corpus.js';
import { compared, folder, MOTIONQC, shown, timed } from './timing.js';
import { denseWalk, libraryFile, longArmed, longTake, manyClips } from './workloads.js';

// npm run bench -- [judging] [sheets] [kernel] [fbx] [growth] [clips] [library]; by default, all of them.
// The path of another release's dist/cli.js has that check the library too.

const wanted = (part: string): boolean => process.argv.length === 2 || process.argv.includes(part);
const node = (script: string, path: string): string[] => [process.execPath, resolve('bench/rivals', script), path];
const cached = (...rest: string[]): string[] => [...MOTIONQC, 'check', '--no-sheets', '--no-html', ...rest];
const check = (...rest: string[]): string[] => cached('--no-cache', ...rest);
const [knight] = corpusFiles('**/Knight.glb');

async function written(name: string, content: string | Promise<Uint8Array>): Promise<string> {
  await writeOutput(join(folder, name), await content);
  return name;
}

/** Runs each command in turn with its baselines, and prints how many times as long it takes. */
function printRatios(rows: { name: string; command: string[]; baselines: Record<string, string[]> }[], runs = 9): void {
  printTable(
    ['Run', 'motionqc', 'Baseline', 'Its cost', 'Ratio'],
    rows.flatMap(({ name, command, baselines }) => {
      const [own, ...others] = compared([command, ...Object.values(baselines)], runs);
      return Object.keys(baselines).map((baseline, at) => [
        name,
        shown(own),
        baseline,
        shown(others[at]),
        (own.seconds / others[at].seconds).toFixed(2),
      ]);
    }),
  );
}

if (wanted('judging')) {
  const files = {
    'Knight.glb': knight,
    '35,000 vertices, 1,000 frames': await written('dense.glb', denseWalk(35_000, 1000)),
  };
  printRatios([
    ...Object.entries(files).map(([name, path]) => ({
      name,
      command: check(path),
      baselines: { 'Validator alone': node('validator.mjs', path), 'three.js script': node('three.mjs', path) },
    })),
    { name: '--help', command: [...MOTIONQC, '--help'], baselines: { 'Bare Node': [process.execPath, '-e', '0'] } },
  ]);
}

if (wanted('sheets')) {
  const whole = [...MOTIONQC, 'check', knight, '--no-cache'];
  const baselines = { '--no-sheets': [...whole, '--no-sheets'], '--no-sheets --no-html': check(knight) };
  printRatios([{ name: 'Knight.glb, by default', command: whole, baselines }], 5);
}

if (wanted('kernel')) await import('./kernel.js');

if (wanted('fbx')) await import('./convert.js');

if (wanted('growth')) {
  const pairs = {
    '1,000 and 10,000 frames': [
      await written('f1.glb', denseWalk(35_000, 1000)),
      await written('f10.glb', denseWalk(35_000, 10_000)),
    ],
    '35,000 and 350,000 vertices': ['f1.glb', await written('v10.glb', denseWalk(350_000, 1000))],
    '6 and 60 minutes of BVH at 120 fps': [
      await written('m6.bvh', longTake(6)),
      await written('m60.bvh', longTake(60)),
    ],
  };
  printTable(
    ['Input', 'Smaller', 'Ten times larger'],
    Object.entries(pairs).map(([name, paths]) => [name, ...paths.map((path) => shown(timed(check(path))))]),
  );
}

if (wanted('clips')) {
  const sizes = [200, 2000];
  await written('body.glb', longArmed());
  for (const size of sizes) {
    const recipe = { version: 1, body: 'body.glb', clips: [`${size}.glb`], tiers: { a: { out: `built-${size}.glb` } } };
    await written(`${size}.glb`, manyClips(size));
    await written(`${size}.json`, JSON.stringify(recipe));
  }
  const commands = [
    'pack N.glb --onto body.glb -o packed.glb',
    'convert N.glb -o converted-N.glb',
    'edit N.glb --mirror -o edited.glb',
    'fix N.glb -o fixed.glb',
    'retarget N.glb --to body.glb --no-sheets -o retargeted.glb',
    'build N.json --no-sheets --no-html --no-cache',
  ].map((line) => line.split(' '));
  printTable(
    ['Command', 'CPU, 200 clips', 'CPU, 2,000 clips', 'Ratio'],
    commands.map((words) => {
      const [few, many] = sizes
        .map((size) => timed([...MOTIONQC, ...words.map((word) => word.replace('N.', `${size}.`))]))
        .map((cost) => ({ ...cost, seconds: cost.cpuSeconds }));
      return [words[0], shown(few), shown(many), (many.seconds / few.seconds).toFixed(1)];
    }),
  );
}

if (wanted('library')) {
  for (let file = 0; file < 1000; file++)
    await written(`library/${file < 100 ? 'first/' : ''}${file}.glb`, libraryFile(file));
  const other = process.argv.find((word) => word.endsWith('cli.js'));
  const runs = {
    '1,000 clips': check('library/first'),
    '10,000 clips': check('library'),
    'The same, filling the cache': cached('library'),
    '10,000 clips again, unchanged': cached('library'),
    ...(other && {
      'The other release': [process.execPath, resolve(other), ...check('library').slice(MOTIONQC.length)],
    }),
  };
  printTable(Object.keys(runs), [Object.values(runs).map((command) => shown(timed(command)))]);
}
