import { Box3, Vector3 } from '../../base/algebra.js';
import { lazy } from '../../base/lazy.js';
import { highest } from '../../base/series.js';
import { keyedNodesOf } from '../../measure/keyed-nodes.js';
import { referenceShapeOf } from '../../measure/patches.js';
import { skinBonesOf } from '../../measure/skin-shape.js';
import { positionAt } from '../../motion/kinematics.js';
import { lineage, type Part } from '../../motion/model.js';
import type { Character } from '../../rig/character.js';
import { referenceOf } from '../../rig/reference-pose.js';

/** Fewer animated joints than this, with no surface, may be the controls of a prop. */
const LEAST_JOINTS = 4;
/** The share of the animated joints that must move no surface. Control rigs come to about half. */
const IDLE_SHARE = 0.75;
/** Within the body, joints with no surface must outnumber the pieces that move by this many to one. */
const BARE_TO_FLESHED = 2;
/** The share of all vertices that the rigid body must hold; the rest may be eyes and weapons on joints. */
const BODY_SHARE = 0.4;
/** Files of clips often carry a box or a triangle, only so that importers see a skeleton. */
const PLACEHOLDER_VERTICES = 30;

/** A body that stays in one piece while the skeleton that it was made for performs. */
export interface UnboundMesh {
  part: Part;
  /** The one node that it follows. */
  node: number;
  /** Animated joints that move no surface. */
  joints: number[];
  /** Its middle in the reference pose, in world space. */
  centre: Vector3;
}

export const unboundMeshOf = lazy((character: Character): UnboundMesh | undefined => {
  const { model } = character;
  const { rig } = model;
  const { bones, used } = skinBonesOf(model);
  const { moved } = keyedNodesOf(model);
  const followed = new Set(used.map((bone) => bones[bone].node));
  const shown = new Set([...followed].flatMap((node) => lineage(rig, node)));
  const animated = [...moved].filter((node) => rig.parents[node] >= 0);
  const idle = animated.filter((node) => !shown.has(node));
  if (idle.length < LEAST_JOINTS) return undefined;

  // All that hangs below one animated node, or below none, moves as one piece.
  const pieces = new Map<number, { part: Part; node: number; vertices: number; box: Box3 }>();
  const bending = new Set<Part>();
  const movers = new Map<Part, number>();
  const { patches } = referenceShapeOf(character);
  for (const { part, node, members, box } of patches) {
    const mover = lineage(rig, node).find((above) => moved.has(above)) ?? -1;
    if ((movers.get(part) ?? mover) !== mover) bending.add(part);
    movers.set(part, mover);
    const piece = pieces.get(mover) ?? { part, node, vertices: 0, box: new Box3() };
    pieces.set(mover, piece);
    if (part.triangles > piece.part.triangles) Object.assign(piece, { part, node });
    piece.vertices += members.length;
    piece.box.union(box);
  }
  const body = highest(pieces.values(), ({ vertices }) => vertices);
  const all = patches.reduce((sum, { members }) => sum + members.length, 0);
  if (!body || bending.has(body.part) || body.vertices < Math.max(BODY_SHARE * all, PLACEHOLDER_VERTICES))
    return undefined;

  const { world } = referenceOf(character);
  const carrying = new Set([...followed].flatMap((node) => [node, rig.parents[node]]));
  const bare = animated.filter((joint) => !carrying.has(joint) && body.box.containsPoint(positionAt(world, joint)));
  // With nothing else that moves, it need not even stand where the skeleton does, as after a change of unit or axis.
  const isAlone = pieces.size === 1 && idle.length >= IDLE_SHARE * animated.length;
  const fills = bare.length >= Math.max(LEAST_JOINTS, BARE_TO_FLESHED * pieces.size);
  if (!isAlone && !fills) return undefined;
  return { part: body.part, node: body.node, joints: idle, centre: body.box.getCenter(new Vector3()) };
});
