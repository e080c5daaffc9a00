import { Box3, Vector3 } from '../base/algebra.js';
import { lazy } from '../base/lazy.js';
import { highest } from '../base/series.js';
import { longestSide, type Patch, referenceShapeOf, skinSizeOf } from '../measure/skin-shape.js';
import { positionAt } from '../motion/kinematics.js';
import { lineage, type Part, subtree } from '../motion/model.js';
import { bodyOf } from '../rig/body.js';
import type { Character } from '../rig/character.js';
import { words } from '../rig/names.js';
import { referenceOf, referencePosition } from '../rig/reference-pose.js';
import { keyedNodesOf } from './keyed-nodes.js';

// Lengths here are shares of the character's size, and boxes are those of the reference pose.

/** Boxes this near each other touch. */
const TOUCHING = 0.015;
/** A surface this far from its bone, with nothing of that bone's in between, is not that bone's. */
const ASTRAY = 0.12;
/** A surface this near a joint is around it. */
const AROUND = 0.04;
/** What reaches down to this height above the soles stands on the floor. */
const FLOOR_BAND = 0.06;
/** A shoe is this much larger than the foot, at most. */
const SHOE_FIT = 0.06;
/** More separate pieces than this on one bone are judged as one, which keeps the work linear. */
const MOST_GROUPS = 48;

/** Patches of one bone that touch each other. */
interface Group {
  node: number;
  part: Part;
  vertices: number;
  box: Box3;
  patches: Patch[];
}

/** A piece of surface that sits on the body, and follows something other than the bone that it sits on. */
export interface LoosePart extends Group {
  /** "unmoved": no clip moves it with the body. "astray": it follows a joint that is elsewhere. */
  kind: 'unmoved' | 'astray';
  /** The joints whose surface it sits on, each with the world points at which they are compared. */
  hosts: { node: number; points: Vector3[] }[];
}

export const loosePartsOf = lazy((character: Character): LoosePart[] => {
  const size = skinSizeOf(character);
  const drawn = referenceShapeOf(character).patches.filter(({ part }) => !isCollider(part));
  const groups = groupPatches(drawn, TOUCHING * size);
  const isUnmoved = unmovedTest(character, size);
  const distanceToBone = boneDistanceTest(character);
  const unmoved = groups.filter(isUnmoved);
  const carried = groups.filter((group) => !isUnmoved(group));
  const seated = new Set(carried.filter((group) => distanceToBone(group) <= ASTRAY * size));
  const touching = (group: Group, others: Iterable<Group>): Group[] => {
    const reach = group.box.clone().expandByScalar(TOUCHING * size);
    return [...others].filter(({ box }) => box.intersectsBox(reach));
  };

  const scenery = sceneryAmong(unmoved, seated, size);
  const leftBehind = unmoved.flatMap((group): LoosePart[] => {
    const host = highest(touching(group, seated), ({ box }) => overlap(group.box, box, size));
    if (!host || scenery.has(group)) return [];
    return [{ ...group, kind: 'unmoved', hosts: [{ node: host.node, points: [group.box.min, group.box.max] }] }];
  });
  const isTied = tiedTest(seated);
  const astray = carried.flatMap((group): LoosePart[] => {
    // What triangles tie to the body cannot come away; if it pulls, edges stretch.
    if (seated.has(group) || group.patches.some(isTied)) return [];
    // A joint of its own that is keyed from place to place is a control, and may pivot anywhere.
    const isControl =
      keyedNodesOf(character.model).placed.has(group.node) && ![...seated].some(({ node }) => node === group.node);
    if (isControl) return [];
    const centre = group.box.getCenter(new Vector3());
    const hosts = touching(group, seated).map(({ node, box }) => ({
      node,
      points: [group.box.clampPoint(box.clampPoint(centre, new Vector3()), new Vector3())],
    }));
    return hosts.length > 0 ? [{ ...group, kind: 'astray', hosts }] : [];
  });
  return [...leftBehind, ...astray];
});

function groupPatches(patches: Patch[], margin: number): Group[] {
  const byNode = new Map<number, Group[]>();
  const reach = new Box3();
  for (const patch of patches) {
    const { node, part, vertices, box } = patch;
    const groups = byNode.get(node) ?? [];
    byNode.set(node, groups);
    const joined: Group = { node, part, vertices, box: box.clone(), patches: [patch] };
    let largest = vertices;
    for (let at = groups.length - 1; at >= 0; at--) {
      const other = groups[at];
      if (groups.length < MOST_GROUPS && !reach.copy(joined.box).expandByScalar(margin).intersectsBox(other.box))
        continue;
      if (other.vertices > largest) joined.part = other.part;
      largest = Math.max(largest, other.vertices);
      joined.vertices += other.vertices;
      joined.box.union(other.box);
      const [few, many] = [joined.patches, other.patches].sort((a, b) => a.length - b.length);
      for (const own of few) many.push(own);
      joined.patches = many;
      groups.splice(at, 1);
      // The box has grown, and may now reach groups that it had missed.
      at = groups.length;
    }
    groups.push(joined);
  }
  return [...byNode.values()].flat();
}

