import type { GLTF } from '@gltf-transform/core';
import { Matrix4 } from '../base/algebra.js';
import { lazy } from '../base/lazy.js';
import { median } from '../base/series.js';
import type { Asset } from '../formats/asset.js';
import { GlbEditor } from '../formats/gltf/glb-editor.js';
import { writeAsset } from '../formats/write.js';
import { trackMoves } from '../measure/keys.js';
import { matrixAt, positionAt, restWorld } from '../motion/kinematics.js';
import { lineage, type Model } from '../motion/model.js';
import { bindPoseOf } from '../rig/bind-pose.js';
import { bodyOf } from '../rig/body.js';
import type { Character } from '../rig/character.js';
import { poseSamplesOf } from '../rig/pose-samples.js';

/**
 * The nodes above the hips that may carry root motion, from the top. One that moves about at the height of the hips, as
 * a Biped's does, is the body's own. The clips show which, since a BVH skeleton rests with all of them at the origin.
 */
export const floorNodesOf = lazy((character: Character): number[] => {
  const { model } = character;
  const { hips, joints } = bodyOf(character);
  const isMoved = (node: number): boolean =>
    model.clips.some(({ tracks }) => tracks.some((track) => track.node === node && trackMoves(track)));
  const heightShare = (node: number, world: Float64Array): number => {
    const lowest = Math.min(...joints.map((joint) => positionAt(world, joint).y));
    return (positionAt(world, node).y - lowest) / (positionAt(world, hips).y - lowest) || 0;
  };
  const isHigh = (node: number): boolean =>
    median(poseSamplesOf(model).map(({ world }) => heightShare(node, world))) > 0.5;
  const line = lineage(model.rig, hips).slice(1).reverse();
  const first = line.findIndex((node) => isMoved(node) && isHigh(node));
  return first < 0 ? line : line.slice(0, first);
});

/** The joint that an engine reads root motion from: the skeleton's top one, unless that is the body's own. A VRMA has none. */
export function rootJointOf(character: Character): number | undefined {
  const { joints, isVrma } = character.model.rig;
  return isVrma ? undefined : floorNodesOf(character).find((node) => joints.includes(node));
}

/** The inverse bind matrices of a skin, and one more for a joint that lies where the parent of `top` does. */
function extendedMatrices(model: Model, skin: GLTF.ISkin, top: number): Float32Array | undefined {
  const { rig } = model;
  const isSame = (nodes: Int32Array): boolean =>
    skin.joints.join() === [...nodes].map((node) => rig.sourceIndices[node]).join();
  const { nodes, inverseBind } = model.skins.find((own) => isSame(own.nodes)) ?? {};
  if (!nodes || !inverseBind) return undefined;
  const world = bindPoseOf(model)?.world ?? restWorld(rig);
  const matrices = Array.from(nodes, (_, slot) => matrixAt(inverseBind, slot));
  const slot = Math.max(nodes.indexOf(top), 0);
  const above = rig.parents[top] < 0 ? new Matrix4() : matrixAt(world, rig.parents[top]);
  const added = above.invert().multiply(matrixAt(world, nodes[slot])).multiply(matrices[slot]);
  return Float32Array.from([...matrices, added].flatMap(({ elements }) => [...elements.slice(0, 15), 1]));
}

/**
 * The file as a GLB with a root joint above the character's skeleton. The joint has no transform of its own and comes
 * last in each skin, so every pose, weight and index stays as it is.
 */
export async function addRootJoint(asset: Asset, model: Model, character: Character): Promise<Uint8Array<ArrayBuffer>> {
  const { rig } = character.model;
  const { hips } = bodyOf(character);
  const top = lineage(rig, hips).findLast((node) => rig.joints.includes(node)) ?? hips;
  const parent = rig.parents[top];
  const beside = rig.joints.filter((node) => rig.parents[node] === parent);
  const children = [...new Set([top, ...beside])].map((node) => rig.sourceIndices[node]);
  const own = new Set(rig.joints.map((node) => rig.sourceIndices[node]));

  const editor = new GlbEditor(await writeAsset(asset, model), asset.resources);
  const { nodes = [], scenes = [], skins = [] } = editor.json;
  const root = nodes.length;
  const adopt = (list: number[] = []): number[] => [
    ...new Set(list.map((node) => (children.includes(node) ? root : node))),
  ];
  if (parent >= 0) nodes[rig.sourceIndices[parent]].children = adopt(nodes[rig.sourceIndices[parent]].children);
  else for (const scene of scenes) scene.nodes &&= adopt(scene.nodes);
  let name = 'root';
  while (nodes.some((node) => node.name?.toLowerCase() === name)) name += '_motion';
  nodes.push({ name, children });

  for (const skin of skins.filter(({ joints }) => joints.some((joint) => own.has(joint)))) {
    const matrices = extendedMatrices(model, skin, top);
    if (matrices) skin.inverseBindMatrices = editor.addAccessor(matrices, 'MAT4');
    skin.joints.push(root);
    if (own.has(skin.skeleton ?? -1)) skin.skeleton = root;
  }
  // In a file with no skin, a skin is what marks a joint that no clip moves yet.
  if (skins.length === 0) editor.json.skins = [{ joints: [root, ...own] }];
  return editor.finish();
}
