import { expect, it } from 'vitest';
import { matchesName } from '../../../src/core/base/globs.js';

it('reads a glob that ends in a run of backslashes', () => {
  expect(['[a]\\\\', 'a\\\\', 'a'].map((name) => matchesName('[a]\\\\\\\\', name))).toEqual([true, true, false]);
});
