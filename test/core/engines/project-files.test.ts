import { expect, it } from 'vitest';
import { matchesName, matchesPath } from '../../../src/core/base/globs.js';
import { layerOf } from '../../../src/core/engines/project-files.js';

it.each([
  ['Armature|Hit!', 'Hit!'],
  ['Jump (1)!', 'Jump 1!'],
  ['Run[1]', 'Run_1_'],
  ['Run?', 'Runs'],
  ['!Idle', 'Walk'],
  ['a+(b)', 'ab'],
  ['{a,b}$$', 'a$'],
])('an engine’s settings for %s reach that clip or file, and not %s', (own, other) => {
  const { files, folder, clips } = layerOf(`/game/${own}.glb`, {}, own);
  expect([own, other].map((name) => matchesName(clips, name))).toEqual([true, false]);
  expect([own, other].map((name) => matchesPath(files, folder, `/game/${name}.glb`))).toEqual([true, false]);
});
