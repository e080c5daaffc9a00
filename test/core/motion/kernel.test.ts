import fc from 'fast-check';
import { Euler, Matrix4, Quaternion, Vector3 } from 'three';
import { expect, it } from 'vitest';
import { screenPairs } from '../../../src/core/motion/kernel.js';

const number = (most) => fc.integer({ min: -1000, max: 1000 }).map((value) => (value * most) / 1000);
const vector = (most) => fc.tuple(number(most), number(most), number(most));
const matrix = fc
  .tuple(vector(2), vector(3), fc.constantFrom(0.01, 1, 3))
  .map(([place, angles, scale]) =>
    new Matrix4().compose(
      new Vector3(...place),
      new Quaternion().setFromEuler(new Euler(...angles)),
      new Vector3().setScalar(scale),
    ),
  );
const rows = (own) => own.clone().transpose().elements.slice(0, 12);
const rotationOf = (own) => new Quaternion().setFromRotationMatrix(new Matrix4().extractRotation(own));

it('bounds how far two bones carry a box apart, and finds the turn between them', () => {
  const poses = fc.array(fc.tuple(matrix, matrix), { minLength: 1, maxLength: 3 });
  const property = fc.property(
    fc.tuple(matrix, matrix),
    poses,
    vector(1),
    vector(0.5),
    (binds, worlds, centre, size) => {
      const box = Float64Array.from(
        [-1, 1].flatMap((sign) => centre.map((value, k) => value + sign * Math.abs(size[k]))),
      );
      // The bones are stored in the other order from their nodes.
      const bones = binds.map((bind, at) => ({ node: 1 - at, inverseBind: Float64Array.from(rows(bind)) }));
      const [found] = screenPairs({ bones, used: [0, 1] }, [{ bones: [0, 1], box }], [...worlds.keys()], (frame) =>
        Float64Array.from(worlds[frame].flatMap(rows)),
      );

      const skins = worlds.map((world) => binds.map((bind, at) => world[1 - at].clone().multiply(bind)));
      const corners = Array.from(
        { length: 8 },
        (_, bits) => new Vector3(...[0, 1, 2].map((k) => box[k + 3 * ((bits >> k) & 1)])),
      );
      // On each axis, the furthest that a corner is carried apart.
      const aparts = skins.map(([a, b]) => {
        const gaps = corners.map((corner) => corner.clone().applyMatrix4(a).sub(corner.clone().applyMatrix4(b)));
        return Math.hypot(...['x', 'y', 'z'].map((axis) => Math.max(...gaps.map((gap) => Math.abs(gap[axis])))));
      });
      const turn = Math.max(...skins.map(([a, b]) => rotationOf(a).angleTo(rotationOf(b))));
      expect(found.apart).toBeCloseTo(Math.max(...aparts), 8);
      expect(found.apart).toBeCloseTo(aparts[found.frame], 8);
      expect(found.trace).toBeCloseTo(1 + 2 * Math.cos(turn), 6);
    },
  );
  fc.assert(property, { seed: 22, numRuns: 200 });
});
