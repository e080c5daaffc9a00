// The whole character as one mesh for meshoptimizer, so that every part gives up triangles at the same error, and parts
// that meet stay joined. Vertices that differ only in their normals are one here, or a flat-shaded mesh would be all seams.

import type { Accessor, Primitive } from '@gltf-transform/core';
import { listTextureInfoByMaterial } from '@gltf-transform/functions';
import { Vector3 } from '../base/algebra.js';
import { highest } from '../base/series.js';
import { floats } from '../formats/gltf/accessors.js';
import type { Part } from '../motion/model.js';

/** One primitive, with its vertices in the world as the character stands. */
export interface Piece {
  primitive: Primitive;
  part: Part;
  world: Float64Array;
}

/** A vertex of the one mesh. */
interface Vertex {
  /** Its piece, and the piece's own vertices that it stands for. */
  piece: number;
  vertices: number[];
  /** In the world, and the same as text. */
  position: number[];
  place: string;
  /** Its texture coordinates and colour; and its weights, morphs and piece. */
  look: number[];
  motion: number[];
  isExtreme: boolean;
}

export interface SimplifierInput {
  indices: Uint32Array;
  positions: Float32Array;
  /** `ATTRIBUTE_WEIGHTS.length` numbers a vertex. */
  attributes: Float32Array;
  origins: Vertex[];
  /** For each vertex: free, locked, or on a seam that must stay one. With and without the seams of textures and colours. */
  locks: { withSeams: Uint8Array; borders: Uint8Array };
  /** For each piece, the normal of the triangles round each of its own vertices. */
  normals: Vector3[][];
}

/** meshoptimizer's flags. */
const [LOCKED, PROTECTED] = [1, 2];
/** The share of the character's size that keeps two layers apart: little more than a float can tell. */
const LAYER_GAP = 1e-6;

/** A change of 1 / weight in an attribute over some distance costs as much as moving the surface by that distance. */
const WEIGHTS = { normal: 0.35, uv: 2, colour: 1, skin: 0.5, morph: 0.5, piece: 10 };
const SIZES = { normal: 3, uv: 2, colour: 3, skin: 4, morph: 1, piece: 1 };
export const ATTRIBUTE_WEIGHTS = Object.entries(SIZES).flatMap(([name, size]) =>
  Array<number>(size).fill(WEIGHTS[name as keyof typeof SIZES]),
);

export function faceNormal(positions: Float32Array | Float64Array, corners: ArrayLike<number>): Vector3 {
  const [a, b, c] = [0, 1, 2].map((k) => new Vector3().fromArray(positions, corners[k] * 3));
  return b.sub(a).cross(c.sub(a));
}

function vertexNormals({ part: { indices }, world }: Piece): Vector3[] {
  const normals = Array.from({ length: world.length / 3 }, () => new Vector3());
  for (let at = 0; at < indices.length; at += 3) {
    const corners = indices.subarray(at, at + 3);
    const normal = faceNormal(world, corners);
    for (const corner of corners) normals[corner].add(normal);
  }
  return normals.map((normal) => normal.normalize());
}

/**
 * A vertex's weights as four numbers. Each joint is a point, scattered by sines of unrelated frequencies, and the vertex
 * is their weighted mean. So it changes along the surface just where the weights do, however many joints there are.
 */
function skinPoint({ skinning }: Part, vertex: number): number[] {
  const point = [0, 0, 0, 0];
  for (let k = 0; skinning && k < skinning.width; k++) {
    const at = vertex * skinning.width + k;
    const joint = skinning.skin.nodes[skinning.slots[at]] + 1;
    for (const [axis, frequency] of [1.1, 2.3, 4.1, 8.9].entries())
      point[axis] += (skinning.weights[at] * Math.sin(joint * joint * frequency)) / 2;
  }
  return point;
}

/** How far the morph targets move each vertex, as a share of the furthest. */
function morphShares({ morphs, positions }: Part): Float32Array {
  const reach = new Float32Array(positions.length / 3);
  for (const offsets of morphs)
    for (let at = 0; offsets && at < reach.length; at++)
      reach[at] += Math.hypot(offsets[at * 3], offsets[at * 3 + 1], offsets[at * 3 + 2]);
  const most = highest(reach, (own) => own) || 1;
  return reach.map((own) => own / most);
}

/** Reads the first `size` numbers of each element, or zeros if there is no such attribute. */
function readerOf(accessor: Accessor | null, size: number): (vertex: number) => number[] {
  if (!accessor) return () => Array(size).fill(0);
  const [values, stride] = [floats(accessor), accessor.getElementSize()];
  return (vertex) => [...values.subarray(vertex * stride, vertex * stride + size)];
}

/** The vertices at each piece's six extremes. They stay, so that no piece vanishes and soles still reach the floor. */
function extremesOf({ part, world }: Piece): number[] {
  return [0, 1, 2].flatMap((axis) =>
    [1, -1].flatMap((sign) => highest(part.indices, (vertex) => sign * world[vertex * 3 + axis]) ?? []),
  );
}

