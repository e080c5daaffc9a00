import { Box3, Matrix4, Vector3 } from '../base/algebra.js';
import { lazy } from '../base/lazy.js';
import { highest } from '../base/series.js';
import { matrixAt } from '../motion/kinematics.js';
import { lineage, type Part } from '../motion/model.js';
import { bodyOf } from '../rig/body.js';
import type { Character } from '../rig/character.js';
import { perFigure } from '../rig/figure.js';
import { jointNamesOf } from '../rig/joint-name.js';
import { SIDES } from '../rig/roles.js';
import { keyedNodesOf } from './keyed-nodes.js';
import { referenceShapeOf } from './patches.js';
import { joinsOf } from './skin-joins.js';
import { isHelper, longestSide, skinBonesOf, skinSizeOf } from './skin-shape.js';

// The things that a body may carry, and what it carries them with.

/** Surface that moves as one with a node. */
export interface Solid {
  node: number;
  /** The part that most of it is in. */
  part: Part;
  /** In the node's space. */
  box: Box3;
}

/** A hand, or a head, which wears a hat and holds a bone. */
export interface Holder {
  node: number;
  isHand: boolean;
  /** The middle of its flesh, in its own space. */
  centre: Vector3;
  /** Of that flesh, in world units. */
  radius: number;
}

export interface Carrying {
  /** What no skin joins to the body, and that hangs on a hand or that some clip moves on its own. What hangs below one is part of it. */
  props: Solid[];
  holders: Holder[];
  /** All other surface. */
  body: Solid[];
}

/** A piece under this share of the character's size is an eye or a spark. */
const LEAST_PROP = 0.04;

const solidsOf = perFigure((character: Character): Solid[] => {
  const { world, patches, points } = referenceShapeOf(character);
  const solids = new Map<number, Solid & { most: number }>();
  const [toNode, point] = [new Matrix4(), new Vector3()];
  for (const { part, node, members } of patches) {
    if (isHelper(part)) continue;
    const solid = solids.get(node) ?? { node, part, box: new Box3(), most: 0 };
    solids.set(node, members.length > solid.most ? Object.assign(solid, { part, most: members.length }) : solid);
    matrixAt(world, node, toNode).invert();
    const placed = points.get(part) as Float64Array;
    for (const vertex of members) solid.box.expandByPoint(point.fromArray(placed, vertex * 3).applyMatrix4(toNode));
  }
  return [...solids.values()];
});

/** The hands, and the head. */
function holderNodesOf({ model: { rig }, roles }: Character): number[][] {
  const names = jointNamesOf(rig);
  const named = (part: string, side?: string): number | undefined =>
    rig.joints.find((joint) => names[joint].part === part && names[joint].side === side && !names[joint].isTool);
  const hands = SIDES.map((side) => roles.joints.get(`${side}Hand`) ?? named('hand', side));
  return [hands, [roles.joints.get('head') ?? named('head')]].map((nodes) =>
    nodes.filter((node) => node !== undefined),
  );
}

export const carryingOf = lazy((character: Character): Carrying => {
  const { model, roles } = character;
  const { rig } = model;
  const [hands, heads] = holderNodesOf(character);
  const nodes = [...hands, ...heads];
  if (nodes.length === 0) return { props: [], holders: [], body: [] };
  const { world } = referenceShapeOf(character);
  const { bones } = skinBonesOf(model);
  const { placed } = keyedNodesOf(model);
  const names = jointNamesOf(rig);
  const worldBox = ({ node, box }: Solid): Box3 => box.clone().applyMatrix4(matrixAt(world, node));

  // The body is its anatomy, and whatever skin joins to that.
  const isAnatomy = (node: number): boolean =>
    rig.joints.includes(node) && names[node].part !== undefined && !names[node].isTool;
  const anchors = [...nodes, ...roles.joints.values(), bodyOf(character).hips, ...rig.joints.filter(isAnatomy)];
  const own = new Set(anchors.flatMap((node) => lineage(rig, node)));
  const joined = joinsOf(model).map((join) => join.bones.map((bone) => bones[bone].node));
  for (let before = 0; before < own.size; ) {
    before = own.size;
    for (const pair of joined) if (pair.some((node) => own.has(node))) for (const node of pair) own.add(node);
  }
  /** The nodes from one up to the body, or to the scene. */
  const branchOf = (node: number): number[] => {
    const above = lineage(rig, node);
    const end = above.findIndex((other) => own.has(other));
    return end < 0 ? above : above.slice(0, end);
  };

  const solids = solidsOf(character);
  // Below a hand with no skin, what is not named may be a finger.
  const skinned = hands.filter((hand) =>
    solids.some(({ node, part }) => part.skinning && own.has(node) && lineage(rig, node).includes(hand)),
  );
  const hangsOnHand = (node: number): boolean => lineage(rig, node).some((above) => skinned.includes(above));
  const free = solids.filter(({ node }) => {
    const branch = branchOf(node);
    return branch.some((above) => placed.has(above)) || (branch.length > 0 && hangsOnHand(node));
  });
  const props = free.filter(
    (solid) =>
      longestSide(worldBox(solid)) > LEAST_PROP * skinSizeOf(character) &&
      !free.some((other) => other !== solid && branchOf(solid.node).includes(other.node)),
  );
  const body = solids.filter((solid) => !free.includes(solid));
  const holders = nodes.flatMap((node): Holder[] => {
    const below = body.filter((solid) => lineage(rig, solid.node).includes(node));
    // What is fixed to a hand that has skin is no part of it.
    const flesh = below.some(({ part }) => part.skinning) ? below.filter((solid) => own.has(solid.node)) : below;
    const box = flesh.reduce((all, solid) => all.union(worldBox(solid)), new Box3());
    const centre = box.getCenter(new Vector3()).applyMatrix4(matrixAt(world, node).invert());
    return box.isEmpty() ? [] : [{ node, isHand: hands.includes(node), centre, radius: longestSide(box) / 2 }];
  });
  return { props: holders.length > 0 ? props : [], holders, body };
});

const [toWorld, toLocal] = [new Matrix4(), new Matrix4()];

export function centreOf({ node, centre }: Holder, world: Float64Array): Vector3 {
  return centre.clone().applyMatrix4(matrixAt(world, node, toWorld));
}

/** The point of a solid's box that is nearest to another, both in world space. */
export function nearestOn({ node, box }: Solid, world: Float64Array, point: Vector3): Vector3 {
  toLocal.copy(matrixAt(world, node, toWorld)).invert();
  const local = point.clone().applyMatrix4(toLocal);
  return box.clampPoint(local, local).applyMatrix4(toWorld);
}

/** World units of air between a holder and a prop. */
export function gapBetween(holder: Holder, prop: Solid, world: Float64Array): number {
  const centre = centreOf(holder, world);
  return Math.max(nearestOn(prop, world, centre).distanceTo(centre) - holder.radius, 0);
}

/** The solid that is nearest to a prop, and the world units between their boxes, by projecting from one to the other. */
export function nearestAmong(
  solids: Solid[],
  prop: Solid,
  world: Float64Array,
): { solid: Solid; gap: number } | undefined {
  const middle = prop.box.getCenter(new Vector3()).applyMatrix4(matrixAt(world, prop.node));
  const gaps = solids.map((solid) => {
    const onProp = nearestOn(prop, world, nearestOn(solid, world, middle));
    return { solid, gap: nearestOn(solid, world, onProp).distanceTo(onProp) };
  });
  return highest(gaps, ({ gap }) => -gap);
}
