import { Box3, Vector3 } from '../base/algebra.js';
import { MATRIX, type Model, type Part } from '../motion/model.js';
import { poseBones, skinVertex } from '../motion/skinning.js';
import { topologyOf } from '../motion/topology.js';
import type { Character } from '../rig/character.js';
import { perFigure } from '../rig/figure.js';
import { referenceOf } from '../rig/reference-pose.js';
import { morphedBy } from './morphs.js';
import { skinBonesOf } from './skin-shape.js';

/** More separate pieces than this on one bone are taken as one, which keeps the work linear. */
const MOST_PIECES = 48;

/** The vertices of one island of a part that follow one bone most. */
export interface Patch {
  part: Part;
  island: number;
  /** The node of that bone. */
  node: number;
  /** Its vertices. Copies count once. */
  members: number[];
  /** World space. */
  box: Box3;
}

/** The meshes in one pose. */
export interface Shape {
  world: Float64Array;
  /** Per part, the world position of each used vertex, xyz. */
  points: Map<Part, Float64Array>;
  patches: Patch[];
}

export const referenceShapeOf = perFigure(
  (character: Character): Shape => shapeIn(character.model, referenceOf(character).world),
);

/** With no `weights`, no morph is applied. */
export function shapeIn(model: Model, world: Float64Array, weights?: (part: Part) => ArrayLike<number>): Shape {
  const { bones, used, firstBones } = skinBonesOf(model);
  const matrices = poseBones(bones, used, world, new Float64Array(bones.length * MATRIX));
  const points = new Map<Part, Float64Array>();
  const patches = [...firstBones].flatMap(([part, firstBone]) => {
    const { vertices, islands, strongest } = topologyOf(part);
    const slots = part.skinning?.skin.nodes.length ?? 1;
    const placed = new Float64Array(part.positions.length);
    points.set(part, placed);
    const modelled = weights ? morphedBy(part.positions, part.morphs, weights(part)) : part.positions;
    const own = new Map<number, Patch>();
    const point = new Vector3();
    for (let at = 0; at < vertices.length; at++) {
      const vertex = vertices[at];
      skinVertex(part, vertex, firstBone, matrices, placed, vertex * 3, modelled);
      const key = islands[vertex] * slots + strongest[vertex];
      let patch = own.get(key);
      if (!patch) {
        const { node } = bones[firstBone + strongest[vertex]];
        patch = { part, island: islands[vertex], node, members: [], box: new Box3() };
        own.set(key, patch);
      }
      patch.members.push(vertex);
      patch.box.expandByPoint(point.fromArray(placed, vertex * 3));
    }
    return [...own.values()];
  });
  return { world, points, patches };
}

/** Patches of one bone whose boxes touch each other. */
export interface Piece {
  node: number;
  /** The part that most of it is in. */
  part: Part;
  vertices: number;
  box: Box3;
  patches: Patch[];
}

/** Joins the patches of each bone that are within `margin` of each other, in world units. */
export function piecesOf(patches: Patch[], margin: number): Piece[] {
  const byNode = new Map<number, Piece[]>();
  const reach = new Box3();
  for (const patch of patches) {
    const { node, part, box } = patch;
    const vertices = patch.members.length;
    const pieces = byNode.get(node) ?? [];
    byNode.set(node, pieces);
    const joined: Piece = { node, part, vertices, box: box.clone(), patches: [patch] };
    let largest = vertices;
    for (let at = pieces.length - 1; at >= 0; at--) {
      const other = pieces[at];
      if (pieces.length < MOST_PIECES && !reach.copy(joined.box).expandByScalar(margin).intersectsBox(other.box))
        continue;
      if (other.vertices > largest) joined.part = other.part;
      largest = Math.max(largest, other.vertices);
      joined.vertices += other.vertices;
      joined.box.union(other.box);
      const [few, many] = [joined.patches, other.patches].sort((a, b) => a.length - b.length);
      for (const own of few) many.push(own);
      joined.patches = many;
      pieces.splice(at, 1);
      // The box has grown, and may now reach pieces that it had missed.
      at = pieces.length;
    }
    pieces.push(joined);
  }
  return [...byNode.values()].flat();
}

/** Finds, of `pieces`, those that triangles connect a piece to. */
export function tiesAmong(pieces: Piece[]): (piece: Piece) => Piece[] {
  const byIsland = new Map<Part, Map<number, Set<Piece>>>();
  for (const piece of pieces) {
    for (const { part, island } of piece.patches) {
      const islands = byIsland.get(part) ?? new Map<number, Set<Piece>>();
      byIsland.set(part, islands.set(island, (islands.get(island) ?? new Set()).add(piece)));
    }
  }
  return ({ patches }) => [
    ...new Set(patches.flatMap(({ part, island }) => [...(byIsland.get(part)?.get(island) ?? [])])),
  ];
}
