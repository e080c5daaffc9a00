import { existsSync, readFileSync } from 'node:fs';
import * as THREE from 'three';
import { expect, it } from 'vitest';
import { playback } from '../../bench/oracles/playback.js';
import { WALK_SPEED } from '../../fixtures/acting.js';
import { addChannel } from '../../fixtures/animation.js';
import { bvhClip } from '../../fixtures/bvh.js';
import { fbxCharacter } from '../../fixtures/fbx.js';
import { binaryFbx } from '../../fixtures/fbx-records.js';
import { createAccessor, createDocument } from '../../src/core/formats/gltf/build.js';
import { writeGlb } from '../../src/core/formats/gltf/io.js';
import { packagePath } from '../../src/node/package.js';
import { take } from '../support/edits.js';
import { hero, scratch } from '../support/helpers.js';

const walks = await writeGlb(take(['Idle', 'WalkForward', 'WalkForward', 'WalkForward'], { mesh: true }));

/** A lid that slides: one node, and no sides. */
function lid() {
  const document = createDocument();
  const node = document.createNode('Lid');
  document.getRoot().listScenes()[0].addChild(node);
  const times = createAccessor(document, 'SCALAR', Float32Array.of(0, 1));
  addChannel(document, document.createAnimation('Open'), node, 'translation', times, Float32Array.of(0, 0, 0, 1, 0, 0));
  return writeGlb(document);
}

it('makes a loop whose extras drive the manual’s three.js example', async () => {
  const folder = scratch({ 'take.glb': walks });
  const flags = ['--find-loop', '--root-motion', 'remove', '--rename', '*=Walk', '--extras'];
  const { code, stdout } = await folder.run(['edit', 'take.glb', ...flags, '-o', 'walk.glb']);
  expect([code, stdout]).toEqual([0, expect.stringMatching(/chosen .*runner-up .*removed 1 m of travel/s)]);

  const [example] = readFileSync(packagePath('docs/edit.md'), 'utf8').match(/(?<=```js\n).*?(?=```)/s);
  class Loader {
    async loadAsync(name) {
      const { scene, clips } = await playback(folder.read(name));
      return { scene, animations: clips };
    }
  }
  const steps = [];
  const run = new Function(
    'THREE',
    'GLTFLoader',
    'playStep',
    `return (async () => { ${example}; return { scene, update }; })()`,
  );
  const { scene, update } = await run(THREE, Loader, (side) => steps.push(side));
  for (let tick = 0; tick < 130; tick++) update(0.017);
  expect(steps).toEqual(['left', 'right', 'left', 'right', 'left']);
  expect(scene.position.distanceTo({ x: 0, y: 0, z: 2.21 * WALK_SPEED })).toBeLessThan(0.02);
});

it.each([
  ['fix', 'walk.fbx', '--in-place'],
  ['pack', 'walk.fbx'],
  ['retarget', 'walk.bvh', '--to', 'hero.glb', '--no-sheets'],
])('%s stores the extras on request', async (...command) => {
  const folder = scratch({
    'walk.fbx': binaryFbx(fbxCharacter({ Walk: 'WalkForward' })),
    'walk.bvh': bvhClip('WalkForward'),
    'hero.glb': await hero(),
  });
  await folder.run([...command, '--extras', '-o', 'out.glb']);
  const { loop, inPlace, speed, footsteps } = (await playback(folder.read('out.glb'))).clips[0].userData.motionqc;
  expect([loop, inPlace, speed]).toEqual([true, command[0] === 'fix', expect.closeTo(WALK_SPEED, 1)]);
  expect(footsteps.map(({ joint }) => joint).sort()).toEqual(['foot_l', 'foot_r']);
});

it.each([
  ['USAGE', 2, 'take.glb', '--frames', '0:999'],
  ['NO_LOOP', 1, 'lid.glb', '--find-loop'],
  ['EDIT_IMPOSSIBLE', 2, 'lid.glb', '--mirror'],
])('writes nothing after %s', async (error, exit, ...args) => {
  const folder = scratch({ 'take.glb': walks, 'lid.glb': await lid() });
  const { code, stderr } = await folder.run(['edit', ...args, '-o', 'out.glb']);
  expect([code, stderr, existsSync(folder.path('out.glb'))]).toEqual([exit, expect.stringContaining(error), false]);
});
