import type { Bone } from './clusters.js';
import { MATRIX, type Part } from './model.js';

// Linear blend skinning of whole vertices, without morphs. Surface does the same along one axis, for extremes.

/** Writes the mesh-to-world matrix of each of the `chosen` bones into its place in `out`. */
export function poseBones(bones: Bone[], chosen: number[], world: Float64Array, out: Float64Array): Float64Array {
  for (const bone of chosen) {
    const { node, inverseBind: bind } = bones[bone];
    for (let row = 0; row < MATRIX; row += 4) {
      const from = node * MATRIX + row;
      const to = bone * MATRIX + row;
      const x = world[from];
      const y = world[from + 1];
      const z = world[from + 2];
      out[to] = x * bind[0] + y * bind[4] + z * bind[8];
      out[to + 1] = x * bind[1] + y * bind[5] + z * bind[9];
      out[to + 2] = x * bind[2] + y * bind[6] + z * bind[10];
      out[to + 3] = x * bind[3] + y * bind[7] + z * bind[11] + world[from + 3];
    }
  }
  return out;
}

/**
 * Writes a vertex's world position into `out` at `to`. As in three.js, weights are normalised, and a vertex with none
 * follows its skin's first joint. `positions` may give it another place in mesh space, as a morph does.
 */
export function skinVertex(
  part: Part,
  vertex: number,
  firstBone: number,
  matrices: Float64Array,
  out: Float64Array,
  to: number,
  positions: ArrayLike<number> = part.positions,
  from = vertex * 3,
): void {
  const { skinning } = part;
  const x = positions[from];
  const y = positions[from + 1];
  const z = positions[from + 2];
  const width = skinning ? skinning.width : 0;
  let sum = 0;
  let worldX = 0;
  let worldY = 0;
  let worldZ = 0;
  for (let k = 0; k < width || sum === 0; k++) {
    const stored = skinning !== undefined && k < width;
    const weight = stored ? skinning.weights[vertex * width + k] : 1;
    if (weight === 0) continue;
    const at = (firstBone + (stored ? skinning.slots[vertex * width + k] : 0)) * MATRIX;
    sum += weight;
    worldX += weight * (matrices[at] * x + matrices[at + 1] * y + matrices[at + 2] * z + matrices[at + 3]);
    worldY += weight * (matrices[at + 4] * x + matrices[at + 5] * y + matrices[at + 6] * z + matrices[at + 7]);
    worldZ += weight * (matrices[at + 8] * x + matrices[at + 9] * y + matrices[at + 10] * z + matrices[at + 11]);
  }
  out[to] = worldX / sum;
  out[to + 1] = worldY / sum;
  out[to + 2] = worldZ / sum;
}

/** How many times a matrix of a flat array enlarges lengths: the cube root of its determinant's size. */
export function scaleAt(matrices: Float64Array, index: number): number {
  const [a, b, c, , d, e, f, , g, h, i] = matrices.subarray(index * MATRIX, (index + 1) * MATRIX);
  return Math.cbrt(Math.abs(a * (e * i - f * h) - b * (d * i - f * g) + c * (d * h - e * g)));
}
