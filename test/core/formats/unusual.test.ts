import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { corpusPath } from '../../../bench/corpus.js';
import { bvhClip } from '../../../fixtures/bvh.js';
import { createCharacter, editLastClip } from '../../../fixtures/character.js';
import { fbxCharacter } from '../../../fixtures/fbx.js';
import { asciiFbx, binaryFbx } from '../../../fixtures/fbx-records.js';
import { memoryPlatform } from '../../../src/core/base/memory-platform.js';
import { convertFile } from '../../../src/core/commands/convert/convert.js';
import { rekeyed, withTracks } from '../../../src/core/edit/keys.js';
import { splitContainer } from '../../../src/core/formats/gltf/container.js';
import { packGlb } from '../../../src/core/formats/gltf/glb-editor.js';
import { writeGlb } from '../../../src/core/formats/gltf/io.js';
import { readAsset } from '../../../src/core/formats/read.js';
import { writeAsset } from '../../../src/core/formats/write.js';
import { extractModel } from '../../../src/core/motion/extract.js';
import { Motion } from '../../../src/core/motion/motion.js';
import { nodePlatform } from '../../../src/node/platform.js';
import { asGltf, findingOf, hasCorpus, judge, open } from '../../support/helpers.js';

const failing = (name) => readFileSync(corpusPath('failing/formats', name));
const opened = async (content, settings, name) => (await open(content, settings, name)).file;
const findingsIn = (report) =>
  [...report.findings, ...report.clips.flatMap(({ findings }) => findings)].filter(
    ({ severity }) => severity !== 'info',
  );
const keysOf = ({ model }) =>
  model.clips.map(({ tracks }) => tracks.map(({ node, path, times, values }) => [node, path, [...times], [...values]]));

describe.skipIf(!hasCorpus)('the same character, stored in an unusual way', () => {
  it.each([
    'good-khrmeshopt.glb',
    'bom.gltf',
    'ptr-mat.glb',
    'ptr-req.glb',
    'scene-other-good.glb',
    'shared1.glb',
    'hidden.glb',
    'walk-hidden.fbx',
    'inst.glb',
    'ptr-all-good.glb',
    'walk-tc0.fbx',
  ])('%s passes, on the floor, with a walk of one second', async (name) => {
    const report = await judge(failing(name), {}, name);
    expect(findingsIn(report)).toEqual([]);
    expect(report.clips.at(-1)).toMatchObject({
      name: 'Walk',
      duration: 1,
      frames: 31,
      metrics: { lowestPoint: expect.closeTo(0, 2) },
      contacts: { length: 2 },
    });
    expect(report.warnings.map(({ code }) => code)).toEqual(name === 'inst.glb' ? ['INSTANCES_NOT_MEASURED'] : []);
  });

  it('hips that are sunk through a pointer fail', async () => {
    expect(findingOf((await judge(failing('ptr-hips.glb'))).clips[0], 'ground-penetration').severity).toBe('error');
  });

  it.each(['0', '64'])('an FBX with TCDefinition %s has the times that its clock gives', async (definition) => {
    // 127 keeps the usual clock.
    const [own, usual] = await Promise.all(
      [definition, '127'].map((value) => opened(failing(`synthetic_tcdefinition_${value}_7700_ascii.fbx`))),
    );
    expect(own.model.clips[0].duration).toBe(usual.model.clips[0].duration);
    const moving = ({ model }) => new Motion(model, model.clips[0]);
    for (const frame of [0, 6, 12, 24])
      expect([...moving(own).worldAt(frame)]).toEqual(
        [...moving(usual).worldAt(frame)].map((value) => expect.closeTo(value, 5)),
      );
  });

  it.each(['hash.bvh', 'sameline.bvh', 'wrapped.bvh'])('%s reads like a tidy file', async (name) => {
    const [own, tidy] = await Promise.all([
      opened(failing(name)),
      opened(readFileSync(corpusPath('released/0.1.0/clips/wave.bvh'))),
    ]);
    expect(own.model.rig.names.length).toBeGreaterThan(20);
    expect(new Set(own.model.rig.names).size).toBe(own.model.rig.names.length);
    if (name !== 'hash.bvh') expect(keysOf(own)).toEqual(keysOf(tidy));
    else expect(own.model.rig.names).toEqual(expect.arrayContaining(['Bone #1', 'Bone #2']));
  });

  it('two scenes that share their nodes are both whole after convert', async () => {
    const { glb } = await convertFile(
      { platform: nodePlatform },
      { path: corpusPath('failing/formats/shared1.glb'), settings: { tolerance: 0.1, meshopt: false } },
    );
    expect(asGltf(glb).json).toMatchObject({ scene: 1, scenes: [{ nodes: [0, 22] }, { nodes: [0, 22] }] });
  });
});

it('serial numbers after every BVH name are comments', async () => {
  let serial = 0;
  const { model } = await opened(bvhClip('Walk').replace(/(ROOT|JOINT) \S+/g, (line) => `${line} #${serial++}`));
  expect(model.rig.names).toEqual((await opened(bvhClip('Walk'))).model.rig.names);
});