/** One number for each triangle, which is the same for any other that has its corners. */
function triangleKeys({ part: { indices }, world }: Piece): number[] {
  const keyOf = (vertex: number): number =>
    [1, Math.PI, Math.E].reduce((sum, factor, axis) => sum + factor * Math.fround(world[vertex * 3 + axis]), 0);
  return Array.from({ length: indices.length / 3 }, (_, face) => {
    const [a, b, c] = [0, 1, 2].map((k) => keyOf(indices[face * 3 + k])).sort((x, y) => x - y);
    return a + Math.SQRT2 * b + Math.LN2 * c;
  });
}

/**
 * A layer for each piece. Pieces of one layer are joined where they touch. A garment that was copied from the skin lies
 * exactly on it, and would make a seam of every vertex, so it gets another. So does each rigid mesh, which moves apart.
 */
function layersOf(pieces: Piece[]): number[] {
  const taken: Set<number>[] = [];
  return pieces.map((piece) => {
    if (!piece.part.skinning) return -1 - piece.part.node;
    const keys = triangleKeys(piece);
    const free = taken.findIndex((own) => !keys.some((key) => own.has(key)));
    const layer = free >= 0 ? free : taken.push(new Set()) - 1;
    for (const key of keys) taken[layer].add(key);
    return layer;
  });
}

/** A piece's vertices without those that only repeat another, and for each of its own the number of the one that stays. */
function mergeVertices(piece: Piece, index: number, offset: number): { merged: Vertex[]; numbers: number[] } {
  const { primitive, part, world } = piece;
  const material = primitive.getMaterial();
  const isTextured = material !== null && listTextureInfoByMaterial(material).length > 0;
  const uvOf = readerOf(isTextured ? primitive.getAttribute('TEXCOORD_0') : null, 2);
  const colourOf = readerOf(primitive.getAttribute('COLOR_0'), 3);
  const [morphs, extremes] = [morphShares(part), new Set(extremesOf(piece))];

  const merged: Vertex[] = [];
  const known = new Map<string, number>();
  const numbers = Array.from({ length: world.length / 3 }, (_, vertex) => {
    const position = [0, 1, 2].map((axis) => Math.fround(world[vertex * 3 + axis] + offset));
    const look = [...uvOf(vertex), ...colourOf(vertex)];
    const motion = [...skinPoint(part, vertex), morphs[vertex], index].map((value) => Math.round(value * 1e3) / 1e3);
    const place = position.join();
    const key = `${place} ${look} ${motion}`;
    const number =
      known.get(key) ??
      merged.push({ piece: index, vertices: [], position, place, look, motion, isExtreme: false }) - 1;
    known.set(key, number);
    merged[number].vertices.push(vertex);
    merged[number].isExtreme ||= extremes.has(vertex);
    return number;
  });
  return { merged, numbers };
}

function locksOf(vertices: Vertex[]): SimplifierInput['locks'] {
  const places = new Map<string, Vertex[]>();
  for (const vertex of vertices) places.set(vertex.place, [...(places.get(vertex.place) ?? []), vertex]);
  const locksBy = (isSeam: (twins: Vertex[]) => boolean): Uint8Array =>
    Uint8Array.from(vertices, ({ place }) => {
      const twins = places.get(place) ?? [];
      if (twins.some(({ isExtreme }) => isExtreme)) return LOCKED;
      return isSeam(twins) ? PROTECTED : 0;
    });
  return {
    withSeams: locksBy((twins) => twins.length > 1),
    borders: locksBy(([first, ...others]) => others.some(({ motion }) => motion.join() !== first.motion.join())),
  };
}

/** `size` is the character's. */
export function simplifierInput(pieces: Piece[], size: number): SimplifierInput {
  const layers = layersOf(pieces);
  const byPiece = pieces.map((piece, at) => mergeVertices(piece, at, LAYER_GAP * size * layers[at]));
  const origins = byPiece.flatMap(({ merged }) => merged);
  let first = 0;
  const indices = byPiece.flatMap(({ merged, numbers }, at) => {
    const own = Array.from(pieces[at].part.indices, (vertex) => first + numbers[vertex]);
    first += merged.length;
    return own;
  });

  const normals = pieces.map(vertexNormals);
  const meanNormal = ({ piece, vertices }: Vertex): Vector3 =>
    vertices.reduce((sum, vertex) => sum.add(normals[piece][vertex]), new Vector3()).normalize();
  return {
    indices: Uint32Array.from(indices),
    positions: Float32Array.from(origins.flatMap(({ position }) => position)),
    attributes: Float32Array.from(origins.flatMap((own) => [...meanNormal(own), ...own.look, ...own.motion])),
    origins,
    normals,
    locks: locksOf(origins),
  };
}
