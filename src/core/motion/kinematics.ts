import { Matrix4, Quaternion, Vector3 } from '../base/algebra.js';
import { lazy } from '../base/lazy.js';
import { MATRIX, POSE, type Rig } from './model.js';

/** Local pose to world matrices, in one pass. Quaternions of any length are read as unit ones. */
export function forwardKinematics(parents: Int32Array, pose: Float64Array, world: Float64Array): Float64Array {
  for (let node = 0; node < parents.length; node++) {
    const p = node * POSE;
    const x = pose[p + 3];
    const y = pose[p + 4];
    const z = pose[p + 5];
    const w = pose[p + 6];
    const s = 2 / (x * x + y * y + z * z + w * w || 1);
    const m00 = (1 - s * (y * y + z * z)) * pose[p + 7];
    const m10 = s * (x * y + w * z) * pose[p + 7];
    const m20 = s * (x * z - w * y) * pose[p + 7];
    const m01 = s * (x * y - w * z) * pose[p + 8];
    const m11 = (1 - s * (x * x + z * z)) * pose[p + 8];
    const m21 = s * (y * z + w * x) * pose[p + 8];
    const m02 = s * (x * z + w * y) * pose[p + 9];
    const m12 = s * (y * z - w * x) * pose[p + 9];
    const m22 = (1 - s * (x * x + y * y)) * pose[p + 9];
    const above = parents[node] < 0 ? IDENTITY : world;
    const from = Math.max(parents[node], 0) * MATRIX;
    for (let row = 0; row < MATRIX; row += 4) {
      const a = above[from + row];
      const b = above[from + row + 1];
      const c = above[from + row + 2];
      const to = node * MATRIX + row;
      world[to] = a * m00 + b * m10 + c * m20;
      world[to + 1] = a * m01 + b * m11 + c * m21;
      world[to + 2] = a * m02 + b * m12 + c * m22;
      world[to + 3] = a * pose[p] + b * pose[p + 1] + c * pose[p + 2] + above[from + row + 3];
    }
  }
  return world;
}

export const IDENTITY = Float64Array.of(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0);

/** World matrices of the rest pose. Shared: do not write to them. */
export const restWorld = lazy(
  (rig: Rig): Float64Array => forwardKinematics(rig.parents, rig.rest, new Float64Array(rig.parents.length * MATRIX)),
);

/** Matrix `index` of a flat array, for code that is not on a per-vertex path. */
export function matrixAt(matrices: Float64Array, index: number, out = new Matrix4()): Matrix4 {
  const { elements } = out;
  for (let column = 0, from = index * MATRIX; column < 4; column++, from++) {
    elements[column * 4] = matrices[from];
    elements[column * 4 + 1] = matrices[from + 4];
    elements[column * 4 + 2] = matrices[from + 8];
    elements[column * 4 + 3] = column === 3 ? 1 : 0;
  }
  return out;
}

export function positionAt(matrices: Float64Array, index: number): Vector3 {
  return new Vector3(matrices[index * MATRIX + 3], matrices[index * MATRIX + 7], matrices[index * MATRIX + 11]);
}

export function restPosition(rig: Rig, node: number): Vector3 {
  return positionAt(restWorld(rig), node);
}

const scratch = { matrix: new Matrix4(), position: new Vector3(), scale: new Vector3() };

/** The rotation of a world matrix, scale taken out. */
export function rotationAt(matrices: Float64Array, index: number, out = new Quaternion()): Quaternion {
  matrixAt(matrices, index, scratch.matrix).decompose(scratch.position, out, scratch.scale);
  return out.normalize();
}

const restScales = lazy((rig: Rig): number[] =>
  rig.names.map((_, node) => Math.cbrt(Math.abs(matrixAt(restWorld(rig), node).determinant()))),
);

/** How many world units one unit of a node's translation is, at rest. */
export function parentScale(rig: Rig, node: number): number {
  return restScales(rig)[rig.parents[node]] ?? 1;
}
