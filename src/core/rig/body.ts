import { highest } from '../base/series.js';
import type { Cluster } from '../motion/clusters.js';
import { commonAncestor, lineage, type Part } from '../motion/model.js';
import { type Bounds, emptyBounds, growByNodes, surfaceOf } from '../motion/surface.js';
import type { Character } from './character.js';
import { perFigure } from './figure.js';
import { jointNamesOf } from './joint-name.js';
import { isControlName, isPropName } from './names.js';
import { referenceOf, referencePosition } from './reference-pose.js';
import { SIDES } from './roles.js';
import { skeletonsOf } from './skeleton.js';

/** The hips carry at least this share of a body’s joints; the rest may be IK feet on the root. */
const CARRIED_BY_HIPS = 0.85;

/** A share of the skeleton's longest side. A chibi's head is half of that. */
const LONGEST_LEAF = 0.75;

/** The character itself, without what it carries and the controls that animate it. */
export interface Body {
  /** Empty when the file has no mesh. */
  clusters: Cluster[];
  /** Names of the meshes that are not part of the body. */
  props: string[];
  /** Joints that the surface follows, or without a mesh, joints that look anatomical. */
  joints: number[];
  /** Those joints and everything above them: the nodes whose motion shows. */
  drivers: Set<number>;
  /** The joint that carries the body, or -1 if nothing is jointed. */
  hips: number;
  /** World box at rest. */
  bounds: Bounds;
}

export const bodyOf = perFigure((character: Character): Body => {
  const { model, roles } = character;
  const { rig } = model;
  const props = findProps(character);
  const surface = surfaceOf(model);
  const clusters = surface.clusters.filter(({ part }) => !props.has(part));
  const isJoint = new Set(rig.joints);
  const nearestJoint = (node: number): number => lineage(rig, node).find((above) => isJoint.has(above)) ?? node;
  const followed = new Set(clusters.flatMap(({ boneSet }) => boneSet.map((bone) => surface.bones[bone].node)));
  const joints = [...new Set(clusters.length > 0 ? [...followed].map(nearestJoint) : anatomicalJoints(character))].sort(
    (a, b) => a - b,
  );
  const bounds =
    clusters.length > 0
      ? surface.grow(emptyBounds(), referenceOf(character).world, undefined, clusters)
      : growByNodes(emptyBounds(), referenceOf(character).world, joints);
  return {
    clusters,
    props: [...new Set([...props].map(({ name }) => name))],
    joints,
    drivers: new Set([...joints, ...followed].flatMap((joint) => lineage(rig, joint))),
    hips: roles.joints.get('hips') ?? findHips(character, joints),
    bounds,
  };
});

/** Whether a mesh is clear of the skeleton and of the origin, about which a wrong unit or axis would have moved it. */
function standsApart(character: Character, part: Part): boolean {
  const { world } = referenceOf(character);
  const surface = surfaceOf(character.model);
  const own = surface.clusters.filter((cluster) => cluster.part === part);
  const mesh = surface.grow(emptyBounds(), world, undefined, own);
  const { min, max } = growByNodes(emptyBounds(), world, character.model.rig.joints);
  return [0, 2].some((axis) => mesh.min[axis] > Math.max(max[axis], 0) || mesh.max[axis] < Math.min(min[axis], 0));
}

function findProps(character: Character): Set<Part> {
  const { model, roles, facts } = character;
  const { rig, parts } = model;
  if (facts.isProp) return new Set(parts.filter(({ name }) => facts.isProp?.(name)));
  const isJoint = new Set(rig.joints);
  const hands = SIDES.map((side) => roles.joints.get(`${side}Hand`));
  const weighted = new Set(surfaceOf(model).clusters.flatMap(({ part, node }) => (part.skinning ? [node] : [])));
  const props = parts.filter(({ name, node, skinning }) => {
    if (isPropName(name)) return true;
    if (skinning) return false;
    const above = lineage(rig, node).filter((joint) => isJoint.has(joint));
    // Scenery hangs on no joint. A rigid part on a hand is a held object if the hand has skin of its own.
    const skinnedHand =
      above.some((joint) => hands.includes(joint)) && above.slice(0, 3).some((joint) => weighted.has(joint));
    return (
      (above.length === 0 && isJoint.size > 0) || skinnedHand || above.some((joint) => isPropName(rig.names[joint]))
    );
  });
  if (props.length < parts.length) return new Set(props);
  // With nothing else to be the body, a mesh where the skeleton stands is a body that has lost its skin.
  const isScenery = (part: Part): boolean =>
    !part.skinning && !lineage(rig, part.node).some((node) => isJoint.has(node));
  return new Set(isJoint.size > 0 ? props.filter((part) => isScenery(part) && standsApart(character, part)) : []);
}

