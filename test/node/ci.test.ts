import { readdirSync, rmSync, statSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { asGltf, execute, hero, QUICK, scratch } from '../support/helpers.js';

const sunk = (amount) => ({ act: 'Walk', defect: 'sunk', amount });
const good = await hero('Walk', 'Idle');
const bad = await hero(sunk(0.08), 'Idle');

describe('a baseline', () => {
  it('passes an old fault, blocks a new or clearly worse one, and reports and prunes what is mended', async () => {
    const folder = scratch({ 'hero.glb': bad, 'other.glb': bad });
    const check = (...more) => folder.run(['check', 'hero.glb', '--baseline', 'base.json', ...QUICK, ...more]);
    expect((await check()).code).toBe(2);
    expect((await check('other.glb', '--update-baseline')).code).toBe(0);
    expect((await check()).code).toBe(0);
    expect(folder.json().files[0].clips[0].findings).toMatchObject([{ severity: 'info', baselined: 'error' }]);

    for (const [recipes, code] of [
      [[sunk(0.085), 'Idle'], 0],
      [[sunk(0.16), 'Idle'], 1],
      [[sunk(0.08), { act: 'Idle', defect: 'limbSpin', amount: 90 }], 1],
    ]) {
      folder.write('hero.glb', await hero(...recipes));
      expect((await check()).code).toBe(code);
    }

    folder.write('hero.glb', good);
    expect((await check()).stdout).toContain('1 baseline entry no longer applies');
    expect(folder.json().staleBaseline).toEqual([{ file: 'hero.glb', clip: 'Walk', rule: 'ground-penetration' }]);
    await check('--update-baseline');
    expect(folder.json('base.json').findings.map(({ file }) => file)).toEqual(['other.glb']);
  });

  it('never accepts a file that cannot be read', async () => {
    expect((await scratch({ 'a.glb': '' }).run(['check', '.', '--update-baseline', ...QUICK])).code).toBe(1);
  });
});

describe('shards', () => {
  it('merge into the report of a single run, and a missing one is no pass', async () => {
    const small = await hero('Walk');
    const folder = scratch({ 'a/hero.glb': await hero(sunk(0.08)), 'b/hero.glb': small, 'c.glb': small, 'd.glb': '' });
    const formats = ['--reporter', 'markdown,junit,sarif'];
    await folder.run(['check', 'a', 'b', '*.glb', '--out', 'whole', ...formats]);
    for (const index of [1, 2, 3])
      await folder.run(['check', 'a', 'b', '*.glb', '--shard', `${index}/3`, '--out', `part${index}`]);
    expect((await folder.run(['merge', 'part3', 'part1', 'part2', '--out', 'merged', ...formats])).code).toBe(1);

    const listing = (name) =>
      readdirSync(folder.path(name), { recursive: true })
        .filter((entry) => statSync(folder.path(`${name}/${entry}`)).isFile())
        .sort();
    expect(listing('merged')).toEqual(listing('whole'));
    expect(
      listing('whole').filter((name) => !folder.read(`whole/${name}`).equals(folder.read(`merged/${name}`))),
    ).toEqual([]);
    expect(await folder.run(['merge', 'part2', 'part3'])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('Shard 1 of 3 is missing'),
    });
  });
});

describe('--changed', () => {
  it('checks what git says changed, a .gltf’s buffer included, and says what moved', async () => {
    const { json, bin } = asGltf(good);
    const folder = scratch({
      'same.glb': good,
      'edited.glb': good,
      'split.gltf': { ...json, buffers: [{ ...json.buffers[0], uri: 'split.bin' }] },
      'split.bin': bin,
    });
    const git = (...args) =>
      execute('git', ['-c', 'user.name=test', '-c', 'user.email=test@example.invalid', ...args], folder.path());
    for (const args of [['init'], ['add', '.'], ['commit', '--no-gpg-sign', '-m', 'first']]) await git(...args);
    expect(await folder.run(['check', '.', '--changed', 'HEAD', ...QUICK])).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('0 files'),
    });

    const { bufferView, byteOffset = 0 } = json.accessors[json.animations[0].samplers[0].output];
    const moved = Buffer.from(bin);
    moved.writeFloatLE(0.005, (json.bufferViews[bufferView].byteOffset ?? 0) + byteOffset + 7 * 12);
    folder.write('split.bin', moved);
    folder.write('edited.glb', bad);
    folder.write('new.glb', good);
    await folder.run(['check', '.', '--changed', 'HEAD', ...QUICK]);
    expect(folder.json().files.map(({ path, changes }) => [path, changes?.clips[0].worst])).toMatchObject([
      ['edited.glb', { millimetres: expect.closeTo(140, 1) }],
      ['new.glb', undefined],
      ['split.gltf', { millimetres: expect.closeTo(5, 2), frame: 7 }],
    ]);
    expect((await folder.run(['check', '.', '--changed', 'no-such-ref'])).code).toBe(2);
  });
});

describe('the cache', () => {
  it('is used until content, a buffer or a setting changes, and survives damage', async () => {
    const { json, bin } = asGltf(good);
    const folder = scratch({
      'hero.gltf': { ...json, buffers: [{ ...json.buffers[0], uri: 'hero.bin' }] },
      'hero.bin': bin,
    });
    const check = async (...more) => (await folder.run(['check', '.', '--no-sheets', '--no-html', ...more])).code;
    const entry = () =>
      `.motionqc-cache/${readdirSync(folder.path('.motionqc-cache')).find((name) => name !== '.gitignore')}`;
    await check();
    const [report, written] = [folder.json(), statSync(folder.path(entry())).ino];
    await check();
    expect([folder.json(), statSync(folder.path(entry())).ino]).toEqual([report, written]);

    folder.write(entry(), Buffer.from(folder.read(entry()).toString('latin1').replace('pass', 'fail'), 'latin1'));
    expect([await check(), folder.json()]).toEqual([0, report]);
    folder.write('motionqc.config.json', { floor: 0.5 });
    expect(await check()).toBe(1);
    rmSync(folder.path('motionqc.config.json'));
    await check();
    folder.write('hero.bin', Buffer.alloc(bin.length, 0xff));
    expect(await check()).toBe(1);
  });

  it('gives back sheets without drawing them', async () => {
    const folder = scratch({ 'hero.glb': good });
    await folder.run(['check', '.', '--out', 'first']);
    // Nothing could be judged or drawn in this time.
    await folder.run(['check', '.', '--out', 'second', '--timeout', '0.001']);
    expect(folder.read('second/sheets/hero/Walk.png').equals(folder.read('first/sheets/hero/Walk.png'))).toBe(true);
  });
});
