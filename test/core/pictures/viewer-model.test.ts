import { expect, it } from 'vitest';
import { playback } from '../../../bench/oracles/playback.js';
import { packGlb } from '../../../src/core/formats/gltf/glb-editor.js';
import { viewerModel } from '../../../src/core/pictures/viewer-model.js';
import { asGltf, hero, open } from '../../support/helpers.js';

const sunk = await hero({ act: 'Walk', defect: 'sunk', amount: 0.1 });

it.each([
  ['in a scene that is not the default', (json) => Object.assign(json, { scene: 0, scenes: [{}, ...json.scenes] })],
  ['in two scenes at once', (json) => json.scenes.push(json.scenes[0])],
  [
    'keyed through pointers',
    (json) => {
      json.extensionsUsed = ['KHR_animation_pointer'];
      for (const channel of json.animations[0].channels) {
        const pointer = `/nodes/${channel.target.node}/${channel.target.path}`;
        channel.target = { path: 'pointer', extensions: { KHR_animation_pointer: { pointer } } };
      }
    },
  ],
  [
    'beside a hidden mesh',
    (json) => {
      json.extensionsUsed = ['KHR_node_visibility'];
      const hidden = { mesh: 0, translation: [0, -5, 0], extensions: { KHR_node_visibility: { visible: false } } };
      json.scenes[0].nodes.push(json.nodes.push(hidden) - 1);
    },
  ],
])('three.js shows what was judged of a character %s', async (_, change) => {
  const { json, bin } = asGltf(sunk);
  json.buffers[0].uri = undefined;
  change(json);
  const { project, file } = await open(packGlb(json, bin));
  const player = await playback(await viewerModel(project, file));
  player.seek(0, 0.5);
  expect(player.bounds().min.y).toBeCloseTo(-0.175, 3);
});

it('shows a file whose list of extensions is null', async () => {
  const { json, bin } = asGltf(sunk);
  json.buffers[0].uri = undefined;
  const { project, file } = await open(packGlb({ ...json, extensionsUsed: null }, bin));
  expect((await playback(await viewerModel(project, file))).clips).toHaveLength(1);
});
