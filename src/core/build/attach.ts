// Where a mesh with no skin hangs on the body.

import { Box3, Matrix4, Quaternion, Vector3 } from '../base/algebra.js';
import { matrixAt, restWorld } from '../motion/kinematics.js';
import { lineage, type Model, subtree } from '../motion/model.js';
import { storedPoseOf } from '../rig/bind-pose.js';
import { restBoxes } from '../rig/body.js';
import { sizeOf } from '../rig/size.js';
import type { Body } from './body.js';

/** What a rigid part's origin is: the joint that it hangs on, or the body's own origin. */
export type Space = 'joint' | 'body';

/** Shares of the character's size between which a rigid part's own size is believable. */
const [SMALLEST, LARGEST] = [0.015, 4];

/** The top nodes of a part's rigid pieces: each holds a mesh with no skin, and nothing of a skeleton. */
export function rigidTops({ rig, parts, skins }: Model, pairs: Map<number, number>): number[] {
  const jointed = [
    ...pairs.keys(),
    ...skins.flatMap(({ nodes }) => [...nodes]),
    ...parts.flatMap(({ node, skinning }) => (skinning ? node : [])),
  ];
  const ofSkeleton = new Set(jointed.flatMap((node) => lineage(rig, node)));
  const tops = parts.flatMap(({ node, skinning }) =>
    skinning ? [] : (lineage(rig, node).findLast((above) => !ofSkeleton.has(above)) ?? node),
  );
  return [...new Set(tops)];
}

function worldBox({ rig, parts }: Model, tops: number[]): Box3 {
  const nodes = new Set(tops.flatMap((top) => subtree(rig, top)));
  const box = new Box3();
  for (const { node, positions } of parts)
    if (nodes.has(node)) box.union(new Box3().setFromArray(positions).applyMatrix4(matrixAt(restWorld(rig), node)));
  return box;
}

/**
 * From the world of a part that has no skeleton to the space of the joint that it is attached to. Unless `space` is
 * given, it is the one that leaves the part nearer to that joint's own surface.
 */
export function hangOn(
  body: Body,
  joint: number,
  part: Model,
  tops: number[],
  space?: Space,
): { space: Space; matrix: Matrix4 } {
  const world = matrixAt(storedPoseOf(body.model).world, joint);
  const [position, scale] = [new Vector3(), new Vector3()];
  world.decompose(position, new Quaternion(), scale);
  const box = worldBox(part, tops);

  // A hat in metres keeps its size on an armature in centimetres, unless it was plainly made in the joint's own unit.
  const share = box.getSize(new Vector3()).length() / sizeOf(body.character).value;
  const isBelievable = (own: number): boolean => own > SMALLEST && own < LARGEST;
  const isInJointUnit = !isBelievable(share) && isBelievable(share * world.getMaxScaleOnAxis());
  const matrices: Record<Space, Matrix4> = {
    joint: isInJointUnit ? new Matrix4() : new Matrix4().makeScale(1 / Math.abs(scale.x), 1 / scale.y, 1 / scale.z),
    body: world.clone().invert(),
  };

  const surface = restBoxes(body.character).get(joint);
  const middle = surface ? new Vector3(...surface.min).lerp(new Vector3(...surface.max), 0.5) : position;
  const distanceIn = (own: Space): number =>
    box.getCenter(new Vector3()).applyMatrix4(matrices[own]).applyMatrix4(world).distanceTo(middle);
  const chosen = space ?? (distanceIn('body') < distanceIn('joint') ? 'body' : 'joint');
  return { space: chosen, matrix: matrices[chosen] };
}
