import fc from 'fast-check';
import { AnimationUtils } from 'three';
import { describe, expect, it } from 'vitest';
import { furthestApart, momentsOf, posed } from '../../../../bench/oracles/edits.js';
import { addChannel } from '../../../../fixtures/animation.js';
import { createCharacter, editLastClip } from '../../../../fixtures/character.js';
import { createAccessor } from '../../../../src/core/formats/gltf/build.js';
import { packGlb } from '../../../../src/core/formats/gltf/glb-editor.js';
import { writeGlb } from '../../../../src/core/formats/gltf/io.js';
import { readModel } from '../../../support/clips.js';
import { BODY, editing, take } from '../../../support/edits.js';
import { asGltf, nodeNamed, SEEDED } from '../../../support/helpers.js';

/** Two seconds of waving, in which a morph and a pointer rise from 0 to 1. */
async function laden() {
  const document = take(['Wave']);
  const [body, [animation]] = [nodeNamed(document, 'Body'), document.getRoot().listAnimations()];
  for (const primitive of body.getMesh().listPrimitives()) {
    const offsets = new Float32Array(3 * primitive.getAttribute('POSITION').getCount());
    primitive.addTarget(
      document.createPrimitiveTarget().setAttribute('POSITION', createAccessor(document, 'VEC3', offsets)),
    );
  }
  const times = createAccessor(document, 'SCALAR', Float32Array.of(0, 2));
  for (const _ of ['morph', 'pointer']) addChannel(document, animation, body, 'weights', times, Float32Array.of(0, 1));
  animation.setExtras({
    events: [
      { id: 'early', time: 0.1 },
      { id: 'hello', time: 1 },
    ],
  });
  const { json, bin } = asGltf(await writeGlb(document));
  json.buffers[0].uri = undefined;
  json.extensionsUsed = ['KHR_animation_pointer'];
  const pointer = '/materials/0/pbrMetallicRoughness/roughnessFactor';
  json.animations[0].channels.at(-1).target = { path: 'pointer', extensions: { KHR_animation_pointer: { pointer } } };
  return packGlb(json, bin);
}

describe('cuts', () => {
  it('equal those frames of the source', async () => {
    const { source, edit } = await editing(take(['WalkForward', 'Wave'], { turning: 1 }));
    await fc.assert(
      fc.asyncProperty(fc.nat(90), fc.nat(90), async (a, b) => {
        const [first, last] = [Math.min(a, b), Math.max(a, b)];
        const { player } = await edit({ frames: [first, last] });
        expect(player.clips[0].duration).toBeCloseTo((last - first) / 30, 5);
        expect(furthestApart(source.player, player, 0, BODY, first / 30)).toBeLessThan(1e-5);
      }),
      { ...SEEDED, numRuns: 12 },
    );
  });

  it('take morphs, pointers and events along, through a change of speed', async () => {
    const { edit } = await editing(await laden(), { events: [{ name: 'bye', frame: 36 }] });
    const { glb, player } = await edit({ frames: '15:45', speed: 2 });
    const [{ tracks, otherTracks }] = (await readModel(glb)).model.clips;
    for (const { times, values } of [tracks.find(({ path }) => path === 'weights'), otherTracks[0]])
      expect([...times, ...values]).toEqual([0, 0.5, 0.25, 0.75]);
    const { events, motionqc } = player.clips[0].userData;
    expect([events, motionqc.events]).toEqual([[{ id: 'hello', time: 0.25 }], [{ name: 'bye', time: 0.35 }]]);
  });

  it('are made by the config’s ranges, each a clip for the other operations', async () => {
    const document = take(['WalkForward', 'Wave']);
    const whole = (await editing(document)).source;
    const { source, edit } = await editing(document, { ranges: { Walk: [0, 30], Hello: [30, 90] } });
    expect(source.player.clips.map(({ name, duration }) => [name, duration])).toEqual([
      ['Walk', 1],
      ['Hello', 2],
    ]);
    const { player } = await edit({ keep: 'Hello', frames: '15:' });
    expect(furthestApart(whole.player, player, 0, BODY, 1.5)).toBeLessThan(1e-5);
  });
});

