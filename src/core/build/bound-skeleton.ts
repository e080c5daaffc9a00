import type { Matrix4 } from '../base/algebra.js';
import { highest } from '../base/series.js';
import { IDENTITY, matrixAt } from '../motion/kinematics.js';
import { lineage, type Model, type Rig, type Skin } from '../motion/model.js';
import { storedPoseOf } from '../rig/bind-pose.js';

/** Where a file's nodes stood when its meshes were bound, in the space of those meshes' vertices. */
export interface BoundSkeleton {
  rig: Rig;
  /** From a node's space to the meshes' space. Each call gives a new matrix. */
  matrixOf(node: number): Matrix4;
  /** From the meshes' space to the world. */
  toWorld: Matrix4;
}

/** The sum of the weights on each slot of a skin that some vertex follows. */
export function slotWeights({ parts }: Model, skin: Skin): Map<number, number> {
  const sums = new Map<number, number>();
  for (const { skinning } of parts) {
    if (skinning?.skin !== skin) continue;
    const { slots, weights } = skinning;
    for (const [at, weight] of weights.entries())
      if (weight > 0) sums.set(slots[at], (sums.get(slots[at]) ?? 0) + weight);
  }
  return sums;
}

/** With no skin, the meshes' space is the world. A node outside the skin stands as it does against the joint above it. */
export function boundSkeleton(model: Model, skin?: Skin): BoundSkeleton {
  const { rig } = model;
  const { world } = storedPoseOf(model);
  const inverseBinds = new Map(
    [...(skin?.nodes ?? [])]
      .map((node, slot): [number, Matrix4] => [
        node,
        skin?.inverseBind ? matrixAt(skin.inverseBind, slot) : matrixAt(IDENTITY, 0),
      ])
      .filter(([, matrix]) => Math.abs(matrix.determinant()) > 0),
  );
  const toWorldBy = (joint: number): Matrix4 => {
    const inverseBind = inverseBinds.get(joint);
    return inverseBind ? matrixAt(world, joint).multiply(inverseBind) : matrixAt(IDENTITY, 0);
  };
  // Exporters leave nonsense in the slots that nothing follows, so the heaviest one tells where the meshes stand.
  const heaviest = skin?.nodes[highest(slotWeights(model, skin), ([, weight]) => weight)?.[0] ?? skin.nodes.length - 1];
  const matrixOf = (node: number): Matrix4 => {
    const joint = lineage(rig, node).find((above) => inverseBinds.has(above)) ?? heaviest ?? -1;
    return inverseBinds.get(node)?.clone().invert() ?? toWorldBy(joint).invert().multiply(matrixAt(world, node));
  };
  return { rig, matrixOf, toWorld: toWorldBy(heaviest ?? -1) };
}
