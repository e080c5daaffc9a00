import { basename } from 'node:path';
import sharp from 'sharp';
import { describe, expect, it } from 'vitest';
import { corpusFiles, corpusPath } from '../../../bench/corpus.js';
import { playback } from '../../../bench/oracles/playback.js';
import { compareWithUfbx } from '../../../bench/oracles/ufbx.js';
import { modelOf } from '../../../fixtures/animation.js';
import { FbxScene, fbxCharacter, layerElement } from '../../../fixtures/fbx.js';
import { asciiFbx, binaryFbx, properties, record } from '../../../fixtures/fbx-records.js';
import { convertFile } from '../../../src/core/commands/convert/convert.js';
import { validateGltf } from '../../../src/core/formats/gltf/validate.js';
import { readAsset } from '../../../src/core/formats/read.js';
import { writeAsset } from '../../../src/core/formats/write.js';
import { extractModel } from '../../../src/core/motion/extract.js';
import { nodePlatform } from '../../../src/node/platform.js';
import { hasCorpus, hero, scratch } from '../../support/helpers.js';

const convert = async (path) =>
  (await convertFile({ platform: nodePlatform }, { path, settings: { tolerance: 0.1, meshopt: false } })).glb;
const read = (bytes, files = {}, options = {}) =>
  readAsset(nodePlatform, scratch(files).write('model.fbx', bytes), options);

/** A scene with one textured triangle; `more` may add to it. */
function triangle({ shading = 'phong', material = {}, texture, slot = 'DiffuseColor', content, more = () => {} } = {}) {
  const scene = new FbxScene();
  const addMesh = (name, parent) => {
    const model = scene.connect(scene.add('Model', `Model::${name}`, 'Mesh'), parent);
    const uvs = layerElement('LayerElementUV', 'ByPolygonVertex', 'Direct', [
      record('UV', [Float64Array.of(0, 0, 1, 0, 0, 0.25)]),
    ]);
    scene.connect(
      scene.add('Geometry', 'Geometry::', 'Mesh', [
        record('Vertices', [Float64Array.of(0, 0, 0, 100, 0, 0, 0, 100, 0)]),
        record('PolygonVertexIndex', [Int32Array.of(0, 1, ~2)]),
        uvs,
      ]),
      model,
    );
    return model;
  };
  const id = scene.connect(
    scene.add('Material', 'Material::Paint', '', [record('ShadingModel', [shading]), properties(material)]),
    addMesh('Triangle', 0n),
  );
  if (texture) {
    const own = scene.connect(
      scene.add('Texture', 'Texture::map', '', [record('RelativeFilename', [texture])]),
      id,
      slot,
    );
    if (content) scene.connect(scene.add('Video', 'Video::map', 'Clip', [record('Content', [content])]), own);
  }
  more(scene, addMesh);
  return scene.records();
}

