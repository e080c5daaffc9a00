import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { toErrorRecord } from '../src/core/base/errors.js';
import { convertFile } from '../src/core/commands/convert/convert.js';
import { nodePlatform } from '../src/node/platform.js';
import { corpusFiles, corpusPath, percent, printTable } from './corpus.js';
import { compareWithUfbx } from './oracles/ufbx.js';

// Converts every FBX file, plays the GLB in three.js, and compares it with native ufbx.

const index = readFileSync(corpusPath('fbx-conformance/index.tsv'), 'utf8')
  .trim()
  .split('\n')
  .slice(1)
  .map((line) => line.split('\t'));
const sets = {
  conformance: index.map(([file, , , , , skin, morph]) => ({
    path: corpusPath('fbx-conformance', file),
    deformed: skin === '1' || morph === '1',
  })),
  production: corpusFiles('**/*.fbx').map((path) => ({ path, deformed: true })),
};
const rows: string[][] = [];
for (const fbxReader of ['babylon', 'ufbx'] as const) {
  for (const [set, files] of Object.entries(sets)) {
    const misses = { nodes: [] as string[], bounds: [] as string[] };
    for (const { path, deformed } of files) {
      const outcome = await convertFile(
        { platform: nodePlatform },
        { path, settings: { tolerance: 0.1, meshopt: false, fbxReader } },
      )
        .then(({ glb }) => compareWithUfbx(path, glb))
        .catch(toErrorRecord);
      const label = `${basename(path)}${'code' in outcome ? ` (${outcome.code})` : ''}`;
      if ('code' in outcome || !(outcome.position <= 1)) misses.nodes.push(label);
      if (deformed && ('code' in outcome || !(outcome.bounds <= 1))) misses.bounds.push(label);
    }
    const share = (missed: string[], all: number): string =>
      `${all - missed.length} of ${all} (${percent(all - missed.length, all)})`;
    rows.push([
      fbxReader,
      set,
      share(misses.nodes, files.length),
      share(misses.bounds, files.filter(({ deformed }) => deformed).length),
    ]);
    if (fbxReader === 'babylon') console.log(`${set} misses:`, misses);
  }
}
printTable(['Reader', 'Files', 'Every node matches', 'Skinned or morphed bounds match'], rows);
