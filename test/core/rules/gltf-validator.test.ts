import { expect, it } from 'vitest';
import { corpusFiles } from '../../../bench/corpus.js';
import { createCharacter } from '../../../fixtures/character.js';
import { createAccessor } from '../../../src/core/formats/gltf/build.js';
import { testRule } from '../../../src/testing.js';
import { acted, changed, sound } from '../../support/cases.js';
import { asGltf, hasCorpus, hero, judge, QUICK, scratch } from '../../support/helpers.js';

const flooded = changed((document) => {
  for (const primitive of document.getRoot().listMeshes()[0].listPrimitives()) {
    const weights = primitive.getAttribute('WEIGHTS_0');
    weights.setArray(weights.getArray().map((weight) => weight * 0.9));
  }
  document.getRoot().listAnimations()[0].listSamplers()[2].getOutput().getArray().fill(0.9, 0, 4);
});

const weighted = (factor) =>
  changed((document) => {
    const weights = document.getRoot().listMeshes()[0].listPrimitives()[0].getAttribute('WEIGHTS_0');
    weights.setArray(weights.getArray().map((weight) => weight * factor));
  });

/** A box that slides on two keys, which are `byteStride` apart. */
const strided = (byteStride) => () => {
  const keys = Buffer.from(Float32Array.of(0, 1, 0, 0, 0, 0, 0, 1, 1, 1).buffer);
  const json = {
    asset: { version: '2.0' },
    scenes: [{ nodes: [0] }],
    nodes: [{ name: 'box' }],
    buffers: [{ uri: `data:application/octet-stream;base64,${keys.toString('base64')}`, byteLength: 40 }],
    bufferViews: [
      { buffer: 0, byteLength: 8 },
      { buffer: 0, byteOffset: 8, byteLength: 32, byteStride },
    ],
    accessors: [
      { bufferView: 0, componentType: 5126, type: 'SCALAR', count: 2, min: [0], max: [1] },
      { bufferView: 1, componentType: 5126, type: 'VEC3', count: 2 },
    ],
    animations: [
      { samplers: [{ input: 0, output: 1 }], channels: [{ sampler: 0, target: { node: 0, path: 'translation' } }] },
    ],
  };
  return { name: 'box.gltf', bytes: new TextEncoder().encode(JSON.stringify(json)) };
};

/** The walk, with the time of one key of every track moved onto `time`. */
const rekeyed = (time) =>
  changed((document) => {
    for (const sampler of document.getRoot().listAnimations()[0].listSamplers())
      sampler.getInput().setScalar(15, time(sampler.getInput().getScalar(14)));
  });

testRule(
  'gltf-validator',
  {
    valid: [...sound('Walk')],
    invalid: [
      {
        name: 'a skinned primitive with no positions',
        input: changed((document) =>
          document.getRoot().listMeshes()[0].listPrimitives()[0].setAttribute('POSITION', null),
        ),
        findings: [{ code: 'MESH_PRIMITIVE_NO_POSITION', severity: 'error' }],
      },
      {
        name: 'two keys at one time, as info',
        input: rekeyed((before) => before),
        findings: [{ code: 'ACCESSOR_ANIMATION_INPUT_NON_INCREASING', severity: 'info' }],
      },
      {
        name: 'time that runs backwards',
        input: rekeyed((before) => before - 0.1),
        findings: [{ code: 'ACCESSOR_ANIMATION_INPUT_NON_INCREASING', severity: 'error' }],
      },
      {
        name: 'a stride on tightly packed keys, as info',
        input: strided(12),
        findings: [{ code: 'ANIMATION_SAMPLER_ACCESSOR_WITH_BYTESTRIDE', severity: 'info' }],
      },
      {
        name: 'a stride that leaves gaps between keys',
        input: strided(16),
        findings: [{ code: 'ANIMATION_SAMPLER_ACCESSOR_WITH_BYTESTRIDE', severity: 'error' }],
      },
      {
        name: 'weights that are only rounded, as info',
        input: weighted(0.996),
        findings: [{ code: 'ACCESSOR_WEIGHTS_NON_NORMALIZED', severity: 'info' }],
      },
      {
        name: 'a broken accessor that nothing reads, as info',
        input: changed((document) => createAccessor(document, 'SCALAR', Float32Array.of(Number.NaN))),
        findings: [{ code: 'ACCESSOR_INVALID_FLOAT', severity: 'info' }],
      },
      {
        name: 'a key that is not a number',
        input: acted({ act: 'Walk', defect: 'nanKey' }),
        findings: [
          { severity: 'error', code: 'ACCESSOR_INVALID_FLOAT' },
          { severity: 'error', frame: 12, joint: 'upperarm_l' },
        ],
        repaired: true,
      },
      {
        name: 'an error that a flood of tolerated ones precedes, grouped by code',
        input: flooded,
        findings: [
          {
            code: 'ACCESSOR_ANIMATION_SAMPLER_OUTPUT_NON_NORMALIZED_QUATERNION',
            severity: 'error',
            value: (count) => count <= 1000,
          },
          { code: 'ACCESSOR_WEIGHTS_NON_NORMALIZED', severity: 'info', value: (count) => count > 1000 },
        ],
        repaired: false,
      },
    ],
  },
  it,
);

it('reads a small external buffer from its own bytes', async () => {
  const folder = scratch({
    'keys.bin': new Uint8Array(Float32Array.of(0, 1, 0, 0, 0, 0, 0, 1).buffer),
    'slide.gltf': {
      asset: { version: '2.0' },
      scenes: [{ nodes: [0] }],
      nodes: [{ name: 'box' }],
      buffers: [{ uri: 'keys.bin', byteLength: 32 }],
      bufferViews: [{ buffer: 0, byteLength: 32 }],
      accessors: [
        { bufferView: 0, componentType: 5126, type: 'SCALAR', count: 2, min: [0], max: [1] },
        { bufferView: 0, byteOffset: 8, componentType: 5126, type: 'VEC3', count: 2 },
      ],
      animations: [
        { samplers: [{ input: 0, output: 1 }], channels: [{ sampler: 0, target: { node: 0, path: 'translation' } }] },
      ],
    },
  });
  expect((await folder.run(['check', '.', ...QUICK])).code).toBe(0);
});

it.skipIf(!hasCorpus)('passes every Khronos sample', async () => {
  const folder = scratch();
  await folder.run(['check', ...corpusFiles('khronos*/**/*.{gltf,glb}'), ...QUICK]);
  expect(
    folder
      .json()
      .files.filter(({ verdict }) => verdict !== 'pass')
      .map(({ path }) => path),
  ).toEqual([]);
});

it('only warns of a missing image', async () => {
  const { json } = asGltf(await hero('Walk'));
  expect(await judge(JSON.stringify({ ...json, images: [{ uri: 'gone.png' }] }))).toMatchObject({
    verdict: 'pass',
    warnings: [{ code: 'TEXTURE_MISSING' }],
  });
});

it('fails a NaN key even when the rule is off, and lists the rest as skipped', async () => {
  const [clip] = (
    await judge(createCharacter([{ act: 'Walk', defect: 'nanKey' }]), { rules: { 'gltf-validator': 'off' } })
  ).clips;
  expect(clip).toMatchObject({
    verdict: 'fail',
    metrics: { lowestPoint: null },
    skipped: expect.arrayContaining([{ rule: 'pose-pop', reason: 'a key is not a finite number' }]),
  });
});
