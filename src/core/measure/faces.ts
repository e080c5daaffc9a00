import { lazy } from '../base/lazy.js';
import type { Part } from '../motion/model.js';
import { nextCorner, OPEN, topologyOf, twinsOf } from '../motion/topology.js';

// Which way a part's triangles face, in mesh space.

/** Writes a triangle's area vector into `out`: it points out of the front, and its length is the area. */
export function areaVector(
  positions: ArrayLike<number>,
  corners: ArrayLike<number>,
  triangle: number,
  out: Float64Array,
  to = 0,
): void {
  const a = corners[triangle * 3] * 3;
  const b = corners[triangle * 3 + 1] * 3;
  const c = corners[triangle * 3 + 2] * 3;
  const ux = positions[b] - positions[a];
  const uy = positions[b + 1] - positions[a + 1];
  const uz = positions[b + 2] - positions[a + 2];
  const vx = positions[c] - positions[a];
  const vy = positions[c + 1] - positions[a + 1];
  const vz = positions[c + 2] - positions[a + 2];
  out[to] = (uy * vz - uz * vy) / 2;
  out[to + 1] = (uz * vx - ux * vz) / 2;
  out[to + 2] = (ux * vy - uy * vx) / 2;
}

/** Per triangle, its area vector, xyz. */
export const facesOf = lazy((part: Part): Float64Array => {
  const { drawn } = topologyOf(part);
  const faces = new Float64Array(drawn.length);
  for (let at = 0; at < faces.length; at += 3) areaVector(part.positions, drawn, at / 3, faces, at);
  return faces;
});

export const lengthAt = (vectors: ArrayLike<number>, index: number): number =>
  Math.sqrt(vectors[index * 3] ** 2 + vectors[index * 3 + 1] ** 2 + vectors[index * 3 + 2] ** 2);

/** The share of some parts' area that is in the triangles marked 1. */
export function areaShare(marks: [Part, Uint8Array][]): number {
  let [own, whole] = [0, 0];
  for (const [part, marked] of marks) {
    const faces = facesOf(part);
    for (let at = 0; at < marked.length; at++) {
      whole += lengthAt(faces, at);
      own += marked[at] * lengthAt(faces, at);
    }
  }
  return own / whole;
}

/** Triangles that edges join into one surface. */
export interface Shell {
  triangles: Uint32Array;
  area: number;
  /** The share of its area that is wound against the rest. */
  reversed: number;
  /** Its volume about its own middle, against that of a ball of its area: 1 for a ball, 0 for a card, under 0 if most of it faces inwards. */
  bulge: number;
}

export interface Shells {
  shells: Shell[];
  /** Per triangle, 1 if it is wound against most of its shell. */
  isReversed: Uint8Array;
}

/** Neighbours that are wound alike run along their shared edge in opposite directions. */
export const shellsOf = lazy((part: Part): Shells => {
  const { corners } = topologyOf(part);
  const twins = twinsOf(part);
  const isReversed = new Uint8Array(corners.length / 3);
  const isReached = new Uint8Array(isReversed.length);
  const order = new Uint32Array(isReversed.length);
  const shells: Shell[] = [];
  for (let seed = 0, end = 0; seed < order.length; seed++) {
    if (isReached[seed]) continue;
    const start = end;
    isReached[seed] = 1;
    order[end++] = seed;
    for (let next = start; next < end; next++) {
      const triangle = order[next];
      for (let edge = triangle * 3; edge < triangle * 3 + 3; edge++) {
        const neighbour = Math.floor(twins[edge] / 3);
        if (neighbour < 0 || isReached[neighbour]) continue;
        isReached[neighbour] = 1;
        isReversed[neighbour] = isReversed[triangle] ^ Number(corners[edge] === corners[twins[edge]]);
        order[end++] = neighbour;
      }
    }
    shells.push(measureShell(part, order.subarray(start, end), isReversed));
  }
  return { shells, isReversed };
});

/** Also turns `isReversed` round, if it marks most of the shell. */
function measureShell(part: Part, triangles: Uint32Array, isReversed: Uint8Array): Shell {
  const { corners } = topologyOf(part);
  const faces = facesOf(part);
  // Sums of area times place, and of area vectors, give the volume about the centroid in one pass.
  const sums = [0, 0, 0, 0, 0, 0];
  let area = 0;
  let reversed = 0;
  let volume = 0;
  for (let at = 0; at < triangles.length; at++) {
    const triangle = triangles[at];
    const own = lengthAt(faces, triangle);
    area += own;
    reversed += isReversed[triangle] * own;
    for (let k = 0; k < 3; k++) {
      let place = 0;
      for (let corner = 0; corner < 3; corner++) place += part.positions[corners[triangle * 3 + corner] * 3 + k] / 3;
      const face = (isReversed[triangle] ? -1 : 1) * faces[triangle * 3 + k];
      sums[k] += own * place;
      sums[k + 3] += face;
      volume += face * place;
    }
  }
  if (!(area > 0)) return { triangles, area: 0, reversed: 0, bulge: 0 };
  volume -= (sums[0] * sums[3] + sums[1] * sums[4] + sums[2] * sums[5]) / area;
  const bulge = volume / (area * Math.sqrt(area / (4 * Math.PI)));
  if (reversed <= area / 2) return { triangles, area, reversed: reversed / area, bulge };
  for (const triangle of triangles) isReversed[triangle] ^= 1;
  return { triangles, area, reversed: 1 - reversed / area, bulge: -bulge };
}

/** The edges that no second triangle shares. */
export const rimOf = lazy((part: Part): number[] => {
  const twins = twinsOf(part);
  const rim: number[] = [];
  for (let edge = 0; edge < twins.length; edge++) if (twins[edge] === OPEN) rim.push(edge);
  return rim;
});

/** More open edges than this at one vertex are a tuft of cards. */
const MOST_AT_VERTEX = 3;

/**
 * Where triangles are missing: holes of one triangle, and vertices at which two holes meet. A modeller's openings, such as
 * a neck or a hem, are neither. `beside` is 1 for each triangle that borders on one.
 */
export function holesOf(part: Part): { holes: number; beside: Uint8Array } {
  const { corners } = topologyOf(part);
  const beside = new Uint8Array(corners.length / 3);
  const leaving = new Map<number, number[]>();
  for (const edge of rimOf(part)) if (!leaving.get(corners[edge])?.push(edge)) leaving.set(corners[edge], [edge]);
  const after = (edge: number): number[] => leaving.get(corners[nextCorner(edge)]) ?? [];
  let holes = 0;
  for (const edge of rimOf(part)) {
    const [next, ...others] = after(edge);
    const isSingle = next !== undefined && next !== nextCorner(edge) && after(after(next)[0] ?? edge)[0] === edge;
    if (others.length > 0 ? others.length >= MOST_AT_VERTEX : !isSingle) continue;
    holes += others.length > 0 ? 1 / (others.length + 1) : 1 / 3;
    beside[Math.floor(edge / 3)] = 1;
  }
  return { holes: Math.round(holes), beside };
}
