import type { Primitive } from '@gltf-transform/core';
import { Matrix3, type Matrix4, Vector3 } from '../../base/algebra.js';
import { floats } from '../../formats/gltf/accessors.js';
import type { Part } from '../../motion/model.js';
import { uvSetName } from './materials.js';
import { block, field, int, type NewRecord } from './records.js';

/** A primitive with triangles, and the slot of its material on the model. */
export interface Piece {
  part: Part;
  primitive: Primitive;
  slot: number;
}

/** The pieces of a mesh as one surface, whose corners share control points. */
export interface Welded {
  pieces: Piece[];
  /** For each control point, a vertex that lies on it. */
  points: { part: Part; vertex: number }[];
  /** Per corner: its piece, its vertex in that, and its control point. */
  pieceOf: Int32Array;
  vertexOf: Int32Array;
  pointOf: Int32Array;
}

/** Whether two vertices of one place stay together in every pose. */
function moveAlike(a: Part, i: number, b: Part, j: number): boolean {
  const agree = (one: ArrayLike<number> | undefined, other: ArrayLike<number> | undefined, size: number): boolean => {
    for (let k = 0; k < size; k++) if ((one?.[i * size + k] ?? 0) !== (other?.[j * size + k] ?? 0)) return false;
    return true;
  };
  const width = a.skinning?.width ?? 0;
  return (
    width === (b.skinning?.width ?? 0) &&
    agree(a.skinning?.slots, b.skinning?.slots, width) &&
    agree(a.skinning?.weights, b.skinning?.weights, width) &&
    a.morphs.every((offsets, target) => agree(offsets, b.morphs[target], 3))
  );
}

/** How many of the control points at one place a vertex is compared with. */
const MOST_COMPARED = 16;

/**
 * glTF splits vertices along every seam, and they are joined again so that the mesh can be worked on. A triangle that
 * would then repeat a point, or another triangle, keeps points of its own: Blender deletes such faces.
 */
export function weld(pieces: Piece[], isMirrored: boolean): Welded {
  const corners = pieces.reduce((sum, { part }) => sum + part.indices.length, 0);
  const [pieceOf, vertexOf, pointOf] = [0, 1, 2].map(() => new Int32Array(corners));
  const points: Welded['points'] = [];
  const [byPlace, faces] = [new Map<string, number[]>(), new Set<string>()];
  let corner = 0;
  for (const [piece, { part }] of pieces.entries()) {
    const known = new Int32Array(part.positions.length / 3).fill(-1);
    const pointFor = (vertex: number): number => {
      if (known[vertex] >= 0) return known[vertex];
      const place = part.positions.subarray(vertex * 3, vertex * 3 + 3).join();
      const there = byPlace.get(place) ?? [];
      const same = there.find((point) => moveAlike(part, vertex, points[point].part, points[point].vertex));
      known[vertex] = same ?? points.push({ part, vertex }) - 1;
      if (same === undefined) byPlace.set(place, [known[vertex], ...there].slice(0, MOST_COMPARED));
      return known[vertex];
    };
    for (let first = 0; first < part.indices.length; first += 3, corner += 3) {
      const vertices = (isMirrored ? [0, 2, 1] : [0, 1, 2]).map((k) => part.indices[first + k]);
      const shared = vertices.map(pointFor);
      const face = shared.toSorted((a, b) => a - b).join();
      const isOdd = faces.has(face) || new Set(shared).size < 3;
      faces.add(face);
      pieceOf.fill(piece, corner, corner + 3);
      vertexOf.set(vertices, corner);
      pointOf.set(isOdd ? vertices.map((vertex) => points.push({ part, vertex }) - 1) : shared, corner);
    }
  }
  return { pieces, points, pieceOf, vertexOf, pointOf };
}

/** `size` numbers for each corner. `usual` fills in what a piece lacks; undefined if none has the attribute. */
function gather({ pieces, pieceOf, vertexOf }: Welded, semantic: string, usual: number[]): Float64Array | undefined {
  const stored = pieces.map(({ primitive }) => {
    const accessor = primitive.getAttribute(semantic);
    return accessor && { values: floats(accessor), size: accessor.getElementSize() };
  });
  if (stored.every((own) => !own)) return undefined;
  const gathered = new Float64Array(pieceOf.length * usual.length);
  for (let corner = 0; corner < pieceOf.length; corner++) {
    const own = stored[pieceOf[corner]];
    for (let k = 0; k < usual.length; k++)
      gathered[corner * usual.length + k] =
        own && k < own.size ? own.values[vertexOf[corner] * own.size + k] || 0 : usual[k];
  }
  return gathered;
}

