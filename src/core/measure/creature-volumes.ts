import { Box3, Vector3 } from '../base/algebra.js';
import { lazy } from '../base/lazy.js';
import { highest, median } from '../base/series.js';
import { lineage } from '../motion/model.js';
import { bodyOf } from '../rig/body.js';
import type { Character } from '../rig/character.js';
import { limbsOf } from '../rig/limbs.js';
import { backboneOf } from '../rig/shape-joints.js';
import { reachOf } from '../rig/size.js';
import { cutVolumes, fleshOf, type Volume } from './body-volumes.js';
import { frameAlong } from './sections.js';

const SECTIONS = 8;
/** A branch that reaches less than this share of the character's size is an ear, a fin or the like. */
const LEAST_PART = 0.15;

/** A head, a limb or a tail: a branch that leaves the trunk. */
export interface Branch {
  name: 'head' | 'limb' | 'part';
  /** Its nodes whose flesh is clear of the trunk's box in the reference pose. */
  nodes: number[];
}

/** Half of a box's middle dimension. */
export const radiusOf = (box: Box3): number => median(box.getSize(new Vector3()).toArray()) / 2;

/** The trunk of a body with no roles, which is what its limbs hang from, and the branches that leave it. */
export const trunkOf = lazy((character: Character): { volume?: Volume; branches: Branch[] } => {
  const { rig } = character.model;
  const { hips, drivers } = bodyOf(character);
  const flesh = fleshOf(character);
  const tops = limbsOf(character).map(({ chain }) => chain[0]);
  const spine = new Set([hips, ...tops.map((top) => rig.parents[top])].flatMap((node) => lineage(rig, node)));
  const box = [...spine].reduce((sum, node) => sum.union(flesh.get(node) ?? sum), new Box3());
  if (box.isEmpty()) return { branches: [] };

  const branches = new Map<number, number[]>();
  const cuttingOf = rig.names.map((_, node) => (spine.has(node) ? 0 : -1));
  for (const [node, own] of flesh) {
    const top = lineage(rig, node).findLast((above) => !spine.has(above));
    if (top === undefined || !drivers.has(node)) continue;
    const gap = box.distanceToPoint(own.getCenter(new Vector3()));
    if (gap > radiusOf(own)) branches.set(top, [...(branches.get(top) ?? []), node]);
    // A belly or a ribcage may have a joint of its own.
    else if (
      gap === 0 &&
      node === top &&
      !tops.includes(top) &&
      !rig.parents.some((parent, child) => parent === node && flesh.has(child))
    )
      cuttingOf[node] = 0;
  }
  const [centre, size] = [box.getCenter(new Vector3()), box.getSize(new Vector3())];
  const along = new Vector3().setComponent(highest([0, 1, 2], (axis) => size.getComponent(axis)) ?? 1, 1);
  const frame = frameAlong(centre, along.add(centre));
  const [volume] = cutVolumes(character, [{ name: 'trunk', joint: hips, frame, sections: SECTIONS }], cuttingOf);
  const nameOf = (top: number): Branch['name'] =>
    tops.includes(top) ? 'limb' : backboneOf(character).has(top) ? 'head' : 'part';
  return {
    volume,
    branches: [...branches]
      .filter(([top]) => reachOf(character)[top] > LEAST_PART)
      .map(([top, nodes]) => ({ name: nameOf(top), nodes })),
  };
});
