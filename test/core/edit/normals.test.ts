import { BoxGeometry, SphereGeometry } from 'three';
import { describe, expect, it } from 'vitest';
import { computeNormals } from '../../../src/core/edit/normals.js';

function furthestFromOwn({ attributes, index }) {
  const corners = index.array;
  const [normals] = computeNormals([
    { positions: attributes.position.array, corners, signs: new Int8Array(corners.length / 3).fill(1) },
  ]);
  return Math.max(
    ...[...corners].flatMap((vertex) =>
      [0, 1, 2].map((k) => Math.abs(normals[vertex * 3 + k] - attributes.normal.array[vertex * 3 + k])),
    ),
  );
}

describe('normals from faces', () => {
  it('keep the hard edges of a box', () => {
    expect(furthestFromOwn(new BoxGeometry(1, 2, 3, 2, 2, 2))).toBeLessThan(1e-6);
  });

  it('are smooth across the seam of a ball’s texture', () => {
    const band = new SphereGeometry(1, 16, 64, 0, 2 * Math.PI, 1, 1);
    // Rounding keeps three.js's last column off its first.
    band.attributes.position.array.set(band.attributes.position.array.map((value) => Math.round(value * 1e6) / 1e6));
    // Half a segment's turn, which an unsmoothed seam would be out by, is 0.2.
    expect(furthestFromOwn(band)).toBeLessThan(0.02);
  });
});
