import { lazy } from '../base/lazy.js';
import type { Part } from './model.js';

/** A crowded bucket of a hash table is given up on, so that no mesh takes quadratic time. */
const MOST_PROBES = 16;

/** How a part's vertices hang together. */
export interface Topology {
  /** Three vertices a triangle, without the triangles whose indices are out of range. */
  drawn: Part['indices'];
  /** The same, with each vertex the first of its copies. */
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
  const drawn = inRange(part.indices, count);
  const firsts = weld(part);
  const corners = new Uint32Array(drawn.length);
  for (let at = 0; at < corners.length; at++) corners[at] = firsts[drawn[at]];
  const islands = connect(corners, count);
  const vertices = new Uint32Array(count);
  let used = 0;
  for (let vertex = 0; vertex < count; vertex++) if (islands[vertex] >= 0) vertices[used++] = vertex;
  return { drawn, corners, vertices: vertices.subarray(0, used), islands, strongest: strongestSlots(part) };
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

function inRange(indices: Part['indices'], count: number): Part['indices'] {
  let most = 0;
  for (let at = 0; at < indices.length; at++) if (indices[at] > most) most = indices[at];
  if (most < count) return indices;
  return indices.filter((_, at) => [0, 1, 2].every((k) => indices[at - (at % 3) + k] < count));
}

/** The corner that follows one in its triangle. Edge `at` runs from corner `at` to this one. */
export const nextCorner = (at: number): number => (at % 3 === 2 ? at - 2 : at + 1);

/** In place of a twin: no other triangle has the edge, or several do. */
export const [OPEN, CROWDED] = [-1, -2];

/** Per edge, the one of the neighbouring triangle that joins the same two vertices, either way round. */
export const twinsOf = lazy((part: Part): Int32Array => {
  const { corners } = topologyOf(part);
  const twins = new Int32Array(corners.length).fill(OPEN);
  const table = new Int32Array(2 ** Math.ceil(Math.log2(2 * corners.length + 1))).fill(-1);
  for (let at = 0; at < corners.length; at++) {
    const from = corners[at];
    const to = corners[nextCorner(at)];
    const hash = Math.imul(Math.min(from, to), 0x9e3779b1) + Math.imul(Math.max(from, to), 0x85ebca6b);
    twins[at] = CROWDED;
    for (let probe = 0; probe < MOST_PROBES && from !== to; probe++) {
      const bucket = ((hash ^ (hash >>> 15)) + probe) & (table.length - 1);
      const other = table[bucket];
      if (other < 0) {
        table[bucket] = at;
        twins[at] = OPEN;
        break;
      }
      const a = corners[other];
      const b = corners[nextCorner(other)];
      if (!((a === from && b === to) || (a === to && b === from))) continue;
      if (twins[other] === OPEN) twins[at] = other;
      else if (twins[other] >= 0) twins[twins[other]] = CROWDED;
      twins[other] = twins[other] === OPEN ? at : CROWDED;
      break;
    }
  }
  return twins;
});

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
