import { IDENTITY } from './kinematics.js';
import { MATRIX, type Part, type Skin } from './model.js';

/** Small enough that most of a limb is pruned, large enough that testing boxes costs less than skinning. */
const CLUSTER_SIZE = 96;

/** A transform that vertices follow: a node's world matrix times an inverse bind matrix. */
export interface Bone {
  node: number;
  inverseBind: Float64Array;
}

/** Neighbouring vertices of one part that share their strongest bone. */
export interface Cluster {
  part: Part;
  /** The node of that strongest bone. */
  node: number;
  /** Mesh space, xyz, without duplicates. */
  positions: Float32Array;
  /** Influences per vertex in `bones` and `weights`; weights sum to one. */
  width: number;
  bones: Uint32Array;
  weights: Float32Array;
  /** Every bone that some vertex follows. */
  boneSet: number[];
  /** Mesh-space box: centre xyz, then half size xyz. */
  box: Float64Array;
  /** The morph targets that move these vertices, each with the length of its longest offset. */
  morphs: { target: number; offsets: Float32Array; reach: number }[];
}

export interface Clustering {
  bones: Bone[];
  /** Per part, the bone of its skin's first slot, or its only bone. */
  firstBones: Map<Part, number>;
  clusters: Cluster[];
}

/** Regroups parts for skinning. A rigid part is a skinned one with a single bone. */
export function clusterParts(parts: Part[]): Clustering {
  const bones: Bone[] = [];
  const firstBones = new Map<Part, number>();
  const skinStarts = new Map<Skin, number>();
  const clusters = parts.flatMap((part) => {
    const skin = part.skinning?.skin;
    const firstBone = (skin && skinStarts.get(skin)) ?? bones.length;
    firstBones.set(part, firstBone);
    if (!skin) bones.push({ node: part.node, inverseBind: IDENTITY });
    else if (!skinStarts.has(skin)) {
      skinStarts.set(skin, firstBone);
      for (const [slot, node] of skin.nodes.entries()) {
        bones.push({ node, inverseBind: skin.inverseBind?.subarray(slot * MATRIX, (slot + 1) * MATRIX) ?? IDENTITY });
      }
    }
    return [...groupByStrongestSlot(part)].flatMap(([slot, vertices]) =>
      split(part.positions, Uint32Array.from(vertices)).map((members) =>
        gather(part, members, firstBone, bones[firstBone + slot].node),
      ),
    );
  });
  return { bones, firstBones, clusters };
}

function groupByStrongestSlot(part: Part): Map<number, number[]> {
  const { positions, skinning } = part;
  const bits = new Int32Array(positions.buffer, positions.byteOffset, positions.length);
  const groups = new Map<number, number[]>();
  // Exporters split vertices along seams and hard edges. One remembered vertex per hash finds nearly all copies.
  const seen = new Int32Array(2 ** Math.ceil(Math.log2(positions.length + 1))).fill(-1);
  for (let vertex = 0; vertex * 3 < positions.length; vertex++) {
    const at = vertex * 3;
    const mixed = Math.imul(bits[at], 73856093) ^ Math.imul(bits[at + 1], 19349663) ^ Math.imul(bits[at + 2], 83492791);
    const hash = (mixed ^ (mixed >>> 15)) & (seen.length - 1);
    if (seen[hash] >= 0 && deformAlike(part, seen[hash], vertex)) continue;
    seen[hash] = vertex;
    let slot = 0;
    if (skinning) {
      let best = vertex * skinning.width;
      for (let k = best + 1; k < (vertex + 1) * skinning.width; k++)
        if (skinning.weights[k] > skinning.weights[best]) best = k;
      slot = skinning.slots[best];
    }
    const group = groups.get(slot);
    if (group) group.push(vertex);
    else groups.set(slot, [vertex]);
  }
  return groups;
}

