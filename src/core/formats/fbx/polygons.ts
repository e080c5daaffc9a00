import { extractGeometry, type FBXNode } from './babylon/index.js';

/** A mesh's faces. A corner is one use of a control point by one polygon. */
export interface Polygons {
  /** Per corner. */
  pointOf: Int32Array;
  /** Per polygon, its first corner; and then the number of corners. */
  starts: Int32Array;
}

/** FBX lists each polygon's control points, and inverts the bits of its last. */
export function readPolygons(stored: ArrayLike<number>): Polygons {
  const pointOf = new Int32Array(stored);
  const starts = new Int32Array(pointOf.reduce((count, point) => count + Number(point < 0), 1));
  for (let corner = 0, polygon = 0; corner < pointOf.length; corner++) {
    if (pointOf[corner] >= 0) continue;
    pointOf[corner] = ~pointOf[corner];
    starts[++polygon] = corner + 1;
  }
  return { pointOf: pointOf.subarray(0, starts[starts.length - 1]), starts };
}

/** Whether the two halves of a quad, cut from its second corner to its fourth, face the same way. */
function cutsCleanly(points: ArrayLike<number>, pointOf: Int32Array, first: number): boolean {
  const hub = pointOf[first + 1] * 3;
  let [along, across, ahead, behind] = [0, 0, 0, 0];
  for (let k = 0; k < 3; k++) {
    const cut = points[pointOf[first + 3] * 3 + k] - points[hub + k];
    const one = points[pointOf[first] * 3 + k] - points[hub + k];
    const other = points[pointOf[first + 2] * 3 + k] - points[hub + k];
    along += cut * cut;
    across += one * other;
    ahead += one * cut;
    behind += other * cut;
  }
  // The product of the halves' normals, by Lagrange's identity.
  return ahead * behind - across * along > 0;
}

/** The triangles of any polygon, as numbers of its own corners, by Babylon's ear clipping. */
function clipEars(points: ArrayLike<number>, own: Int32Array): number[] {
  const places = Float64Array.from(
    { length: own.length * 3 },
    (_, at) => points[own[Math.floor(at / 3)] * 3 + (at % 3)],
  );
  const corners = own.map((_, at) => (at === own.length - 1 ? ~at : at));
  const children: FBXNode[] = [
    { name: 'Vertices', properties: [{ type: 'float64[]', value: places }], children: [] },
    { name: 'PolygonVertexIndex', properties: [{ type: 'int32[]', value: corners }], children: [] },
  ];
  return Array.from(extractGeometry({ name: 'Geometry', properties: [], children }, 0).indices);
}

const [TRIANGLE, QUAD] = [
  [0, 1, 2],
  [3, 0, 1, 3, 1, 2],
];

/** Three corners for each triangle, and the polygon that each triangle is a part of. */
export function triangulate(
  points: ArrayLike<number>,
  { pointOf, starts }: Polygons,
): { corners: Uint32Array; polygonOf: Uint32Array } {
  const count = starts.reduce((sum, start, at) => sum + Math.max((starts[at + 1] ?? start) - start - 2, 0), 0);
  const [corners, polygonOf] = [new Uint32Array(count * 3), new Uint32Array(count)];
  for (let polygon = 0, at = 0; polygon + 1 < starts.length; polygon++) {
    const first = starts[polygon];
    const sides = starts[polygon + 1] - first;
    if (sides < 3) continue;
    const isPlainQuad = sides === 4 && cutsCleanly(points, pointOf, first);
    const own = sides === 3 ? TRIANGLE : isPlainQuad ? QUAD : clipEars(points, pointOf.subarray(first, first + sides));
    for (const corner of own) {
      polygonOf[Math.floor(at / 3)] = polygon;
      corners[at++] = first + corner;
    }
  }
  return { corners, polygonOf };
}
