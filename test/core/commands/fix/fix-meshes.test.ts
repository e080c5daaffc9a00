import { meshopt } from '@gltf-transform/functions';
import { MeshoptEncoder } from 'meshoptimizer/encoder';
import { Triangle, Vector3 } from 'three';
import { describe, expect, it } from 'vitest';
import { playback } from '../../../../bench/oracles/playback.js';
import { documentOf } from '../../../../fixtures/model-document.js';
import { SURFACE_DEFECTS as DEFECTS } from '../../../../fixtures/surface-defects.js';
import { projectInMemory } from '../../../../src/core/commands/check/check-bytes.js';
import { fixFile } from '../../../../src/core/commands/fix/fix.js';
import { createAccessor } from '../../../../src/core/formats/gltf/build.js';
import { createIO, writeGlb } from '../../../../src/core/formats/gltf/io.js';
import { glbOf, heroSite } from '../../../support/skin.js';

async function fixed(bytes) {
  return fixFile(await projectInMemory([{ name: 'hero.glb', bytes }], {}), { path: 'hero.glb' });
}

/** What three.js reads of each primitive. */
async function meshesOf(glb) {
  const played = await playback(glb);
  const meshes = played.scene.getObjectsByProperty('isMesh', true);
  const arraysOf = ({ attributes, index }) => ({
    ...Object.fromEntries(
      Object.entries(attributes).map(([name, own]) => [
        name,
        Array.from({ length: own.count * own.itemSize }, (_, at) =>
          own.getComponent(Math.floor(at / own.itemSize), at % own.itemSize),
        ),
      ]),
    ),
    index: [...index.array],
  });
  return { ...played, arrays: meshes.map(({ geometry }) => arraysOf(geometry)) };
}

const without = (arrays, name) => arrays.map(({ [name]: _, ...rest }) => rest);
const furthest = (a, b) => a.reduce((most, value, at) => Math.max(most, Math.abs(value - b[at])), 0);
const problems = ({ findings }) => findings.filter(({ severity }) => severity !== 'info');

describe('the repair of normals', () => {
  it('undoes a turn exactly, and changes nothing else that three.js reads', async () => {
    const site = heroSite('Walk', 'Wave');
    const broken = await glbOf(DEFECTS.normalsTurned(site, 90));
    const { glb, meshes, clips, report } = await fixed(broken);
    expect(meshes).toMatchObject([{ repair: 'normals', before: { code: 'normals-turned' }, after: undefined }]);
    expect([clips.flatMap(({ outcomes }) => outcomes), problems(report)]).toEqual([[], []]);

    const [sound, before, after] = await Promise.all([await glbOf(site.model), broken, glb].map(meshesOf));
    for (const [at, { normal }] of after.arrays.entries())
      expect(furthest(normal, sound.arrays[at].normal)).toBeLessThan(1e-6);
    expect(without(after.arrays, 'normal')).toEqual(without(before.arrays, 'normal'));
    const rest = ({ json, clips: played }) => [
      json.nodes,
      json.skins,
      json.materials,
      played.map(({ tracks }) => tracks),
    ];
    expect(rest(after)).toEqual(rest(before));
    expect(glb.length).toBeLessThan(1.3 * broken.length);
  });

  it('winds faces back as they were, and leaves their normals', async () => {
    const site = heroSite();
    const { glb } = await fixed(await glbOf(DEFECTS.insideOut(site, 0)));
    const [sound, after] = await Promise.all([await glbOf(site.model), glb].map(meshesOf));
    const areasOf = ({ position, index }) =>
      index.flatMap((_, at) => {
        const corners = index.slice(at, at + 3).map((vertex) => new Vector3().fromArray(position, vertex * 3));
        const triangle = at % 3 === 0 && new Triangle(...corners);
        return triangle ? triangle.getNormal(new Vector3()).multiplyScalar(triangle.getArea()).toArray() : [];
      });
    expect(furthest(after.arrays.flatMap(areasOf), sound.arrays.flatMap(areasOf))).toBeLessThan(1e-7);
    expect(without(after.arrays, 'index')).toEqual(without(sound.arrays, 'index'));
  });

  it('drops tangents that were made for the wrong normals, and keeps those that fit', async () => {
    const site = heroSite();
    const broken = DEFECTS.normalsTurned(site, 90);
    const keepsTangentsOf = async ({ parts }) => {
      const document = documentOf(broken);
      for (const [at, primitive] of document.getRoot().listMeshes()[0].listPrimitives().entries()) {
        const { normals } = parts[at];
        const tangents = Array.from({ length: normals.length / 3 }, (_, vertex) => [
          ...new Vector3()
            .fromArray(normals, vertex * 3)
            .cross(new Vector3(1, 2, 3))
            .normalize(),
          1,
        ]);
        primitive.setAttribute('TANGENT', createAccessor(document, 'VEC4', Float32Array.from(tangents.flat())));
      }
      const { arrays } = await meshesOf((await fixed(await writeGlb(document))).glb);
      return arrays.map((own) => 'tangent' in own);
    };
    expect(new Set(await keepsTangentsOf(site.model))).toEqual(new Set([true]));
    expect(new Set(await keepsTangentsOf(broken))).toEqual(new Set([false]));
  });

  it('mends a compressed mesh, which stays compressed', async () => {
    const document = documentOf(DEFECTS.normalsMirrored(heroSite(), 3));
    await MeshoptEncoder.ready;
    await document.transform(meshopt({ encoder: MeshoptEncoder }));
    const broken = await createIO().registerDependencies({ 'meshopt.encoder': MeshoptEncoder }).writeBinary(document);
    const { glb, report } = await fixed(broken);
    expect(problems(report)).toEqual([]);
    const [before, after] = await Promise.all([broken, glb].map(meshesOf));
    expect(after.json.extensionsRequired).toContain('EXT_meshopt_compression');
    expect(without(after.arrays, 'normal')).toEqual(without(before.arrays, 'normal'));
  });
});
