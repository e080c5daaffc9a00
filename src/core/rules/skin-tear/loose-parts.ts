import { Box3, Vector3 } from '../../base/algebra.js';
import { lazy } from '../../base/lazy.js';
import { keyedNodesOf } from '../../measure/keyed-nodes.js';
import { type Piece, piecesOf, referenceShapeOf, type Shape, shapeIn, tiesAmong } from '../../measure/patches.js';
import { isHelper, jointOf, longestSide, skinSizeOf } from '../../measure/skin-shape.js';
import { pinningNodesOf } from '../../measure/skin-weights.js';
import { positionAt, restWorld } from '../../motion/kinematics.js';
import { isSureProp } from '../../profile/subject.js';
import { bindPoseOf } from '../../rig/bind-pose.js';
import type { Character } from '../../rig/character.js';
import { referenceOf } from '../../rig/reference-pose.js';
import { drivenNodesOf, grown, sceneryAmong, TOUCHING } from './scenery.js';

// Lengths here are shares of the character's size.

/** A piece that touches nothing sits on what is this near. Stylised heads and hands float. */
const HOVERING = 0.05;
/** A piece this far from its bone is not that bone's. */
const ASTRAY = 0.12;
/** A piece this far from its bone, and from all else that the bone moves, is misplaced however little it swings. */
const REMOTE = 0.3;

/** A piece of surface that sits on the body, and follows something other than the bone that it sits on. */
export interface LoosePart extends Piece {
  /** "unmoved": no clip moves it with the body. "astray": it follows a joint that is elsewhere. */
  kind: 'unmoved' | 'astray';
  /** World matrices of the pose in which it sits there. */
  world: Float64Array;
  /** The nodes whose surface it sits on, the nearest first, each with the world point at which they meet. */
  hosts: { node: number; point: Vector3 }[];
  /** Whether triangles join it to the body, so that it pulls a spike and does not come off. */
  isTied: boolean;
  /** World units from its own bone, if it is remote. It need then sit on nothing. */
  remote?: number;
  /** It is further off than the body is long, and may have been put out of sight. */
  isParked?: boolean;
}

export const loosePartsOf = lazy((character: Character): LoosePart[] => {
  // A wheel turns beside its cart, and leaves nothing behind.
  if (isSureProp(character)) return [];
  const { rig, parts } = character.model;
  const { source } = referenceOf(character);
  const found = loosePartsIn(character, referenceShapeOf(character));
  const inPose = (world: Float64Array): LoosePart[] => loosePartsIn(character, shapeIn(character.model, world));
  // In a pose that the mesh was not bound in, what follows the wrong joint has already left.
  const bound = source === 'motion' ? inPose((bindPoseOf(character.model) ?? { world: restWorld(rig) }).world) : [];
  // A part that loses its parent stays in the pose that the file was saved in.
  const orphans = parts.filter(({ skinning, node }) => !skinning && !drivenNodesOf(character).has(node));
  const saved = source !== 'rest' && orphans.length > 0 ? inPose(restWorld(rig)) : [];
  return [
    ...found,
    ...bound.filter(({ kind }) => kind === 'astray'),
    ...saved.filter(({ part }) => orphans.includes(part)),
  ];
});

