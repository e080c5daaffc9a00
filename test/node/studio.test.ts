import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { request } from 'node:http';
import { text } from 'node:stream/consumers';
import { describe, expect, it, onTestFinished } from 'vitest';
import { startCommand } from '../../bench/pages.js';
import { bvhClip } from '../../fixtures/bvh.js';
import { importFile } from '../../fixtures/engines/godot.js';
import { hasBlender, runBlender } from '../support/blender.js';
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
  it('serves no earlier verdict while its config is broken, and none under an earlier config', async () => {
    const folder = scratch({ 'clips/hero.glb': sound });
    const { address, report, output } = await studioIn(folder, 'clips');
    const status = async () => (await ask(address, '/report.json')).status;
    expect(await status()).toBe(200);
    for (const [config, expected] of [
      ['{ broken', 503],
      [{}, 200],
    ]) {
      folder.write('motionqc.config.json', config);
      await eventually(async () => expect(await status()).toBe(expected));
    }
    folder.write('motionqc.config.json', { rules: { 'ground-penetration': 'off' } });
    folder.write('clips/sunk.glb', sunk);
    await eventually(async () => expect((await report()).files).toHaveLength(2));
    expect(output()).not.toContain('FAIL');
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
    const preview = await post('/repair', { path: 'hero.glb', rule: 'ground-penetration' });
    expect(preview.clips.map(({ outcomes }) => outcomes.length)).toEqual([0, 1]);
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
    const repair = { path: 'clips/hero.glb', rule: 'ground-penetration' };
    const declaration = { path: 'clips/hero.glb', clip: 0, finding: 0, way: 'baseline' };
    expect(await statusOf('/report.json', { host: `localhost:${port}` })).toBe(200);
    for (const headers of [{ host: `example.com:${port}` }, { origin: 'http://example.com' }, { origin: 'null' }])
      expect([await statusOf('/report.json', headers), await statusOf('/repair', headers, repair)]).toEqual([403, 403]);
    for (const path of ['/secret.glb', '/clips/notes.txt', '/../secret.glb', '/blocks/..%2Fsecret.glb'])
      expect(await statusOf(path), path).toBe(404);
    expect(await statusOf('/repair', {}, repair)).toBe(403);
    expect(await statusOf('/repair', { origin }, { ...repair, path: 'secret.glb' })).toBe(400);
    expect(await statusOf('/repair', { origin }, { ...repair, ending: '/../../out.glb' })).toBe(400);
    for (const path of ['/save', '/declare', '/undo'])
      for (const headers of [{}, { origin: 'http://example.com' }, { origin, host: `example.com:${port}` }])
        expect(await statusOf(path, headers, { id: '0', model: '0', declaration }), path).toBe(403);
    const refused = [
      ['/save', { model: '0' }],
      ['/undo', { id: '0' }],
      ['/declare', { declaration, proposed: 'another change' }],
      ['/declare', { declaration: { ...declaration, path: 'secret.glb' } }],
      ['/declare', { declaration: { path: repair.path, accept: 'hero.glb clip-lost 00000000' } }],
      ...[
        ['plugins', ['./code.js']],
        ['rigMap', '../secret.json'],
        ['mesh', 'secret.glb'],
        ['kind', 'sideways'],
        ['size', -1],
      ].map(([setting, value]) => ['/declare', { declaration: { path: repair.path, clip: 0, setting, value } }]),
    ];
    for (const [path, body] of refused) expect(await statusOf(path, { origin }, body), JSON.stringify(body)).toBe(400);
    expect(readdirSync(folder.path()).filter((name) => name.endsWith('.json'))).toEqual([]);

    const post = async (path, body) => JSON.parse((await ask(studio.address, path, { origin }, body)).body);
    const save = async () => (await post('/save', await post('/repair', repair).then(({ model }) => ({ model })))).path;
    expect([await save(), await save()]).toEqual(['clips/hero.fixed.glb', 'clips/hero.fixed-2.glb']);
    // An export that the watcher has not yet seen stops a save too.
    const { model } = await post('/repair', repair);
    folder.write('clips/hero.glb', sound);
    expect((await post('/save', { model })).error.message).toBe('That repair is not of the file as it is now.');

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

/** Exports the walk as Blender's own exporters write it: sound, and then sunk by 7 cm once the file "go" is there. */
const EXPORTS = `
import bpy, numpy, os, time
numpy.bool = bool  # Blender 3.4's importer needs it, and Debian's NumPy has dropped it.
bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.context.scene.render.fps = 30
bpy.ops.import_scene.gltf(filepath='source.glb')
def export():
    bpy.ops.export_scene.gltf(filepath=os.path.abspath('clips/pair.gltf'), export_format='GLTF_SEPARATE')
    bpy.ops.export_scene.fbx(filepath=os.path.abspath('clips/hero.fbx'), add_leaf_bones=False, bake_anim_use_nla_strips=False)
export()
deadline = time.time() + 120
while not os.path.exists('go') and time.time() < deadline: time.sleep(0.02)
for curve in bpy.data.actions[0].fcurves:
    if curve.data_path == 'pose.bones["pelvis"].location' and curve.array_index == 1:
        for key in curve.keyframe_points: key.co.y -= 0.07
        curve.update()
export()
`;

describe.skipIf(!hasBlender)('studio, beside Blender', () => {
  it('takes each real export once and whole, as FBX and as a glTF with its buffer', async () => {
    const folder = scratch({ 'source.glb': sound, 'export.py': EXPORTS, 'clips/notes.txt': '' });
    const studio = await studioIn(folder, 'clips');
    const exporting = runBlender(folder.path('export.py'), [], folder.path(), { PWD: folder.path() });
    const becomes = (verdicts) =>
      eventually(async () => expect((await studio.report()).files.map(({ verdict }) => verdict)).toEqual(verdicts));
    await Promise.race([becomes(['pass', 'pass']), exporting]);
    expect(studio.output()).not.toContain('FAIL');
    folder.write('go', '');
    await Promise.all([exporting, becomes(['fail', 'fail'])]);
    await eventually(async () => {
      const { exports } = await (await fetch(`${studio.address}state.json`)).json();
      const told = exports.map(({ against }) => ({
        mended: against?.mended,
        broke: against?.clips.flatMap(({ findings }) => findings.filter(({ severity }) => severity === 'error')),
        moved: against?.changes.clips.map(({ worst }) => Math.round(worst.millimetres)),
      }));
      const sunken = { mended: undefined, broke: [{ rule: 'ground-penetration', status: 'new' }], moved: [70] };
      expect(told).toMatchObject([sunken, sunken]);
    });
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
    await eventually(() => expect(existsSync(folder.path('motionqc-report/report.json'))).toBe(false));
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
