import { NodeIO } from '@gltf-transform/core';
import { ALL_EXTENSIONS } from '@gltf-transform/extensions';
import fc from 'fast-check';
import { Euler, Quaternion } from 'three';
import { describe, expect, it } from 'vitest';
import { corpusFiles } from '../../../bench/corpus.js';
import { playback } from '../../../bench/oracles/playback.js';
import { addChannel, modelOf } from '../../../fixtures/animation.js';
import { createCharacter } from '../../../fixtures/character.js';
import { seededRandom } from '../../../fixtures/random.js';
import { createAccessor, createDocument } from '../../../src/core/formats/gltf/build.js';
import { createIO, writeGlb } from '../../../src/core/formats/gltf/io.js';
import { readAsset } from '../../../src/core/formats/read.js';
import { extractModel } from '../../../src/core/motion/extract.js';
import { quaternionAngle, sampleTrack } from '../../../src/core/motion/interpolate.js';
import { Motion } from '../../../src/core/motion/motion.js';
import { animatedBounds, surfaceOf } from '../../../src/core/motion/surface.js';
import { inferTimeline } from '../../../src/core/motion/timeline.js';
import { Character } from '../../../src/core/rig/character.js';
import { sizeOf } from '../../../src/core/rig/size.js';
import { nodePlatform } from '../../../src/node/platform.js';
import { asGlb, hasCorpus, hero, SEEDED, scratch } from '../../support/helpers.js';

/** The worst disagreement with three.js over about `most` frames of each clip, in metres on a 1.75 m character. */
async function disagreement(document, most) {
  const model = modelOf(document);
  const scale = Math.max(sizeOf(new Character(model, 'model.glb')).value / 1.75, 1);
  const player = await playback(await writeGlb(document));
  const surface = surfaceOf(model);
  let worst = 0;
  for (const [index, clip] of model.clips.entries()) {
    const motion = new Motion(model, clip);
    const step = Math.ceil(motion.frames / most);
    for (let frame = (motion.frames - 1) % step; frame < motion.frames; frame += step) {
      player.seek(index, motion.timeline.times[frame]);
      for (const joint of model.rig.joints) {
        const own = motion.path(joint).subarray(frame * 3);
        worst = Math.max(
          worst,
          player.position(model.rig.sourceIndices[joint]).distanceTo({ x: own[0], y: own[1], z: own[2] }),
        );
      }
      if (model.parts.length > 0)
        worst = Math.max(
          worst,
          Math.abs(surface.poseFrame(motion, frame).least(surface.clusters).value - player.bounds().min.y),
        );
    }
  }
  return worst / scale;
}

const track = (times, values, more = {}) => ({
  node: 0,
  path: 'translation',
  interpolation: 'LINEAR',
  size: values.length / times.length,
  times: Float32Array.from(times),
  values: Float32Array.from(values),
  ...more,
});

describe('against three.js playback', () => {
  it('agrees on every frame of the sample character', async () => {
    expect(await disagreement(createCharacter(['Walk', 'Jump']), 100)).toBeLessThan(1e-5);
  });

  it.skipIf(!hasCorpus)('agrees within 0.1 mm across the corpus’s glTF files', async () => {
    const paths = corpusFiles('**/*.{glb,gltf,vrma}');
    const misses = [];
    for (const path of paths) {
      const worst = await disagreement(await createIO().readBinary(await asGlb(path)), 6);
      if (!(worst <= 1e-4)) misses.push([path, worst]);
    }
    expect(paths.length).toBeGreaterThan(80);
    expect(misses).toEqual([]);
  });
});

