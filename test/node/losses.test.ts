import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { corpusPath } from '../../bench/corpus.js';
import { bvhClip } from '../../fixtures/bvh.js';
import { convert, fix, measure, pack, retarget } from '../../src/index.js';
import { asGltf, hasCorpus, hero, judge, open, scratch } from '../support/helpers.js';

describe('no command writes over', () => {
  it('a GLB that convert did not write, unless forced', async () => {
    const folder = scratch({ 'walk.bvh': bvhClip('Walk'), 'walk.glb': 'by hand' });
    expect(await convert(folder.path('walk.bvh'))).toMatchObject([
      { status: 'failed', error: { code: 'OUTPUT_NOT_OURS' } },
    ]);
    expect(folder.read('walk.glb').toString()).toBe('by hand');
    expect(await convert(folder.path('walk.bvh'), { force: true })).toMatchObject([{ status: 'converted' }]);
  });

  it.each(['mesh.glb', 'skeleton.glb', 'keys.glb'])('%s, which it reads', async (name) => {
    const { json, bin } = asGltf(await hero('Walk'));
    const folder = scratch({
      'walk.gltf': { ...json, buffers: [{ ...json.buffers[0], uri: 'keys.glb' }] },
      'keys.glb': bin,
      'mesh.glb': await hero(),
      'skeleton.glb': await hero(),
      'body.glb': await hero(),
      'motionqc.config.json': { mesh: 'mesh.glb', skeleton: 'skeleton.glb' },
    });
    const [input, options] = [
      folder.path('walk.gltf'),
      { config: folder.path('motionqc.config.json'), out: folder.path(name) },
    ];
    const commands = [
      convert,
      fix,
      measure,
      pack,
      (clips, more) => retarget(clips, { ...more, to: folder.path('body.glb') }),
    ];
    for (const command of commands)
      await expect(command(input, options)).rejects.toMatchObject({ code: 'OUTPUT_IS_INPUT' });
  });
});

it('a plain GLB is not written under the name of a VRM', async () => {
  const folder = scratch({ 'hero.glb': await hero('Walk') });
  await expect(fix(folder.path('hero.glb'), { out: folder.path('hero.vrm') })).rejects.toThrow(/no VRM/);
});

describe.skipIf(!hasCorpus)('on real files', () => {
  const timesIn = async (path) =>
    (await open(readFileSync(path))).file.model.clips.map(({ tracks }) => tracks.map(({ times }) => [...times]));
  const extensionsOf = (path) => Object.keys(asGltf(readFileSync(path)).json.extensions ?? {});

  it('a VRMA stays one through fix, and a VRM through convert', async () => {
    const folder = scratch({ 'wave.vrma': readFileSync(corpusPath('failing/formats/wave.vrma')) });
    const { output } = await fix(folder.path('wave.vrma'));
    await convert(corpusPath('failing/formats/body0.vrm'), { out: folder.path('body.vrm') });
    expect([output, extensionsOf(output), extensionsOf(folder.path('body.vrm'))]).toEqual([
      folder.path('wave.fixed.vrma'),
      ['VRMC_vrm_animation'],
      ['VRM'],
    ]);
  });

  it('a blink is neither a pop nor a frozen clip, and fix leaves it alone', async () => {
    const folder = scratch({ 'blink.vrma': readFileSync(corpusPath('failing/formats/blink-only.vrma')) });
    const { clips } = await judge(folder.read('blink.vrma'), {}, 'blink.vrma');
    expect(clips).toMatchObject([{ findings: [] }]);
    const { output } = await fix(folder.path('blink.vrma'));
    expect(await timesIn(output)).toEqual(await timesIn(folder.path('blink.vrma')));
  });

  it('a pointer track is shifted with the others', async () => {
    const { output } = await fix(corpusPath('failing/formats/ptr-late.glb'), { out: scratch().path('out.glb') });
    const { json } = asGltf(readFileSync(output));
    const [{ channels, samplers }] = json.animations;
    expect(channels.filter(({ target }) => target.path === 'pointer')).toHaveLength(1);
    expect(new Set(samplers.map(({ input }) => json.accessors[input].min[0]))).toEqual(new Set([0]));
  });

  it.each(Object.entries({ convert, fix, pack }))(
    'two scenes that share their nodes stay whole through %s',
    async (name, command) => {
      const out = scratch().path('out.glb');
      const source = corpusPath('failing/formats/shared1.glb');
      await command(source, { out, ...(name === 'pack' && { onto: source }) });
      expect(asGltf(readFileSync(out)).json.scenes).toMatchObject([{ nodes: { length: 2 } }, { nodes: { length: 2 } }]);
    },
  );

  it('convert says so when a compressed input grows', async () => {
    const [{ receipt }] = await convert(corpusPath('failing/formats/good-khrmeshopt.glb'), {
      out: scratch().path('out.glb'),
    });
    expect(receipt.warnings).toMatchObject([{ code: 'OUTPUT_LARGER' }]);
  });
});
