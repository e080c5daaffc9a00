import type { Bone, Cluster } from '../../src/core/motion/clusters.js';
import type { BonePair, PairStrain } from '../../src/core/motion/kernel.js';
import { MATRIX } from '../../src/core/motion/model.js';
import { poseBones } from '../../src/core/motion/skinning.js';

// The kernel's two jobs in plain loops, to time it beside.

export function plainLeast(rows: Float64Array, { bones, weights, width }: Cluster, positions: Float32Array): number {
  let least = Infinity;
  for (let vertex = 0; vertex * width < bones.length; vertex++) {
    const [x, y, z] = [positions[vertex * 3], positions[vertex * 3 + 1], positions[vertex * 3 + 2]];
    let value = 0;
    for (let at = vertex * width; at < (vertex + 1) * width; at++) {
      const row = bones[at] * 4;
      if (weights[at] !== 0)
        value += weights[at] * (rows[row] * x + rows[row + 1] * y + rows[row + 2] * z + rows[row + 3]);
    }
    if (value < least) least = value;
  }
  return least;
}

function screen({ bones, box }: BonePair, matrices: Float64Array, frame: number, worst: PairStrain): void {
  let [squared, product, first, second] = [0, 0, 0, 0];
  for (let row = 0; row < MATRIX; row += 4) {
    const a = bones[0] * MATRIX + row;
    const b = bones[1] * MATRIX + row;
    let centre = matrices[a + 3] - matrices[b + 3];
    let spread = 0;
    for (let k = 0; k < 3; k++) {
      const half = (matrices[a + k] - matrices[b + k]) / 2;
      centre += half * (box[k + 3] + box[k]);
      spread += Math.abs(half) * (box[k + 3] - box[k]);
      product += matrices[a + k] * matrices[b + k];
      first += matrices[a + k] ** 2;
      second += matrices[b + k] ** 2;
    }
    squared += (Math.abs(centre) + spread) ** 2;
  }
  if (Math.sqrt(squared) > worst.apart) Object.assign(worst, { apart: Math.sqrt(squared), frame });
  worst.trace = Math.min(worst.trace, (3 * product) / Math.sqrt(first * second));
}

export function plainScreenPairs(
  { bones, used }: { bones: Bone[]; used: number[] },
  pairs: BonePair[],
  frames: number[],
  worldAt: (frame: number) => Float64Array,
): PairStrain[] {
  const matrices = new Float64Array(bones.length * MATRIX);
  const worst = pairs.map(() => ({ apart: 0, frame: 0, trace: 3 }));
  for (const frame of frames) {
    poseBones(bones, used, worldAt(frame), matrices);
    for (let at = 0; at < pairs.length; at++) screen(pairs[at], matrices, frame, worst[at]);
  }
  return worst;
}