describe('tracks read in place', () => {
  const keysOf = ({ clips }) =>
    clips.map(({ tracks }) =>
      tracks.map(({ node, path, interpolation, times, values }) => [
        node,
        path,
        interpolation,
        [...times],
        [...values],
      ]),
    );
  const agree = async (path) =>
    expect(keysOf(extractModel(await readAsset(nodePlatform, path))), path).toEqual(
      keysOf(modelOf(await new NodeIO().registerExtensions(ALL_EXTENSIONS).read(path))),
    );

  it('are those that glTF-Transform reads', async () => agree(scratch().write('a.glb', await hero('Walk', 'Jump'))));

  it.skipIf(!hasCorpus)('are so for quantised, sparse and cubic files too', async () => {
    for (const path of corpusFiles('khronos*/**/*.{glb,gltf}', '**/*.vrma'))
      if (!path.includes('Draco')) await agree(path);
  });
});

describe('interpolation', () => {
  it('holds, steps and blends', () => {
    const times = Float32Array.of(0, 1, 1.5, 2, 3);
    expect([...sampleTrack(track([1, 2], [10, 20]), times)]).toEqual([10, 10, 15, 20, 20]);
    expect([...sampleTrack(track([1, 2], [10, 20], { interpolation: 'STEP' }), times)]).toEqual([10, 10, 10, 20, 20]);
  });

  it('reproduces t cubed from its values and slopes', () => {
    const cubic = track([0, 2], [0, 0, 0, 12, 8, 12], { interpolation: 'CUBICSPLINE', size: 1 });
    expect([...sampleTrack(cubic, Float32Array.of(0.5, 1, 1.5))]).toEqual([0.125, 1, 3.375]);
  });

  it('turns the short way, as three.js does, whatever the signs', () => {
    const rotation = fc
      .tuple(...Array(3).fill(fc.integer({ min: -300, max: 300 })))
      .map((angles) => new Quaternion().setFromEuler(new Euler(...angles.map((angle) => angle / 100))));
    fc.assert(
      fc.property(
        rotation,
        rotation,
        fc.integer({ min: 1, max: 15 }),
        fc.constantFrom(1, -1),
        (a, b, sixteenths, sign) => {
          const keys = track([0, 1], [...a, ...b.toArray().map((value) => value * sign)], { path: 'rotation' });
          const expected = Float64Array.from(a.clone().slerp(b, sixteenths / 16));
          expect(quaternionAngle(sampleTrack(keys, Float32Array.of(sixteenths / 16)), 0, expected, 0)).toBeLessThan(
            1e-4,
          );
        },
      ),
      SEEDED,
    );
  });
});

describe('frame rate', () => {
  const timeline = (times) => {
    const clip = { name: 'clip', tracks: [track(times, times)], unboundTracks: 0, duration: Math.fround(times.at(-1)) };
    return inferTimeline({ rig: { names: ['node'] }, clips: [clip] }, clip);
  };
  const baked = (fps, frames, digits = 9) =>
    Array.from({ length: frames }, (_, frame) => Number((frame / fps).toFixed(digits)));

  it.each([15, 24, 25, 30, 50, 60, 120])('is read from keys baked at %i fps, even with rounded times', (fps) => {
    expect(timeline(baked(fps, 50, 4))).toMatchObject({ fps, times: { length: 50 }, offGridKeys: [] });
  });
  it('tells 29.97 from 30', () => expect(timeline(baked(30 / 1.001, 300)).fps).toBeCloseTo(29.97, 2));
  it('finds the grid under sparse keys', () => expect(timeline([0, 7 / 24, 23 / 24]).fps).toBe(24));
  it('samples sparse whole seconds at 30', () => expect(timeline([0, 1, 2]).times).toHaveLength(61));
  it('puts a frame between close keys on no grid', () => {
    expect(timeline([0, 0.3141, 0.3271, 1]).times.some((time) => time > 0.3141 && time < 0.3271)).toBe(true);
  });
  it('refuses a key at 1e9 seconds', () => expect(() => timeline([0, 1e9])).toThrow(/limit is 21,600/));
});

