import type { Document, GLTF, Primitive, TypedArray } from '@gltf-transform/core';
import { Matrix3, type Matrix4, Vector3 } from '../../base/algebra.js';
import { createAccessor } from '../gltf/build.js';
import type { FBXBlendShapeChannelData, FBXGeometryData } from './babylon/index.js';
import { targetNames } from './morphs.js';
import type { Binding } from './skinning.js';

export interface MeshSource {
  geometry: FBXGeometryData;
  /** Geometry space to the space that the glTF vertices are stored in. */
  matrix: Matrix4;
  channels: FBXBlendShapeChannelData[];
  /** `slots` as `SkinBuilder.bind` returns them. */
  skinning?: { influences: Binding['influences']; slots: number[] };
}

/** One primitive from the given triangles of a geometry, holding only the vertices that they use. */
export function buildPrimitive(
  document: Document,
  source: MeshSource,
  triangles: number[],
  textured: boolean,
): Primitive {
  const { geometry, matrix } = source;
  const corners = matrix.determinant() < 0 ? [0, 2, 1] : [0, 1, 2];
  const renumbered = new Int32Array(geometry.positions.length / 3).fill(-1);
  const vertices: number[] = [];
  const indices = new Uint32Array(triangles.length * 3);
  for (let at = 0; at < indices.length; at++) {
    const vertex = geometry.indices[triangles[Math.floor(at / 3)] * 3 + corners[at % 3]];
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
  const gather = (size: number, read: (vertex: number, k: number) => number): Float32Array<ArrayBuffer> =>
    new Float32Array(vertices.length * size).map((_, at) => read(vertices[Math.floor(at / size)], at % size) || 0);
  const vectors = (values: Float64Array, change: (vector: Vector3) => Vector3): Float32Array<ArrayBuffer> => {
    const out = new Float32Array(vertices.length * 3);
    const vector = new Vector3();
    for (const [at, vertex] of vertices.entries()) change(vector.fromArray(values, vertex * 3)).toArray(out, at * 3);
    return out;
  };

  const positions = vectors(geometry.positions, (position) => position.applyMatrix4(matrix));
  if (!positions.every(Number.isFinite))
    throw new Error(`mesh "${geometry.name}" has a vertex that is missing or not finite`);
  set('POSITION', 'VEC3', positions);
  const { normals, uvSets, colors } = geometry;
  const normalMatrix = new Matrix3().getNormalMatrix(matrix);
  const unitNormal = (normal: Vector3): Vector3 =>
    normal.applyMatrix3(normalMatrix).lengthSq() > 0 ? normal.normalize() : normal.set(0, 1, 0);
  if (normals?.some((value) => value !== 0)) set('NORMAL', 'VEC3', vectors(normals, unitNormal));
  // FBX measures v from the bottom of the image, glTF from the top.
  for (const [at, { data }] of uvSets.entries()) {
    set(
      `TEXCOORD_${at}`,
      'VEC2',
      gather(2, (vertex, k) => (k === 0 ? data[vertex * 2] : 1 - data[vertex * 2 + 1])),
    );
  }
  if (textured && uvSets.length === 0) set('TEXCOORD_0', 'VEC2', new Float32Array(vertices.length * 2));
  if (colors)
    set(
      'COLOR_0',
      'VEC4',
      gather(4, (vertex, k) => Math.min(Math.max(colors[vertex * 4 + k], 0), 1)),
    );

  const points = vertices.map((vertex) => geometry.controlPointIndices?.[vertex] ?? vertex);
  if (source.skinning) addInfluences(document, primitive, points, source.skinning);
  addMorphTargets(document, primitive, points, source);
  return primitive;
}

function addInfluences(
  document: Document,
  primitive: Primitive,
  points: number[],
  skinning: NonNullable<MeshSource['skinning']>,
): void {
  const { influences, slots } = skinning;
  const unweighted = [{ cluster: slots.length - 1, weight: 1 }];
  const lists = points.map((point) => (influences[point].length > 0 ? influences[point] : unweighted));
  const most = lists.reduce((count, list) => Math.max(count, list.length), 0);
  for (let set = 0; set * 4 < most; set++) {
    const joints = new Uint16Array(points.length * 4);
    const weights = new Float32Array(points.length * 4);
    for (const [vertex, list] of lists.entries()) {
      for (const [k, { cluster, weight }] of list.slice(set * 4, set * 4 + 4).entries()) {
        weights[vertex * 4 + k] = weight;
        joints[vertex * 4 + k] = weights[vertex * 4 + k] > 0 ? slots[cluster] : 0;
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
