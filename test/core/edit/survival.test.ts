import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { playback } from '../../../bench/oracles/playback.js';
import { addChannel } from '../../../fixtures/animation.js';
import { bvhClip } from '../../../fixtures/bvh.js';
import { createCharacter } from '../../../fixtures/character.js';
import { fbxCharacter } from '../../../fixtures/fbx.js';
import { binaryFbx } from '../../../fixtures/fbx-records.js';
import { memoryPlatform } from '../../../src/core/base/memory-platform.js';
import { projectInMemory } from '../../../src/core/commands/check/check-bytes.js';
import { convertFile } from '../../../src/core/commands/convert/convert.js';
import { fixFile } from '../../../src/core/commands/fix/fix.js';
import { sliceClip } from '../../../src/core/edit/slice.js';
import { createAccessor } from '../../../src/core/formats/gltf/build.js';
import { packGlb } from '../../../src/core/formats/gltf/glb-editor.js';
import { writeGlb } from '../../../src/core/formats/gltf/io.js';
import { validateGltf } from '../../../src/core/formats/gltf/validate.js';
import { writeAsset } from '../../../src/core/formats/write.js';
import { readModel } from '../../support/clips.js';
import { asGltf, hasCorpus, SEEDED } from '../../support/helpers.js';

// Whatever an edit does not touch survives it.

const PLACES = ['file', 'node', 'animation', 'channel', 'target', 'sampler'];
const ROUGHNESS = '/materials/0/pbrMetallicRoughness/roughnessFactor';

function placesIn(json) {
  const [animation] = json.animations;
  const channel = animation.channels.find(({ target }) => json.nodes[target.node]?.name === 'upperarm_l');
  return [json, json.nodes[3], animation, channel, channel.target, animation.samplers[channel.sampler]];
}

/** A clip that starts `delay` seconds late, with a morph and a pointer that both rise from 0 to 1, and `note` everywhere. */
async function laden(note, recipe = 'Wave', delay = 0) {
  const document = createCharacter([recipe]);
  const body = document.getRoot().listNodes().at(-1);
  for (const primitive of body.getMesh().listPrimitives()) {
    const offsets = new Float32Array(3 * primitive.getAttribute('POSITION').getCount()).fill(0.001);
    primitive.addTarget(
      document.createPrimitiveTarget().setAttribute('POSITION', createAccessor(document, 'VEC3', offsets)),
    );
  }
  const times = createAccessor(document, 'SCALAR', Float32Array.of(delay, delay + 2));
  for (const _ of ['morph', 'pointer'])
    addChannel(document, document.getRoot().listAnimations()[0], body, 'weights', times, Float32Array.of(0, 1));
  const { json, bin } = asGltf(await writeGlb(document));
  json.buffers[0].uri = undefined;
  json.extensionsUsed = ['KHR_animation_pointer', 'ACME_note'];
  json.animations[0].channels.at(-1).target = {
    path: 'pointer',
    extensions: { KHR_animation_pointer: { pointer: ROUGHNESS } },
  };
  for (const [at, place] of placesIn(json).entries())
    Object.assign(place, { extras: { [PLACES[at]]: note }, extensions: { ACME_note: { [PLACES[at]]: note } } });
  return packGlb(json, bin);
}

/** The first and last time and value of the channel with that path, read from the bytes. */
function endsOf(glb, path) {
  const { json, bin } = asGltf(glb);
  const { channels, samplers } = json.animations.find((own) => own.channels.some(({ target }) => target.path === path));
  const { input, output } = samplers[channels.find(({ target }) => target.path === path).sampler];
  return [input, output].flatMap((index) => {
    const { bufferView, byteOffset = 0, count } = json.accessors[index];
    const start = (json.bufferViews[bufferView].byteOffset ?? 0) + byteOffset;
    return [0, count - 1].map((key) => bin.readFloatLE(start + 4 * key));
  });
}

async function expectSurvival(glb, note, ends, places = PLACES) {
  const { json } = asGltf(glb);
  expect(placesIn(json).map(({ extras }, at) => extras?.[PLACES[at]])).toEqual(PLACES.map(() => note));
  for (const name of places)
    expect(placesIn(json)[PLACES.indexOf(name)].extensions.ACME_note).toEqual({ [name]: note });
  expect(json.animations[0].channels.map(({ target }) => target.extensions?.KHR_animation_pointer?.pointer)).toContain(
    ROUGHNESS,
  );
  for (const path of ['weights', 'pointer'])
    expect(endsOf(glb, path)).toEqual(ends.map((end) => expect.closeTo(end, 5)));
  expect((await validateGltf(glb)).filter(({ severity }) => severity === 'error')).toEqual([]);
}

