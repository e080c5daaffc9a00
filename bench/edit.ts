import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { corpusFiles, corpusPath, printTable, recommendedProject } from './corpus.js';
import { benchExactness } from './edits/exactness.js';
import { longTake } from './edits/long-take.js';
import { benchLoops } from './edits/loops.js';
import { benchSmoothing } from './edits/smoothing.js';
import { compared, folder, MOTIONQC, shown } from './timing.js';

// npm run bench:edit -- [--only loops|exactness|smoothing|speed] [further takes to make loops of]

const { values, positionals } = parseArgs({ options: { only: { type: 'string' } }, allowPositionals: true });
const project = await recommendedProject();
const file = (path: string): string => corpusPath('corpus', path);

function speedRow(path: string): string[] {
  writeFileSync(join(folder, 'take.bvh'), longTake(file(path), 600));
  const editing = (...flags: string[]): string[] => [...MOTIONQC, 'edit', 'take.bvh', '--out', 'out.glb', ...flags];
  const [reading, finding] = compared([editing('--frames', '0:1'), editing('--find-loop')], 3);
  const beyond = { seconds: finding.seconds - reading.seconds, megabytes: finding.megabytes - reading.megabytes };
  return [path, ...[reading, finding, beyond].map(shown)];
}

const PARTS = {
  loops: () =>
    benchLoops(
      project,
      [
        ...corpusFiles('cmu-walk/*.bvh', 'cmu-bvh11/131_01.bvh', 'mocopi/*.bvh', 'ozz*/{walk,jog,run}.fbx'),
        ...positionals,
      ],
      corpusFiles('mesh2motion/human-male.glb', 'gdquest*/*.glb', 'vrm-*/*.vrm'),
    ),
  exactness: () =>
    benchExactness(
      project,
      corpusFiles(
        '{cmu-walk,mocopi}/*.bvh',
        '{mesh2motion-cmu-fbx,quaternius-fbx}/*.fbx',
        'ozz*/walk.fbx',
        'gdquest*/*.glb',
        'kaykit-animations/Med_MovementBasic.glb',
        'khronos-samples/{CesiumMan,Fox}/glTF/*.gltf',
        'mesh2motion/{fox,spider}-animations.glb',
        'vrma-*/*.vrma',
      ),
    ),
  smoothing: () =>
    benchSmoothing(project, [
      [file('cmu-walk/07_01.bvh'), '*', '1:'],
      [file('ozz-proanimationbank/walk.fbx'), '*'],
      [file('ozz-proanimationbank/run.fbx'), '*'],
      [file('kaykit-animations/Med_MovementBasic.glb'), 'Walking_A'],
      [file('kaykit-animations/Med_MovementBasic.glb'), 'Running_A'],
    ]),
  speed: () =>
    printTable(
      ['Ten minutes at 120 fps, from', 'Reading it (--frames 0:1)', '--find-loop', 'Beyond reading'],
      ['cmu-walk/07_01.bvh', 'cmu-bvh11/131_01.bvh'].map(speedRow),
    ),
};

for (const [name, run] of Object.entries(PARTS)) if ((values.only ?? name) === name) await run();
