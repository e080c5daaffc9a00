import fc from 'fast-check';
import { IcosahedronGeometry, Matrix4, PlaneGeometry, Quaternion, Vector3 } from 'three';
import { describe, expect, it } from 'vitest';
import { holesOf, rimOf, shellsOf } from '../../../src/core/measure/faces.js';
import { roughnessOf } from '../../../src/core/measure/morphs.js';
import { agreementOf, meanUnder, turnOf } from '../../../src/core/measure/normals.js';
import { SEEDED } from '../../support/helpers.js';

const partOf = ({ attributes, index }, change = (indices) => indices) => ({
  positions: attributes.position.array.map((value) => Math.round(value * 1e5) / 1e5 + 0),
  normals: attributes.normal.array,
  indices: change(Uint32Array.from(index?.array ?? Array(attributes.position.count).keys())),
});
const ball = () => new IcosahedronGeometry(1, 3);
const TRIANGLES = 320;
const within = (size) => fc.double({ min: -size, max: size, noNaN: true });
const rotations = fc
  .tuple(within(1), within(1), within(1), within(1))
  .filter((parts) => Math.hypot(...parts) > 0.1)
  .map((parts) => new Matrix4().makeRotationFromQuaternion(new Quaternion(...parts).normalize()));

describe('shells', () => {
  it('tell which triangles of a ball face inwards, wherever it is and whichever are reversed', () => {
    const some = fc.uniqueArray(fc.nat(TRIANGLES - 1), { maxLength: TRIANGLES, size: 'max' });
    fc.assert(
      fc.property(some, within(50), (reversed, x) => {
        const part = partOf(ball().translate(Math.round(x), 0, 0), (indices) => {
          for (const triangle of reversed) indices.subarray(triangle * 3, triangle * 3 + 3).reverse();
          return indices;
        });
        const { shells, isReversed } = shellsOf(part);
        expect(shells).toHaveLength(1);
        expect(Math.abs(shells[0].bulge)).toBeCloseTo(1, 1);
        const inward = [...isReversed.keys()].filter((at) => Boolean(isReversed[at]) !== shells[0].bulge < 0);
        expect(inward).toEqual(reversed.toSorted((a, b) => a - b));
      }),
      SEEDED,
    );
  });

  it('give a card no inside and no holes, and a rim of its border’s edges', () => {
    const card = partOf(new PlaneGeometry(1, 1, 3, 5).rotateX(1).translate(4, 5, 6));
    expect(shellsOf(card).shells[0].bulge).toBeCloseTo(0, 3);
    expect([rimOf(card).length, holesOf(card).holes]).toEqual([2 * (3 + 5), 0]);
  });

  it('count triangles that are missing apart from each other', () => {
    const holed = partOf(ball(), (indices) => indices.filter((_, at) => ![7, 100, 200].includes(Math.floor(at / 3))));
    expect(holesOf(holed).holes).toBe(3);
  });
});

it('finds any rotation or reflection of a ball’s normals', () => {
  fc.assert(
    fc.property(rotations, fc.constantFrom(1, -1), (rotation, sign) => {
      const turn = rotation.clone().scale(new Vector3(sign, 1, 1));
      const part = partOf(ball());
      const normals = ball().attributes.normal.transformDirection(turn).array;
      const agreement = agreementOf(part, normals, new Int8Array(TRIANGLES).fill(1));
      // The mean of n · Mn over a ball is a third of M's trace.
      expect(agreement.mean).toBeCloseTo((turn.elements[0] + turn.elements[5] + turn.elements[10]) / 3, 2);
      expect(meanUnder(agreement, turnOf(agreement))).toBeGreaterThan(0.99);
      expect(Math.sign(turnOf(agreement).determinant())).toBe(sign);
    }),
    SEEDED,
  );
});

it('finds any linear morph smooth, and the same offsets rough once they are shuffled', () => {
  const part = partOf(new PlaneGeometry(1, 1, 20, 20));
  const vertices = [...Array(part.positions.length / 3).keys()];
  fc.assert(
    fc.property(rotations, fc.integer({ min: 1, max: 1e6 }), (rotation, seed) => {
      const offsetsIn = (order) =>
        Float32Array.from(
          order.flatMap((vertex) => [...new Vector3().fromArray(part.positions, vertex * 3).applyMatrix4(rotation)]),
        );
      const rank = (vertex) => (Math.sin(seed + vertex ** 2) * 1e4) % 1;
      expect(roughnessOf(part, offsetsIn(vertices)).alongEdges).toBeLessThan(0.02);
      expect(roughnessOf(part, offsetsIn(vertices.toSorted((a, b) => rank(a) - rank(b)))).alongEdges).toBeGreaterThan(
        0.85,
      );
    }),
    SEEDED,
  );
});
