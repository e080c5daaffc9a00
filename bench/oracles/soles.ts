import { type Object3D, SkinnedMesh, Vector3 } from 'three';
import type { Playback } from './playback.js';

/**
 * Makes a function that gives the height of a foot's sole in the player's current pose: of the lowest vertex that
 * mostly follows the foot, or without a mesh, how far the lower of its ankle and ball has risen from rest.
 */
export function soleHeight(player: Playback, foot: Object3D, ball: Object3D): () => number {
  const joints = foot.getObjectsByProperty('isObject3D', true);
  const vertices = player.scene.getObjectsByProperty('isSkinnedMesh', true).flatMap((mesh) => {
    if (!(mesh instanceof SkinnedMesh)) return [];
    const { skinIndex, skinWeight } = mesh.geometry.attributes;
    const share = (at: number): number =>
      [0, 1, 2, 3].reduce(
        (sum, k) =>
          sum +
          (joints.includes(mesh.skeleton.bones[skinIndex.getComponent(at, k)]) ? skinWeight.getComponent(at, k) : 0),
        0,
      );
    return Array.from({ length: skinIndex.count }, (_, at) => ({ mesh, at })).filter(({ at }) => share(at) > 0.5);
  });
  const point = new Vector3();
  if (vertices.length > 0)
    return () => Math.min(...vertices.map(({ mesh, at }) => mesh.localToWorld(mesh.getVertexPosition(at, point)).y));
  player.seek(undefined);
  const rests = [foot, ball].map((joint) => joint.getWorldPosition(point).y);
  return () => Math.min(...[foot, ball].map((joint, at) => joint.getWorldPosition(point).y - rests[at]));
}
