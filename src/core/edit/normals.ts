import { DEGREES, Vector3 } from '../base/algebra.js';
import { areaVector } from '../measure/faces.js';

/** Degrees between two copies of a vertex, from which the edge between them is hard and not a seam of the texture. */
const HARD_ANGLE = 30;

/** Triangles whose normals are wanted. */
export interface Faces {
  positions: Float32Array;
  /** Three vertices a triangle. */
  corners: ArrayLike<number>;
  /** Per triangle, -1 if it is seen from its other side. */
  signs: Int8Array;
}

/** Per vertex, the sum of its triangles' unit normals, each by its angle there, so that triangulation does not matter. */
function summedNormals({ positions, corners, signs }: Faces): Vector3[] {
  const sums = Array.from({ length: positions.length / 3 }, () => new Vector3());
  const [area, face] = [new Float64Array(3), new Vector3()];
  const [from, next, last] = [new Vector3(), new Vector3(), new Vector3()];
  for (let triangle = 0; triangle < signs.length; triangle++) {
    areaVector(positions, corners, triangle, area);
    if (!(face.fromArray(area).lengthSq() > 0)) continue;
    face.setLength(signs[triangle]);
    for (let k = 0; k < 3; k++) {
      const [own, second, third] = [0, 1, 2].map((step) => corners[triangle * 3 + ((k + step) % 3)]);
      from.fromArray(positions, own * 3);
      next.fromArray(positions, second * 3).sub(from);
      sums[own].addScaledVector(face, next.angleTo(last.fromArray(positions, third * 3).sub(from)));
    }
  }
  return sums;
}

/** The most copies of a vertex that are smoothed together. At the pole of a fan there may be thousands. */
const MOST_COPIES = 64;

/**
 * Unit normals from the faces, for each primitive of a mesh. No vertex is split or joined, so a hard edge, where the file
 * has split its vertices, stays hard. Copies that face nearly the same way are smoothed together, across primitives too.
 */
export function computeNormals(primitives: Faces[]): Float32Array[] {
  const sums = primitives.map(summedNormals);
  const keyOf = (primitive: number, vertex: number): string =>
    primitives[primitive].positions.subarray(vertex * 3, vertex * 3 + 3).join();
  const copies = new Map<string, Vector3[]>();
  for (const [primitive, own] of sums.entries()) {
    for (const [vertex, sum] of own.entries()) {
      const key = keyOf(primitive, vertex);
      const known = copies.get(key) ?? [];
      if (known.length < MOST_COPIES) copies.set(key, [...known, sum]);
    }
  }
  return sums.map((own, primitive) => {
    const normals = new Float32Array(own.length * 3);
    for (const [vertex, sum] of own.entries()) {
      const normal = sum.clone();
      for (const copy of copies.get(keyOf(primitive, vertex)) ?? [])
        if (copy !== sum && copy.angleTo(sum) * DEGREES < HARD_ANGLE) normal.add(copy);
      // A vertex that no triangle with an area uses is never lit, but glTF wants a unit normal for it.
      (normal.lengthSq() > 0 ? normal.normalize() : normal.set(0, 1, 0)).toArray(normals, vertex * 3);
    }
    return normals;
  });
}
