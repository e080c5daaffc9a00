import bytes from '../../../wasm/built/skin.js';
import type { Cluster } from './clusters.js';

type Least = (rows: number, positions: number, bones: number, weights: number, count: number, width: number) => number;

const PAGE = 65_536;
const memory = new WebAssembly.Memory({ initial: 1 });
const least = new WebAssembly.Instance(new WebAssembly.Module(bytes), {
  env: { memory },
}).exports.least as Least;

let floats = new Float32Array(memory.buffer);
let integers = new Uint32Array(memory.buffer);
let doubles = new Float64Array(memory.buffer);

function reserve(words: number): void {
  if (words <= floats.length) return;
  memory.grow(Math.ceil(((words - floats.length) * 4) / PAGE));
  floats = new Float32Array(memory.buffer);
  integers = new Uint32Array(memory.buffer);
  doubles = new Float64Array(memory.buffer);
}

/**
 * The least coordinate of a cluster skinned by `rows`, by the kernel in wasm/. Pruning leaves few clusters to skin,
 * so each is copied in as it is needed, and the kernel's memory stays small however many files pass.
 */
export function skinLeast(rows: Float64Array, cluster: Cluster, positions: Float32Array): number {
  const { bones, weights, width, boneSet } = cluster;
  // Offsets in four-byte words, after the rows.
  const bonesAt = rows.length * 2;
  const weightsAt = bonesAt + bones.length;
  const positionsAt = weightsAt + weights.length;
  reserve(positionsAt + positions.length);
  for (const bone of boneSet) for (let at = bone * 4; at < bone * 4 + 4; at++) doubles[at] = rows[at];
  integers.set(bones, bonesAt);
  floats.set(weights, weightsAt);
  floats.set(positions, positionsAt);
  return least(0, positionsAt * 4, bonesAt * 4, weightsAt * 4, bones.length / width, width);
}