function anatomicalJoints(character: Character): number[] {
  const { model, roles } = character;
  const { rig } = model;
  const hips = roles.joints.get('hips');
  const named = new Set(roles.joints.values());
  const isJoint = new Set(rig.joints);
  const isTool = (node: number): boolean =>
    isJoint.has(node) && (isControlName(rig.names[node]) || isPropName(rig.names[node]));
  // Blender adds a leaf to each chain, and under a scaled armature makes it a hundred times too long.
  const isLeaf = (joint: number): boolean => jointNamesOf(rig)[joint].isEnd;
  const { min, max } = growByNodes(
    emptyBounds(),
    referenceOf(character).world,
    rig.joints.filter((joint) => !isLeaf(joint)),
  );
  const span = Math.max(...max.map((value, axis) => value - min[axis]));
  const isOverlong = (joint: number): boolean =>
    isLeaf(joint) &&
    rig.parents[joint] >= 0 &&
    span > 0 &&
    referencePosition(character, joint).distanceTo(referencePosition(character, rig.parents[joint])) >
      LONGEST_LEAF * span;
  return rig.joints.filter((joint) => {
    const above = lineage(rig, joint);
    if (above.some(isOverlong)) return false;
    const anchor = above.findIndex((node) => named.has(node));
    if (hips !== undefined) return anchor >= 0 && !above.slice(0, anchor).some(isTool);
    // A top joint at the origin only carries the skeleton about.
    const isCarrier =
      !above.slice(1).some((node) => isJoint.has(node)) &&
      referencePosition(character, joint).lengthSq() === 0 &&
      rig.joints.length > 2;
    return !isCarrier && !above.some(isTool);
  });
}

/** The lowest joint that still has most of the body under it. */
function findHips({ model }: Character, joints: number[]): number {
  const { rig } = model;
  const main = new Set(skeletonsOf(model)[0]?.nodes);
  const own = joints.filter((joint) => main.has(joint));
  const below = new Map<number, number>();
  for (const joint of own) for (const node of lineage(rig, joint)) below.set(node, (below.get(node) ?? 0) + 1);
  const carriers = [...below].filter(([node, count]) => main.has(node) && count >= CARRIED_BY_HIPS * own.length);
  return highest(carriers, ([node]) => node)?.[0] ?? own[0] ?? commonAncestor(rig, joints);
}

/** The world box, at rest, of the surface that each node is the strongest influence on. */
export const restBoxes = perFigure((character: Character): Map<number, Bounds> => {
  const boxes = new Map<number, Bounds>();
  const surface = surfaceOf(character.model);
  for (let axis = 0; axis < 3; axis++) {
    for (const sign of [1, -1]) {
      surface.pose(referenceOf(character).world, undefined, axis, sign);
      for (const cluster of bodyOf(character).clusters) {
        const box = boxes.get(cluster.node) ?? emptyBounds();
        const side = sign > 0 ? box.min : box.max;
        side[axis] = sign * Math.min(sign * side[axis], surface.least([], cluster).value);
        boxes.set(cluster.node, box);
      }
    }
  }
  return boxes;
});

/** The nodes to move in order to move the whole character: its top joints. */
export function rootsOf(character: Character): number[] {
  const { rig } = character.model;
  const isJoint = new Set(rig.joints);
  return [
    ...new Set(
      bodyOf(character).joints.map((joint) => lineage(rig, joint).findLast((node) => isJoint.has(node)) ?? joint),
    ),
  ];
}