it.each([3, 4, 6])('a clip of 120 fps whose times have %i decimals is read as 120 fps', async (decimals) => {
  const times = Float32Array.from({ length: 121 }, (_, frame) => Number((frame / 120).toFixed(decimals)));
  const document = editLastClip(createCharacter(['Walk']), ({ clip }) =>
    withTracks(
      clip,
      clip.tracks.map((track) => rekeyed(track, times)),
    ),
  );
  expect((await judge(document)).clips[0]).toMatchObject({ fps: 120, frames: 121 });
});

describe('names in another encoding', () => {
  // "頭部" in Shift-JIS takes the four bytes of "head".
  const withBytes = (content) =>
    Buffer.from(
      Buffer.from(content)
        .toString('latin1')
        .replace(/\bhead\b/g, '\x93\xaa\x95\x94'),
      'latin1',
    );
  const records = fbxCharacter({ Walk: 'Walk' }, { mesh: false });

  it.each([
    ['BVH', bvhClip('Walk')],
    ['ASCII FBX', asciiFbx(records)],
    ['binary FBX', binaryFbx(records)],
  ])('in %s draw a warning, and are read once it is set', async (_, content) => {
    expect((await opened(withBytes(content))).asset.warnings).toMatchObject([
      { code: 'NAME_ENCODING', message: expect.stringContaining('not UTF-8') },
    ]);
    const { asset, model } = await opened(withBytes(content), { encoding: 'shift_jis' });
    expect([asset.warnings, model.rig.names.includes('頭部'), model.clips.length]).toEqual([[], true, 1]);
  });

  it('an unknown label is a config error', () =>
    expect(opened(bvhClip('Walk'), { encoding: 'klingon' })).rejects.toMatchObject({ code: 'CONFIG_INVALID' }));

  it('UTF-16 is named as the cause', () =>
    expect(opened(Buffer.from(`\ufeff${bvhClip('Walk')}`, 'utf16le'))).rejects.toThrow(/UTF-16/));
});

it('JSON nested past the limit is refused with the limit', () =>
  expect(
    opened(`{"asset":{"version":"2.0","generator":"\\"[["},"extras":${'['.repeat(1e5)}${']'.repeat(1e5)}}`),
  ).rejects.toMatchObject({ code: 'LIMIT_EXCEEDED', message: expect.stringContaining('256') }));

describe('a file that is read and written back', () => {
  const read = (bytes, options) => readAsset(memoryPlatform([{ name: 'a.glb', bytes }]), 'a.glb', options);
  const rewritten = (asset, options) => writeAsset(asset, extractModel(asset), options);
  const bare = () => writeGlb(createCharacter(['Walk'], { mesh: false }));
  const valuesOf = ({ animations }) => animations[0].channels.map(({ values }) => [...values]);

  it('keeps a meshopt fallback buffer that is not tagged as one', async () => {
    const { json, bin } = splitContainer(
      await rewritten(await read(await bare()), { fromDocument: true, meshopt: true }),
    );
    json.buffers[1].extensions = undefined;
    const asset = await read(packGlb(json, bin));
    const written = await rewritten(asset);
    const unpackedViews = ({ bufferViews }) =>
      bufferViews.filter(({ extensions }) => extensions).map(({ buffer, byteLength }) => [buffer, byteLength]);
    expect(unpackedViews(splitContainer(written).json)).toEqual(unpackedViews(json));
    expect(valuesOf(await read(written))).toEqual(valuesOf(asset));
  });

  it('keeps the keys of a node outside the scene, whatever scale it was read at', async () => {
    const { json, bin } = splitContainer(await bare());
    const { channels } = json.animations[0];
    const { sampler } = channels.find(
      ({ target }) => target.path === 'translation' && json.nodes[target.node].name === 'pelvis',
    );
    channels.push({ sampler, target: { node: json.nodes.push({ name: 'Marker' }) - 1, path: 'translation' } });
    const stored = packGlb(json, bin);
    const written = await rewritten(await read(stored, { scale: 2 }));
    expect(valuesOf(await read(written)).at(-1)).toEqual(valuesOf(await read(stored)).at(-1));
  });
});

it('a texture that cannot be opened is a warning, and such a buffer is named as the cause', async () => {
  const read = (content) => {
    const bytes = Buffer.from(JSON.stringify({ asset: { version: '2.0' }, ...content }));
    const platform = memoryPlatform(['a.gltf', 'locked'].map((name) => ({ name, bytes })));
    const readFile = (path) => {
      if (path.endsWith('locked')) throw new Error('permission denied');
      return platform.read(path);
    };
    return readAsset({ ...platform, read: readFile }, 'a.gltf');
  };
  const message = 'The file needs locked, which could not be read: permission denied';
  expect((await read({ images: [{ uri: 'locked' }] })).warnings).toEqual([{ code: 'TEXTURE_MISSING', message }]);
  await expect(read({ buffers: [{ uri: 'locked', byteLength: 4 }] })).rejects.toMatchObject({
    code: 'RESOURCE_MISSING',
    message,
  });
});