function same(values: ArrayLike<number>, size: number, a: number, b: number): boolean {
  for (let k = 0; k < size; k++) if (values[a * size + k] !== values[b * size + k]) return false;
  return true;
}

function deformAlike({ positions, skinning, morphs }: Part, a: number, b: number): boolean {
  if (!same(positions, 3, a, b)) return false;
  if (skinning && !(same(skinning.slots, skinning.width, a, b) && same(skinning.weights, skinning.width, a, b)))
    return false;
  return morphs.every((offsets) => !offsets || same(offsets, 3, a, b));
}

function boxOf(positions: Float32Array, vertices: Uint32Array): Float64Array {
  const box = new Float64Array(6);
  for (let axis = 0; axis < 3; axis++) {
    let min = Infinity;
    let max = -Infinity;
    for (let at = 0; at < vertices.length; at++) {
      const value = positions[vertices[at] * 3 + axis];
      if (value < min) min = value;
      if (value > max) max = value;
    }
    box[axis] = (min + max) / 2;
    box[axis + 3] = (max - min) / 2;
  }
  return box;
}

/** Halves the box along its longest side until each piece is small. */
function split(positions: Float32Array, vertices: Uint32Array): Uint32Array[] {
  if (vertices.length <= CLUSTER_SIZE) return [vertices];
  const box = boxOf(positions, vertices);
  const axis = box[3] >= box[4] && box[3] >= box[5] ? 0 : box[4] >= box[5] ? 1 : 2;
  let middle = 0;
  for (let at = 0; at < vertices.length; at++) {
    const vertex = vertices[at];
    if (!(positions[vertex * 3 + axis] < box[axis])) continue;
    vertices[at] = vertices[middle];
    vertices[middle++] = vertex;
  }
  // A lopsided cut would recurse once per vertex.
  if (Math.min(middle, vertices.length - middle) < vertices.length / 50) middle = vertices.length >> 1;
  return [...split(positions, vertices.subarray(0, middle)), ...split(positions, vertices.subarray(middle))];
}

function pick(values: Float32Array, vertices: Uint32Array): Float32Array {
  const picked = new Float32Array(vertices.length * 3);
  for (let at = 0; at < vertices.length; at++) {
    for (let k = 0; k < 3; k++) picked[at * 3 + k] = values[vertices[at] * 3 + k];
  }
  return picked;
}

function gather(part: Part, vertices: Uint32Array, firstBone: number, node: number): Cluster {
  const { skinning } = part;
  const width = skinning?.width ?? 1;
  const bones = new Uint32Array(vertices.length * width).fill(firstBone);
  const weights = new Float32Array(bones.length);
  const boneSet: number[] = [];
  for (let at = 0; at < vertices.length; at++) {
    const from = vertices[at] * width;
    let sum = 0;
    for (let k = 0; skinning && k < width; k++) sum += skinning.weights[from + k];
    for (let k = 0; k < width; k++) {
      // As in three.js, weights are normalised, and a vertex with none follows its first joint.
      const weight = skinning && sum > 0 ? skinning.weights[from + k] / sum : Number(k === 0);
      const bone = firstBone + (skinning?.slots[from + k] ?? 0);
      weights[at * width + k] = weight;
      bones[at * width + k] = bone;
      if (weight > 0 && !boneSet.includes(bone)) boneSet.push(bone);
    }
  }
  const morphs = part.morphs.flatMap((all, target) => {
    const offsets = all ? pick(all, vertices) : new Float32Array();
    let reach = 0;
    for (let at = 0; at < offsets.length; at += 3) {
      reach = Math.max(reach, offsets[at] ** 2 + offsets[at + 1] ** 2 + offsets[at + 2] ** 2);
    }
    return reach > 0 ? [{ target, offsets, reach: Math.sqrt(reach) }] : [];
  });
  const box = boxOf(part.positions, vertices);
  return { part, node, positions: pick(part.positions, vertices), width, bones, weights, boneSet, box, morphs };
}