describe('retiming', () => {
  it.each([0.4, 2.5])('at %s times the speed gives the same poses sooner or later', async (speed) => {
    const { source, edit } = await editing(take(['Wave']));
    const { player } = await edit({ speed });
    expect(player.clips[0].duration).toBeCloseTo(2 / speed, 5);
    for (const time of momentsOf(2))
      expect(
        posed(player, 0, time / speed, ['hand_r'])[0].distanceTo(posed(source.player, 0, time, ['hand_r'])[0]),
      ).toBeLessThan(1e-5);
  });

  it.each([12, 50])('at %s fps keys the source’s poses on those frames', async (fps) => {
    const { source, edit } = await editing(take(['Wave']));
    const { player } = await edit({ fps });
    const { times } = player.clips[0].tracks.find(({ name }) => name.startsWith('lowerarm_r'));
    expect([...times]).toEqual(Array.from({ length: 2 * fps + 1 }, (_, frame) => Math.fround(frame / fps)));
    for (const time of times)
      expect(
        posed(player, 0, time, ['hand_r'])[0].distanceTo(posed(source.player, 0, time, ['hand_r'])[0]),
      ).toBeLessThan(1e-5);
  });
});

it.each([
  ['12', 0, 12],
  ['Idle:20', 1, 20],
])('additive against %s is what three.js makes', async (additive, base, frame) => {
  const { source, edit } = await editing(createCharacter(['Wave', 'Idle'], { mesh: 'tiny' }));
  const { clips } = source.player;
  const expected = AnimationUtils.makeClipAdditive(clips[0].clone(), frame, clips[base]);
  const [clip] = (await edit({ keep: 'Wave', additive })).player.clips;
  for (const { name, values } of expected.tracks) {
    const own = clip.tracks.find((track) => track.name === name).values;
    expect(Math.max(...values.map((value, at) => Math.abs(value - own[at])))).toBeLessThan(1e-5);
  }
});

it('starts the tracks that an edit adds on the clip’s first key', async () => {
  const document = editLastClip(createCharacter(['Walk'], { mesh: 'tiny' }), ({ clip }) => ({
    ...clip,
    tracks: clip.tracks.map((track) => ({ ...track, times: track.times.map((time) => time + 0.5) })),
  }));
  const { source, edit } = await editing(document);
  const { tracks } = (await edit({ additive: true })).player.clips[0];
  expect(tracks.length).toBeGreaterThan(source.player.clips[0].tracks.length);
  expect(new Set(tracks.map(({ times }) => times[0]))).toEqual(new Set([0.5]));
});

it.each([
  [{ frames: [10, 61], keep: 'Wave' }, 'USAGE'],
  [{ additive: 99 }, 'USAGE'],
  [{ frames: '9:3' }, 'USAGE'],
  [{ frames: 'all' }, 'USAGE'],
  [{ frames: [4, 4], findLoop: true }, 'USAGE'],
  [{ axes: 'x' }, 'USAGE'],
  [{ rootMotion: 'remove', axes: 'x,pitch' }, 'USAGE'],
  [{ rootMotion: 'add', axes: 'yaw' }, 'USAGE'],
  [{ rootMotion: 'add', additive: true }, 'USAGE'],
  [{ keep: 'Wav' }, 'USAGE'],
  [{ rename: 'Wave=Idle' }, 'USAGE'],
  [{ rename: 'Wave' }, 'USAGE'],
])('refuses %j with %s', async (edits, code) => {
  const { edit } = await editing(createCharacter(['Wave', 'Idle'], { mesh: 'tiny' }));
  await expect(edit(edits)).rejects.toMatchObject({ code });
});
