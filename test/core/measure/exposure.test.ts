import { describe, expect, it } from 'vitest';
import { exposedArea } from '../../../src/core/measure/exposure.js';

const FACES = [
  0, 1, 3, 0, 3, 2, 4, 6, 7, 4, 7, 5, 0, 4, 5, 0, 5, 1, 2, 3, 7, 2, 7, 6, 0, 2, 6, 0, 6, 4, 1, 5, 7, 1, 7, 3,
];

/** A box about a point on the x axis, with its world positions. */
function box(name, size, x = 0) {
  const corners = Array.from({ length: 8 }, (_, at) => size.map((side, axis) => (((at >> axis) & 1) - 0.5) * side));
  const positions = Float32Array.from(corners.flatMap(([a, b, c]) => [a + x, b, c]));
  return [{ name, positions, indices: Uint8Array.from(FACES), morphs: [] }, Float64Array.from(positions)];
}

const areaOf = (name, ...boxes) => exposedArea(new Map(boxes), (part) => part.name === name);

describe('the area that a player can see', () => {
  it('is a slab’s largest face', () => {
    expect(areaOf('slab', box('slab', [2, 3, 0.01])) / 6).toBeCloseTo(1, 1);
  });

  it('is a cube’s diagonal section', () => {
    expect(areaOf('cube', box('cube', [1, 1, 1])) / Math.SQRT2).toBeCloseTo(1, 1);
  });

  it('is nothing of what lies inside another mesh, and all of it once it is outside', () => {
    const blanket = box('blanket', [3, 3, 3]);
    expect(areaOf('shorts', blanket, box('shorts', [1, 1, 1]))).toBe(0);
    expect(areaOf('shorts', blanket, box('shorts', [1, 1, 1], 9)) / Math.SQRT2).toBeCloseTo(1, 1);
  });
});
