import { NullEngine } from '@babylonjs/core/Engines/nullEngine.js';
import { ImportMeshAsync } from '@babylonjs/core/Loading/sceneLoader.js';
import { Logger } from '@babylonjs/core/Misc/logger.js';
import { Scene } from '@babylonjs/core/scene.js';
import '@babylonjs/loaders/glTF/2.0/glTFLoader.js';
import { Box3, Matrix4, Vector3 } from 'three';
import type { Playback } from './playback.js';

/** Plays a GLB in Babylon.js, with no renderer. Returns the box around its deformed vertices, by clip and time. */
async function babylonBounds(glb: Uint8Array): Promise<(clip: string, time: number) => Box3> {
  Logger.LogLevels = Logger.ErrorLogLevel;
  const scene = new Scene(new NullEngine());
  scene.useRightHandedSystem = true;
  const { meshes, animationGroups, skeletons } = await ImportMeshAsync(glb, scene, {
    pluginExtension: '.glb',
    pluginOptions: { gltf: { skipMaterials: true, animationStartMode: 0 } },
  });
  return (clip, time) => {
    const group = animationGroups.find(({ name }) => name === clip);
    if (!group) throw new Error(`Babylon.js finds no clip "${clip}".`);
    group.start().goToFrame(time * group.targetedAnimations[0].animation.framePerSecond);
    group.stop();
    for (const node of [...scene.transformNodes, ...meshes]) node.computeWorldMatrix(true);
    for (const skeleton of skeletons) skeleton.prepare(true);

    const [box, point] = [new Box3(), new Vector3()];
    for (const mesh of meshes) {
      const positions = mesh.getPositionData(true, true) ?? [];
      const world = new Matrix4().fromArray(mesh.getWorldMatrix().asArray());
      for (let at = 0; at < positions.length; at += 3)
        box.expandByPoint(point.fromArray(positions, at).applyMatrix4(world));
    }
    return box;
  };
}

/** Metres by which the box around the character differs between Babylon.js and three.js, over all clips. */
export async function gapBetweenEngines(glb: Uint8Array, three: Playback, samples = 5): Promise<number> {
  const boundsAt = await babylonBounds(glb);
  let most = 0;
  for (const [clip, { name, duration }] of three.clips.entries()) {
    for (let sample = 0; sample < samples; sample++) {
      const time = (duration * (sample + 0.5)) / samples;
      three.seek(clip, time);
      const [a, b] = [three.bounds(), boundsAt(name, time)];
      most = Math.max(most, a.min.distanceTo(b.min), a.max.distanceTo(b.max));
    }
  }
  return most;
}
