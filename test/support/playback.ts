import { AnimationMixer, Box3, LoopOnce, Vector3 } from 'three';
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';

/** Plays a GLB in three.js, the independent reference for poses and vertices. Textures are not loaded. */
export async function playback(glb: Uint8Array) {
  const loader = new GLTFLoader().setMeshoptDecoder(MeshoptDecoder);
  loader.register(() => ({ name: 'no-textures', loadTexture: () => Promise.resolve(null) }));
  const gltf = await loader.parseAsync(new Uint8Array(glb).buffer, '');
  const nodes = await gltf.parser.getDependencies('node');
  const names: string[] = (gltf.parser.json.nodes ?? []).map((node) => node.name ?? '');
  const mixer = new AnimationMixer(gltf.scene);
  const update = () => {
    gltf.scene.updateMatrixWorld(true);
    for (const node of nodes) if (!node.parent) node.updateMatrixWorld(true);
  };
  update();
  return {
    names,
    nodes,
    scene: gltf.scene,
    json: gltf.parser.json,
    clips: gltf.animations,
    seek(clip: number | undefined, time = 0) {
      mixer.stopAllAction();
      if (clip !== undefined) {
        const action = mixer.clipAction(gltf.animations[clip]).reset().setLoop(LoopOnce, 1);
        action.clampWhenFinished = true;
        action.play();
        mixer.setTime(time);
      }
      update();
    },
    position: (node: number) => new Vector3().setFromMatrixPosition(nodes[node].matrixWorld),
    /** The box around every deformed vertex. */
    bounds: () => new Box3().setFromObject(gltf.scene, true),
  };
}
