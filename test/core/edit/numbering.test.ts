import { describe, expect, it } from 'vitest';
import { bvhClip } from '../../../fixtures/bvh.js';
import { createCharacter } from '../../../fixtures/character.js';
import { fbxCharacter } from '../../../fixtures/fbx.js';
import { binaryFbx, properties } from '../../../fixtures/fbx-records.js';
import { sourceFrameOf } from '../../../src/core/base/shown-frame.js';
import { numberingOf } from '../../../src/core/edit/numbering.js';
import { splitTakes } from '../../../src/core/edit/split.js';
import { openClip } from '../../../src/core/gate/open.js';
import { planSheet } from '../../../src/core/pictures/sheets.js';
import { findingOf, judge, open, QUICK, scratch } from '../../support/helpers.js';
import { heroWith, setOf, turned } from '../../support/sets.js';

const TICKS = 46_186_158_000n / 30n;

/** A walk of 31 frames from frame `first` of the file's timeline, with a stray key 11 frames in. */
function fbxFrom(first, creator = 'Maya') {
  const records = fbxCharacter({ Walk: 'Walk' });
  const [objects, connections] = ['Objects', 'Connections'].map((name) => records.find((own) => own.name === name));
  const arm = objects.children.find(({ values }) => values[1] === 'Model::upperarm_l').values[0];
  const driverOf = (id) => connections.children.find(({ values }) => values[0] === 'OP' && values[2] === id).values[1];
  const curve = objects.children.find(({ values }) => values[0] === driverOf(driverOf(arm)));
  curve.children.find(({ name }) => name === 'KeyValueFloat').values[0][11] += 120;
  const start = BigInt(first) * TICKS;
  const visit = (record) => {
    if (record.name === 'Creator') record.values = [creator];
    if (record.name === 'KeyTime') record.values = [record.values[0].map((time) => time + start)];
    if (record.name === 'AnimationStack')
      record.children = [properties({ LocalStart: ['KTime', start], LocalStop: ['KTime', start + 30n * TICKS] })];
    record.children.forEach(visit);
  };
  records.forEach(visit);
  return binaryFbx(records);
}

/** The same as glTF, with its first key so many frames late. */
function gltfFrom(first, notes = {}) {
  const document = createCharacter([{ act: 'Walk', defect: 'limbSpin', amount: 120, frame: 11 }]);
  const [animation] = document.getRoot().listAnimations();
  for (const input of new Set(animation.listSamplers().map((sampler) => sampler.getInput())))
    input.setArray(input.getArray().map((time) => time + first / 30));
  animation.setExtras({ motionqc: notes });
  return document;
}

const popIn = async (source, settings = {}) => findingOf((await judge(source, settings)).clips[0], 'pose-pop');

