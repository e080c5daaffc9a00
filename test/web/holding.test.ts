import { expect, it } from 'vitest';
import { afterCheck, combine } from '../../src/web/drop/holding.js';
import { sortFiles } from '../../src/web/drop/sorting.js';

const sorted = (names, text = '{ "rules": {} }') =>
  sortFiles(names.map((name) => ({ name, file: new File([text], name.split('/').at(-1)) })));

it.each([
  ['motionqc.config.json', 'config', 'not JSON'],
  ['strict.config.json', 'config', '{ "extends": "strict" }'],
  ['config.json', 'config', '{ "loops": ["*"] }'],
  ['app.config.json', 'side', '{ "version": 2, "plugins": [] }'],
  ['tsconfig.json', 'side'],
  ['motionqc.recipe.json', 'side'],
  ['motionqc.baseline.json', 'baseline'],
  ['config_pose.glb.receipt.json', 'side'],
  ['hero.blend', 'other'],
])('%s has the role %s', async (name, role, text = undefined) => {
  expect((await sorted([name], text))[0].role).toBe(role);
});

it.each([
  ['a buffer waits for its model', 'a.glb | b.bin | b.gltf', 'b.bin b.gltf'],
  ['and then goes with it', 'b.bin | b.gltf | c.glb', 'c.glb'],
  ['a buffer that was lacking is not kept for the next export', 'b.gltf | b.bin | b.gltf', 'b.gltf'],
  ['a new buffer is', 'b.gltf b.bin | b.bin | b.gltf', 'b.bin b.gltf'],
  ['a config stays', 'a.glb motionqc.config.json | c.glb', 'motionqc.config.json c.glb'],
  ['unless it is a folder’s', 'x/a.glb x/motionqc.config.json | c.glb', 'c.glb'],
  ['or another comes', 'a.glb motionqc.config.json | my.config.json', 'a.glb my.config.json'],
  ['what cannot be checked leaves no model to pass in its place', 'a.glb | a.blend', 'a.blend'],
])('%s', async (_, drops, expected) => {
  let held = [];
  for (const drop of drops.split(' | ')) {
    held = combine(held, await sorted(drop.split(' ')));
    held = afterCheck(held, { used: held.some(({ name }) => name === 'b.gltf') ? ['b.bin'] : [] });
  }
  expect(held.map(({ name }) => name).join(' ')).toBe(expected);
});
