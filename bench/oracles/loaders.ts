import { type AnimationClip, Group, LoadingManager, type Object3D, Texture, type TextureLoader } from 'three';
import { BVHLoader } from 'three/addons/loaders/BVHLoader.js';
import { FBXLoader } from 'three/addons/loaders/FBXLoader.js';
import { type Player, playerOf } from './playback.js';

function playerIn(top: Object3D, clips: AnimationClip[], metres: number): Player {
  const scene = new Group().add(top);
  scene.scale.setScalar(metres);
  const nodes: Object3D[] = [];
  top.traverse((node) => nodes.push(node));
  const names = nodes.map((node): string => node.userData.originalName ?? node.name);
  return playerOf(scene, nodes, names, clips);
}

/** Plays an FBX in three.js, in metres. Its textures have names and no images. */
export function fbxPlayback(bytes: Uint8Array, metres = 0.01): Player {
  // The loader makes an address for each embedded image.
  Object.assign(globalThis, { window: { URL: { createObjectURL: () => 'data:,' } } });
  const noImages = { path: '', setPath: () => noImages, load: () => new Texture() };
  const manager = new LoadingManager().addHandler(/./, noImages as unknown as TextureLoader);
  try {
    const top = new FBXLoader(manager).parse(new Uint8Array(bytes).buffer, '');
    return playerIn(top, top.animations, metres);
  } finally {
    Reflect.deleteProperty(globalThis, 'window');
  }
}

/** Plays a BVH in three.js, in metres. */
export function bvhPlayback(bytes: Uint8Array, metres = 0.01): Player {
  const { skeleton, clip } = new BVHLoader().parse(new TextDecoder().decode(bytes));
  return playerIn(skeleton.bones[0], [clip], metres);
}
