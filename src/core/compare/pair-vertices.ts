import { sameKeys } from '../motion/interpolate.js';
import type { Model, Part } from '../motion/model.js';
import { PosedSurface } from '../motion/posed-surface.js';
import { storedPoseOf } from '../rig/bind-pose.js';
import type { Pairing } from './pairing.js';

/** Quantizing moves a vertex by less than this share of the body's height. */
const SAME_PLACE = 1e-3;
/** Of the vertices in one cell of the grid, only so many are looked at. A collapsed mesh has them all in one. */
const MOST_IN_CELL = 64;

/** The vertices of an earlier part, each with its later self. */
export interface PairedPart {
  part: Part;
  /** Per vertex: the later model's part, or -1 if no vertex is in its place; and the vertex of that part. */
  parts: Int32Array;
  vertices: Uint32Array;
  /** Per vertex, the share of its weight that has gone to other joints. */
  reweighted: Float32Array;
  /** The later part has the very same positions. */
  isKept: boolean;
}

/** Calls `visit` with each node that a vertex follows, and its share. */
export function forInfluences(
  { skinning, node }: Part,
  vertex: number,
  visit: (node: number, share: number) => void,
): void {
  if (!skinning) {
    visit(node, 1);
    return;
  }
  const { width, weights, slots, skin } = skinning;
  let sum = 0;
  for (let at = vertex * width; at < (vertex + 1) * width; at++) sum += weights[at];
  for (let at = vertex * width; at < (vertex + 1) * width; at++)
    if (weights[at] > 0) visit(skin.nodes[slots[at]], weights[at] / sum);
}

function reweighted(old: Part, from: number, now: Part, to: number, nodes: Map<number, number>): number {
  let shared = 0;
  forInfluences(old, from, (node, share) => {
    const successor = nodes.get(node);
    forInfluences(now, to, (other, own) => {
      if (other === successor) shared += Math.min(share, own);
    });
  });
  return 1 - shared;
}

/** Per part, the world positions of its vertices in the pose that it was bound in. */
function boundPositions(model: Model): Float64Array[] {
  const surface = new PosedSurface(model).pose(storedPoseOf(model).world, () => []);
  return model.parts.map((part) => surface.positions(part));
}

/** Per vertex, the mean way that morph targets move it, in shares of the mesh's furthest. It tells lips apart. */
function morphMarks({ morphs, positions }: Part): Float32Array {
  const marks = new Float32Array(positions.length / 3);
  for (const offsets of morphs)
    for (let at = 0; offsets && at < offsets.length; at++) marks[Math.floor(at / 3)] += offsets[at] ** 2;
  const most = marks.reduce((top, mark) => Math.max(top, mark), 0) || 1;
  return marks.map((mark) => Math.sqrt(mark / most));
}

/** Finds a model's vertices by their place. */
class Grid {
  readonly #cells = new Map<number, number[]>();
  readonly #positions: Float64Array[];
  readonly #reach: number;

  constructor(positions: Float64Array[], reach: number) {
    this.#positions = positions;
    this.#reach = reach;
    for (const [part, own] of positions.entries()) {
      for (let at = 0; at < own.length; at += 3) {
        const key = Grid.#key(this.#cell(own[at]), this.#cell(own[at + 1]), this.#cell(own[at + 2]));
        const cell = this.#cells.get(key);
        if (!cell) this.#cells.set(key, [part, at / 3]);
        else if (cell.length < 2 * MOST_IN_CELL) cell.push(part, at / 3);
      }
    }
  }

  static #key(x: number, y: number, z: number): number {
    return (Math.imul(x, 73856093) ^ Math.imul(y, 19349663) ^ Math.imul(z, 83492791)) >> 1;
  }

  #cell(value: number): number {
    return Math.floor(value / (2 * this.#reach));
  }

  /** Visits the vertices within reach of point `vertex` of `points`, with their distance as a share of the reach. */
  near(points: Float64Array, vertex: number, visit: (part: number, vertex: number, gap: number) => void): void {
    const [x, y, z] = [points[vertex * 3], points[vertex * 3 + 1], points[vertex * 3 + 2]];
    const [i, j, k] = [x, y, z].map((value) => this.#cell(value - this.#reach));
    for (let corner = 0; corner < 8; corner++) {
      const cell = this.#cells.get(Grid.#key(i + (corner & 1), j + ((corner >> 1) & 1), k + (corner >> 2)));
      for (let at = 0; cell && at < cell.length; at += 2) {
        const [own, from] = [this.#positions[cell[at]], cell[at + 1] * 3];
        const gap = Math.sqrt((own[from] - x) ** 2 + (own[from + 1] - y) ** 2 + (own[from + 2] - z) ** 2) / this.#reach;
        if (gap <= 1) visit(cell[at], cell[at + 1], gap);
      }
    }
  }
}

export interface PairedVertices {
  paired: PairedPart[];
  /** Per later part, how many of its vertices are where the earlier model had none. */
  fresh: number[];
}

/**
 * Pairs vertices by number where a part's positions are unchanged, and else by their place in the bound pose. Of several
 * in one place, as on a seam, the one whose weights and morphs are most alike is taken.
 */
export function pairVertices({ before, after, nodes, size }: Pairing): PairedVertices {
  const free = new Set(after.parts.keys());
  const kept = before.parts.map((part) => {
    const twins = [...free].filter((at) => sameKeys(part.positions, after.parts[at].positions));
    const twin = twins.find((at) => after.parts[at].node === nodes.get(part.node)) ?? twins.at(0);
    return twin !== undefined && free.delete(twin) ? twin : -1;
  });
  const isRemade = free.size > 0 || kept.includes(-1);
  const [oldPlaces, places] = [before, after].map((model) => (isRemade ? boundPositions(model) : []));
  const [oldGrid, grid] = [oldPlaces, places].map((own) => new Grid(own, SAME_PLACE * size));
  const marks = isRemade ? after.parts.map(morphMarks) : [];

  const paired = before.parts.map((part, index): PairedPart => {
    const count = part.positions.length / 3;
    const own = {
      part,
      parts: new Int32Array(count).fill(kept[index]),
      vertices: new Uint32Array(count).map((_, at) => at),
      reweighted: new Float32Array(count),
      isKept: kept[index] >= 0,
    };
    const oldMarks = own.isKept ? [] : morphMarks(part);
    for (let vertex = 0; vertex < count; vertex++) {
      if (own.isKept) {
        own.reweighted[vertex] = reweighted(part, vertex, after.parts[kept[index]], vertex, nodes);
        continue;
      }
      let least = Infinity;
      grid.near(oldPlaces[index], vertex, (other, to, gap) => {
        const share = reweighted(part, vertex, after.parts[other], to, nodes);
        const isElsewhere = after.parts[other].node !== nodes.get(part.node);
        const cost = share + 0.1 * (gap + Math.abs(oldMarks[vertex] - marks[other][to]) + Number(isElsewhere));
        if (!(cost < least)) return;
        least = cost;
        [own.parts[vertex], own.vertices[vertex], own.reweighted[vertex]] = [other, to, share];
      });
    }
    return own;
  });
  const fresh = after.parts.map(({ positions }, index) => {
    let count = 0;
    for (let vertex = 0; free.has(index) && vertex < positions.length / 3; vertex++) {
      let isKnown = false;
      oldGrid.near(places[index], vertex, () => {
        isKnown = true;
      });
      if (!isKnown) count++;
    }
    return count;
  });
  return { paired, fresh };
}
