import { join, resolve } from 'node:path';
import { writeOutput } from '../src/node/output.js';
import { corpusFiles, printTable } from './corpus.js';
import { compared, folder, MOTIONQC, shown, timed } from './timing.js';
import { denseWalk, libraryFile, longTake } from './workloads.js';

// npm run bench -- [rivals] [sheets] [growth] [library]; by default, all of them.

const wanted = (part: string): boolean => process.argv.length === 2 || process.argv.includes(part);
const node = (script: string, path: string): string[] => [process.execPath, resolve('bench/rivals', script), path];
const cached = (...rest: string[]): string[] => [...MOTIONQC, 'check', '--no-sheets', '--no-html', ...rest];
const check = (...rest: string[]): string[] => cached('--no-cache', ...rest);
const [knight] = corpusFiles('**/Knight.glb');

async function written(name: string, content: string | Promise<Uint8Array>): Promise<string> {
  await writeOutput(join(folder, name), await content);
  return name;
}

if (wanted('rivals')) {
  const files = {
    'Knight.glb': knight,
    '35,000 vertices, 1,000 frames': await written('dense.glb', denseWalk(35_000, 1000)),
  };
  printTable(
    ['Input', 'motionqc', 'three.js script', 'Validator alone'],
    Object.entries(files).map(([name, path]) => [
      name,
      ...compared([check(path), node('three.mjs', path), node('validator.mjs', path)]).map(shown),
    ]),
  );
  printTable(
    ['--help', 'Bare Node'],
    [
      compared([
        [...MOTIONQC, '--help'],
        [process.execPath, '-e', '0'],
      ]).map(shown),
    ],
  );
}

if (wanted('sheets'))
  printTable(['Sheets of Knight.glb'], [[shown(timed([...MOTIONQC, 'check', knight, '--no-html', '--no-cache']))]]);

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

if (wanted('library')) {
  for (let file = 0; file < 1000; file++)
    await written(`library/${file < 100 ? 'first/' : ''}${file}.glb`, libraryFile(file));
  printTable(
    ['1,000 clips, cold', '1,000 clips, unchanged', '10,000 clips'],
    [[cached('library/first'), cached('library/first'), check('library')].map((command) => shown(timed(command)))],
  );
}
