import { openClip, openFile } from '../src/core/gate/open.js';
import { joinsOf } from '../src/core/measure/skin-joins.js';
import { skinBonesOf } from '../src/core/measure/skin-shape.js';
import { screenedFrames } from '../src/core/measure/skin-strain.js';
import { screenPairs, skinLeast } from '../src/core/motion/kernel.js';
import { surfaceOf } from '../src/core/motion/surface.js';
import { corpusFiles, printTable, recommendedProject } from './corpus.js';
import { plainLeast, plainScreenPairs } from './rivals/plain-skin.js';

// What the SIMD kernel gains by itself, on Knight: each job beside the same in plain loops.

const file = await openFile(await recommendedProject(), corpusFiles('**/Knight.glb')[0]);
const { model } = file.character;
const clips = model.clips.map((keys) => openClip(file, keys).clip);
for (const { motion } of clips) motion.worldAt(0);
const { bones, clusters } = surfaceOf(model);
const rows = Float64Array.from({ length: bones.length * 4 }, (_, at) => Math.sin(at));
const [skin, joins] = [skinBonesOf(model), joinsOf(model)];

const skinAll = (least: typeof skinLeast) => (): void => {
  for (let pose = 0; pose < 200; pose++) for (const cluster of clusters) least(rows, cluster, cluster.positions);
};
const screenAll = (screen: typeof screenPairs) => (): void => {
  for (const clip of clips) screen(skin, joins, screenedFrames(clip), (frame) => clip.motion.worldAt(frame));
};

/** In milliseconds: the first run, which is what one file pays, and the median of nine more. */
function timesOf(job: () => void): number[] {
  const [first, ...later] = Array.from({ length: 10 }, () => {
    const start = performance.now();
    job();
    return performance.now() - start;
  });
  return [first, later.sort((a, b) => a - b)[4]];
}

const jobs = {
  'Lowest vertex, unpruned, 200 poses': [skinAll(skinLeast), skinAll(plainLeast)],
  'Strain of the skin, all clips': [screenAll(screenPairs), screenAll(plainScreenPairs)],
};
printTable(
  ['Job', 'Run', 'Kernel', 'Plain loops', 'Gain'],
  Object.entries(jobs).flatMap(([name, pair]) => {
    const [kernel, plain] = pair.map(timesOf);
    return ['first', 'warm'].map((run, at) => [
      name,
      run,
      `${kernel[at].toFixed(1)} ms`,
      `${plain[at].toFixed(1)} ms`,
      (plain[at] / kernel[at]).toFixed(1),
    ]);
  }),
);
