import { execFileSync } from 'node:child_process';
import { chmodSync, copyFileSync, mkdirSync, statSync, writeFileSync } from 'node:fs';
import { type as system } from 'node:os';
import { basename, join } from 'node:path';
import { corpusFiles, printTable } from './corpus.js';
import { largeMesh, longCapture } from './large-fbx.js';
import { compared, folder, MOTIONQC, shown, timed } from './timing.js';

// FBX2glTF is large and has its own licence, so it is installed for this run only.
execFileSync('npm', ['install', '--silent', '--prefix', folder, 'fbx2gltf@0.9.7']);
const rival = join(folder, 'node_modules/fbx2gltf/bin', system(), 'FBX2glTF');
chmodSync(rival, 0o755);

const MEGABYTE = 2 ** 20;
const RUNS = 5;
const ours = (input: string): string[] => [...MOTIONQC, 'convert', input, '--force', '--out', 'ours'];

/** FBX2glTF takes one file at a time. It is given as many at once as there are cores, as motionqc takes. */
const WHOLE_FOLDER = `printf '%s\\0' all/* | xargs -0 -P "$(nproc)" -I FILE "$0" --binary --input FILE --output FILE.out && rm all/*.glb`;

function row(label: string, commands: string[][]): string[] {
  const [own, other] = compared(commands, RUNS);
  return [label, shown(own), shown(other), (own.seconds / other.seconds).toFixed(2)];
}

const files = corpusFiles('**/*.fbx');
mkdirSync(join(folder, 'all'));
for (const path of files) copyFileSync(path, join(folder, 'all', basename(path)));
printTable(
  ['File', 'motionqc', 'FBX2glTF', 'Ratio'],
  [
    ...files
      .filter((path) => statSync(path).size > MEGABYTE || path.endsWith('Male_Adult_08.fbx'))
      .map((path) => row(basename(path), [ours(path), [rival, '--binary', '--input', path, '--output', 'theirs']])),
    row(`All ${files.length} files`, [ours('all'), ['sh', '-c', WHOLE_FOLDER, rival]]),
  ],
);

printTable(
  ['ASCII file', 'Size', 'convert', 'Memory over size'],
  Object.entries({ 'A skinned mesh': largeMesh, 'A long capture': longCapture }).map(([label, make]) => {
    const bytes = make();
    writeFileSync(join(folder, 'large.fbx'), bytes);
    const [cost, size] = [timed(ours('large.fbx')), bytes.length / MEGABYTE];
    return [label, `${Math.round(size)} MB`, shown(cost), (cost.megabytes / size).toFixed(1)];
  }),
);