const converted = (name, bytes, settings = {}) =>
  convertFile(
    { platform: memoryPlatform([{ name, bytes }]) },
    { path: name, settings: { tolerance: 0.1, meshopt: false, ...settings } },
  );
const fixed = async (bytes) =>
  fixFile(await projectInMemory([{ name: 'model.glb', bytes }], {}), { path: 'model.glb' });

describe('morph tracks, pointer tracks, extras and unknown extensions survive', () => {
  it('any chain of slices, each written and read again', async () => {
    const cuts = fc.array(
      fc.integer({ min: 0, max: 30 }).map((value) => value / 100),
      { maxLength: 3 },
    );
    await fc.assert(
      fc.asyncProperty(fc.oneof(fc.string({ unit: 'binary' }), fc.array(fc.integer())), cuts, async (note, margins) => {
        let glb = await laden(note);
        for (const margin of [0, ...margins]) {
          const { asset, model } = await readModel(glb);
          const clips = model.clips.map((clip) => (margin ? sliceClip(clip, margin, clip.duration - margin) : clip));
          glb = await writeAsset(asset, { ...model, clips });
        }
        const cut = margins.reduce((sum, margin) => sum + margin, 0);
        await expectSurvival(glb, note, [0, 2 - 2 * cut, cut / 2, 1 - cut / 2]);
      }),
      { ...SEEDED, numRuns: 6 },
    );
  });

  it.each([
    ['a repair of the very channel that bears them', { act: 'Wave', defect: 'limbSpin', amount: 70 }, 0],
    ['a repair that moves every key', { act: 'Wave', defect: 'lateStart', amount: 15 }, 0.5],
  ])('%s', async (_, recipe, delay) => {
    const { glb, clips } = await fixed(await laden('kept', recipe, delay));
    expect(clips[0].outcomes.filter(({ droppedFor }) => !droppedFor)).not.toEqual([]);
    await expectSurvival(glb, 'kept', [0, 2, 0, 1]);
  });

  it.each([{}, { reduce: 5 }])('a conversion with %j', async (settings) => {
    const source = await laden('kept', { act: 'Wave', defect: 'lateStart', amount: 15 }, 0.5);
    const { glb } = await converted('model.glb', source, settings);
    // All but the animations is rebuilt, without the extensions that the reader does not know.
    await expectSurvival(glb, 'kept', [0, 2, 0, 1], PLACES.slice(2));
  });

  it.skipIf(!hasCorpus).each(['ptr-mat', 'ptr-req', 'ptr-late'])('in %s.glb', async (name) => {
    const source = readFileSync(`${process.env.MOTIONQC_CORPUS}/failing/formats/${name}.glb`);
    const [first, last, ...values] = endsOf(source, 'pointer');
    for (const { glb } of [await fixed(source), await converted('model.glb', source)]) {
      expect(endsOf(glb, 'pointer')).toEqual([0, expect.closeTo(last - first, 5), ...values]);
      expect(asGltf(glb).json.extensionsRequired).toEqual(asGltf(source).json.extensionsRequired);
    }
  });
});

it.each([
  ['walk.bvh', () => Buffer.from(bvhClip('Walk'))],
  ['walk.fbx', () => binaryFbx(fbxCharacter({ Walk: 'Walk' }))],
])('%s plays the same with and without meshopt', async (name, make) => {
  const [plain, packed] = [await converted(name, make()), await converted(name, make(), { meshopt: true })];
  const players = [await playback(plain.glb), await playback(packed.glb)];
  for (const player of players) player.seek(0, 0.4);
  const poses = players.map(({ nodes }) => nodes.map(({ matrixWorld }) => matrixWorld.elements));
  expect([poses[1], players[1].bounds()]).toEqual([poses[0], players[0].bounds()]);
  expect(players[1].json.extensionsRequired).toEqual(['EXT_meshopt_compression']);
  // It is read back, edited and written without being unpacked.
  const { asset, model } = await readModel(packed.glb);
  const cut = await playback(await writeAsset(asset, { ...model, clips: [sliceClip(model.clips[0], 0.4, 1)] }));
  cut.seek(0, 0);
  expect(cut.position(cut.nodes.length >> 1).distanceTo(players[0].position(cut.nodes.length >> 1))).toBeLessThan(1e-5);
});
