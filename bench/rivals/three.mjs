// What a team writes for itself: three.js playback, every vertex skinned on every frame, six fixed-limit rules.
import { readFileSync } from 'node:fs';
import { AnimationMixer, LoopOnce, Quaternion, Vector3 } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';

const loader = new GLTFLoader().register(() => ({ name: 'no-textures', loadTexture: async () => null }));
const { scene, animations } = await loader.parseAsync(new Uint8Array(readFileSync(process.argv[2])).buffer, '');
const [meshes, bones] = [scene.getObjectsByProperty('isMesh', true), scene.getObjectsByProperty('isBone', true)];
const mixer = new AnimationMixer(scene);
const [point, turn] = [new Vector3(), new Quaternion()];
const faults = new Set();

for (const clip of animations) {
  const fault = (rule, found) => found && faults.add(`${clip.name} ${rule}`);
  mixer.stopAllAction().clipAction(clip).setLoop(LoopOnce, 1).play().clampWhenFinished = true;
  let [first, last, heading] = [];
  for (let frame = 0; frame <= Math.round(clip.duration * 30); frame++) {
    mixer.setTime(frame / 30);
    scene.updateMatrixWorld(true);
    let lowest = Infinity;
    for (const mesh of meshes) {
      for (let at = 0; at < mesh.geometry.attributes.position.count; at++)
        lowest = Math.min(lowest, mesh.getVertexPosition(at, point).applyMatrix4(mesh.matrixWorld).y);
    }
    fault('ground', lowest < -0.02);
    fault(
      'scale',
      bones.some(({ scale }) => Math.abs(scale.x - 1) > 0.01),
    );
    const forward = new Vector3(0, 0, 1).applyQuaternion(bones[1].getWorldQuaternion(turn));
    fault('heading', heading && forward.angleTo(heading) > 0.5);
    heading = forward;
    last = bones.map((bone) => bone.getWorldPosition(new Vector3()));
    first ??= last;
  }
  fault(
    'seam',
    first.some((start, at) => start.distanceTo(last[at]) > 0.01),
  );
  for (const { name, values } of clip.tracks) {
    fault('skeleton', !scene.getObjectByName(name.split('.')[0]));
    for (let at = 4; name.endsWith('.quaternion') && at < values.length; at += 4)
      fault('flip', turn.fromArray(values, at).dot(new Quaternion().fromArray(values, at - 4)) < 0);
  }
}
console.log(`${faults.size} findings`);
