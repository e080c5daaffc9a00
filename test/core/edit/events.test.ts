import { describe, expect, it } from 'vitest';
import { createCharacter, editLastClip } from '../../../fixtures/character.js';
import { inspectFile } from '../../../src/core/commands/inspect/inspect.js';
import { writeGlb } from '../../../src/core/formats/gltf/io.js';
import { asGltf, hero, projectWith, scratch } from '../../support/helpers.js';
import { commandsUnder } from '../../support/laden.js';

const extrasOf = ({ glb }) => asGltf(glb).json.animations[0].extras;
const declaring = (...events) => ({ overrides: [{ clips: '*', events }] });

function withExtras(document, extras) {
  document.getRoot().listAnimations()[0].setExtras(extras);
  return writeGlb(document);
}

async function manifestEvents(glb, settings) {
  const { file } = await inspectFile(await projectWith(settings), { path: scratch().write('a.glb', glb) });
  return file.clips[0].events.filter(({ joint }) => !joint);
}

describe('the config’s events', () => {
  const settings = declaring({ name: 'stepLeft', frame: 3 }, { name: 'dust', frame: 24 });

  it('are stored once: neither a mirrored nor a cut one comes back, and the manifest agrees', async () => {
    const run = await commandsUnder(settings);
    const first = await run.edit(await hero('Walk'), { mirror: true, frames: '0:20' });
    expect(first.said).toEqual([expect.stringContaining('1 event, dust')]);
    const slow = await run.edit(first.glb, { speed: 0.5, fps: 30 });
    const again = await run.edit(slow.glb);
    expect(extrasOf(again).motionqc.events).toEqual([{ name: 'stepRight', time: 0.2 }]);
    expect(await manifestEvents(again.glb, settings)).toEqual([{ name: 'stepRight', frame: 6, time: 0.2 }]);
  });

  it('are not doubled in a clip that an earlier release mirrored, and a new one is added', async () => {
    const motionqc = { version: 1, events: [{ name: 'stepRight', time: 0.1 }] };
    const glb = await withExtras(createCharacter(['Walk']), { motionqc });
    expect(extrasOf(await (await commandsUnder(settings)).edit(glb)).motionqc.events).toEqual([
      ...motionqc.events,
      { name: 'dust', time: 0.8 },
    ]);
  });
});

describe('when a second’s wait is taken from a clip’s start', () => {
  const events = [
    { name: 'begin', time: 0 },
    { name: 'byTime', time: 1.5 },
    { name: 'byFrame', frame: 45 },
  ];
  const late = () => withExtras(createCharacter([{ act: 'Wave', defect: 'lateStart', amount: 30 }]), { events });

  it.each(['fix', 'convert'])('%s moves events by time and by frame, and keeps one within the wait', async (name) => {
    expect(extrasOf(await (await commandsUnder())[name](await late())).events).toEqual([
      { name: 'begin', time: 0 },
      { name: 'byTime', time: 0.5 },
      { name: 'byFrame', frame: 15 },
    ]);
  });

  it('fix moves the config’s too', async () => {
    const settings = declaring({ name: 'hello', frame: 36 });
    const { glb } = await (await commandsUnder(settings)).fix(await late());
    expect(await manifestEvents(glb, settings)).toContainEqual({ name: 'hello', frame: 6, time: 0.2 });
  });
});

it('a loop whose doubled last key fix drops keeps its mark, and the event on that key', async () => {
  const doubled = editLastClip(createCharacter(['Walk']), ({ clip }) => ({
    ...clip,
    tracks: clip.tracks.map(({ times, values, size, ...track }) => ({
      ...track,
      size,
      times: Float32Array.of(...times, 31 / 30),
      values: Float32Array.of(...values, ...values.slice(-size)),
    })),
  }));
  const glb = await withExtras(doubled, { motionqc: { loop: true }, events: [{ name: 'end', frame: 31 }] });
  expect(extrasOf(await (await commandsUnder()).fix(glb))).toMatchObject({
    motionqc: { loop: true },
    events: [{ frame: 30 }],
  });
});
