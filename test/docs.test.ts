import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { expect, it } from 'vitest';
import { packagePath } from '../src/node/package.js';
import { execute, hero, scratch } from './support/helpers.js';

it('the manual’s rule passes the manual’s test', async () => {
  const examples = readFileSync(packagePath('docs/api.md'), 'utf8').match(/(?<=```js\n).*?(?=```)/gs);
  const folder = scratch({
    'too-long.mjs': examples.find((code) => code.includes('defineRule(')),
    'test.mjs': examples.find((code) => code.includes('testRule(')),
    'wave.glb': await hero('Wave'),
    'walk.glb': await hero('Walk'),
  });
  mkdirSync(folder.path('node_modules'));
  symlinkSync(packagePath(), folder.path('node_modules/motionqc'), 'junction');
  expect(await execute(process.execPath, ['--test-reporter=tap', 'test.mjs'], folder.path())).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('# pass 3'),
  });
});
