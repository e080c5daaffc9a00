import fc from 'fast-check';
import { MeshoptDecoder } from 'meshoptimizer/decoder';
import sharp from 'sharp';
import { Triangle, Vector3 } from 'three';
import { expect, it } from 'vitest';
import { playback } from '../../../bench/oracles/playback.js';
import { playedGap, verticesOf } from '../../../bench/oracles/surfaces.js';
import { createCharacter } from '../../../fixtures/character.js';
import { rigidPart, square } from '../../../fixtures/parts.js';
import { createIO, writeGlb } from '../../../src/core/formats/gltf/io.js';
import { meshoptCompressor } from '../../../src/core/formats/gltf/meshopt.js';
import { validateGltf } from '../../../src/core/formats/gltf/validate.js';
import { nodeNamed, SEEDED } from '../../support/helpers.js';
import { made } from '../../support/recipes.js';

const glb = await writeGlb(createCharacter(['Walk']));
const original = await playback(glb);
const files = { 'body.glb': glb };

const trianglesIn = ({ json }) =>
  json.meshes
    .flatMap(({ primitives }) => primitives)
    .reduce((sum, { indices }) => sum + json.accessors[indices].count / 3, 0);

/** The furthest that a sample of the original's vertices lies from any triangle of another file, as both are posed. */
function distanceTo(played) {
  const faces = [];
  played.scene.traverse((mesh) => {
    const index = mesh.geometry?.index.array ?? [];
    const corner = (at) => mesh.localToWorld(mesh.getVertexPosition(index[at], new Vector3()));
    for (let at = 0; at < index.length; at += 3) faces.push(new Triangle(corner(at), corner(at + 1), corner(at + 2)));
  });
  const near = new Vector3();
  const sample = verticesOf(original)
    .get('Body')
    .filter((_, at) => at % 41 === 0);
  const gapOf = (point) => Math.min(...faces.map((face) => face.closestPointToPoint(point, near).distanceTo(point)));
  return Math.max(...sample.map(gapOf));
}

it('meets a budget for the sum of the parts, and accounts for every byte and millimetre', async () => {
  const twice = { ...files, 'suit.glb': glb };
  const hero = await made(twice, { parts: ['suit.glb'] });
  const triangles = Math.floor(trianglesIn(hero.played) / 3);
  const crowd = await made(twice, { parts: ['suit.glb'], tier: { triangles, meshopt: true } });
  expect(trianglesIn(crowd.played)).toBeLessThanOrEqual(triangles);
  expect(trianglesIn(crowd.played)).toBeGreaterThan(0.9 * triangles);
  expect(crowd.steps.map(({ step }) => step)).toEqual(['weld', 'triangles', 'keys', 'meshopt']);
  expect(crowd.steps.reduce((sum, { bytesSaved }) => sum + bytesSaved, 0)).toBe(hero.glb.length - crowd.glb.length);
  expect(crowd.glb.length).toBeLessThan(hero.glb.length / 4);
  expect((await validateGltf(crowd.glb)).filter(({ severity }) => severity === 'error')).toEqual([]);

  for (const own of [original, crowd.played]) own.seek(0, 8 / 30);
  expect(1000 * distanceTo(crowd.played)).toBeLessThanOrEqual(crowd.movedMillimetres);
  expect(crowd.movedMillimetres).toBeLessThan(50);
});

it('reports the shift that three.js finds when influences are dropped', async () => {
  const { played, steps, costs } = await made(files, { tier: { influences: 1 } });
  expect(costs.influences).toBe(1);
  expect((1000 * playedGap(original, played, 15)) / steps[0].movedMillimetres).toBeCloseTo(1, 1);
});

it('drops keys within the tolerance, also at the tip of a long prop', async () => {
  const body = createCharacter(['Wave'], { mesh: 'tiny' });
  nodeNamed(body, 'hand_r').addChild(square(body, 'Spear', [0, 5, 0]));
  const { played, steps } = await made({ 'body.glb': body }, { tier: { tolerance: 20 } });
  expect(steps).toMatchObject([{ step: 'keys' }]);
  expect(steps[0].bytesSaved).toBeGreaterThan(500);
  expect(playedGap(await playback(await writeGlb(body)), played, 20)).toBeLessThan(0.02);
});

it.each([
  [{ textureSize: 16 }, 1, { format: 'png', width: 16, height: 8 }],
  [{ textureSize: 16, textureFormat: 'webp' }, 1, { format: 'webp', width: 16 }],
  [{ textureFormat: 'jpeg' }, 1, { format: 'jpeg', width: 64 }],
  [{ textureFormat: 'jpeg' }, 0.5, { format: 'png', hasAlpha: true }],
])('stores a texture under %j, at an alpha of %d', async (tier, alpha, expected) => {
  const create = { width: 64, height: 32, channels: 4, background: { r: 9, g: 99, b: 9, alpha } } as const;
  const body = rigidPart('Card');
  const texture = body
    .createTexture()
    .setMimeType('image/png')
    .setImage(await sharp({ create }).png().toBuffer());
  body.getRoot().listMeshes()[0].listPrimitives()[0].setMaterial(body.createMaterial().setBaseColorTexture(texture));
  const result = await createIO().readBinary((await made({ 'body.glb': body }, { tier })).glb);
  expect(await sharp(result.getRoot().listTextures()[0].getImage()).metadata()).toMatchObject(expected);
});

it.each([
  [{ triangles: 4 }, /keeps its shape down to \d+ triangles/],
  [{ bytes: 1000 }, /"bytes" allows 1000/],
  [{ joints: 10 }, /22 joints/],
  [{ influences: 1, maxMovement: 0.1 }, /most of it in the step "influences"/],
])('fails a tier that cannot meet %j', async (tier, message) => {
  expect((await made(files, { tier })).error).toMatchObject({
    code: 'BUDGET_NOT_MET',
    message: expect.stringMatching(message),
  });
});

it('compresses any floats without loss, on a grid or not', async () => {
  const [compress] = await Promise.all([meshoptCompressor(), MeshoptDecoder.ready]);
  const onGrid = fc.tuple(fc.array(fc.integer(), { minLength: 1 }), fc.nat(30), fc.nat(110));
  const numbers = fc.oneof(
    fc.array(fc.float({ noNaN: true }), { minLength: 1 }),
    onGrid.map(([whole, shift, exponent]) => whole.map((value) => (value >> shift) / 2 ** exponent)),
  );
  const check = (given) => {
    const values = Float32Array.from(given, (value: number) => value + 0);
    const { bytes, filter } = compress(new Uint8Array(values.buffer), 4);
    const decoded = new Float32Array(values.length);
    MeshoptDecoder.decodeGltfBuffer(new Uint8Array(decoded.buffer), values.length, 4, bytes, 'ATTRIBUTES', filter);
    expect(decoded).toEqual(values);
  };
  fc.assert(fc.property(numbers, check), { ...SEEDED, numRuns: 300 });
});
