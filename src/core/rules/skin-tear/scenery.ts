import { Box3 } from '../../base/algebra.js';
import { lazy } from '../../base/lazy.js';
import { keyedNodesOf } from '../../measure/keyed-nodes.js';
import { type Piece, tiesAmong } from '../../measure/patches.js';
import { longestSide, skinSizeOf } from '../../measure/skin-shape.js';
import { lineage, type Part, subtree } from '../../motion/model.js';
import { subjectOf } from '../../profile/subject.js';
import { bodyOf } from '../../rig/body.js';
import type { Character } from '../../rig/character.js';

// Lengths here are shares of the character's size.

/** Boxes this near each other touch. */
export const TOUCHING = 0.015;
/** What reaches down to this height above the soles stands on the floor. */
const FLOOR_BAND = 0.06;
/** A shoe is this much larger than the foot, at most. */
const SHOE_FIT = 0.06;

export function grown(box: Box3, margin: number): Box3 {
  return box.clone().expandByScalar(margin);
}

/** The nodes that go with the body, or that a clip moves. What only carries the whole character about is not one. */
export const drivenNodesOf = lazy((character: Character): Set<number> => {
  const { rig } = character.model;
  const { hips } = bodyOf(character);
  if (hips < 0) return new Set(rig.parents.keys());
  const { moved } = keyedNodesOf(character.model);
  const carriers = new Set(lineage(rig, hips).slice(1));
  const driven = new Set(subtree(rig, hips));
  for (const [node, parent] of rig.parents.entries())
    if (driven.has(parent) || (moved.has(node) && !carriers.has(node))) driven.add(node);
  return driven;
});

function boxesByPart(pieces: Piece[]): Map<Part, Box3> {
  const boxes = new Map<Part, Box3>();
  for (const { part, box } of pieces.flatMap(({ patches }) => patches))
    boxes.set(part, (boxes.get(part) ?? new Box3()).union(box));
  return boxes;
}

/** The unmoved pieces that are meant to stay: those larger than the body, on the floor, or joined to such. */
export function sceneryAmong(
  character: Character,
  unmoved: Piece[],
  body: Piece[],
  isTied: (piece: Piece) => boolean,
): Set<Piece> {
  if (unmoved.length === 0) return new Set();
  const size = skinSizeOf(character);
  const floor = body.reduce((least, { box }) => Math.min(least, box.min.y), Infinity) + FLOOR_BAND * size;
  const feet = body.filter(({ box }) => box.min.y < floor);
  // A plant or a turret grows out of its base, but nothing that walks does.
  const walks = ['humanoid', 'quadruped'].includes(subjectOf(character).value);
  const isFootwear = (piece: Piece): boolean =>
    (walks && isTied(piece)) ||
    feet.some(({ box }) => box.intersectsBox(piece.box) && grown(box, SHOE_FIT * size).containsBox(piece.box));
  // A mesh that was exported twice, once with no skin, fills the same box as the one that moves.
  const [still, moving] = [unmoved, body].map(boxesByPart);
  const isCopy = ({ part }: Piece): boolean => {
    const own = still.get(part) as Box3;
    return [...moving].some(
      ([other, box]) =>
        other !== part && grown(box, TOUCHING * size).containsBox(own) && grown(own, TOUCHING * size).containsBox(box),
    );
  };
  const others = new Set(unmoved.filter((piece) => !isFootwear(piece) && !isCopy(piece)));
  const scenery = new Set([...others].filter(({ box }) => longestSide(box) > size || box.min.y < floor));
  for (const piece of scenery) others.delete(piece);
  const tiedTo = tiesAmong(unmoved);
  for (const piece of scenery) {
    for (const other of tiedTo(piece)) scenery.add(other);
    const reach = grown(piece.box, TOUCHING * size);
    for (const other of others) if (other.box.intersectsBox(reach) && others.delete(other)) scenery.add(other);
  }
  return scenery;
}
