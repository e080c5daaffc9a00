import { expect, it } from 'vitest';
import { gapBetweenEngines } from '../../../bench/oracles/babylon.js';
import { playback } from '../../../bench/oracles/playback.js';
import { addChannel } from '../../../fixtures/animation.js';
import { bvhClip } from '../../../fixtures/bvh.js';
import { createCharacter } from '../../../fixtures/character.js';
import { fbxCharacter } from '../../../fixtures/fbx.js';
import { binaryFbx } from '../../../fixtures/fbx-records.js';
import { withMorphs } from '../../../fixtures/parts.js';
import { createAccessor } from '../../../src/core/formats/gltf/build.js';
import { writeGlb } from '../../../src/core/formats/gltf/io.js';
import { nodeNamed } from '../../support/helpers.js';
import { made } from '../../support/recipes.js';

const tiny = (...acts) => createCharacter(acts, { mesh: 'tiny' });
const namesIn = ({ clips }) => clips.map(({ name }) => name);

it('takes an FBX body, an FBX clip and a BVH take to a GLB that three.js and Babylon.js play alike', async () => {
  const files = {
    'body.fbx': binaryFbx(fbxCharacter({})),
    'clips/wave.fbx': binaryFbx(fbxCharacter({ 'Take 001': 'Wave' }, { mesh: false })),
    'take.bvh': bvhClip('WalkForward'),
  };
  const clips = [{ from: 'clips/*.fbx' }, { from: 'take.bvh', name: 'Walk', rootMotion: 'remove' }];
  const { glb, played } = await made(files, { body: 'body.fbx', clips });
  expect(namesIn(played)).toEqual(['wave', 'Walk']);
  expect(await gapBetweenEngines(glb, played, 3)).toBeLessThan(1e-4);

  // The sample's walk in place is its walk forward without the travel.
  const expected = await playback(await writeGlb(tiny('Wave', 'Walk')));
  for (const clip of [0, 1]) {
    for (const own of [played, expected]) own.seek(clip, 0.4);
    for (const joint of ['hand_r', 'foot_l'])
      expect(played.position(joint).distanceTo(expected.position(joint))).toBeLessThan(0.01);
  }
});

it('retargets where the bones differ, and holds the joints that only other clips key', async () => {
  const body = tiny('Idle');
  for (const side of 'lr') nodeNamed(body, `calf_${side}`).setTranslation([0, -0.3, 0]);
  const tail = body.createNode('tail');
  nodeNamed(body, 'pelvis').addChild(tail);
  const times = createAccessor(body, 'SCALAR', Float32Array.of(0, 1));
  addChannel(body, body.getRoot().listAnimations()[0], tail, 'translation', times, Float32Array.of(0, 0, 0, 0, 1, 0));

  const { played, notes } = await made({ 'body.glb': body, 'a.glb': tiny('Walk') }, { clips: ['body.glb', 'a.glb'] });
  expect(notes).toContain('retargeted');
  played.seek(1, 0.3);
  expect(played.position('calf_l').distanceTo(played.position('thigh_l'))).toBeCloseTo(0.3);
  expect([...played.clips[1].tracks.find(({ name }) => name === 'tail.position').values]).toEqual(Array(6).fill(0));
});

it('applies edit’s options, leaves out additive clips on request, and says that the body’s own are gone', async () => {
  const files = { 'body.glb': tiny('Idle'), 'a.glb': tiny('Walk', { act: 'Wave', name: 'Wave_Additive' }) };
  const entry = { from: 'a.glb', skipAdditive: true, frames: '0:15', speed: 2, rename: 'Walk=Step' };
  const { played, notes } = await made(files, { clips: [entry] });
  expect(played.clips).toMatchObject([{ name: 'Step', duration: expect.closeTo(0.25) }]);
  expect(notes).toMatch(/Idle: the file is not under "clips"\n.*Wave_Additive: additive/s);
});

it('writes clips to a file of their own, which another character is measured on and does not hold', async () => {
  const first = await made({ 'body.glb': tiny('Walk') }, { clipsOut: 'clips.glb' });
  const shared = first.outputs[1].made.glb;
  expect(namesIn(first.played)).toEqual([]);
  expect(await playback(shared)).toMatchObject({
    clips: [{ name: 'Walk' }],
    json: expect.not.objectContaining({ meshes: expect.anything() }),
  });

  const recipe = { clips: [{ from: 'shared.glb', external: true }], tier: { influences: 1 } };
  const second = await made({ 'body.glb': createCharacter([]), 'shared.glb': shared }, recipe);
  expect(namesIn(second.played)).toEqual([]);
  // At rest, dropping weights moves nothing.
  expect(second.movedMillimetres).toBeGreaterThan(1);
});

it('keeps the length of a clip whose longest track has no place in a file of clips', async () => {
  const body = withMorphs(tiny(), { Smile: [0, 1, 0] });
  const animation = body.createAnimation('Talk');
  const times = (...seconds) => createAccessor(body, 'SCALAR', Float32Array.from(seconds));
  addChannel(
    body,
    animation,
    nodeNamed(body, 'head'),
    'rotation',
    times(0, 1),
    Float32Array.of(0, 0, 0, 1, 0, 0.6, 0, 0.8),
  );
  addChannel(body, animation, nodeNamed(body, 'Body'), 'weights', times(0, 3), Float32Array.of(0, 1));
  const { outputs } = await made({ 'body.glb': body }, { clipsOut: 'clips.glb' });
  const [{ duration, tracks }] = (await playback(outputs[1].made.glb)).clips;
  expect(duration).toBe(3);
  expect([...tracks[0].createInterpolant().evaluate(2)]).toEqual([0, 0.6, 0, 0.8].map((part) => expect.closeTo(part)));
});
