import { writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { globSync } from 'tinyglobby';
import { corpusFiles, corpusPath, printTable, recommendedProject } from '../bench/corpus.js';
import { OTHERS, PACKS } from '../bench/seeding.js';
import { openFile } from '../src/core/gate/open.js';
import { type Example, examplesIn } from './training/examples.js';
import { crossValidate, scoreRow, train } from './training/train.js';

// Trains the profile's two models on named clips, with the names hidden: `npm run train -- FOLDER...`. Each folder holds
// one folder of models for each source. The files of the accuracy benchmark are left out, so that it stays a test.

const project = await recommendedProject();
const benchmarked = new Set(corpusFiles(...PACKS.tuning, ...PACKS.heldOut, ...OTHERS));
const examples: Example[] = [];
for (const folder of [corpusPath('corpus'), corpusPath('wild'), ...process.argv.slice(2)]) {
  for (const name of globSync('**/*.{fbx,glb,gltf,vrma,bvh}', { cwd: folder, caseSensitiveMatch: false }).sort()) {
    const path = join(folder, name);
    const file = benchmarked.has(path) ? undefined : await openFile(project, path).catch(() => undefined);
    if (file) examples.push(...examplesIn(file, relative(folder, path).split('/')[0]));
  }
}

const heads = ['movement', 'support'] as const;
const weights = Object.fromEntries(heads.map((head) => [head, train(examples, head)]));
const brief = (_: string, value: unknown): unknown =>
  typeof value === 'number' ? Number(value.toPrecision(3)) : value;
writeFileSync('src/core/profile/weights.json', `${JSON.stringify(weights, brief)}\n`);

console.log(`${new Set(examples.map(({ source }) => source)).size} sources\n`);
printTable(
  ['Model', 'Clips', 'Right', 'Sure', 'Right when sure'],
  heads.flatMap((head) => {
    const predictions = crossValidate(examples, head);
    return [true, false].map((isHuman) =>
      scoreRow(
        `${head}, ${isHuman ? 'humanoids' : 'other bodies'}`,
        predictions.filter(({ example }) => example.isHumanoid === isHuman),
      ),
    );
  }),
);
