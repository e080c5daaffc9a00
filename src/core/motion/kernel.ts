import bytes from '../../../wasm/built/skin.js';
import type { Bone, Cluster } from './clusters.js';
import { MATRIX } from './model.js';

/** The functions of wasm/skin.ts, where each is described. */
interface Kernel {
  least(rows: number, positions: number, bones: number, weights: number, count: number, width: number): number;
  poseBones(world: number, bones: number, count: number, matrices: number): void;
  screenPairs(matrices: number, pairs: number, count: number, frame: number): void;
}

const PAGE = 65_536;
const memory = new WebAssembly.Memory({ initial: 1 });
const kernel = new WebAssembly.Instance(new WebAssembly.Module(bytes), { env: { memory } })
  .exports as unknown as Kernel;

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
  return kernel.least(0, positionsAt * 4, bonesAt * 4, weightsAt * 4, bones.length / width, width);
}

/** Two bones, and a mesh-space box that both carry: least xyz, then greatest xyz. */
export interface BonePair {
  bones: [number, number];
  box: Float64Array;
}

/** The worst that some poses do to a pair. */
export interface PairStrain {
  /** An estimate from above of how far apart the two bones carry a point of the box, in world units. */
  apart: number;
  frame: number;
  /** The least trace of the rotation between them. */
  trace: number;
}

/** The numbers in the kernel's record of a bone, and of a pair. */
const [BONE, PAIR] = [2 + MATRIX, 14];

/** Poses the `used` bones on each of `frames`, and keeps the worst for each pair. */
export function screenPairs(
  { bones, used }: { bones: Bone[]; used: number[] },
  pairs: BonePair[],
  frames: number[],
  worldAt: (frame: number) => Float64Array,
): PairStrain[] {
  // Offsets in f64, after the bones' matrices.
  const bonesAt = bones.length * MATRIX;
  const pairsAt = bonesAt + used.length * BONE;
  const worldStart = pairsAt + pairs.length * PAIR;
  reserve(2 * (worldStart + worldAt(frames[0]).length));
  for (const [at, bone] of used.entries()) {
    doubles.set([bones[bone].node, bone], bonesAt + at * BONE);
    doubles.set(bones[bone].inverseBind, bonesAt + at * BONE + 2);
  }
  for (const [at, { bones: ends, box }] of pairs.entries()) {
    const start = pairsAt + at * PAIR;
    // The record that wasm/skin.ts lays out. The worst so far starts as no distance, and the trace of no rotation.
    doubles.set([ends[0], ends[1], 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 3], start);
    for (let k = 0; k < 3; k++) {
      doubles[start + 2 + k] = (box[k + 3] + box[k]) / 2;
      doubles[start + 6 + k] = (box[k + 3] - box[k]) / 2;
    }
  }
  for (const frame of frames) {
    doubles.set(worldAt(frame), worldStart);
    kernel.poseBones(worldStart * 8, bonesAt * 8, used.length, 0);
    kernel.screenPairs(0, pairsAt * 8, pairs.length, frame);
  }
  return pairs.map((_, at) => {
    const results = pairsAt + at * PAIR + 10;
    return { apart: doubles[results], frame: doubles[results + 1], trace: doubles[results + 2] };
  });
}
