import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { readJsonFile } from '../../../src/core/base/json.js';
import { memoryPlatform } from '../../../src/core/base/memory-platform.js';
import { readRecipe } from '../../../src/core/commands/build/recipe.js';
import { loadConfig } from '../../../src/core/config/config.js';
import { Baseline } from '../../../src/core/gate/baseline.js';
import { loadRigMap } from '../../../src/core/rig/rig-map.js';
import { SEEDED } from '../../support/helpers.js';

const holding = (content) => memoryPlatform([{ name: 'own.json', bytes: Buffer.from(content) }]);
const read = (content) => readJsonFile(holding(content), 'own.json');

describe.each([
  ['a config', 'CONFIG_INVALID', (platform) => loadConfig(platform, { config: 'own.json' })],
  ['a rule set', 'CONFIG_INVALID', (platform) => loadConfig(platform, { rules: 'own.json' })],
  ['a rig map', 'CONFIG_INVALID', async (platform) => loadRigMap(platform, 'own.json')],
  ['a baseline', 'CONFIG_INVALID', async (platform) => new Baseline(platform, 'own.json', false)],
  ['a recipe', 'RECIPE_INVALID', async (platform) => readRecipe(platform, 'own.json')],
])('%s', (_, code, open) => {
  it('is refused if it repeats a key', () =>
    expect(open(holding('{\r\n"version": 1,\r\n"version": 1}'))).rejects.toMatchObject({
      code,
      message: expect.stringContaining('"version" is given twice, on line 2 and on line 3'),
    }));

  it.each(['latin1', 'utf16le'])('is refused in %s', (encoding) =>
    expect(open(holding(Buffer.from('{"name": "Marché"}', encoding)))).rejects.toMatchObject({
      code,
      message: expect.stringContaining('own.json is not UTF-8'),
    }),
  );
});

it('finds a repeated key at any depth, however it is spelt', () => {
  expect(() => read('{"a": [{"b": {"c": 1, "d": {"c": 1}, "\\u0063": 2}}]}')).toThrow('"c" is given twice, on line 1.');
});

it('reads whatever JSON.stringify writes, after a byte-order mark too', () => {
  const key = fc.constantFrom('a', 'b', 'เดิน', '\ufffd');
  const value = fc.dictionary(key, fc.array(fc.dictionary(key, fc.oneof(key, fc.integer()))));
  fc.assert(
    fc.property(value, fc.constantFrom('', '\ufeff'), (own, mark) => {
      expect(read(mark + JSON.stringify(own))).toEqual(own);
    }),
    SEEDED,
  );
});
