import { expect, it } from 'vitest';
import { fuzzProjects } from '../../../bench/fuzz-projects.js';
import { RARE_PARTS } from '../../../fixtures/engines/rare-parts.js';
import { readProject } from '../../support/engines.js';

it.each([
  ['Unity’s clips', /^(nod|swing)\.anim$/],
  ['Unity’s masks', /\.mask$/],
  ['Unity’s scenes and prefabs', /\.(unity|prefab)$/],
  ['Godot’s text resources', /^(npc\.tscn|more\.tres|map\.tres)$/],
  ['Godot’s binary resources', /\.(scn|res)$|^act\.anim$/],
  ['scripts', /\.(gd|cs)$/],
])('ends every mutation of %s in a report or a coded error', async (_, only) => {
  const { outcomes, failures } = await fuzzProjects(15, 1, only);
  expect(failures).toEqual([]);
  expect(outcomes.result).toBeGreaterThan(0);
});

it('refuses YAML that is nested on one line past the parser’s stack', async () => {
  const files = RARE_PARTS.unity();
  const deep = files['hero.controller'].replace('{fileID: ', `{${'a: '.repeat(50_000)}`);
  await expect(readProject({ ...files, 'hero.controller': deep })).rejects.toThrow('nested values');
});
