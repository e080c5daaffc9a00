import { createHash } from 'node:crypto';
import { readdirSync, rmSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { bvhClip } from '../../fixtures/bvh.js';
import { build, check, convert } from '../../src/index.js';
import { planBuild } from '../../src/node/build/plan.js';
import { configFor } from '../../src/node/config-for.js';
import { writeReceipted } from '../../src/node/write-receipted.js';
import { hero, scratch, workingFolder } from '../support/helpers.js';

const QUIET = { sheets: false, html: false, jobs: 1, out: 'report' };
const [walk, idle] = [await hero('Walk'), await hero('Idle')];
const recipeOf = (more, tier = {}) => ({
  version: 1,
  body: 'body.glb',
  tiers: { a: { out: 'a.glb', ...tier } },
  ...more,
});
const sha256 = (bytes) => createHash('sha256').update(bytes).digest('hex');

describe('build', () => {
  it('replaces no file but its own, unless it is forced', async () => {
    const folder = workingFolder({ 'body.glb': walk, 'a.glb': idle, 'r.json': recipeOf() });
    const refused = async () => {
      await expect(build('r.json', QUIET)).rejects.toMatchObject({ code: 'OUTPUT_NOT_OURS' });
      expect(folder.read('a.glb').equals(idle)).toBe(true);
    };
    await refused();
    expect((await build('r.json', { ...QUIET, force: true })).tiers[0].status).toBe('written');
    // Where receipts are git-ignored, an output that is just what would be written loses nothing.
    rmSync('a.glb.receipt.json');
    expect((await build('r.json', QUIET)).verdict).toBe('pass');
    folder.write('a.glb', idle);
    await refused();
  });

  it('takes in a file that has replaced an earlier output', async () => {
    const folder = workingFolder({ 'body.glb': walk, 'clips/idle.glb': idle });
    folder.write('old.json', recipeOf({ clipsOut: 'clips/moves.glb' }));
    folder.write('r.json', recipeOf({ clips: ['clips/*.glb'] }));
    await build('old.json', QUIET);
    const taken = async () => (await planBuild('r.json', await configFor({}))).clips[0].sources.map(({ path }) => path);
    expect(await taken()).toEqual(['clips/idle.glb']);
    folder.write('clips/moves.glb', walk);
    expect(await taken()).toEqual(['clips/idle.glb', 'clips/moves.glb']);
  });

  it('does nothing only while its own report is there, whole', async () => {
    const folder = workingFolder({ 'body.glb': walk, 'r.json': recipeOf() });
    const judges = async () => (await build('r.json', { ...QUIET, reporters: ['junit'] })).report !== undefined;
    expect([await judges(), await judges()]).toEqual([true, false]);
    const stamp = folder.read('report/.passed');
    await check('body.glb', { ...QUIET, reporters: ['junit'] });
    folder.write('report/.passed', stamp);
    expect(await judges()).toBe(true);
    rmSync('report/junit.xml');
    expect([await judges(), await judges()]).toEqual([true, false]);
  });

  it('writes its tier again if another build replaced it meanwhile', async () => {
    const folder = workingFolder({
      'body.glb': walk,
      'r.json': recipeOf(),
      'other.json': recipeOf({}, { meshopt: true }),
    });
    await build('other.json', QUIET);
    const others = ['a.glb', 'a.glb.receipt.json'].map((name) => [name, folder.read(name)]);
    await build('r.json', QUIET);
    const own = others.map(([name]) => sha256(folder.read(name)));
    const onProgress = ({ path }) => {
      if (path === 'gate') for (const [name, bytes] of others) folder.write(name, bytes);
    };
    await build('r.json', { ...QUIET, out: 'elsewhere', onProgress });
    expect(others.map(([name]) => sha256(folder.read(name)))).toEqual(own);
  });
});

it('of many writers at once, each model ends beside its own receipt', async () => {
  const folder = scratch();
  const write = (_, writer) => {
    const glb = Buffer.alloc(1 << (20 - 2 * writer), writer);
    const names = writer % 2 ? ['a.glb', 'b.glb'] : ['b.glb', 'a.glb'];
    const receipt = { kind: 'build', output: { sha256: sha256(glb) } };
    return writeReceipted(
      names.map((name) => ({ path: folder.path(name), bytes: glb, receipt })),
      'build',
    );
  };
  await Promise.all(Array.from({ length: 8 }, write));
  const hashes = ['a.glb', 'b.glb'].flatMap((name) => [
    sha256(folder.read(name)),
    folder.json(`${name}.receipt.json`).output.sha256,
  ]);
  expect([new Set(hashes).size, readdirSync(folder.path()).length]).toEqual([1, 4]);
});

it('convert takes in a file that has replaced an earlier output, unless its source reports it', async () => {
  const folder = workingFolder({ 'clips/wave.bvh': bvhClip('Wave') });
  await convert('clips', { jobs: 1 });
  folder.write('clips/wave.glb', walk);
  expect(await convert('clips', { jobs: 1 })).toMatchObject([{ error: { code: 'OUTPUT_NOT_OURS' } }]);
  rmSync('clips/wave.bvh');
  expect(await convert('clips', { jobs: 1, out: 'glb' })).toMatchObject([
    { source: 'clips/wave.glb', status: 'converted' },
  ]);
});
