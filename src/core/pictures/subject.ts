import { lazy } from '../base/lazy.js';
import { highest } from '../base/series.js';
import type { Finding } from '../gate/report.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import type { Cluster } from '../motion/clusters.js';
import { lineage, type Model, nodeNamed } from '../motion/model.js';
import { type Bounds, emptyBounds, surfaceOf } from '../motion/surface.js';
import { words } from '../rig/names.js';

// Which of a file's meshes a picture is of. The subject grows from the most detailed mesh that the clip moves, by
// whatever stays in touch with it. Colliders, floors and scenery are drawn faintly; what lies far off is left to lie there.

/** The names that engines and their users give to meshes that a player never sees. */
const HELPER =
  /^(col|colonly|convcol|convcolonly|collider|collision|hitbox|hurtbox|trigger|navmesh|bounds|ucx|ubx|usp|ucp|wgt|gizmo)$/;
/** Boxes touch if the gap between them is under this share of the subject's diagonal. */
const TOUCHING = 0.1;
/** What stands still belongs to what moves, as a chest to its lid, while the two are at most this many times as large. */
const STILL_GROWTH = 2.5;
/** What is apart from the subject is framed too, while the two are at most this many times as large. */
const LOOSE_GROWTH = 1.25;
/** A moving mesh with this share of the main one's triangles is a second subject, wherever it is. */
const SECOND_SUBJECT = 0.25;
/** A quad or a box. */
const PLAIN_TRIANGLES = 12;

/** The meshes of one node. */
interface Piece {
  node: number;
  name: string;
  clusters: Cluster[];
  triangles: number;
  isSkinned: boolean;
  /** The nodes that carry or deform it. */
  drivers: Set<number>;
}

/** A piece with its box on each frame. */
type Placed = Piece & { boxes: Bounds[] };

const piecesOf = lazy((model: Model): Piece[] => {
  const { clusters, bones } = surfaceOf(model);
  const byNode = new Map<number, Cluster[]>(model.parts.map(({ node }) => [node, []]));
  for (const cluster of clusters) byNode.get(cluster.part.node)?.push(cluster);
  return [...byNode].flatMap(([node, own]) => {
    const parts = [...new Set(own.map(({ part }) => part))];
    const followed = new Set([node, ...own.flatMap(({ boneSet }) => boneSet.map((bone) => bones[bone].node))]);
    const triangles = parts.reduce((sum, part) => sum + part.triangles, 0);
    const drivers = new Set([...followed].flatMap((bone) => lineage(model.rig, bone)));
    const isSkinned = parts.some(({ skinning }) => skinning);
    return parts.length > 0 ? [{ node, name: parts[0].name, clusters: own, triangles, isSkinned, drivers }] : [];
  });
});

function union(boxes: Bounds[]): Bounds {
  const all = emptyBounds();
  for (const { min, max } of boxes) {
    for (let k = 0; k < 3; k++) {
      all.min[k] = Math.min(all.min[k], min[k]);
      all.max[k] = Math.max(all.max[k], max[k]);
    }
  }
  return all;
}

const boxOf = (pieces: Iterable<Placed>): Bounds => union([...pieces].flatMap(({ boxes }) => boxes));
const diagonal = ({ min, max }: Bounds): number => Math.hypot(...max.map((value, k) => value - min[k]));
const gap = (a: Bounds, b: Bounds): number =>
  Math.max(...a.min.map((min, k) => Math.max(min - b.max[k], b.min[k] - a.max[k])));

function encloses(outer: Bounds, inner: Bounds): boolean {
  const slack = TOUCHING * diagonal(inner);
  return outer.min.every((min, k) => min <= inner.min[k] + slack && outer.max[k] >= inner.max[k] - slack);
}

function place({ character, motion }: SampledClip, poses: { frame: number; world: Float64Array }[]): Placed[] {
  const surface = surfaceOf(character.model);
  const pieces = piecesOf(character.model).map((piece) => ({ ...piece, boxes: poses.map(emptyBounds) }));
  for (const [at, { frame, world }] of poses.entries()) {
    for (let axis = 0; axis < 3; axis++) {
      for (const sign of [1, -1]) {
        surface.pose(world, (node) => motion.weightsAt(node, frame), axis, sign);
        for (const { clusters, boxes } of pieces)
          boxes[at][sign > 0 ? 'min' : 'max'][axis] = sign * surface.least(clusters).value;
      }
    }
  }
  return pieces;
}

