import { existsSync, mkdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { request } from 'node:http';
import { text } from 'node:stream/consumers';
import { describe, expect, it, onTestFinished } from 'vitest';
import { startCommand } from '../../bench/pages.js';
import { bvhClip } from '../../fixtures/bvh.js';
import { importFile } from '../../fixtures/engines/godot.js';
import { eventually, studioIn } from '../support/browser.js';
import { readModel } from '../support/clips.js';
import { asGltf, hero, QUICK, scratch } from '../support/helpers.js';

const [sound, sunk] = [await hero('Walk'), await hero({ act: 'Walk', defect: 'sunk', amount: 0.07 })];

/** Unlike fetch, it sends the path and the Host as they are given. */
function ask(address, path, headers = {}, body = undefined) {
  return new Promise((resolve, reject) =>
    request(address, { path, headers, method: body ? 'POST' : 'GET' }, async (response) =>
      resolve({ status: response.statusCode, body: await text(response) }),
    )
      .on('error', reject)
      .end(body && JSON.stringify(body)),
  );
}

describe('studio', () => {
  it('serves no earlier verdict while its config is broken', async () => {
    const folder = scratch({ 'clips/hero.glb': sound });
    const { address } = await studioIn(folder, 'clips');
    const status = async () => (await ask(address, '/report.json')).status;
    expect(await status()).toBe(200);
    for (const [config, expected] of [
      ['{ broken', 503],
      [{}, 200],
    ]) {
      folder.write('motionqc.config.json', config);
      await expect.poll(status, { timeout: 20_000 }).toBe(expected);
    }
  });

  it('saves a repair with its takes whole, for the engine to cut again', async () => {
    const slices = { 'slices/amount': 2 };
    for (const at of [1, 2])
      Object.assign(slices, {
        [`slice_${at}/name`]: `Greet${at}`,
        [`slice_${at}/start_frame`]: at,
        [`slice_${at}/end_frame`]: 12,
      });
    const folder = scratch({
      'project.godot': 'config_version=5\n',
      'hero.glb': await hero('Wave', { act: 'Walk', defect: 'sunk', amount: 0.07 }),
      'hero.glb.import': importFile({ Wave: slices }),
    });
    const { address, report } = await studioIn(folder, '--project', '.');
    const post = async (path, body) =>
      JSON.parse((await ask(address, path, { origin: new URL(address).origin }, body)).body);
    const clip = (await report()).files[0].clips.findIndex(({ name }) => name === 'Walk');
    const preview = await post('/repair', { path: 'hero.glb', rule: 'ground-penetration', clip });
    expect(preview.clips.map(({ outcomes }) => outcomes.length)).toEqual([0, 0, 1]);
    expect(preview.report.clips[clip]).toMatchObject({ name: 'Walk', verdict: 'pass' });
    const { path } = await post('/save', { model: preview.model });
    const { model } = await readModel(readFileSync(folder.path(path)));
    expect(model.clips.map(({ name, duration }) => [name, duration])).toEqual([
      ['Wave', 2],
      ['Walk', 1],
    ]);
  });

  it('serves the report of check to its own page alone, and no file', async () => {
    const folder = scratch({ 'clips/hero.glb': sunk, 'secret.glb': sunk, 'clips/notes.txt': 'secret' });
    const studio = await studioIn(folder, 'clips');
    await folder.run(['check', 'clips', ...QUICK]);
    expect(await studio.report()).toEqual(folder.json());

    const { origin, port } = new URL(studio.address);
    const statusOf = async (...args) => (await ask(studio.address, ...args)).status;
    const repair = { path: 'clips/hero.glb', rule: 'ground-penetration', clip: 0 };
    expect(await statusOf('/report.json', { host: `localhost:${port}` })).toBe(200);
    for (const headers of [{ host: `example.com:${port}` }, { origin: 'http://example.com' }, { origin: 'null' }])
      expect([await statusOf('/report.json', headers), await statusOf('/repair', headers, repair)]).toEqual([403, 403]);
    for (const path of ['/secret.glb', '/clips/notes.txt', '/../secret.glb', '/blocks/..%2Fsecret.glb'])
      expect(await statusOf(path), path).toBe(404);
    expect(await statusOf('/repair', {}, repair)).toBe(403);
    expect(await statusOf('/repair', { origin }, { ...repair, path: 'secret.glb' })).toBe(400);
    expect(await statusOf('/save', { origin }, { model: 'model-0' })).toBe(400);

    const { model } = JSON.parse((await ask(studio.address, '/repair', { origin }, repair)).body);
    const save = async () => JSON.parse((await ask(studio.address, '/save', { origin }, { model })).body).path;
    expect([await save(), await save()]).toEqual(['clips/hero.fixed.glb', 'clips/hero.fixed-2.glb']);

    const second = await folder.run(['studio', 'clips', '--port', port, '--no-open']);
    expect(second).toMatchObject({
      code: 2,
      stdout: '',
      stderr: expect.stringContaining(`PORT_TAKEN: Port ${port} is taken`),
    });
  });

  it('follows files as they come, change and go, and waits for one that is half written', async () => {
    const folder = scratch();
    mkdirSync(folder.path('clips'));
    const studio = await studioIn(folder, 'clips');
    const verdicts = async () =>
      Object.fromEntries(
        (await studio.report()).files.map(({ path, verdict, error }) => [path.slice(6), error?.code ?? verdict]),
      );
    const becomes = (expected) => eventually(async () => expect(await verdicts()).toEqual(expected));
    expect(await verdicts()).toEqual({});

    const { json, bin } = asGltf(sound);
    json.buffers[0].uri = 'hero.bin';
    folder.write('clips/new/hero.gltf', json);
    await studio.printed(/Waiting for clips\/new\/hero.gltf/);
    folder.write('clips/new/hero.bin', bin);
    await becomes({ 'new/hero.gltf': 'pass' });
    rmSync(folder.path('clips'), { recursive: true });
    await becomes({});

    renameSync(folder.write('clips/hero.tmp', sound), folder.path('clips/hero.glb'));
    await becomes({ 'hero.glb': 'pass' });
    folder.write('clips/hero.glb', sunk.subarray(0, sunk.length >> 1));
    await studio.printed(/Waiting for clips\/hero.glb/);
    expect([await verdicts(), studio.output().includes('FAIL')]).toEqual([{ 'hero.glb': 'pass' }, false]);
    folder.write('clips/hero.glb', sunk);
    await becomes({ 'hero.glb': 'fail' });

    // One that is never finished fails in the end.
    folder.write('clips/wave.bvh', bvhClip('Wave').slice(0, -2000));
    await becomes({ 'hero.glb': 'fail', 'wave.bvh': 'FILE_TRUNCATED' });
  });
});

describe('check --watch', () => {
  it('prints and writes each verdict, and follows the config', async () => {
    const folder = scratch({ 'clips/hero.glb': sound });
    const watching = startCommand(['check', 'clips/*.glb', '--watch', '--no-sheets'], folder.path());
    onTestFinished(() => watching.stop());
    const next = async () => [await watching.printed(/.*?Watching for changes/s), folder.json().verdict];
    expect(await next()).toEqual([expect.stringContaining('PASS'), 'pass']);
    folder.write('clips/hero.glb', sunk);
    expect(await next()).toEqual([expect.stringContaining('ground-penetration'), 'fail']);
    folder.write('motionqc.config.json', { rules: { 'ground-penetration': 'off' } });
    expect(await next()).toEqual([expect.stringContaining('PASS'), 'pass']);
    expect(existsSync(folder.path('motionqc-report/report.html'))).toBe(true);
    folder.write('motionqc.config.json', '{ broken');
    await expect.poll(() => existsSync(folder.path('motionqc-report/report.json')), { timeout: 20_000 }).toBe(false);
    folder.write('motionqc.config.json', {});
    expect(await next()).toEqual([expect.stringContaining('ground-penetration'), 'fail']);
  });

  it('refuses to update a baseline, and inputs that match nothing', async () => {
    const folder = scratch({ 'hero.glb': sound });
    const failure = async (...args) => (await folder.run(['check', '--watch', ...args])).stderr;
    expect(await failure('.', '--update-baseline')).toContain('USAGE');
    expect(await failure('hreo.glb')).toContain('NO_FILES');
  });
});
