import fc from 'fast-check';
import { Euler, Quaternion } from 'three';
import { describe, expect, it } from 'vitest';
import { bvhPlayback, fbxPlayback } from '../../../bench/oracles/loaders.js';
import { playback } from '../../../bench/oracles/playback.js';
import { createCharacter } from '../../../fixtures/character.js';
import { withMorphs } from '../../../fixtures/parts.js';
import { anglesOf, ORDERS } from '../../../src/core/export/euler.js';
import { writeGlb } from '../../../src/core/formats/gltf/io.js';
import { exported, furthestApart } from '../../support/exports.js';
import { SEEDED } from '../../support/helpers.js';

const glb = await writeGlb(withMorphs(createCharacter(['Walk', 'Wave'], { mesh: 'tiny' }), { Smile: [0.01, 0, 0] }));

const degrees = fc.oneof(fc.integer({ min: -720, max: 720 }), fc.constantFrom(90, -90, 180));
const angles = fc.array(degrees, { minLength: 3, maxLength: 3 });
/** three.js names an order by the axis that turns last. */
const turnOf = ([x, y, z], order = ORDERS[0]) => {
  const name = order.map((axis) => 'XYZ'[axis]).reverse();
  return new Quaternion().setFromEuler(new Euler(...[x, y, z].map((own) => (own * Math.PI) / 180), name.join('')));
};

it('finds the angles that a rotation was made of, past a whole turn and at gimbal lock', () => {
  fc.assert(
    fc.property(angles, fc.constantFrom(...ORDERS), (own, order) => {
      expect(anglesOf(turnOf(own, order), order, own)).toEqual(own.map((angle) => expect.closeTo(angle, 4)));
    }),
    SEEDED,
  );
});

describe('a new FBX', () => {
  it('has every take, and a skin that three.js deforms as it does the GLB’s', async () => {
    const written = await exported(glb, 'fbx');
    const players = [await playback(glb), fbxPlayback(written.bytes)];
    expect([written.warnings, players[1].clips.map(({ name }) => name)]).toEqual([[], ['Walk', 'Wave']]);
    expect(furthestApart(...players, { clip: 1 })).toBeLessThan(1e-4);
    const [meant, played] = players.map((player) => {
      player.seek(1, 0.7);
      const { min, max } = player.bounds();
      return [...min, ...max];
    });
    expect(played).toEqual(meant.map((value) => expect.closeTo(value, 4)));
  });

  it('plays on and between its frames whatever the hips do, as BVH does on them', async () => {
    await fc.assert(
      fc.asyncProperty(fc.array(angles, { minLength: 3, maxLength: 3 }), async (keys) => {
        const tumbling = ([walk]) => {
          const { node } = walk.tracks.find(({ path }) => path === 'rotation');
          const times = Float32Array.of(0, 0.5, 1);
          // No two keys are half a turn apart, for which there would be two shortest ways.
          const values = Float32Array.from(
            keys.flatMap(([x, y, z], at) => turnOf([x + at / 3, y, z + at / 7]).toArray()),
          );
          const track = { node, path: 'rotation', times, values, size: 4, interpolation: 'LINEAR' };
          return [{ ...walk, tracks: walk.tracks.map((own) => (own.node === node && own.size === 4 ? track : own)) }];
        };
        const [fbx, bvh] = [await exported(glb, 'fbx', tumbling), await exported(glb, 'bvh', tumbling)];
        const meant = await playback(fbx.glb);
        expect(furthestApart(meant, fbxPlayback(fbx.bytes))).toBeLessThan(2e-4);
        expect(furthestApart(meant, bvhPlayback(bvh.bytes), { rate: 30 })).toBeLessThan(1e-4);
      }),
      { ...SEEDED, numRuns: 5 },
    );
  });
});

it('names the scale and the morph weights that BVH cannot hold', async () => {
  const growing = ([walk]) => {
    const { node } = walk.tracks[0];
    const [times, values] = [Float32Array.of(0, 1), Float32Array.of(1, 1, 1, 2, 2, 2)];
    const swelling = { node, path: 'scale', times, values, size: 3, interpolation: 'LINEAR' };
    return [{ ...walk, tracks: [...walk.tracks, swelling] }];
  };
  expect((await exported(glb, 'bvh', growing)).warnings).toEqual([
    expect.stringContaining('BVH does not hold scale'),
    'BVH does not hold morph weights: Body',
  ]);
});