function layerElement(type: string, index: number, name: string, mapping: string, arrays: NewRecord[]): NewRecord {
  const reference = type === 'Normal' ? 'Direct' : 'IndexToDirect';
  const fields = [
    field('Version', int(101)),
    field('Name', name),
    field('MappingInformationType', mapping),
    field('ReferenceInformationType', reference),
  ];
  return block(`LayerElement${type}`, [...fields, ...arrays], int(index));
}

/** Each distinct entry once, and which of them each corner has. Corners that share texture coordinates form an island. */
function indexed(values: Float64Array, size: number, [name, indexName]: string[]): NewRecord[] {
  const [places, distinct] = [new Map<string, number>(), [] as number[]];
  const indices = new Int32Array(values.length / size).map((_, corner) => {
    const entry = values.subarray(corner * size, (corner + 1) * size);
    const key = entry.join();
    if (!places.has(key)) places.set(key, distinct.push(...entry) / size - 1);
    return places.get(key) as number;
  });
  return [field(name, Float64Array.from(distinct)), field(indexName, indices)];
}

/** In place. A piece without normals is flat, as glTF shows it. */
function placeNormals(
  normals: Float64Array,
  positions: Float64Array,
  { pointOf }: Welded,
  matrix: Matrix4,
): Float64Array {
  const [turn, normal] = [new Matrix3().getNormalMatrix(matrix), new Vector3()];
  const pointAt = (corner: number): Vector3 => new Vector3().fromArray(positions, pointOf[corner] * 3);
  for (let corner = 0; corner < pointOf.length; corner++) {
    if (
      normal
        .fromArray(normals, corner * 3)
        .applyMatrix3(turn)
        .lengthSq() === 0
    ) {
      const [a, b, c] = [0, 1, 2].map((k) => pointAt(corner - (corner % 3) + k));
      normal.crossVectors(b.sub(a), c.sub(a));
    }
    normal.normalize().toArray(normals, corner * 3);
  }
  return normals.map(Math.fround);
}

/** The fields of a Geometry. `matrix` takes the vertices to the model's space, in the file's unit. */
export function geometryFields(welded: Welded, matrix: Matrix4): NewRecord[] {
  const { pieces, points, pieceOf, pointOf } = welded;
  const [positions, vector] = [new Float64Array(points.length * 3), new Vector3()];
  for (const [point, { part, vertex }] of points.entries())
    vector
      .fromArray(part.positions, vertex * 3)
      .applyMatrix4(matrix)
      .toArray(positions, point * 3);

  const normals = gather(welded, 'NORMAL', [0, 0, 0]) ?? new Float64Array(pointOf.length * 3);
  const slots = new Int32Array(pointOf.length / 3).map((_, triangle) => pieces[pieceOf[triangle * 3]].slot);
  const byCorner = 'ByPolygonVertex';
  const layers = [
    [
      layerElement('Normal', 0, '', byCorner, [field('Normals', placeNormals(normals, positions, welded, matrix))]),
      layerElement('Material', 0, '', 'ByPolygon', [field('Materials', slots)]),
    ],
  ];
  for (let set = 0; ; set++) {
    // FBX measures v from the bottom of the image, glTF from the top.
    const uvs = gather(welded, `TEXCOORD_${set}`, [0, 0])?.map((value, at) => (at % 2 ? 1 - value : value));
    const colors = gather(welded, `COLOR_${set}`, [1, 1, 1, 1]);
    if (!uvs && !colors) break;
    layers[set] ??= [];
    if (uvs) layers[set].push(layerElement('UV', set, uvSetName(set), byCorner, indexed(uvs, 2, ['UV', 'UVIndex'])));
    if (colors)
      layers[set].push(
        layerElement('Color', set, `colorSet${set + 1}`, byCorner, indexed(colors, 4, ['Colors', 'ColorIndex'])),
      );
  }
  const listing = (elements: NewRecord[], set: number): NewRecord[] =>
    elements.map(({ name }) => block('LayerElement', [field('Type', name), field('TypedIndex', int(set))]));
  return [
    field('Vertices', positions.map(Math.fround)),
    field(
      'PolygonVertexIndex',
      pointOf.map((point, corner) => (corner % 3 === 2 ? ~point : point)),
    ),
    field('GeometryVersion', int(124)),
    ...layers.flat(),
    ...layers.map((elements, set) => block('Layer', [field('Version', int(100)), ...listing(elements, set)], int(set))),
  ];
}