describe('FBX', () => {
  it.each([
    ['binary', binaryFbx],
    ['ASCII', asciiFbx],
  ])('in %s plays like the same character written as glTF', async (_, write) => {
    const asset = await read(write(fbxCharacter({ Stride: 'WalkForward' })));
    const { warnings } = asset;
    const [converted, direct] = [
      await playback(await writeAsset(asset, extractModel(asset))),
      await playback(await hero('WalkForward')),
    ];
    expect([warnings, converted.clips.map(({ name }) => name)]).toEqual([[], ['Stride']]);
    for (const time of [0, 0.3, 1]) {
      for (const player of [converted, direct]) player.seek(0, time);
      for (const joint of ['hand_l', 'ball_r', 'head'])
        expect(converted.position(joint).distanceTo(direct.position(joint))).toBeLessThan(1e-5);
      expect(converted.bounds().min.distanceTo(direct.bounds().min)).toBeLessThan(1e-5);
    }
  });

  it.each([
    ['phong', 1 - Math.sqrt(0.36)],
    ['lambert', 0.5],
  ])('gives a %s material its roughness', async (shading, roughness) => {
    const { document } = await read(
      asciiFbx(triangle({ shading, material: { Shininess: ['double', 36], DiffuseColor: ['Color', 0.25, 0.5, 1] } })),
    );
    const [material] = document.getRoot().listMaterials();
    expect([material.getRoughnessFactor(), material.getBaseColorFactor()]).toEqual([roughness, [0.25, 0.5, 1, 1]]);
  });

  it('finds a TGA despite a Windows path and its letter case, and keeps it the right way up', async () => {
    // One column, stored bottom up as blue, green, red: a blue pixel under a red one.
    const tga = Buffer.from([0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 2, 0, 24, 0, 255, 0, 0, 0, 0, 255]);
    const { document, warnings } = await read(asciiFbx(triangle({ texture: 'C:\\Users\\art\\maps\\skin.tga' })), {
      'Maps/SKIN.TGA': tga,
    });
    expect(warnings).toEqual([]);
    expect([...(await sharp(document.getRoot().listTextures()[0].getImage()).removeAlpha().raw().toBuffer())]).toEqual([
      255, 0, 0, 0, 0, 255,
    ]);
    expect([...document.getRoot().listMeshes()[0].listPrimitives()[0].getAttribute('TEXCOORD_0').getArray()]).toEqual([
      0, 1, 1, 1, 0, 0.75,
    ]);
  });

  it.each([binaryFbx, asciiFbx])('carries an embedded texture over, with %o', async (write) => {
    const content = await sharp({ create: { width: 2, height: 2, channels: 3, background: 'teal' } })
      .png()
      .toBuffer();
    const { document } = await read(write(triangle({ texture: 'a.png', content })));
    expect(content.equals(document.getRoot().listTextures()[0].getImage())).toBe(true);
  });

  it('keeps a material’s own metalness where no codec can pack its map', async () => {
    const material = {
      '3dsMax|ClassIDa': ['double', 0x3d6b1cec],
      '3dsMax|ClassIDb': ['double', 0xdeadc001],
      '3dsMax|Parameters|metalness': ['double', 0.25],
    };
    const records = triangle({
      shading: 'unknown',
      material,
      texture: 'a.png',
      slot: '3dsMax|Parameters|metalness_map',
    });
    const folder = scratch({
      'a.png': await sharp({ create: { width: 1, height: 1, channels: 3, background: 'black' } })
        .png()
        .toBuffer(),
    });
    const path = folder.write('a.fbx', asciiFbx(records));
    const factorWith = async (images) =>
      (await readAsset({ ...nodePlatform, images }, path)).document.getRoot().listMaterials()[0].getMetallicFactor();
    expect([await factorWith(nodePlatform.images), await factorWith(undefined)]).toEqual([1, 0.25]);
  });

  it('warns of a missing texture, and reads none from outside the project', async () => {
    const folder = scratch({
      'secret.png': await sharp({ create: { width: 1, height: 1, channels: 3, background: 'red' } })
        .png()
        .toBuffer(),
    });
    const { document, warnings } = await readAsset(
      nodePlatform,
      folder.write('project/a.fbx', asciiFbx(triangle({ texture: '../secret.png' }))),
    );
    expect([warnings.map(({ code }) => code), document.getRoot().listTextures()]).toEqual([['TEXTURE_MISSING'], []]);
  });

  it('names what it leaves out', async () => {
    const more = (scene) => [
      scene.add('Constraint', 'Constraint::aimAt', 'Aim'),
      scene.connect(scene.add('Model', 'Model::hull', 'NurbsSurface'), 0n),
    ];
    const { warnings } = await read(asciiFbx(triangle({ more })));
    expect(warnings).toMatchObject([
      { code: 'CONSTRAINT_DROPPED', message: expect.stringContaining('aimAt') },
      { code: 'NURBS_DROPPED' },
    ]);
  });

  const withLods = (mode) =>
    triangle({
      more(scene, addMesh) {
        const group = scene.connect(scene.add('Model', 'Model::Levels', 'LodGroup'), 0n);
        scene.connect(
          scene.add('NodeAttribute', 'NodeAttribute::', 'LodGroup', [
            properties({ 'DisplayLevels|Level1': ['enum', mode] }),
          ]),
          group,
        );
        for (const name of ['near', 'far']) addMesh(name, group);
      },
    });
  it('keeps LOD levels in order and measures the first', async () => {
    const { document } = await read(asciiFbx(withLods(0)));
    expect(modelOf(document).rig.names.slice(-2)).toEqual(['near', 'far']);
    expect(modelOf(document).parts.map(({ name }) => name)).toEqual(['Triangle', 'near']);
  });
  it('refuses a forced LOD mode by name', async () => {
    await expect(read(asciiFbx(withLods(2)))).rejects.toMatchObject({
      code: 'FBX_FORCED_LOD',
      message: expect.stringMatching(/Levels.*far.*hide/),
    });
  });

  it('reads through ufbx on request, to the same pose, and still refuses a cut file', async () => {
    const bytes = binaryFbx(fbxCharacter({ Walk: 'Walk' }));
    const asset = await read(bytes, {}, { fbxReader: 'ufbx' });
    const glb = await writeAsset(asset, extractModel(asset));
    const [second, direct] = [await playback(glb), await playback(await hero('Walk'))];
    for (const player of [second, direct]) player.seek(0, 0.4);
    expect(second.position('hand_l').distanceTo(direct.position('hand_l'))).toBeLessThan(1e-3);
    expect((await validateGltf(glb)).filter(({ severity }) => severity === 'error')).toEqual([]);
    await expect(read(bytes.subarray(0, -40), {}, { fbxReader: 'ufbx' })).rejects.toMatchObject({
      code: 'FILE_TRUNCATED',
    });
  });
});

