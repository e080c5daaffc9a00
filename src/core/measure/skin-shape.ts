import { Box3, Vector3 } from '../base/algebra.js';
import { lazy } from '../base/lazy.js';
import { highest, median } from '../base/series.js';
import { perBody } from '../motion/bodies-seen.js';
import type { Bone } from '../motion/clusters.js';
import { matrixAt, positionAt, restWorld } from '../motion/kinematics.js';
import { lineage, MATRIX, type Model, type Part, type Rig } from '../motion/model.js';
import { poseBones, scaleAt } from '../motion/skinning.js';
import { surfaceOf } from '../motion/surface.js';
import { bodyOf } from '../rig/body.js';
import type { Character } from '../rig/character.js';
import { isControlName, words } from '../rig/names.js';
import { isHumanoid } from '../rig/roles.js';
import { scaleOf, sizeOf } from '../rig/size.js';

/** The bones that some vertex follows, and what is known of them without a clip. */
export interface SkinBones {
  bones: Bone[];
  used: number[];
  firstBones: Map<Part, number>;
  /** Per first bone, world units in one unit of mesh space: the median over that skin's bones, at rest. */
  units: Map<number, number>;
  /** Mesh-to-world matrices at rest, `MATRIX` numbers a bone. */
  rest: Float64Array;
  /** Per bone, a mesh-space box around the vertices that follow it most. */
  boxes: Map<number, Box3>;
}

export const skinBonesOf = perBody((model: Model): SkinBones => {
  const { bones, clusters, firstBones } = surfaceOf(model);
  const bySkin = new Map<number, Set<number>>();
  const boxes = new Map<number, Box3>();
  for (const { part, node, boneSet, box } of clusters) {
    const first = firstBones.get(part) as number;
    const strongest = boneSet.find((bone) => bones[bone].node === node) ?? boneSet[0];
    const extent = new Box3().setFromCenterAndSize(
      new Vector3().fromArray(box),
      new Vector3().fromArray(box, 3).multiplyScalar(2),
    );
    boxes.set(strongest, extent.union(boxes.get(strongest) ?? extent));
    const own = bySkin.get(first) ?? new Set();
    bySkin.set(first, own);
    for (const bone of boneSet) own.add(bone);
  }
  const used = [...bySkin.values()].flatMap((own) => [...own]);
  const rest = poseBones(bones, used, restWorld(model.rig), new Float64Array(bones.length * MATRIX));
  const units = new Map([...bySkin].map(([first, own]) => [first, median([...own].map((at) => scaleAt(rest, at)))]));
  return { bones, used, firstBones, units, rest, boxes };
});

/**
 * The size that the skin's limits are scaled by. The character's own is measured on its deformed mesh, which a broken
 * skin may have blown up or crushed, so it is held to the longest side of the undeformed meshes and of their joints.
 */
export const skinSizeOf = lazy((character: Character): number => {
  if (character.facts.size) return character.facts.size;
  const { rig } = character.model;
  const { firstBones, units } = skinBonesOf(character.model);
  const { clusters, joints, bounds } = bodyOf(character);
  const boxes = new Map<number, Box3>();
  const corner = new Vector3();
  for (const { part, box } of clusters) {
    if (!part.skinning) continue;
    const first = firstBones.get(part) as number;
    const own = boxes.get(first) ?? new Box3();
    boxes.set(first, own);
    for (const sign of [1, -1]) {
      corner.set(box[0] + sign * box[3], box[1] + sign * box[4], box[2] + sign * box[5]);
      own.expandByPoint(corner.multiplyScalar(units.get(first) as number));
    }
  }
  const skeleton = new Box3().setFromPoints(joints.map((joint) => positionAt(restWorld(rig), joint)));
  const rigid = clusters.some(({ part }) => !part.skinning)
    ? [new Box3(new Vector3(...bounds.min), new Vector3(...bounds.max))]
    : [];
  const span = [...boxes.values(), skeleton, ...rigid].reduce((most, box) => Math.max(most, longestSide(box)), 0);
  const size = sizeOf(character).value;
  if (!(span > 0 && span < Infinity)) return size;
  // Spread arms or a tail may make a body twice as long as it is tall.
  return isHumanoid(character.roles) ? Math.min(Math.max(size, span / 2), span) : span;
});

/** What a limit on the skin, written for the reference height, is multiplied by. */
export function skinScaleOf(character: Character): number {
  return (scaleOf(character) * skinSizeOf(character)) / sizeOf(character).value;
}

/** The joint that was nearest to a vertex of a skinned part when the mesh was bound. */
export function hostOf({ model }: Character, part: Part, vertex: number): number {
  const { bones, firstBones } = skinBonesOf(model);
  const first = firstBones.get(part) as number;
  const point = new Vector3().fromArray(part.positions, vertex * 3);
  const own = bones.slice(first, first + (part.skinning?.skin.nodes.length ?? 1));
  return (highest(own, (bone) => -bindPosition(bone).distanceTo(point)) ?? own[0]).node;
}

/** Where a bone's joint was when the mesh was bound, in mesh space. */
export function bindPosition({ inverseBind }: Bone): Vector3 {
  return new Vector3().setFromMatrixPosition(matrixAt(inverseBind, 0).invert());
}

export function longestSide(box: Box3): number {
  return Math.max(...box.getSize(new Vector3()).toArray());
}

/** Named as a shape that an engine collides with, or that an animator grabs, and that no game draws. */
export function isHelper({ name }: Part): boolean {
  return (
    isControlName(name) ||
    words(name).some((word) =>
      /^(hit|hurt)box|^colli[sd]|^(coll?|colonly|convcol|ucx|ubx|trigger|bounds|wgt|widget|cs)$/.test(word),
    )
  );
}

/** The nearest joint at or above a node, or else the node. */
export function jointOf(rig: Rig, node: number): number {
  return lineage(rig, node).find((above) => rig.joints.includes(above)) ?? node;
}
