import { pathToFileURL } from 'node:url';
import { expect, it } from 'vitest';
import { bvhClip } from '../../fixtures/bvh.js';
import * as motionqc from '../../src/index.js';
import { packagePath } from '../../src/node/package.js';
import { execute, hero, QUICK, scratch } from '../support/helpers.js';

const sunk = { act: 'Walk', defect: 'sunk', amount: 0.06 };

it('every command is a function that returns data, prints nothing and leaves the exit code alone', async () => {
  const folder = scratch({
    'good.glb': await hero('Walk'),
    'sunk.glb': await hero(sunk),
    'wave.bvh': bvhClip('Wave'),
    'run.mjs': `import { writeFileSync } from 'node:fs';
      import * as m from '${pathToFileURL(packagePath('dist/index.js'))}';
      writeFileSync('results.json', JSON.stringify({
        check: await m.check('sunk.glb', { sheets: false, html: false, jobs: 1, out: 'part', reporters: ['github'] }),
        merge: await m.merge('part', { html: false }),
        convert: await m.convert('wave.bvh', { jobs: 1 }),
        fix: await m.fix('sunk.glb'),
        diff: await m.diff('good.glb', 'sunk.glb', { sheets: false }),
        retarget: await m.retarget('wave.bvh', { to: 'good.glb', out: 'moved.glb', sheets: false }),
        pack: await m.pack('good.glb', { out: 'packed.glb' }),
        map: await m.map('good.glb'),
        inspect: await m.inspect('good.glb', { jobs: 1 }),
        measure: await m.measure('sunk.glb'),
        rules: await m.rules(),
        init: await m.init(),
      }));`,
  });
  expect(await execute(process.execPath, ['run.mjs'], folder.path())).toEqual({ code: 0, stdout: '', stderr: '' });
  const results = folder.json('results.json');
  expect(results).toMatchObject({
    check: folder.json('part/report.json'),
    merge: { verdict: 'fail', files: results.check.files },
    convert: [{ status: 'converted', output: 'wave.glb', counts: { clips: 1 } }],
    fix: { verdict: 'pass', output: 'sunk.fixed.glb', clips: [{ outcomes: [{ moved: expect.closeTo(0.105, 3) }] }] },
    diff: { differs: true, clips: [{ worst: { millimetres: expect.closeTo(105, 1) } }] },
    retarget: { output: { path: 'moved.glb' } },
    pack: { verdict: 'pass', sources: [{ clips: ['Walk'] }] },
    map: { missing: [] },
    inspect: { files: [{ clips: [{ name: 'Walk' }] }] },
    measure: { clips: [{ frames: 31, series: { lowest: { 0: expect.closeTo(-0.105, 3) } } }] },
    rules: { rules: expect.arrayContaining([expect.objectContaining({ id: 'loop-seam', scope: 'clip' })]) },
    init: [{ written: true }, { written: true }, { path: '.gitignore', written: true }],
  });
});

it.each([
  ['check', ['a.glb'], { shets: false }, 'sheets'],
  ['convert', ['a.glb'], { meshOpt: true }, 'meshopt'],
  ['fix', ['a.glb'], { dryrun: true }, 'dryRun'],
  ['diff', ['a.glb', 'b.glb'], { tolerence: 1 }, 'tolerance'],
  ['retarget', ['a.glb'], { to: 'b.glb', inplace: true }, 'inPlace'],
  ['pack', ['a.glb'], { ontoo: 'b.glb' }, 'onto'],
  ['map', ['a.glb'], { otu: 'a.json' }, 'out'],
  ['inspect', ['a.glb'], { job: 1 }, 'jobs'],
  ['measure', ['a.glb'], { joint: [] }, 'joints'],
  ['merge', [['a']], { reporter: [] }, 'reporters'],
  ['rules', [], { confg: 'a.json' }, 'config'],
])('%s refuses a misspelt option, and suggests the right one', async (command, inputs, options, meant) => {
  await expect({ ...motionqc }[command](...inputs, options)).rejects.toMatchObject({
    code: 'USAGE',
    hint: expect.stringContaining(`"${meant}"`),
  });
});

it.each([
  ['an option of the wrong type', () => motionqc.check('a.glb', { sheets: 'no' })],
  ['options in place of the inputs', () => motionqc.check({ sheets: false }, { jobs: 1 })],
  ['a list in place of one file', () => motionqc.fix(['a.glb', 'b.glb'])],
  ['a missing input', () => motionqc.measure()],
  ['a number in place of a folder', () => motionqc.merge([1])],
])('%s is a usage error', (_, call) => expect(call()).rejects.toMatchObject({ code: 'USAGE' }));

it('a rule about a set sees every file under --shard, and under --changed blames one that did not change', async () => {
  const folder = scratch({
    'a.glb': await hero('Walk'),
    'b.glb': await hero('Walk'),
    'c.glb': await hero('Walk'),
    'motionqc.config.json': { builtInRules: 'off', plugins: ['./same-clips.mjs'] },
    'same-clips.mjs': `export default { id: 'same-clips', summary: '', scope: 'set', check: ({ files: [first, ...others] }) =>
      others.filter(({ clips }) => clips.length < first.clips.length)
        .map(({ path }) => ({ file: path, severity: 'error', message: 'it lacks a clip of ' + first.path })) };`,
  });
  const git = (...args) =>
    execute('git', ['-c', 'user.name=test', '-c', 'user.email=test@example.invalid', ...args], folder.path());
  folder.write('c.glb', await hero('Walk', 'Idle'));
  for (const args of [['init'], ['add', '.'], ['commit', '--no-gpg-sign', '-m', 'first']]) await git(...args);
  folder.write('a.glb', await hero('Walk', 'Idle'));
  const verdicts = async (...flags) => {
    await folder.run(['check', '.', '--jobs', '1', ...QUICK, ...flags]);
    return folder.json().files.map(({ path, verdict }) => `${path} ${verdict}`);
  };
  expect(await verdicts('--shard', '2/3')).toEqual(['b.glb fail']);
  expect(await verdicts('--changed', 'HEAD')).toEqual(['a.glb pass', 'b.glb fail']);
});
