import { lazy } from '../base/lazy.js';
import type { Part } from './model.js';

/** How a part's vertices hang together. */
export interface Topology {
  /** Three vertices a triangle, each the first of its copies, without the triangles whose indices are out of range. */
  corners: Uint32Array;
  /** The vertices that those triangles use. */
  vertices: Uint32Array;
  /** Per used vertex, a number that it shares with all that triangles connect it to. */
  islands: Int32Array;
  /** Per vertex, the skin slot with the most weight; 0 on a rigid part. */
  strongest: Uint16Array;
}

export const topologyOf = lazy((part: Part): Topology => {
  const count = part.positions.length / 3;
  const corners = weldedCorners(part.indices, weld(part));
  const islands = connect(corners, count);
  const vertices = new Uint32Array(count);
  let used = 0;
  for (let vertex = 0; vertex < count; vertex++) if (islands[vertex] >= 0) vertices[used++] = vertex;
  return { corners, vertices: vertices.subarray(0, used), islands, strongest: strongestSlots(part) };
});

/** Whether two vertices have the same influences, stored in the same order. */
export function weighAlike({ skinning }: Part, a: number, b: number): boolean {
  if (!skinning) return true;
  const { width, slots, weights } = skinning;
  for (let k = 0; k < width; k++) {
    if (slots[a * width + k] !== slots[b * width + k] || weights[a * width + k] !== weights[b * width + k])
      return false;
  }
  return true;
}

/** Per vertex, the first with its position and weights. Exporters split vertices along seams and hard edges. */
function weld(part: Part): Uint32Array {
  /** A crowded bucket is given up on, so that no mesh takes quadratic time. */
  const MOST_PROBES = 16;
  const { positions } = part;
  const bits = new Int32Array(positions.buffer, positions.byteOffset, positions.length);
  const firsts = new Uint32Array(positions.length / 3);
  const table = new Int32Array(2 ** Math.ceil(Math.log2(positions.length + 1))).fill(-1);
  for (let vertex = 0; vertex < firsts.length; vertex++) {
    const at = vertex * 3;
    const mixed = Math.imul(bits[at], 73856093) ^ Math.imul(bits[at + 1] >> 7, 19349663) ^ (bits[at + 2] >> 11);
    const hash = Math.imul(mixed ^ (mixed >>> 15), 0x2c1b3c6d) >>> 7;
    firsts[vertex] = vertex;
    for (let probe = 0; probe < MOST_PROBES; probe++) {
      const bucket = (hash + probe) & (table.length - 1);
      const other = table[bucket];
      if (other < 0) {
        table[bucket] = vertex;
        break;
      }
      const coincide =
        bits[other * 3] === bits[at] && bits[other * 3 + 1] === bits[at + 1] && bits[other * 3 + 2] === bits[at + 2];
      if (coincide && weighAlike(part, other, vertex)) {
        firsts[vertex] = other;
        break;
      }
    }
  }
  return firsts;
}

function weldedCorners(indices: Part['indices'], firsts: Uint32Array): Uint32Array {
  const corners = new Uint32Array(indices.length);
  let kept = 0;
  for (let at = 0; at < indices.length; at += 3) {
    if (!(Math.max(indices[at], indices[at + 1], indices[at + 2]) < firsts.length)) continue;
    for (let k = 0; k < 3; k++) corners[kept++] = firsts[indices[at + k]];
  }
  return corners.subarray(0, kept);
}

function leaderOf(leaders: Int32Array, vertex: number): number {
  let top = vertex;
  while (leaders[top] !== top) {
    leaders[top] = leaders[leaders[top]];
    top = leaders[top];
  }
  return top;
}

/** Union-find over the triangles. A vertex that none uses gets -1. */
function connect(corners: Uint32Array, count: number): Int32Array {
  const leaders = new Int32Array(count).fill(-1);
  let first = 0;
  for (let at = 0; at < corners.length; at++) {
    const vertex = corners[at];
    if (leaders[vertex] < 0) leaders[vertex] = vertex;
    const leader = leaderOf(leaders, vertex);
    if (at % 3 === 0) first = leader;
    else leaders[leader] = first;
  }
  for (let vertex = 0; vertex < count; vertex++) if (leaders[vertex] >= 0) leaders[vertex] = leaderOf(leaders, vertex);
  return leaders;
}

function strongestSlots({ positions, skinning }: Part): Uint16Array {
  const strongest = new Uint16Array(positions.length / 3);
  if (!skinning) return strongest;
  const { width, slots, weights } = skinning;
  for (let vertex = 0; vertex < strongest.length; vertex++) {
    let best = vertex * width;
    for (let at = best + 1; at < (vertex + 1) * width; at++) if (weights[at] > weights[best]) best = at;
    strongest[vertex] = slots[best];
  }
  return strongest;
}
