import { readFileSync } from 'node:fs';
import { Ajv } from 'ajv';
import { expect, it } from 'vitest';
import { fuzzRecipes } from '../../../bench/fuzz-recipes.js';
import { createCharacter } from '../../../fixtures/character.js';
import { rigidPart, withMorphs } from '../../../fixtures/parts.js';
import { readRecipe } from '../../../src/core/commands/build/recipe.js';
import { writeGlb } from '../../../src/core/formats/gltf/io.js';
import { packagePath } from '../../../src/node/package.js';
import { nodePlatform } from '../../../src/node/platform.js';
import { scratch } from '../../support/helpers.js';
import { made } from '../../support/recipes.js';

const body = await writeGlb(withMorphs(createCharacter(['Walk', 'Wave'], { mesh: 'tiny' }), { Smile: [0.1, 0, 0] }));
const files = { 'body.glb': body, 'hat.glb': await writeGlb(rigidPart('Hat')), 'clips/all.glb': body };
const from = 'clips/all.glb';

it.each([
  [{ body: 'bdy.glb' }, 'body', '"body.glb"'],
  [{ parts: ['hat.glb', 'hut.glb'] }, 'parts.1.file', '"hat.glb"'],
  [{ parts: [{ file: 'hat.glb', attach: 'haed' }] }, 'parts.0.attach', '"head"'],
  [{ morphs: { bake: { Smil: 1 } } }, 'morphs.bake.Smil', '"Smile"'],
  [{ morphs: { keep: ['Smyl*'] } }, 'morphs.keep.0', '"Smile"'],
  [{ clips: ['clip/*.glb'] }, 'clips.0.from', '"clips/*.glb"'],
  [{ clips: [{ from, keep: ['Wave', 'Wolk'] }] }, 'clips.0.keep', '"Walk"'],
  [{ clips: [{ from, rename: { Wolk: 'Go' } }] }, 'clips.0.rename', '"Walk"'],
  [{ clips: [{ from, name: 'Go' }] }, 'clips.0.name', '"keep"'],
  [{ clips: [{ from, axes: 'x' }] }, 'clips.0', '"rootMotion"'],
  [{ clips: [{ from, findloop: true }] }, 'clips.0', '"findLoop"'],
  [{ tiers: { a: { out: 'a.glb' }, b: { out: 'A.glb' } } }, 'tiers.b.out', 'its own path'],
  [{ tiers: { a: { out: 'hat.glb/a.glb' } } }, 'tiers.a.out', 'another place'],
  [{ version: 2 }, 'version', 'Upgrade'],
])('refuses %j at %s', async (recipe, key, hint) => {
  await expect(made(files, recipe)).rejects.toMatchObject({
    code: 'RECIPE_INVALID',
    message: expect.stringContaining(key),
    hint: expect.stringContaining(hint),
  });
});

it('reads the manual’s recipes, as the published schema does', () => {
  const schema = JSON.parse(readFileSync(packagePath('schemas/recipe.schema.json'), 'utf8'));
  const isValid = new Ajv().compile(schema);
  const examples = readFileSync(packagePath('docs/build.md'), 'utf8').match(/(?<=```json\n).*?(?=```)/gs);
  const recipes = examples.filter((text) => text.includes('"tiers"'));
  expect(recipes.length).toBeGreaterThan(1);
  for (const text of recipes) {
    expect(readRecipe(nodePlatform, scratch().write('recipe.json', text)).version).toBe(1);
    expect(isValid(JSON.parse(text))).toBe(true);
    expect(isValid({ ...JSON.parse(text), tier: {} })).toBe(false);
  }
});

it('ends every mutated recipe in sound outputs or a coded error', async () => {
  const { outcomes, failures } = await fuzzRecipes(50, 1, scratch().path());
  expect(failures).toEqual([]);
  expect(outcomes.result).toBeGreaterThan(2);
  expect(outcomes.RECIPE_INVALID).toBeGreaterThan(20);
});