/** Those that are named as helpers, and a rigid shell with less detail than the skinned body that it encloses. */
function helpersAmong(pieces: Placed[], { rig }: Model): Placed[] {
  const skinned = pieces.filter(({ isSkinned }) => isSkinned);
  const body = union(skinned.map(({ boxes }) => boxes[0]));
  const detail = skinned.reduce((sum, { triangles }) => sum + triangles, 0);
  const helpers = pieces.filter(
    ({ name, node, isSkinned, triangles, boxes }) =>
      (!isSkinned && words(`${name} ${rig.names[node]}`).some((word) => HELPER.test(word))) ||
      (!isSkinned && triangles < SECOND_SUBJECT * detail && encloses(boxes[0], body)),
  );
  return helpers.length < pieces.length ? helpers : [];
}

/** Adds to `subject` each of `candidates` that touches it on every frame, or touches one that does. */
function gather(subject: Set<Placed>, candidates: Placed[]): void {
  for (let before = -1; before !== subject.size; ) {
    before = subject.size;
    const members = [...subject];
    const boxes = members[0].boxes.map((_, at) => union(members.map((piece) => piece.boxes[at])));
    for (const piece of candidates)
      if (boxes.every((box, at) => gap(box, piece.boxes[at]) <= TOUCHING * diagonal(box))) subject.add(piece);
  }
}

/** The subject's box over `poses`, in their space, and the nodes whose meshes are drawn solid. */
export function findSubject(
  clip: SampledClip,
  poses: { frame: number; world: Float64Array }[],
  findings: Finding[],
): { bounds: Bounds; solid: number[] } {
  const { model } = clip.character;
  const all = place(clip, poses);
  const helpers = new Set(helpersAmong(all, model));
  const pieces = all.filter((piece) => !helpers.has(piece));
  const animated = clip.motion.channels.filter(({ moves }) => moves).map(({ node }) => node);
  const isMoved = ({ drivers }: Piece): boolean => animated.some((node) => drivers.has(node));
  const moving =
    [pieces.filter(isMoved), pieces.filter(({ isSkinned }) => isSkinned), pieces].find(({ length }) => length > 0) ??
    [];
  const main = highest(moving, ({ triangles }) => triangles);
  if (!main) return { bounds: emptyBounds(), solid: [] };

  const subject = new Set(moving.filter(({ triangles }) => triangles >= SECOND_SUBJECT * main.triangles));
  gather(subject, moving);
  const core = boxOf(subject);
  const growth = (piece: Placed): number => diagonal(union([core, ...piece.boxes])) / diagonal(core);
  const isFloor = (piece: Placed): boolean =>
    piece.triangles <= PLAIN_TRIANGLES && diagonal(boxOf([piece])) > diagonal(core);
  const still = new Set(pieces.filter((piece) => !moving.includes(piece)));
  const isScenery = (piece: Placed): boolean => {
    if (!still.has(piece) || piece.isSkinned) return false;
    return growth(piece) > STILL_GROWTH || encloses(boxOf([piece]), core) || (main.isSkinned && isFloor(piece));
  };
  const solid = new Set(pieces.filter((piece) => !isScenery(piece)));
  gather(subject, [...solid]);
  for (const piece of solid) if (growth(piece) <= LOOSE_GROWTH) subject.add(piece);

  // What blocks, or is marked, must be in the picture, however far off it is.
  for (const { severity, mesh, joint, position } of findings) {
    const node = nodeNamed(model.rig, joint);
    const isInSubject = [...subject].some(({ drivers }) => drivers.has(node));
    const isNamed = ({ name, drivers }: Piece): boolean => (mesh ? name === mesh : !isInSubject && drivers.has(node));
    for (const piece of severity === 'error' || (severity === 'warning' && mesh && position)
      ? all.filter(isNamed)
      : []) {
      subject.add(piece);
      solid.add(piece);
    }
  }
  return { bounds: boxOf(subject), solid: [...solid].map(({ node }) => node) };
}