function loosePartsIn(character: Character, { world, patches }: Shape): LoosePart[] {
  const size = skinSizeOf(character);
  const helpers = new Set(character.model.parts.filter(isHelper));
  const pieces = piecesOf(
    patches.filter(({ part }) => !helpers.has(part)),
    TOUCHING * size,
  );
  const isUnmoved = unmovedTest(character, world);
  const distanceToBone = boneDistanceTest(character, world);
  const carried = pieces.filter((piece) => !isUnmoved(piece));
  const seated = carried.filter((piece) => distanceToBone(piece) <= ASTRAY * size);
  const tiedTo = tiesAmong(seated);
  const isTied = (piece: Piece): boolean => tiedTo(piece).length > 0;
  const under = (piece: Piece): Piece[] => {
    const [touching, near] = [TOUCHING, HOVERING].map((margin) => {
      const reach = grown(piece.box, margin * size);
      return seated.filter((other) => other.box.intersectsBox(reach));
    });
    return [touching, near].find((found) => found.length > 0) ?? tiedTo(piece);
  };

  const unmoved = pieces.filter(isUnmoved).filter(isPinned);
  const { rig, skins } = character.model;
  const scenery = sceneryAmong(character, unmoved, seated, isTied);
  // A piece is compared with each one that it sits on, at the point where they meet.
  const hostsOf = (piece: Piece): LoosePart['hosts'] => {
    const centre = piece.box.getCenter(new Vector3());
    const hosts = under(piece).map(({ node, box }) => ({
      node,
      point: piece.box.clampPoint(box.clampPoint(centre, new Vector3()), new Vector3()),
    }));
    return hosts.sort((a, b) => a.point.distanceTo(centre) - b.point.distanceTo(centre));
  };
  const leftBehind = unmoved.flatMap((piece): LoosePart[] => {
    const hosts = scenery.has(piece) ? [] : hostsOf(piece);
    return hosts.length > 0 ? [{ ...piece, kind: 'unmoved', world, hosts, isTied: isTied(piece) }] : [];
  });

  const span = longestSide(seated.reduce((all, { box }) => all.union(box), new Box3()));
  const tiedToCarried = tiesAmong(carried);
  const [isSeated, fleshed] = [new Set(seated), new Set(seated.map(({ node }) => jointOf(rig, node)))];
  // In a rig of rigid parts, the node above a part may be anywhere.
  const astray = (skins.length === 0 ? [] : carried).flatMap((piece): LoosePart[] => {
    // What triangles tie to the body cannot come away; if it pulls, edges stretch.
    if (isSeated.has(piece) || tiedToCarried(piece).some((other) => other !== piece)) return [];
    // A joint that moves nothing else, or a node that is keyed from place to place, was made for this piece.
    const isPlaced = !piece.part.skinning && keyedNodesOf(character.model).placed.has(piece.node);
    if (isPlaced || !fleshed.has(jointOf(rig, piece.node))) return [];
    const [hosts, reach] = [hostsOf(piece), grown(piece.box, ASTRAY * size)];
    const isAlone = !seated.some(
      ({ node, box }) => jointOf(rig, node) === jointOf(rig, piece.node) && box.intersectsBox(reach),
    );
    const remote = isAlone && distanceToBone(piece) > REMOTE * size ? distanceToBone(piece) : undefined;
    return hosts.length > 0 || remote
      ? [{ ...piece, kind: 'astray', world, hosts, isTied: false, remote, isParked: (remote ?? 0) > span }]
      : [];
  });
  return [...leftBehind, ...astray];
}

/** Whether its bone alone holds some vertex. Automatic weights give a root much of a foot, which then only stretches. */
function isPinned({ patches, node }: Piece): boolean {
  return [...new Set(patches.map(({ part }) => part))].some((part) => !part.skinning || pinningNodesOf(part).has(node));
}

/** Whether a piece is on a node that nothing drives, other than as that node's own flesh. */
function unmovedTest(character: Character, world: Float64Array): (piece: Piece) => boolean {
  const { rig } = character.model;
  const driven = drivenNodesOf(character);
  // A still joint up in the body has flesh around it. The one that exporters give unweighted vertices is at the origin.
  const isInBody = (node: number): boolean =>
    rig.joints.includes(node) && positionAt(world, node).length() > ASTRAY * skinSizeOf(character);
  const distanceToBone = boneDistanceTest(character, world);
  const isOwnFlesh = (piece: Piece): boolean =>
    isInBody(piece.node) && distanceToBone(piece) < ASTRAY * skinSizeOf(character);
  return (piece) => !driven.has(piece.node) && !isOwnFlesh(piece);
}

/** How far a piece is from its bone: from the joint that turns it, and from the lines to that joint's children. */
function boneDistanceTest(character: Character, world: Float64Array): (piece: Piece) => number {
  const { rig } = character.model;
  const children = rig.names.map((): number[] => []);
  for (const joint of rig.joints) children[rig.parents[joint]]?.push(joint);
  return ({ node, box }) => {
    const joint = jointOf(rig, node);
    const from = positionAt(world, joint);
    const along = children[joint].flatMap((child) =>
      [0.25, 0.5, 0.75, 1].map((share) => from.clone().lerp(positionAt(world, child), share)),
    );
    return [from, ...along].reduce((least, point) => Math.min(least, box.distanceToPoint(point)), Infinity);
  };
}
