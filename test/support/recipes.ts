import { makeInThread } from '../../bench/in-thread.js';
import { playback } from '../../bench/oracles/playback.js';
import { writeGlb } from '../../src/core/formats/gltf/io.js';
import { scratch } from './helpers.js';

/** A scratch folder with these files, of which documents are written as GLB. */
export async function folderOf(files) {
  const folder = scratch();
  for (const [name, content] of Object.entries<{ getRoot? }>(files))
    folder.write(name, content.getRoot ? await writeGlb(content as never) : content);
  return folder;
}

/** Makes a recipe's outputs without the gate, and plays the first in three.js. `tier` has the settings of its one tier. */
export async function made(files, { tier = {}, ...recipe } = {}) {
  const folder = await folderOf(files);
  const whole = { body: 'body.glb', tiers: { hero: { out: 'hero.glb', ...tier } }, ...recipe };
  const { inputs, outputs } = await makeInThread(folder.write('recipe.json', whole));
  const [{ made: first, error }] = outputs;
  return {
    ...first,
    error,
    outputs,
    notes: inputs.flatMap(({ notes }) => notes).join('\n'),
    warnings: inputs.flatMap(({ warnings }) => warnings).join('\n'),
    played: first && (await playback(first.glb)),
  };
}
