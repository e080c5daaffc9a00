import { execFileSync } from 'node:child_process';
import { chmodSync } from 'node:fs';
import { type as system } from 'node:os';
import { basename, join } from 'node:path';
import { corpusFiles, printTable } from './corpus.js';
import { compared, folder, MOTIONQC, shown } from './timing.js';

// FBX2glTF is large and has its own licence, so it is installed for this run only.
execFileSync('npm', ['install', '--silent', '--prefix', folder, 'fbx2gltf@0.9.7']);
const rival = join(folder, 'node_modules/fbx2gltf/bin', system(), 'FBX2glTF');
chmodSync(rival, 0o755);

printTable(
  ['File', 'motionqc', 'FBX2glTF'],
  corpusFiles('**/Robot.fbx', 'ozz*/locomotions.fbx', '**/Male_Adult_08.fbx').map((path) => [
    basename(path),
    ...compared([
      [...MOTIONQC, 'convert', path, '--force', '--out', 'ours.glb'],
      [rival, '--binary', '--input', path, '--output', 'theirs'],
    ]).map(shown),
  ]),
);
