import { Matrix4, Vector3 } from '../base/algebra.js';

/** Rays cast round a section. Sixteen keep a box's corner to within a tenth of its width. */
const SECTORS = 16;

const RAYS = Array.from({ length: SECTORS }, (_, at) => [
  Math.cos((2 * Math.PI * at) / SECTORS),
  Math.sin((2 * Math.PI * at) / SECTORS),
]);

/** Triangles in a frame whose y runs along a limb. */
export interface Soup {
  /** Nine numbers a triangle. */
  corners: number[];
  /** Per triangle, the node that carries it, and a number for the island that it is on. */
  nodes: number[];
  islands: number[];
}

/** The outline of a limb at one height, as radii about its middle. */
export interface Section {
  centre: Vector3;
  /** Per sector, counted from +x towards +z. */
  radii: number[];
  /** The node that carries most of the outline. */
  node: number;
}

/** World space to a frame at `from` whose y points at `to`. */
export function frameAlong(from: Vector3, to: Vector3): Matrix4 {
  const y = to.clone().sub(from).normalize();
  const x = (Math.abs(y.x) < 0.7 ? new Vector3(1, 0, 0) : new Vector3(0, 0, 1)).projectOnPlane(y).normalize();
  return new Matrix4().makeBasis(x, y, x.clone().cross(y)).setPosition(from).invert();
}

interface Cut {
  /** x and z of both ends. */
  ends: number[];
  node: number;
}

/** Cuts the triangles at `height`, and casts rays from the middle to the outermost cut. Undefined if it is no ring. */
export function sectionAt(soup: Soup, height: number): Section | undefined {
  const islands = [...cutsByIsland(soup, height).values()].map((cuts) => ({ cuts, box: boxOf(cuts) }));
  // A cape or a pouch is beside the limb's axis; flesh and clothes go round it.
  const around = islands.filter(({ box }) => box[0] < 0 && box[1] < 0 && box[2] > 0 && box[3] > 0);
  const cuts = (around.length > 0 ? around : islands).flatMap((island) => island.cuts);
  if (cuts.length === 0) return undefined;
  const box = boxOf(cuts);
  const centre = new Vector3((box[0] + box[2]) / 2, height, (box[1] + box[3]) / 2);
  const radii = RAYS.map(([x, z]) => outermostHit(cuts, centre, x, z));
  if (radii.filter((radius) => radius > 0).length < SECTORS / 2) return undefined;

  // Where a limb leaves the trunk, the ring has a gap, which the side opposite stands in for.
  const filled = radii.map((radius, at) => radius || radii[(at + SECTORS / 2) % SECTORS]);
  const shares = new Map<number, number>();
  for (const { node, ends } of cuts)
    shares.set(node, (shares.get(node) ?? 0) + Math.abs(ends[0] - ends[2]) + Math.abs(ends[1] - ends[3]));
  return { centre, radii: filled, node: [...shares].sort((a, b) => b[1] - a[1])[0][0] };
}

function cutsByIsland({ corners, nodes, islands }: Soup, height: number): Map<number, Cut[]> {
  const found = new Map<number, Cut[]>();
  for (let triangle = 0; triangle < nodes.length; triangle++) {
    const first = triangle * 9;
    const isOver = corners[first + 1] > height;
    if (isOver === corners[first + 4] > height && isOver === corners[first + 7] > height) continue;
    const ends: number[] = [];
    for (let k = 0; k < 3; k++) {
      const a = first + k * 3;
      const b = first + ((k + 1) % 3) * 3;
      if (corners[a + 1] > height === corners[b + 1] > height) continue;
      const share = (height - corners[a + 1]) / (corners[b + 1] - corners[a + 1]);
      ends.push(
        corners[a] + share * (corners[b] - corners[a]),
        corners[a + 2] + share * (corners[b + 2] - corners[a + 2]),
      );
    }
    const cut = { ends, node: nodes[triangle] };
    if (!found.get(islands[triangle])?.push(cut)) found.set(islands[triangle], [cut]);
  }
  return found;
}

/** Least x and z, then greatest. */
function boxOf(cuts: Cut[]): number[] {
  const box = [Infinity, Infinity, -Infinity, -Infinity];
  for (const { ends } of cuts) {
    for (let k = 0; k < 2; k++) {
      box[k] = Math.min(box[k], ends[k], ends[k + 2]);
      box[k + 2] = Math.max(box[k + 2], ends[k], ends[k + 2]);
    }
  }
  return box;
}

/** How far along the ray the last cut lies; 0 if it meets none. */
function outermostHit(cuts: Cut[], centre: Vector3, x: number, z: number): number {
  let furthest = 0;
  for (const { ends } of cuts) {
    const before = x * (ends[1] - centre.z) - z * (ends[0] - centre.x);
    const after = x * (ends[3] - centre.z) - z * (ends[2] - centre.x);
    if (before * after > 0 || before === after) continue;
    const share = before / (before - after);
    const hitX = ends[0] + share * (ends[2] - ends[0]) - centre.x;
    const hitZ = ends[1] + share * (ends[3] - ends[1]) - centre.z;
    furthest = Math.max(furthest, hitX * x + hitZ * z);
  }
  return furthest;
}

/** A section's radius in the direction (x, z) from its middle. */
export function radiusTowards({ radii }: Section, x: number, z: number): number {
  const sector = (Math.atan2(z, x) / (2 * Math.PI) + 1) * SECTORS;
  const before = Math.floor(sector);
  return radii[before % SECTORS] * (before + 1 - sector) + radii[(before + 1) % SECTORS] * (sector - before);
}
