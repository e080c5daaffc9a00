import type { GLTF } from '@gltf-transform/core';
import { type AnimationClip, AnimationMixer, Box3, LoopOnce, type Object3D, type Texture, Vector3 } from 'three';
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';

export interface Player {
  scene: Object3D;
  /** For a GLB, by glTF node index. */
  nodes: Object3D[];
  names: string[];
  clips: AnimationClip[];
  /** With no clip, the rest pose. */
  seek(clip: number | undefined, time?: number): void;
  position(node: number | string): Vector3;
  /** The box around every deformed vertex. */
  bounds(): Box3;
}

export interface Playback extends Player {
  json: GLTF.IGLTF;
}

/** Plays a GLB in three.js, the independent reference for poses and vertices. Textures are not loaded. */
export async function playback(glb: Uint8Array): Promise<Playback> {
  const loader = new GLTFLoader().setMeshoptDecoder(MeshoptDecoder);
  for (const name of ['no-textures', 'EXT_texture_webp'])
    loader.register(() => ({ name, loadTexture: () => Promise.resolve(null as unknown as Texture) }));
  const { parser, scene, animations } = await loader.parseAsync(new Uint8Array(glb).buffer, '');
  const nodes: Object3D[] = await parser.getDependencies('node');
  const json: GLTF.IGLTF = parser.json;
  const names = (json.nodes ?? []).map((node) => node.name ?? '');
  return { json, ...playerOf(scene, nodes, names, animations) };
}

export function playerOf(scene: Object3D, nodes: Object3D[], names: string[], animations: AnimationClip[]): Player {
  const mixer = new AnimationMixer(scene);
  const seek = (clip: number | undefined, time = 0): void => {
    mixer.stopAllAction();
    if (clip !== undefined) {
      mixer.clipAction(animations[clip]).reset().setLoop(LoopOnce, 1).play().clampWhenFinished = true;
      mixer.setTime(time);
    }
    for (const top of [scene, ...nodes.filter(({ parent }) => !parent)]) top.updateMatrixWorld(true);
  };
  seek(undefined);
  return {
    scene,
    nodes,
    names,
    clips: animations,
    seek,
    position: (node) =>
      new Vector3().setFromMatrixPosition(nodes[typeof node === 'string' ? names.indexOf(node) : node].matrixWorld),
    bounds: () => new Box3().setFromObject(scene, true),
  };
}