/** Named as engines name the shapes that they collide with and do not draw. */
function isCollider({ name }: Part): boolean {
  return words(name).some((word) =>
    /^(hit|hurt)box|^colli[sd]|^(col|colonly|convcol|ucx|ubx|trigger|bounds)$/.test(word),
  );
}

/** Whether a patch is on one island with a patch of these groups. */
function tiedTest(groups: Set<Group>): (patch: Patch) => boolean {
  const islands = new Map<Part, Set<number>>();
  for (const { part, island } of [...groups].flatMap(({ patches }) => patches))
    islands.set(part, (islands.get(part) ?? new Set()).add(island));
  return ({ part, island }) => islands.get(part)?.has(island) ?? false;
}

/** Whether a group is outside the body's joints, and moved by nothing but what carries the whole character. */
function unmovedTest(character: Character, size: number): (group: Group) => boolean {
  const { rig } = character.model;
  const { hips } = bodyOf(character);
  if (hips < 0) return () => false;
  const { moved } = keyedNodesOf(character.model);
  const carriers = new Set(lineage(rig, hips).slice(1));
  const driven = new Set(subtree(rig, hips));
  for (const [node, parent] of rig.parents.entries())
    if (driven.has(parent) || (moved.has(node) && !carriers.has(node))) driven.add(node);
  // A still joint at the top of a chain, such as a pelvis or the base of a tail, has flesh of its own around it.
  const chainTops = new Set(rig.joints.filter((joint) => driven.has(joint)).flatMap((joint) => lineage(rig, joint)));
  const isOwnFlesh = ({ node, box }: Group): boolean =>
    chainTops.has(node) && box.distanceToPoint(referencePosition(character, node)) < AROUND * size;
  return (group) => !driven.has(group.node) && !isOwnFlesh(group);
}

/** How far a group is from its bone: from the joint that turns it, and from the lines to that joint's children. */
function boneDistanceTest(character: Character): (group: Group) => number {
  const { rig } = character.model;
  const { world } = referenceOf(character);
  const isJoint = new Set(rig.joints);
  const children = rig.names.map((): number[] => []);
  for (const joint of rig.joints) children[rig.parents[joint]]?.push(joint);
  return ({ node, box }) => {
    const joint = lineage(rig, node).find((above) => isJoint.has(above)) ?? node;
    const from = positionAt(world, joint);
    const along = children[joint].flatMap((child) =>
      [0.25, 0.5, 0.75, 1].map((share) => from.clone().lerp(positionAt(world, child), share)),
    );
    return [from, ...along].reduce((least, point) => Math.min(least, box.distanceToPoint(point)), Infinity);
  };
}

/** The unmoved groups that are meant to stay: those as large as the body, on the floor, or resting on such. */
function sceneryAmong(unmoved: Group[], body: Set<Group>, size: number): Set<Group> {
  const soles = [...body].reduce((least, { box }) => Math.min(least, box.min.y), Infinity);
  const feet = [...body].filter(({ box }) => box.min.y < soles + FLOOR_BAND * size);
  const isShoe = (box: Box3): boolean =>
    feet.some(
      (foot) =>
        foot.box.intersectsBox(box) &&
        foot.box
          .clone()
          .expandByScalar(SHOE_FIT * size)
          .containsBox(box),
    );
  const scenery = new Set(
    unmoved.filter(({ box }) => longestSide(box) > size || (box.min.y < soles + FLOOR_BAND * size && !isShoe(box))),
  );
  for (const { box } of scenery) {
    const reach = box.clone().expandByScalar(TOUCHING * size);
    for (const other of unmoved) if (other.box.intersectsBox(reach) && !isShoe(other.box)) scenery.add(other);
  }
  return scenery;
}

/** The volume that two boxes share, with a margin so that flat ones count. */
function overlap(a: Box3, b: Box3, size: number): number {
  const shared = a
    .clone()
    .expandByScalar(TOUCHING * size)
    .intersect(b.clone().expandByScalar(TOUCHING * size));
  const { x, y, z } = shared.getSize(new Vector3());
  return x * y * z;
}
