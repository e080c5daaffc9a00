import { existsSync, symlinkSync, utimesSync } from 'node:fs';
import fc from 'fast-check';
import { globSync } from 'tinyglobby';
import { describe, expect, it } from 'vitest';
import { bvhClip } from '../../fixtures/bvh.js';
import { fileName } from '../../src/core/base/escape.js';
import { check, diff, merge, retarget } from '../../src/index.js';
import { isSheetPath, replaceReport } from '../../src/node/report-folder.js';
import { hero, SEEDED, scratch, workingFolder } from '../support/helpers.js';

const QUIET = { sheets: false, cache: false, jobs: 1, out: 'out' };
const ALL = { ...QUIET, reporters: ['markdown', 'junit', 'sarif'] };
const wave = bvhClip('Wave');
const filesIn = (path) => globSync('**', { cwd: path, dot: true }).sort();

describe('a report folder', () => {
  it('holds only the documents of the last run', async () => {
    workingFolder({ 'wave.bvh': wave });
    await check('wave.bvh', ALL);
    expect(filesIn('out')).toHaveLength(6);
    await check('wave.bvh', { ...QUIET, html: false });
    expect(filesIn('out')).toEqual(['report.json']);
  });

  it('keeps what motionqc did not write, under whatever name', async () => {
    const names = [
      '.passed',
      'junit.xml',
      'report.data.json',
      'report.html',
      'report.sarif',
      'sheets/a.png',
      'summary.md',
    ];
    const folder = workingFolder({ 'wave.bvh': wave });
    await check('wave.bvh', ALL);
    for (const name of names) folder.write(`out/${name}`, 'theirs');
    await check('wave.bvh', { ...QUIET, html: false });
    await expect(check('gone.bvh', QUIET)).rejects.toThrow('gone.bvh');
    expect(filesIn('out')).toEqual(names);
  });

  it.each([
    ['no such input', ['check', 'gone.bvh', '-o', 'out']],
    ['a broken config', ['check', 'wave.bvh', '--config', 'wave.bvh', '-o', 'out']],
    ['a bad value before --out', ['check', 'wave.bvh', '--jobs', 'many', '--out=out']],
    ['an unknown flag', ['check', 'wave.bvh', '-qo', 'out', '--fast']],
    ['a watch that cannot start', ['check', 'gone.bvh', '--watch', '-o', 'out']],
    ['a lost shard', ['merge', 'gone', '-o', 'out']],
    ['no such recipe', ['build', 'gone.json', '-o', 'out']],
  ])('holds no verdict after exit code 2 for %s', async (_, args) => {
    const folder = workingFolder({ 'wave.bvh': wave });
    await check('wave.bvh', ALL);
    folder.write('motionqc-report/report.json', folder.read('out/report.json'));
    expect([(await folder.run(args)).code, filesIn('out')]).toEqual([2, []]);
    expect(filesIn('motionqc-report')).toEqual(['report.json']);
  });

  it('outlasts a failed merge of which it is a part', async () => {
    const folder = workingFolder({ 'wave.bvh': wave });
    await check('wave.bvh', { ...QUIET, html: false, shard: { index: 1, count: 2 } });
    await expect(merge('out', { out: './out/' })).rejects.toThrow('Shard 2 of 2 is missing');
    await folder.run(['merge', 'out', '-o', 'out', '--fast']);
    expect(filesIn('out')).toEqual(['report.json']);
  });

  it('of diff and of retarget is emptied by a run that stops short', async () => {
    workingFolder({ 'wave.bvh': wave, 'hero.glb': await hero() });
    const runs = (source) => [
      diff('wave.bvh', source, { sheets: false, out: 'out/diff' }),
      retarget(source, { sheets: false, to: 'hero.glb', out: 'out/new.glb' }),
    ];
    await Promise.all(runs('wave.bvh'));
    expect(filesIn('out')).toHaveLength(5);
    await Promise.allSettled(runs('gone.bvh'));
    expect(filesIn('out')).toEqual(['new.glb']);
  });
});

describe('sheets', () => {
  const tool = { name: 'motionqc' };
  const draw = (folder, names, more = () => {}) =>
    replaceReport(folder.path('out'), 'check', async (out) => {
      for (const name of names) await out.writeSheet(name, Buffer.from('picture'));
      more();
      await out.finish({ schemaVersion: 1, tool, clips: names.map((sheet) => ({ sheet })) });
    });

  it('go with their clips, unless someone has drawn on them since', async () => {
    const folder = scratch({ 'out/sheets/b/mine.png': 'mine' });
    await draw(folder, ['sheets/a/Walk.png', 'sheets/b/Run.png', 'sheets/b/Idle.png', 'sheets/b/Jump.png']);
    const later = new Date(Date.now() + 5000);
    utimesSync(folder.write('out/sheets/b/Jump.png', 'with notes'), later, later);
    await draw(folder, ['sheets/b/Idle.png']);
    expect(filesIn(folder.path('out/sheets'))).toEqual(['b/Idle.png', 'b/Jump.png', 'b/mine.png']);
    expect(existsSync(folder.path('out/sheets/a'))).toBe(false);
  });

  it('of a run that stops short are removed with the earlier ones', async () => {
    const folder = scratch();
    await draw(folder, ['sheets/Walk.png']);
    const stop = () => {
      expect(filesIn(folder.path('out'))).toEqual(['sheets/Run.png', 'sheets/Walk.png']);
      throw new Error('stopped');
    };
    await expect(draw(folder, ['sheets/Run.png'], stop)).rejects.toThrow('stopped');
    expect(filesIn(folder.path('out'))).toEqual([]);
  });

  it('are never looked for outside the folder', async () => {
    const folder = scratch({ 'art/skin.png': 'art' });
    const clips = ['sheets/../../art/skin.png', 'sheets/skin.png'].map((sheet) => ({ sheet }));
    folder.write('out/report.json', JSON.stringify({ schemaVersion: 1, tool, clips }, null, 2));
    symlinkSync(folder.path('art'), folder.path('out/sheets'), 'junction');
    await draw(folder, []);
    expect(filesIn(folder.path('art'))).toEqual(['skin.png']);
  });

  it('may be named after any clip', () => {
    const name = fc.oneof(fc.string({ unit: 'binary' }), fc.string({ unit: 'grapheme' }), fc.string());
    const takes = (own) => isSheetPath(`sheets/${fileName(own)}/${fileName(own)}.png`);
    fc.assert(fc.property(name, takes), { ...SEEDED, numRuns: 500, examples: [['เดิน'], ['चलना'], ['..']] });
    expect(['sheets/../a.png', 'sheets/a\\..\\b.png', '/sheets/a.png', 'a.png'].filter(isSheetPath)).toEqual([]);
  });

  it('with Thai names are merged', async () => {
    const folder = workingFolder({ 'wave.bvh': wave, 'part/sheets/wave/เดิน.png': 'picture' });
    const report = await check('wave.bvh', { ...QUIET, html: false, out: 'part' });
    report.files[0].clips[0].sheet = 'sheets/wave/เดิน.png';
    folder.write('part/report.json', report);
    await merge('part', { out: 'out', html: false });
    expect(filesIn('out')).toEqual(['report.json', 'sheets/wave/เดิน.png']);
  });
});
