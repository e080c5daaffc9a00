import type { FBXNode } from './babylon/index.js';
import { type Polygons, readPolygons, triangulate } from './polygons.js';
import { child, nameOf, numbersOf, textOf } from './records.js';

/** Normals, texture coordinates or colours, as the file stores them. */
export interface Attribute {
  name: string;
  /** `size` numbers an entry. */
  values: ArrayLike<number>;
  size: number;
  /** Per corner. */
  entryOf: Int32Array;
}

/** Triangles of corners. Corners that are alike in all things are given as the first of them, and make one vertex. */
export interface Geometry {
  name: string;
  /** Of the control points. */
  positions: ArrayLike<number>;
  /** Per corner. */
  pointOf: Int32Array;
  /** Three a triangle. */
  corners: Uint32Array;
  /** Per triangle: the slot of its material. */
  materialOf: Uint32Array;
  normals?: Attribute;
  uvSets: Attribute[];
  colors?: Attribute;
}

/** How many of a control point's vertices a corner is compared with. At the pole of a fan there may be thousands. */
const MOST_COMPARED = 64;

/** Zero where the file's entry is missing or no number. */
export function valueAt({ values, size, entryOf }: Attribute, corner: number, k: number): number {
  return values[entryOf[corner] * size + k] || 0;
}

function readAttribute(
  layer: FBXNode | undefined,
  name: string,
  size: number,
  polygons: Polygons,
): Attribute | undefined {
  const [mapping, reference] = ['Mapping', 'Reference'].map((kind) => child(layer, `${kind}InformationType`));
  if (!mapping || !reference || !child(layer, name)) return undefined;
  const { pointOf, starts } = polygons;
  const entryOf = new Int32Array(pointOf.length);
  const by = textOf(mapping);
  if (by === 'ByVertice' || by === 'ByControlPoint') entryOf.set(pointOf);
  else if (by === 'ByPolygon')
    for (const [polygon, start] of starts.entries()) entryOf.fill(polygon, start, starts[polygon + 1]);
  else if (by !== 'AllSame') for (let corner = 0; corner < entryOf.length; corner++) entryOf[corner] = corner;

  const indexName = name === 'Colors' ? 'ColorIndex' : `${name}Index`;
  if (by !== 'AllSame' && textOf(reference) === 'IndexToDirect' && child(layer, indexName)) {
    const indices = numbersOf(layer, indexName);
    for (let corner = 0; corner < entryOf.length; corner++) entryOf[corner] = indices[entryOf[corner]] ?? -1;
  }
  return { name: textOf(child(layer, 'Name')), values: numbersOf(layer, name), size, entryOf };
}

function areAlike(attributes: Attribute[], one: number, other: number): boolean {
  for (const attribute of attributes)
    for (let k = 0; k < attribute.size; k++)
      if (valueAt(attribute, one, k) !== valueAt(attribute, other, k)) return false;
  return true;
}

/** Replaces each of `corners`, in place, by the first that has its control point and its attributes. */
function weld(corners: Uint32Array, pointOf: Int32Array, points: number, attributes: Attribute[]): void {
  // The vertices of each control point, as a list from the latest back.
  const [latest, earlier] = [new Int32Array(points).fill(-1), new Int32Array(pointOf.length)];
  for (let at = 0; at < corners.length; at++) {
    const corner = corners[at];
    const point = pointOf[corner];
    let match = latest[point] ?? -1;
    for (let tried = 1; match >= 0 && !areAlike(attributes, corner, match); tried++)
      match = tried < MOST_COMPARED ? earlier[match] : -1;
    if (match >= 0) corners[at] = match;
    else {
      earlier[corner] = latest[point] ?? -1;
      latest[point] = corner;
    }
  }
}

/** A mesh may hold millions of corners, so nothing here makes an object for each. */
export function readGeometry(record: FBXNode): Geometry {
  const positions = numbersOf(record, 'Vertices');
  const polygons = readPolygons(numbersOf(record, 'PolygonVertexIndex'));
  const { corners, polygonOf } = triangulate(positions, polygons);
  const normals = readAttribute(child(record, 'LayerElementNormal'), 'Normals', 3, polygons);
  const colors = readAttribute(child(record, 'LayerElementColor'), 'Colors', 4, polygons);
  const uvSets = record.children
    .filter(({ name }) => name === 'LayerElementUV')
    .flatMap((layer) => readAttribute(layer, 'UV', 2, polygons) ?? []);
  const attributes = [normals, colors, ...uvSets].filter((attribute) => attribute !== undefined);
  weld(corners, polygons.pointOf, Math.floor(positions.length / 3), attributes);

  const layer = child(record, 'LayerElementMaterial');
  const slots = numbersOf(layer, 'Materials');
  const isByPolygon = textOf(child(layer, 'MappingInformationType')) === 'ByPolygon';
  const materialOf = polygonOf.map((polygon) => Math.max(slots[isByPolygon ? polygon : 0] ?? 0, 0));
  return { name: nameOf(record), positions, pointOf: polygons.pointOf, corners, materialOf, normals, uvSets, colors };
}