describe('skinning', () => {
  /** Random vertices with eight influences and a morph, on random joints that are animated for one second. */
  function cloud(seed) {
    const random = seededRandom(seed);
    const numbers = (count, spread = 2) => Float32Array.from({ length: count }, () => (random() - 0.5) * spread);
    const document = createDocument();
    const [scene] = document.getRoot().listScenes();
    const skin = document.createSkin();
    const animation = document.createAnimation();
    const times = createAccessor(document, 'SCALAR', Float32Array.of(0, 1));
    for (let joint = 0; joint < 8; joint++) {
      const node = document.createNode().setScale([1, 0.5 + random(), 1]);
      (skin.listJoints()[Math.floor(random() * joint)] ?? scene).addChild(node);
      skin.addJoint(node);
      addChannel(document, animation, node, 'translation', times, numbers(6));
      addChannel(
        document,
        animation,
        node,
        'rotation',
        times,
        Float32Array.from([0, 1].flatMap(() => [...new Quaternion(...numbers(4)).normalize()])),
      );
    }
    const count = 700;
    const primitive = document
      .createPrimitive()
      .setAttribute('POSITION', createAccessor(document, 'VEC3', numbers(count * 3)));
    for (const set of [0, 1]) {
      primitive.setAttribute(
        `JOINTS_${set}`,
        createAccessor(
          document,
          'VEC4',
          new Uint8Array(count * 4).map((_, at) => set * 4 + (at % 4)),
        ),
      );
      primitive.setAttribute(
        `WEIGHTS_${set}`,
        createAccessor(
          document,
          'VEC4',
          numbers(count * 4).map((value, at) => (at % 4 === 0 ? 0.01 : Math.max(value, 0) ** 4)),
        ),
      );
    }
    primitive.addTarget(
      document
        .createPrimitiveTarget()
        .setAttribute('POSITION', createAccessor(document, 'VEC3', numbers(count * 3, 1))),
    );
    const node = document.createNode().setMesh(document.createMesh().addPrimitive(primitive)).setSkin(skin);
    scene.addChild(node);
    addChannel(document, animation, node, 'weights', times, Float32Array.of(-1, 2));
    return modelOf(document);
  }

  /** The definition, with no pruning and no kernel. */
  function plainBounds(motion, frame) {
    const [{ positions, skinning, morphs, node }] = motion.model.parts;
    const world = motion.worldAt(frame);
    const values = [[], [], []];
    for (let vertex = 0; vertex * 3 < positions.length; vertex++) {
      const point = [0, 1, 2].map(
        (k) => positions[vertex * 3 + k] + motion.weightsAt(node, frame)[0] * morphs[0][vertex * 3 + k],
      );
      const weights = [...skinning.weights.subarray(vertex * 8, vertex * 8 + 8)];
      const total = weights.reduce((sum, weight) => sum + weight);
      for (const axis of [0, 1, 2]) {
        const under = (slot) =>
          [...point, 1].reduce(
            (sum, value, k) => sum + value * world[skinning.skin.nodes[slot] * 12 + axis * 4 + k],
            0,
          );
        values[axis].push(
          weights.reduce((sum, weight, k) => sum + (weight / total) * under(skinning.slots[vertex * 8 + k]), 0),
        );
      }
    }
    return [...values.map((own) => Math.min(...own)), ...values.map((own) => Math.max(...own))];
  }

  it('finds the exact extremes of eight influences and a morph', () => {
    fc.assert(
      fc.property(fc.nat(), fc.integer({ min: 0, max: 30 }), (seed, frame) => {
        const model = cloud(seed);
        const motion = new Motion(model, model.clips[0]);
        const { min, max } = animatedBounds(motion, [frame]);
        const expected = plainBounds(motion, frame);
        for (const [at, value] of [...min, ...max].entries()) expect(value).toBeCloseTo(expected[at], 4);
        expect(surfaceOf(model).poseFrame(motion, frame).least(surfaceOf(model).clusters).value).toBeCloseTo(
          expected[1],
          4,
        );
      }),
      { ...SEEDED, numRuns: 25 },
    );
  });
});
