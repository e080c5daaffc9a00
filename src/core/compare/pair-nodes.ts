import { groupBy } from '../base/group.js';
import { highest } from '../base/series.js';
import { positionAt } from '../motion/kinematics.js';
import { lineage, type Model } from '../motion/model.js';
import { storedPoseOf } from '../rig/bind-pose.js';
import { pairByName } from '../rig/pair-joints.js';

/** A renamed node is within this share of the body's height of where it was. */
const SAME_PLACE = 0.01;

/** What the reader calls a node that has no name. The number changes with the order of the nodes. */
export const isUnnamed = (name: string): boolean => /^node \d+$/.test(name);

/**
 * Each earlier node's later self: by its name and its parent's, by its name, by its name without what exporters add,
 * and last by its place under the same parent. `size` is the body's height.
 */
export function pairNodes(before: Model, after: Model, size: number): Map<number, number> {
  const pairs = new Map<number, number>();
  const free = new Set(after.rig.names.keys());
  const pair = (from: number, to: number | undefined): void => {
    if (to !== undefined && !pairs.has(from) && free.delete(to)) pairs.set(from, to);
  };
  const [oldMeshes, meshes] = [before, after].map(({ parts }) => new Set(parts.map(({ node }) => node)));
  const keys: ((model: Model, node: number) => string)[] = [
    ({ rig }, node) => JSON.stringify([rig.names[node], rig.names[rig.parents[node]]]),
    // A mesh often has the name of the joint that carries it.
    (model, node) => JSON.stringify([model.rig.names[node], (model === before ? oldMeshes : meshes).has(node)]),
    ({ rig }, node) => rig.names[node],
  ];
  for (const keyOf of keys) {
    const byKey = groupBy(free, (node) => keyOf(after, node));
    for (const [node, name] of before.rig.names.entries())
      if (!pairs.has(node) && !isUnnamed(name)) pair(node, byKey.get(keyOf(before, node))?.shift());
  }
  if (before.rig.joints.some((joint) => !pairs.has(joint)))
    for (const [from, to] of pairByName(before, after)) if (!isUnnamed(before.rig.names[from])) pair(from, to);

  const [oldWorld, world] = [before, after].map((model) => storedPoseOf(model).world);
  const [oldJoints, joints] = [before, after].map(({ rig }) => new Set(rig.joints));
  for (const node of before.rig.names.keys()) {
    if (pairs.has(node)) continue;
    const parent = pairs.get(lineage(before.rig, node).find((above) => pairs.has(above)) ?? -1);
    const place = positionAt(oldWorld, node);
    const gap = (other: number): number => positionAt(world, other).distanceTo(place);
    const isAlike = (other: number): boolean =>
      meshes.has(other) === oldMeshes.has(node) &&
      joints.has(other) === oldJoints.has(node) &&
      gap(other) <= SAME_PLACE * size &&
      lineage(after.rig, other).find((above) => !free.has(above)) === parent;
    pair(
      node,
      highest([...free].filter(isAlike), (other) => -gap(other)),
    );
  }
  // Unnamed joints that have moved are known only by their number.
  for (const [node, name] of before.rig.names.entries())
    if (isUnnamed(name) && oldJoints.has(node)) pair(node, after.rig.names.indexOf(name));
  return pairs;
}
