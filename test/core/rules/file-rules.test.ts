import { describe, expect, it } from 'vitest';
import { corpusFiles } from '../../../bench/corpus.js';
import { createCharacter } from '../../../fixtures/character.js';
import { asGltf, findingOf, hasCorpus, hero, judge, nodeNamed, QUICK, scratch } from '../../support/helpers.js';

const changed = (change) => {
  const document = createCharacter(['Walk']);
  change(document, (name) => nodeNamed(document, name));
  return document;
};

describe('skeleton-match', () => {
  const against = async (document) =>
    findingOf(await judge(document, { skeleton: scratch().write('reference.glb', await hero()) }), 'skeleton-match');

  it('passes the same rig, and is skipped with no reference', async () => {
    expect(await against(createCharacter(['Wave'], { mesh: false }))).toBeUndefined();
    expect((await judge(createCharacter([]))).skipped).toContainEqual({
      rule: 'skeleton-match',
      reason: 'no reference skeleton was given',
    });
  });

  it.each([
    ['1 renamed: forearm_l (was lowerarm_l)', (_, node) => node('lowerarm_l').setName('forearm_l')],
    ['1 re-parented: head (under spine_02, was neck_01)', (_, node) => node('spine_02').addChild(node('head'))],
    ['1 re-posed: head (moved 0.0001)', (_, node) => node('head').setTranslation([0, 0.0701, 0])],
  ])('says %s', async (message, change) => {
    expect(await against(changed(change))).toMatchObject({ severity: 'error', message });
  });

  it('names missing and extra joints', async () => {
    const document = createCharacter([], { mesh: false });
    const tail = document.createNode('tail').setTranslation([0, 0, -0.2]);
    nodeNamed(document, 'pelvis').addChild(tail);
    document.getRoot().listSkins()[0].setInverseBindMatrices(null).addJoint(tail);
    nodeNamed(document, 'ball_l').dispose();
    expect(await against(document)).toMatchObject({
      joint: 'ball_l',
      value: 2,
      message: '1 missing: ball_l; 1 extra: tail',
    });
  });

  it.skipIf(!hasCorpus)('fails the two wrong mesh2motion files against the right one, by joint', async () => {
    const folder = scratch();
    await folder.run([
      'check',
      ...corpusFiles('mesh2motion-mismatch/*.glb'),
      '--skeleton',
      ...corpusFiles('*mismatch/*success.glb'),
      ...QUICK,
    ]);
    expect(folder.json().files.map((file) => findingOf(file, 'skeleton-match')?.message)).toEqual([
      expect.stringMatching(/^12 missing: index_04_leaf_l/),
      undefined,
      expect.stringContaining('DEF-hips (was pelvis)'),
    ]);
  });
});

describe('gltf-validator', () => {
  it('blocks on an error that a flood of tolerated ones precedes, and groups by code', async () => {
    const document = changed((own) => {
      for (const primitive of own.getRoot().listMeshes()[0].listPrimitives())
        primitive.getAttribute('WEIGHTS_0').setArray(
          primitive
            .getAttribute('WEIGHTS_0')
            .getArray()
            .map((weight) => weight * 0.9),
        );
      own.getRoot().listAnimations()[0].listSamplers()[2].getOutput().getArray().fill(0.9, 0, 4);
    });
    expect((await judge(document)).findings.map(({ code, severity, value }) => [code, severity, value > 1000])).toEqual(
      [
        ['ACCESSOR_ANIMATION_SAMPLER_OUTPUT_NON_NORMALIZED_QUATERNION', 'error', false],
        ['ACCESSOR_WEIGHTS_NON_NORMALIZED', 'warning', true],
      ],
    );
  });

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
});

describe('the other file rules', () => {
  const codes = async (document, settings) =>
    (await judge(document, settings)).findings
      .filter(({ rule }) => rule !== 'gltf-validator')
      .map(({ severity, code }) => `${severity} ${code}`);

  it.each([
    [['warning height', 'warning unit-scale'], (_, node) => node('root').setScale([100, 100, 100])],
    [['warning shear'], (_, node) => node('root').setScale([1, 1.2, 1])],
    [['error ambiguous-name'], (_, node) => node('ball_r').setName('ball_l')],
    [['error ambiguous-name'], (_, node) => node('ball_r').setName('ball._l')],
    [['warning no-skin'], (_, node) => node('Body').setSkin(null)],
    [['warning no-material'], (document) => document.getRoot().listMaterials()[0].dispose()],
    [['warning rest-not-bind'], (_, node) => node('head').setRotation([0.6, 0, 0, 0.8])],
  ])('report %j', async (expected, change) => expect(await codes(changed(change))).toEqual(expected));

  it('block only against a declared height', async () => {
    expect(await codes(createCharacter([]), { rules: { 'character-size': { height: 1.2 } } })).toEqual([
      'error height',
    ]);
    expect(await codes(createCharacter([]), { rules: { 'character-size': { height: 1.8 } } })).toEqual([]);
  });

  it('hold a character to its tier’s budget, summed over parts', async () => {
    const document = createCharacter([]);
    const triangles = document
      .getRoot()
      .listMeshes()[0]
      .listPrimitives()
      .reduce((sum, primitive) => sum + primitive.getIndices().getCount() / 3, 0);
    const { findings } = await judge(document, {
      budgets: { crowd: { triangles: triangles - 1, joints: 22, influences: 1 } },
      overrides: [{ files: 'hero.*', budget: 'crowd' }],
    });
    expect(findings).toMatchObject([
      { code: 'triangles', value: triangles, severity: 'error' },
      { code: 'influences', value: 2 },
    ]);
  });

  it('hold a character to its required clips', async () => {
    const requiredClips = [
      'Idle',
      'Wlak',
      { name: 'Walk', loop: true, speed: 1 },
      { name: 'Wave', loop: true },
      { name: 'Idle', speed: 2 },
    ];
    const { findings } = await judge(createCharacter(['Idle', 'Walk', 'Wave']), { requiredClips });
    expect(findings.map(({ code }) => code)).toEqual(['missing:Wlak', 'loop:Wave', 'speed:Idle']);
    expect(findings[0]).toMatchObject({
      message: expect.stringContaining('hero.glb'),
      hint: expect.stringContaining('Did you mean "Walk"?'),
    });
  });
});
