import { symlinkSync } from 'node:fs';
import { meshopt } from '@gltf-transform/functions';
import { MeshoptEncoder } from 'meshoptimizer';
import { describe, expect, it } from 'vitest';
import { fuzz } from '../../../bench/fuzzing.js';
import { createCharacter } from '../../../fixtures/character.js';
import { fbxCharacter } from '../../../fixtures/fbx.js';
import { asciiFbx, binaryFbx, record } from '../../../fixtures/fbx-records.js';
import { readAsset } from '../../../src/core/formats/read.js';
import { nodePlatform } from '../../../src/node/platform.js';
import { asGltf, hero, judge, scratch } from '../../support/helpers.js';

const glb = await hero('Walk');
const takes = fbxCharacter({ Walk: 'Walk' }, { mesh: false });
const edited = (edit) => {
  const { json } = asGltf(glb);
  edit(json);
  return json;
};
const nested = (depth) => (depth === 0 ? record('Leaf') : record('Box', [], [nested(depth - 1)]));

function withHugeArray() {
  const bytes = Buffer.from(binaryFbx([record('Vertices', [new Float64Array(3)])]));
  bytes.writeUInt32LE(0x7fffffff, bytes.indexOf('Vertices') + 9);
  return bytes;
}

describe('a bad file gets a code, a cause and a hint', () => {
  it.each([
    ['empty', '', 'FILE_EMPTY'],
    ['an LFS pointer', 'version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n', 'GIT_LFS_POINTER'],
    ['a web page', '<!doctype html><h1>404</h1>', 'NOT_A_MODEL'],
    ['other JSON', { name: 'package' }, 'NOT_A_MODEL'],
    ['a cut GLB', glb.subarray(0, 5000), 'FILE_TRUNCATED'],
    ['a cut .gltf', JSON.stringify(asGltf(glb).json).slice(0, 900), 'FILE_TRUNCATED'],
    ['a cut binary FBX', binaryFbx(takes).subarray(0, 3000), 'FILE_TRUNCATED'],
    ['a cut ASCII FBX', asciiFbx(takes).subarray(0, 3000), 'FILE_TRUNCATED'],
    ['an ASCII FBX cut between sections', asciiFbx(takes.slice(0, -1)), 'FILE_TRUNCATED'],
    ['a stray brace in FBX', `${asciiFbx(takes)}}`, 'FBX_INVALID'],
    ['deep binary FBX', binaryFbx([nested(200)]), 'LIMIT_EXCEEDED'],
    ['deep ASCII FBX', asciiFbx([nested(200)]), 'LIMIT_EXCEEDED'],
    ['an FBX array that claims 16 GB', withHugeArray(), 'LIMIT_EXCEEDED'],
    ['a node cycle', edited((json) => Object.assign(json.nodes[5], { children: [0] })), 'GLTF_INVALID'],
    ['an accessor past its view', edited((json) => Object.assign(json.accessors[0], { count: 1e6 })), 'GLTF_INVALID'],
    [
      'an accessor that claims 48 GB',
      edited((json) => json.accessors.push({ type: 'VEC3', componentType: 5126, count: 4e9 })),
      'LIMIT_EXCEEDED',
    ],
    [
      'an unknown required extension',
      edited((json) => Object.assign(json, { extensionsRequired: ['ACME_magic'] })),
      'GLTF_INVALID',
    ],
    ['a missing buffer', edited((json) => Object.assign(json.buffers[0], { uri: 'gone.bin' })), 'RESOURCE_MISSING'],
    [
      'a buffer at a URL',
      edited((json) => Object.assign(json.buffers[0], { uri: 'https://models.invalid/a.bin' })),
      'RESOURCE_REFUSED',
    ],
  ])('%s', async (_, content, code) => {
    await expect(readAsset(nodePlatform, scratch().write('model.glb', content))).rejects.toMatchObject({
      code,
      message: expect.stringMatching(/\w/),
      hint: expect.stringMatching(/\w/),
    });
  });
});

describe('the files that a model names', () => {
  const { bin } = asGltf(glb);
  const naming = (uri) => edited((json) => Object.assign(json.buffers[0], { uri }));

  it('are read only under its project folder, links resolved, unless the root is widened', async () => {
    const folder = scratch({
      'outside.bin': bin,
      'project/up.gltf': naming('../outside.bin'),
      'project/linked.gltf': naming('link.bin'),
    });
    symlinkSync(folder.path('outside.bin'), folder.path('project/link.bin'));
    for (const name of ['project/up.gltf', 'project/linked.gltf']) {
      await expect(readAsset(nodePlatform, folder.path(name))).rejects.toMatchObject({ code: 'RESOURCE_REFUSED' });
      await expect(readAsset(nodePlatform, folder.path(name), { root: folder.path() })).resolves.toMatchObject({
        format: 'gltf',
      });
    }
  });

  it('may be elsewhere in the project, with spaces and accents', async () => {
    const folder = scratch({
      'motionqc.config.json': {},
      'données/a b.bin': bin,
      'clips/hero.gltf': `\ufeff${JSON.stringify(naming('../donn%C3%A9es/a%20b.bin'))}`,
    });
    expect([...(await readAsset(nodePlatform, folder.path('clips/hero.gltf'))).resources.used.keys()]).toEqual([
      '../données/a b.bin',
    ]);
  });
});

it('judges a quantized, meshopt-compressed file like the plain one', async () => {
  const document = createCharacter([{ act: 'Walk', defect: 'sunk', amount: 0.1 }]);
  await MeshoptEncoder.ready;
  await document.transform(meshopt({ encoder: MeshoptEncoder }));
  const { clips } = await judge(document);
  expect(clips[0].metrics.lowestPoint).toBeCloseTo(-0.175, 3);
});

it('ends every mutated file and config in a result or a coded error', async () => {
  const { outcomes, failures } = await fuzz(600, 1, scratch().path());
  expect(failures).toEqual([]);
  expect(outcomes.result).toBeGreaterThan(50);
  expect(outcomes.CONFIG_INVALID).toBeGreaterThan(10);
});
