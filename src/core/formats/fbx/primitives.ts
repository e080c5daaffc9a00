import type { Document, GLTF, Primitive, TypedArray } from '@gltf-transform/core';
import { Matrix3, type Matrix4, Vector3 } from '../../base/algebra.js';
import { createAccessor } from '../gltf/build.js';
import type { FBXBlendShapeChannelData } from './babylon/index.js';
import { type Attribute, type Geometry, valueAt } from './geometry.js';
import type { Influences } from './influences.js';
import { targetNames } from './morphs.js';

export interface MeshSource {
  geometry: Geometry;
  /** Geometry space to the space that the glTF vertices are stored in. */
  matrix: Matrix4;
  channels: FBXBlendShapeChannelData[];
  /** `slots` as `SkinBuilder.bind` returns them. */
  skinning?: { influences: Influences; slots: number[] };
}

/** One primitive from the given triangles of a geometry, holding only the vertices that they use. */
export function buildPrimitive(
  document: Document,
  source: MeshSource,
  triangles: number[],
  textured: boolean,
): Primitive {
  const { geometry, matrix } = source;
  const winding = matrix.determinant() < 0 ? [0, 2, 1] : [0, 1, 2];
  const renumbered = new Int32Array(geometry.pointOf.length).fill(-1);
  /** The corner that each vertex is. */
  const vertices: number[] = [];
  const indices = new Uint32Array(triangles.length * 3);
  for (let at = 0; at < indices.length; at++) {
    const vertex = geometry.corners[triangles[Math.floor(at / 3)] * 3 + winding[at % 3]];
    if (renumbered[vertex] < 0) renumbered[vertex] = vertices.push(vertex) - 1;
    indices[at] = renumbered[vertex];
  }

  const primitive = document.createPrimitive();
  primitive.setIndices(
    createAccessor(document, 'SCALAR', vertices.length < 65535 ? new Uint16Array(indices) : indices),
  );
  const set = (semantic: string, type: GLTF.AccessorType, values: TypedArray): void => {
    primitive.setAttribute(semantic, createAccessor(document, type, values));
  };
  const gather = (attribute: Attribute, change: (value: number, k: number) => number): Float32Array<ArrayBuffer> => {
    const { size } = attribute;
    const values = new Float32Array(vertices.length * size);
    for (let at = 0; at < values.length; at++)
      values[at] = change(valueAt(attribute, vertices[Math.floor(at / size)], at % size), at % size);
    return values;
  };
  const vectors = (read: (corner: number, vector: Vector3) => Vector3): Float32Array<ArrayBuffer> => {
    const values = new Float32Array(vertices.length * 3);
    const vector = new Vector3();
    for (let at = 0; at < vertices.length; at++) read(vertices[at], vector).toArray(values, at * 3);
    return values;
  };

  const { pointOf, normals, uvSets, colors } = geometry;
  const positions = vectors((corner, vector) =>
    vector.fromArray(geometry.positions, pointOf[corner] * 3).applyMatrix4(matrix),
  );
  if (!positions.every(Number.isFinite))
    throw new Error(`mesh "${geometry.name}" has a vertex that is missing or not finite`);
  set('POSITION', 'VEC3', positions);
  if (normals && hasAny(normals)) {
    const normalMatrix = new Matrix3().getNormalMatrix(matrix);
    const unitNormal = (corner: number, normal: Vector3): Vector3 => {
      normal.set(valueAt(normals, corner, 0), valueAt(normals, corner, 1), valueAt(normals, corner, 2));
      return normal.applyMatrix3(normalMatrix).lengthSq() > 0 ? normal.normalize() : normal.set(0, 1, 0);
    };
    set('NORMAL', 'VEC3', vectors(unitNormal));
  }
  // FBX measures v from the bottom of the image, glTF from the top.
  const flipped = (value: number, k: number): number => (k === 0 ? value : 1 - value);
  for (const [at, uvs] of uvSets.entries()) set(`TEXCOORD_${at}`, 'VEC2', gather(uvs, flipped));
  if (textured && uvSets.length === 0) set('TEXCOORD_0', 'VEC2', new Float32Array(vertices.length * 2));
  const clamped = (value: number): number => Math.min(Math.max(value, 0), 1);
  if (colors) set('COLOR_0', 'VEC4', gather(colors, clamped));

  const points = vertices.map((corner) => pointOf[corner]);
  if (source.skinning) addInfluences(document, primitive, points, source.skinning);
  addMorphTargets(document, primitive, points, source);
  return primitive;
}

/** Some exporters fill a layer with zeros. */
function hasAny(attribute: Attribute): boolean {
  return attribute.entryOf.some((_, corner) => [0, 1, 2].some((k) => valueAt(attribute, corner, k) !== 0));
}

function addInfluences(
  document: Document,
  primitive: Primitive,
  points: number[],
  skinning: NonNullable<MeshSource['skinning']>,
): void {
  const { influences, slots } = skinning;
  const { starts, counts, clusters } = influences;
  const most = points.reduce((count, point) => Math.max(count, counts[point]), 1);
  for (let set = 0; set * 4 < most; set++) {
    const joints = new Uint16Array(points.length * 4);
    const weights = new Float32Array(points.length * 4);
    for (let vertex = 0; vertex < points.length; vertex++) {
      const point = points[vertex];
      // The last slot holds the vertices that no cluster moves.
      if (set === 0 && counts[point] === 0) [joints[vertex * 4], weights[vertex * 4]] = [slots[slots.length - 1], 1];
      for (let k = 0; k < 4 && set * 4 + k < counts[point]; k++) {
        const at = starts[point] + set * 4 + k;
        weights[vertex * 4 + k] = influences.weights[at];
        joints[vertex * 4 + k] = weights[vertex * 4 + k] > 0 ? slots[clusters[at]] : 0;
      }
    }
    primitive.setAttribute(`JOINTS_${set}`, createAccessor(document, 'VEC4', joints));
    primitive.setAttribute(`WEIGHTS_${set}`, createAccessor(document, 'VEC4', weights));
  }
}

/** Positions only: the normal offsets that FBX exporters write are rarely right. */
function addMorphTargets(
  document: Document,
  primitive: Primitive,
  points: number[],
  { channels, matrix }: MeshSource,
): void {
  const linear = new Matrix3().setFromMatrix4(matrix);
  const names = targetNames(channels);
  const offset = new Vector3();
  for (const [target, shape] of channels.flatMap((channel) => channel.shapes).entries()) {
    const entries = new Map(Array.from(shape.indices, (point, at) => [point, at]));
    const offsets = new Float32Array(points.length * 3);
    let moved = 0;
    for (const [vertex, point] of points.entries()) {
      const entry = entries.get(point);
      if (entry === undefined || entry * 3 + 2 >= shape.vertices.length) continue;
      offset
        .fromArray(shape.vertices, entry * 3)
        .applyMatrix3(linear)
        .toArray(offsets, vertex * 3);
      moved++;
    }
    const accessor = createAccessor(document, 'VEC3', offsets).setSparse(moved > 0 && moved < points.length / 3);
    primitive.addTarget(document.createPrimitiveTarget(names[target]).setAttribute('POSITION', accessor));
  }
}