// Conversion fails on any validator error, so these also show that there is none.
describe.skipIf(!hasCorpus)('against native ufbx', () => {
  it('matches every production file in nodes, axes, bounds and triangles', async () => {
    const paths = corpusFiles('**/*.fbx');
    expect(paths).toHaveLength(11);
    for (const path of paths) {
      const { position, bounds, axes, triangles, expected } = await compareWithUfbx(path, await convert(path));
      expect({ path, matches: Math.max(position, bounds) <= 1 && axes < 5e-3, triangles }).toEqual({
        path,
        matches: true,
        triangles: expected.triangles,
      });
    }
  });

  it('misses only the conformance files that the docs explain', async () => {
    const paths = corpusFiles(`${corpusPath('fbx-conformance')}/*.fbx`);
    const misses = {};
    for (const path of paths) {
      const outcome = await convert(path).then(
        (glb) => compareWithUfbx(path, glb),
        (error) => error,
      );
      const miss = outcome.code ?? (!(outcome.position <= 1) ? 'nodes' : !(outcome.bounds <= 1) && 'bounds');
      if (miss) misses[basename(path, '.fbx')] = miss;
    }
    expect(paths).toHaveLength(317);
    expect(misses).toEqual({
      ...Object.fromEntries(
        ['6100_ascii', '6100_binary', '7500_ascii', '7500_binary'].map((form) => [
          `maya_lod_group_${form}`,
          'FBX_FORCED_LOD',
        ]),
      ),

      max_quote_6100_ascii: 'bounds',
      maya_dual_quaternion_7500_ascii: 'bounds',

      synthetic_bind_to_root_7700_ascii: 'bounds',
    });
  });
});

it('a take whose range holds none of its keys is read over its keys', async () => {
  const scene = new FbxScene();
  const box = scene.connect(scene.add('Model', 'Model::Box', 'Null'), 0n);
  scene.animate(
    scene.addTake('Take 001', 10),
    box,
    'Lcl Translation',
    Array.from({ length: 31 }, (_, frame) => [frame * 10, 0, 0]),
  );
  const records = scene.records();
  const TEN_SECONDS = 461_861_580_000n;
  for (const { name, values } of records.flatMap(({ children }) => children).flatMap(({ children }) => children))
    if (name === 'KeyTime') values[0] = values[0].map((time) => time + TEN_SECONDS);
  const asset = await read(binaryFbx(records));
  const [{ duration, tracks }] = extractModel(asset).clips;
  expect([duration, tracks[0].values.at(-3)]).toEqual([expect.closeTo(1, 5), expect.closeTo(3, 5)]);
  expect(asset.warnings).toMatchObject([{ code: 'TAKE_RANGE' }]);
});

it.each([
  ['DualQuaternion', [expect.stringMatching(/"Body" .* up to [\d.]+ [mc]m from/)]],
  // As 3ds Max writes a linear skin.
  ['Blend', []],
])('a skin of type %s with no shares is warned of only if it differs from a linear one', async (type, expected) => {
  const records = fbxCharacter({ Walk: 'Walk' }, { skinning: [record('SkinningType', [type])] });
  const { warnings } = await read(binaryFbx(records));
  expect(warnings.filter(({ code }) => code === 'DUAL_QUATERNION_SKIN').map(({ message }) => message)).toEqual(
    expected,
  );
});

it.each([4, 1])(
  'gives a joint that skips its group’s scale of 4 the scale of %d that it was bound at',
  async (bound) => {
    const scene = new FbxScene();
    const add = (name, kind, table, parent) =>
      scene.connect(scene.add('Model', `Model::${name}`, kind, [properties(table)]), parent);
    const skips = { InheritType: ['enum', { int: 2 }] };
    const group = add('Reference', 'Null', { 'Lcl Scaling': ['Lcl Scaling', 4, 4, 4] }, 0n);
    const hips = add('Hips', 'LimbNode', skips, group);
    add('Head', 'LimbNode', { ...skips, 'Lcl Translation': ['Lcl Translation', 0, 100, 0] }, hips);
    const link = Float64Array.of(bound, 0, 0, 0, 0, bound, 0, 0, 0, 0, bound, 0, 0, 0, 0, 1);
    scene.connect(hips, scene.add('Deformer', 'SubDeformer::Hips', 'Cluster', [record('TransformLink', [link])]));
    const player = await playback(await convert(scratch().write('model.fbx', binaryFbx(scene.records()))));
    player.seek(undefined, 0);
    expect(player.position('Head').y).toBeCloseTo(bound, 4);
  },
);

it.each([
  [24, [expect.stringContaining('0.767 s of its 10 s of keys')]],
  [200, []],
])('says so if a lone take of %d frames leaves out most of its 301', async (frames, said) => {
  const scene = new FbxScene();
  const box = scene.connect(scene.add('Model', 'Model::Box', 'Null'), 0n);
  const keys = Array.from({ length: 301 }, (_, frame) => [frame, 0, 0]);
  scene.animate(scene.addTake('Take 001', frames), box, 'Lcl Translation', keys);
  expect((await read(binaryFbx(scene.records()))).warnings.map(({ message }) => message)).toEqual(said);
});