describe('the authoring tool’s number for a frame', () => {
  it.each([
    ['an FBX take from frame 0', fbxFrom(0), {}, 11, undefined],
    ['an FBX take from frame 1', fbxFrom(1), {}, 11, 12],
    ['an FBX take from frame 101', fbxFrom(101), {}, 11, 112],
    ['an FBX take from frame -20', fbxFrom(-20), {}, 11, -9],
    ['a setting over the file', fbxFrom(101), { firstFrame: 1001 }, 11, 1012],
    ['a setting for one clip', fbxFrom(0), { overrides: [{ clips: 'Walk', firstFrame: 1 }] }, 11, 12],
    ['a tool that counts twice as fast', fbxFrom(101), { sourceFps: 60 }, 11, 224],
    ['a range of a take', fbxFrom(101), { ranges: { Part: [5, 25] } }, 6, 112],
    ['a range of a take whose start is set', fbxFrom(0), { firstFrame: 101, ranges: { Part: [5, 25] } }, 6, 112],
    ['glTF that keeps its key times', gltfFrom(101), {}, 112, undefined],
    ['the same with a setting that agrees', gltfFrom(101), { firstFrame: 101 }, 112, undefined],
    ['a range of it', gltfFrom(101), { ranges: { Part: [106, 126] } }, 6, 112],
    ['glTF that was moved to 0', gltfFrom(0), { firstFrame: 101 }, 11, 112],
    ['glTF that says from where', gltfFrom(0, { fps: 30, sourceFrames: [101, 131] }), {}, 11, 112],
    ['glTF that was cut since', gltfFrom(0, { fps: 30, sourceFrames: [101, 150] }), {}, 11, undefined],
    ['glTF whose note is junk', gltfFrom(0, { fps: 30, sourceFrames: ['101', null] }), {}, 11, undefined],
  ])('in %s', async (_, source, settings, frame, sourceFrame) => {
    expect(await popIn(source, settings)).toMatchObject({ frame, sourceFrame });
  });

  it('in a BVH starts at 0, or as set', async () => {
    const numbering = async (settings) => (await judge(bvhClip('Walk'), settings, 'walk.bvh')).clips[0].numbering;
    expect([await numbering({}), await numbering({ firstFrame: 1 })]).toEqual([undefined, { first: 1 }]);
  });

  it('in an engine’s range is the one that the engine cuts at', async () => {
    const { file } = await open(fbxFrom(101));
    const [part] = splitTakes(file.model, { Part: { take: 'Walk', frames: [106, 126] } }).model.clips;
    expect([0, 20].map((frame) => sourceFrameOf(frame, numberingOf(openClip(file, part).clip)))).toEqual([106, 126]);
  });

  it('is said to be unknown where Blender moved the action to 0', async () => {
    const blender = 'Blender (stable FBX IO)';
    expect((await popIn(fbxFrom(0, blender))).hint).toContain('"firstFrame"');
    for (const known of [[fbxFrom(0, blender), { firstFrame: 0 }], [fbxFrom(1, blender)], [fbxFrom(0)]])
      expect((await popIn(...known)).hint).not.toContain('firstFrame');
  });

  it('heads the columns and notes of a sheet', async () => {
    const { file } = await open(fbxFrom(101));
    const { columns, notes } = planSheet(openClip(file, file.model.clips[0]).clip, 0, await judge(fbxFrom(101)));
    const frames = columns.map(({ heading }) => heading.split(' ')[0]);
    expect(frames).toEqual(expect.arrayContaining(['f101', 'f112', 'f131']));
    expect(notes[0].text).toMatch(/^pose-pop f112:/);
  });

  it('is in every reporter, and no baseline depends on it', async () => {
    const folder = scratch({ 'hero.fbx': fbxFrom(101) });
    const reporters = ['markdown', 'junit', 'sarif', 'github'].flatMap((name) => ['--reporter', name]);
    const { stdout } = await folder.run(['check', 'hero.fbx', ...QUICK, ...reporters]);
    expect(stdout).toMatch(/::error.*frame 112.* f112 +error/s);
    for (const name of ['summary.md', 'junit.xml', 'report.sarif'])
      expect(folder.read(`motionqc-report/${name}`).toString()).toMatch(/(frame|\|) 112\b/);
    await folder.run(['check', 'hero.fbx', ...QUICK, '--update-baseline']);
    folder.write('hero.fbx', fbxFrom(1));
    expect(await folder.run(['check', 'hero.fbx', ...QUICK])).toMatchObject({ code: 0 });
  });

  it('is in a state set’s findings', async () => {
    const states = { a: { clip: 'Wave' }, b: { clip: 'Bowed' } };
    const folder = scratch({
      'hero.glb': await heroWith({ Bowed: ['Idle', turned('pelvis', [0, 1, 0], 180)] })(),
      'motionqc.config.json': {
        firstFrame: 101,
        ...setOf(states, [{ from: 'a', to: 'b', exit: 'end', crossfade: 0 }]),
      },
    });
    await folder.run(['check', 'hero.glb', ...QUICK]);
    const { sets, files } = folder.json();
    const last = files[0].clips.find(({ name }) => name === 'Wave').frames - 1;
    expect(findingOf(sets[0], 'transition-pop')).toMatchObject({
      frame: last,
      sourceFrame: 101 + last,
      message: expect.stringContaining(`on frame ${101 + last} (${last} from its start)`),
    });
  });
});
