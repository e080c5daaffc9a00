import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { bvhClip } from '../fixtures/bvh.js';
import { createCharacter } from '../fixtures/character.js';
import { rigidPart, skinnedPart, withMorphs } from '../fixtures/parts.js';
import { writeGlb } from '../src/core/formats/gltf/io.js';
import { validateGltf } from '../src/core/formats/gltf/validate.js';
import { runCases, type Tally } from './fuzzing.js';
import { makeInThread } from './in-thread.js';
import { mutateBytes, mutateGlb, mutateJson, pick } from './mutations.js';

const BASE = { version: 1, body: 'body.glb', tiers: { hero: { out: 'hero.glb' } } };

/** Each case starts from one of these, which between them hold every key. */
const RECIPES = [
  {
    ...BASE,
    parts: ['hair.glb', { file: 'hat.glb', attach: 'head', space: 'joint', tint: '#aa3311', color: '#fff' }],
    morphs: { bake: { Smile: 0.6 }, keep: ['Blink*'] },
  },
  {
    ...BASE,
    clips: [
      { from: 'take.bvh', name: 'Take', frames: [2, 20], speed: 2, fps: 20, rootMotion: 'remove', axes: 'x,z' },
      { from: 'b*.glb', keep: ['W*'], rename: { Walk: 'Go' }, smooth: true, mirror: true, skipAdditive: true },
    ],
  },
  {
    ...BASE,
    clips: [{ from: 'take.bvh', findLoop: true, additive: 0, retarget: true, minQuality: 'good' }],
    clipsOut: { out: 'clips.glb', tolerance: 1, meshopt: true },
    extras: true,
  },
  {
    ...BASE,
    clips: [{ from: 'body.glb', external: true }],
    tiers: { hero: { out: 'hero.glb', bytes: 1e6, joints: 30, morphTargets: 2, maxMovement: 100 } },
  },
  {
    ...BASE,
    tiers: {
      crowd: {
        out: 'a.glb',
        triangles: 60,
        influences: 1,
        textureSize: 8,
        textureFormat: 'webp',
        tolerance: 1,
        meshopt: true,
      },
    },
  },
];

/** One case in this many damages a part or the body, and leaves the recipe sound. */
const MODEL_EVERY = 20;

/** Runs seeded mutations of recipes, and of the models that they name, through all of a build but its gate. */
export async function fuzzRecipes(cases: number, firstSeed: number, folder: string): Promise<Tally> {
  const faces = { Smile: [0.01, 0, 0], Blink: [0, 0.01, 0] };
  const models = {
    'body.glb': await writeGlb(withMorphs(createCharacter(['Walk'], { mesh: 'tiny' }), faces)),
    'hair.glb': await writeGlb(skinnedPart('Hair', [0, 1.7, 0], { head: [0, 1.53, 0], tail: [0, 1.7, 0] })),
    'hat.glb': await writeGlb(rigidPart('Hat')),
  };
  const write = (name: string, content: string | Uint8Array): void => writeFileSync(join(folder, name), content);
  write('take.bvh', bvhClip('WalkForward'));
  for (const [name, glb] of Object.entries(models)) write(name, glb);

  return runCases(cases, firstSeed, async (seed, random) => {
    if (seed % MODEL_EVERY === 0) {
      const [name, glb] = pick(Object.entries(models), random);
      write('recipe.json', JSON.stringify({ ...RECIPES[0], tiers: RECIPES[4].tiers }));
      write(name, mutateGlb(glb, random));
      await makeInThread(join(folder, 'recipe.json')).finally(() => write(name, glb));
      return;
    }
    const recipe = pick(RECIPES, random);
    const text = Buffer.from(JSON.stringify(recipe));
    write('recipe.json', random() < 0.75 ? mutateJson(recipe, random) : mutateBytes(text, random));
    // Sound models must give sound outputs, whatever the recipe.
    for (const { made } of (await makeInThread(join(folder, 'recipe.json'))).outputs) {
      const error = made && (await validateGltf(made.glb)).find(({ severity }) => severity === 'error');
      if (error) throw new Error(`The output is invalid: ${error.code}`);
    }
  });
}
