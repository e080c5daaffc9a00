// The whole character as one mesh for meshoptimizer, so that every part gives up triangles at the same error, and parts
// that meet stay joined. Vertices that differ only in their normals are one here, or a flat-shaded mesh would be all seams.

import type { Primitive } from '@gltf-transform/core';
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

export interface SimplifierInput {
  indices: Uint32Array;
  positions: Float32Array;
  /** `ATTRIBUTE_WEIGHTS.length` numbers a vertex. */
  attributes: Float32Array;
  /** For each vertex, its piece and the piece's own vertices that it stands for. */
  origins: { piece: number; vertices: number[] }[];
  /** For each vertex: free, locked, or on a seam that must stay one. With and without the seams of textures and colours. */
  locks: { withSeams: Uint8Array; borders: Uint8Array };
  /** For each piece, the normal of the triangles round each of its own vertices. */
  normals: Vector3[][];
}

const [LOCKED, PROTECTED] = [1, 2];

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

/** Reads the first `size` numbers of an attribute. Texture coordinates count only if there is a texture. */
function readerOf(primitive: Primitive, semantic: string, size: number, counts = true): (vertex: number) => number[] {
  const accessor = counts ? primitive.getAttribute(semantic) : null;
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

/** `size` is the character's, and `isTextured` says whether a primitive's texture coordinates show. */
export function simplifierInput(
  pieces: Piece[],
  size: number,
  isTextured: (primitive: Primitive) => boolean,
): SimplifierInput {
  const normals = pieces.map(vertexNormals);
  const origins: SimplifierInput['origins'] = [];
  const rows: { position: number[]; look: number[]; motion: number[]; isExtreme: boolean }[] = [];
  const indices = pieces.flatMap((own, piece) => {
    const { primitive, part, world } = own;
    const [uvOf, colourOf] = [
      readerOf(primitive, 'TEXCOORD_0', 2, isTextured(primitive)),
      readerOf(primitive, 'COLOR_0', 3),
    ];
    const [morphs, extremes] = [morphShares(part), new Set(extremesOf(own))];
    // Rigid pieces move apart in play, so where two coincide they are not joined.
    const apart = part.skinning ? 0 : 1e-6 * size * (part.node + 1);
    const known = new Map<string, number>();
    const numbers = Array.from({ length: world.length / 3 }, (_, vertex) => {
      const position = [...world.subarray(vertex * 3, vertex * 3 + 3)].map((value) => Math.fround(value + apart));
      const look = [...uvOf(vertex), ...colourOf(vertex)];
      const motion = [...skinPoint(part, vertex), morphs[vertex]].map((value) => Math.round(value * 1e3) / 1e3);
      const key = [position, look, motion].join();
      if (!known.has(key)) {
        known.set(key, origins.push({ piece, vertices: [] }) - 1);
        rows.push({ position, look, motion: [...motion, piece], isExtreme: false });
      }
      const number = known.get(key) as number;
      origins[number].vertices.push(vertex);
      rows[number].isExtreme ||= extremes.has(vertex);
      return number;
    });
    return Array.from(part.indices, (vertex) => numbers[vertex]);
  });

  const places = new Map<string, typeof rows>();
  for (const row of rows) places.set(row.position.join(), [...(places.get(row.position.join()) ?? []), row]);
  const locksBy = (isSeam: (twins: typeof rows) => boolean): Uint8Array =>
    Uint8Array.from(rows, ({ position }) => {
      const twins = places.get(position.join()) ?? [];
      return twins.some(({ isExtreme }) => isExtreme) ? LOCKED : isSeam(twins) ? PROTECTED : 0;
    });
  const meanNormal = ({ piece, vertices }: (typeof origins)[number]): Vector3 =>
    vertices.reduce((sum, vertex) => sum.add(normals[piece][vertex]), new Vector3()).normalize();

  return {
    indices: Uint32Array.from(indices),
    positions: Float32Array.from(rows.flatMap(({ position }) => position)),
    attributes: Float32Array.from(
      rows.flatMap(({ look, motion }, at) => [...meanNormal(origins[at]), ...look, ...motion]),
    ),
    origins,
    normals,
    locks: {
      withSeams: locksBy((twins) => twins.length > 1),
      borders: locksBy((twins) => twins.some(({ motion }) => motion.join() !== twins[0].motion.join())),
    },
  };
}
