import { existsSync } from 'node:fs';
import { expect, it } from 'vitest';
import { bvhClip } from '../../fixtures/bvh.js';
import { check, convert } from '../../src/index.js';
import { scratch } from '../support/helpers.js';

// What one run leaves behind, and what the next makes of it.

it('a run without a page removes the page of the run before, and no one else’s', async () => {
  const folder = scratch({ 'wave.bvh': bvhClip('Wave'), 'theirs/report.html': 'theirs' });
  const run = (out, html) =>
    check(folder.path('wave.bvh'), { out: folder.path(out), html, sheets: false, cache: false, jobs: 1 });
  const present = () => ['report.html', 'report.data.json'].map((name) => existsSync(folder.path(`ours/${name}`)));
  await run('ours', true);
  expect(present()).toEqual([true, true]);
  await run('ours', false);
  expect(present()).toEqual([false, false]);
  await run('theirs', false);
  expect(folder.read('theirs/report.html').toString()).toBe('theirs');
});

it('convert does not pass in silence over a folder that holds only earlier outputs', async () => {
  const folder = scratch({ 'wave.bvh': bvhClip('Wave') });
  await convert(folder.path('wave.bvh'), { out: folder.path('first'), jobs: 1 });
  expect(await folder.run(['convert', 'first', '--out', 'second'])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('Nothing was converted'),
  });
});

it('init adds to a .gitignore and keeps its bytes, whatever their encoding', async () => {
  const before = Buffer.from('modèles/\n', 'latin1');
  const folder = scratch({ '.gitignore': before });
  await folder.run(['init']);
  expect(folder.read('.gitignore').toString('latin1')).toMatch(/^modèles\/\nmotionqc-report\/\n/);
});
