import { existsSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { corpusPath } from '../../bench/corpus.js';
import { fbxCharacter } from '../../fixtures/fbx.js';
import { asciiFbx } from '../../fixtures/fbx-records.js';
import { hasCorpus, hero, QUICK, scratch } from '../support/helpers.js';

const good = await hero('Walk');

describe('motionqc check', () => {
  it.skipIf(!hasCorpus)('validates every kind of accessor, as it is bundled', async () => {
    const folder = scratch();
    await folder.run(['check', corpusPath('corpus', 'khronos-samples'), ...QUICK]);
    expect(folder.json().files.length).toBeGreaterThan(10);
    expect(folder.json().files.flatMap(({ error }) => error ?? [])).toEqual([]);
  });

  it('prints the report alone with --json, whatever else prints', async () => {
    const folder = scratch({
      'good.glb': good,
      'cut.glb': good.subarray(0, 99),
      'noisy.mjs': 'console.log("loaded"); export default [];',
      'motionqc.config.json': { plugins: ['./noisy.mjs'] },
    });
    const { code, stdout, stderr } = await folder.run(['check', '.', '--json', '--reporter', 'github', ...QUICK]);
    expect([code, JSON.parse(stdout)]).toEqual([1, folder.json()]);
    expect(stderr).toMatch(/loaded.*::error/s);
    for (const wrong of [['missing.glb'], ['.', '--watch']])
      expect(await folder.run(['check', ...wrong, '--json'])).toMatchObject({ code: 2, stdout: '' });
  });

  it('checks every file although one is bad, whatever the paths look like', async () => {
    const folder = scratch({
      'mes clips/Héros [1].GLB': good,
      'mes clips/deep/walk.FBX': asciiFbx(fbxCharacter({ 'mixamo.com': 'Walk' })),
      'mes clips/cut.glb': good.subarray(0, 99),
      'mes clips/._junk.glb': 'x',
      'mes clips/notes.txt': 'x',
    });
    const { code, stdout, stderr } = await folder.run(['check', 'mes clips', ...QUICK]);
    expect([code, stderr]).toEqual([1, '']);
    expect(stdout).toMatch(/cut\.glb\n.*cut short.*FILE_TRUNCATED/);
    expect(folder.json()).toMatchObject({
      schemaVersion: 1,
      verdict: 'fail',
      files: [
        {
          path: 'mes clips/Héros [1].GLB',
          verdict: 'pass',
          skeletons: [{ signature: expect.stringMatching(/^v1-/) }],
          clips: [{ name: 'Walk', duration: 1, fps: 30, frames: 31, sheet: null }],
        },
        { path: 'mes clips/cut.glb', verdict: 'fail', error: { code: 'FILE_TRUNCATED' } },
        { verdict: 'pass', clips: [{ name: 'mixamo.com', inferences: { kind: { value: 'loop', setting: 'kind' } } }] },
      ],
    });
    expect((await folder.run(['check', 'mes clips/Héros [1].GLB', '**/*.FBX', ...QUICK])).code).toBe(0);
  });

  it.each([
    [['check'], 'No file was given'],
    [['chek', '.'], 'Did you mean check'],
    [['check', 'absent.glb'], 'NO_FILES'],
    [['check', '.', '--reporter', 'junti'], 'Did you mean "junit"'],
    [['check', '.', '--shard', '3/2'], 'no shard 3 of 2'],
    [['check', '.', '--jobs', '0'], 'positive'],
    [['check', '.', '--skeleton', 'absent.glb'], 'skeleton file absent.glb cannot be used'],
    [['check', '.', '--config', 'absent.json'], 'CONFIG_INVALID'],
    [['check', '.', '--out', 'hero.glb/report', ...QUICK], 'OUTPUT_FAILED'],
    [['rules', 'loopseam'], 'Did you mean "loop-seam"'],
  ])('exits 2 for %j', async (args, text) => {
    expect(await scratch({ 'hero.glb': good }).run(args)).toEqual({
      code: 2,
      stdout: '',
      stderr: expect.stringContaining(text),
    });
  });

  it('takes --loop and --max-warnings, and writes each reporter', async () => {
    const folder = scratch({
      'hero.glb': await hero(
        { act: 'Walk', defect: 'lateStart', amount: 5 },
        { act: 'Wave', name: 'Thing', defect: 'cutShort', amount: 0.5 },
      ),
    });
    const code = async (...flags) => (await folder.run(['check', '.', ...QUICK, ...flags])).code;
    expect([
      await code('--max-warnings', '1'),
      await code('--max-warnings', '0'),
      await code('--loop', 'thi*'),
    ]).toEqual([0, 1, 1]);
    const { stdout } = await folder.run(['check', '.', ...QUICK, '--reporter', 'markdown,junit,sarif,github'], {
      GITHUB_STEP_SUMMARY: folder.path('step.md'),
    });
    expect(stdout).toMatch(/^::warning file=hero\.glb/);
    expect(folder.read('step.md')).toEqual(folder.read('motionqc-report/summary.md'));
    expect(
      ['junit.xml', 'report.sarif', 'report.html'].map((name) => existsSync(folder.path(`motionqc-report/${name}`))),
    ).toEqual([true, true, false]);
  });
});
