import { Quaternion, Vector3 } from 'three';
import { describe, expect, it } from 'vitest';
import { bvhClip } from '../../../fixtures/bvh.js';
import { createCharacter, editLastClip } from '../../../fixtures/character.js';
import { editedTrack, movedInWorld, replaceTracks, turnedInWorld, withTracks } from '../../../src/core/edit/keys.js';
import { sliceClip } from '../../../src/core/edit/slice.js';
import { findingOf, judge } from '../../support/helpers.js';

const clipOf = async (source, settings) =>
  (await judge(source.getRoot ? source : createCharacter([source]), settings)).clips[0];
const edited = (recipe, edit) =>
  editLastClip(createCharacter([recipe]), (motion) => edit(motion, (name) => motion.model.rig.names.indexOf(name)));
const withTrack = (recipe, make) => edited(recipe, (motion, node) => replaceTracks(motion.clip, [make(motion, node)]));
const about = (axis, degrees) => new Quaternion().setFromAxisAngle(new Vector3(...axis), (degrees * Math.PI) / 180);
const near = (value, digits = 1) => expect.closeTo(value, digits);

it.each(['Idle', 'Walk', 'WalkForward', 'Wave', 'Jump'])(
  'every rule stays quiet on a good %s, even under strict',
  async (act) => {
    const report = await judge(createCharacter([act]), { extends: 'strict' });
    expect([...report.findings, ...report.clips[0].findings]).toEqual([]);
  },
);

describe('a seeded defect is named with its frame, joint and size', () => {
  it.each([
    [
      'loop-seam',
      { act: 'Walk', defect: 'seamOff', amount: 35 },
      { severity: 'error', frame: 30, joint: 'upperarm_l', value: near(35), unit: 'deg' },
    ],
    ['loop-seam', { act: 'WalkForward', defect: 'cutShort', amount: 0.3 }, { severity: 'error', frame: 21 }],
    [
      'loop-seam',
      { act: 'Idle', defect: 'seamOff', amount: 4 },
      { severity: 'warning', frame: 60, joint: 'upperarm_l' },
    ],
    [
      'ground-penetration',
      { act: 'Walk', defect: 'sunk', amount: 0.06 },
      { severity: 'error', value: near(0.105, 4), limit: 0.02, joint: expect.stringMatching(/foot|ball/) },
    ],
    ['ground-penetration', { act: 'Jump', defect: 'sunk', amount: 0.06 }, { severity: 'error', value: near(0.105, 4) }],
    [
      'ground-penetration',
      { act: 'Walk', defect: 'sunk', amount: 0.02 },
      { severity: 'warning', value: near(0.035, 4) },
    ],
    [
      'floating',
      { act: 'Idle', name: 'Idle_Hover', defect: 'hovering', amount: 0.08 },
      { severity: 'error', value: near(0.14, 4) },
    ],
    [
      'scale-drift',
      { act: 'Wave', defect: 'scaleRamp', amount: 1.15 },
      { severity: 'error', frame: 60, joint: 'root', value: near(0.15, 4) },
    ],
    ['scale-drift', { act: 'Wave', defect: 'scaled', amount: 100 }, { severity: 'error', joint: 'root', value: 99 }],
    [
      'heading-jump',
      { act: 'Idle', defect: 'headingStep', amount: 60 },
      { severity: 'error', frame: 12, joint: 'pelvis', value: near(60), limit: 30 },
    ],
    [
      'quaternion-flip',
      { act: 'Idle', defect: 'limbSpin', amount: 150 },
      { severity: 'error', frame: 12, joint: 'upperarm_l' },
    ],
    [
      'quaternion-flip',
      { act: 'Walk', defect: 'negatedKeys' },
      { severity: 'warning', code: 'sign', frame: 12, joint: 'upperarm_l', value: 1 },
    ],
    [
      'pose-pop',
      { act: 'Idle', defect: 'limbSpin', amount: 70, joint: 'lowerarm_r' },
      { severity: 'error', frame: 12, joint: 'lowerarm_r', value: near(70, 0) },
    ],
    [
      'pose-pop',
      { act: 'WalkForward', defect: 'rootSpike', amount: 0.25 },
      { severity: 'error', frame: 12, joint: 'root', value: near(0.4375, 3), unit: 'm' },
    ],
    ['jitter', { act: 'Walk', defect: 'noise', amount: 3 }, { severity: 'warning', joint: 'upperarm_l' }],
    ['rest-pose-frame', { act: 'Wave', defect: 'restFrame' }, { severity: 'error', frame: 0, value: near(78, 0) }],
    [
      'clip-timing',
      { act: 'Walk', defect: 'lateStart', amount: 5 },
      { severity: 'warning', code: 'late-start', frame: 5 },
    ],
    [
      'clip-timing',
      { act: 'Walk', defect: 'stillTail', amount: 1 },
      { severity: 'warning', code: 'still-tail', frame: 30, value: 1 },
    ],
    ['clip-timing', { act: 'Walk', defect: 'stillTail', amount: 1 / 30 }, { code: 'doubled-end', frame: 31 }],
    ['frozen-clip', { act: 'Walk', defect: 'frozen' }, { severity: 'error' }],
    [
      'foot-slide',
      { act: 'Idle', defect: 'skating', amount: 0.15 },
      { severity: 'warning', frame: 30, value: near(0.2625, 3) },
    ],
    ['gltf-validator', { act: 'Walk', defect: 'nanKey' }, { severity: 'error', frame: 12, joint: 'upperarm_l' }],
  ])('%s: %j', async (rule, recipe, expected) => {
    expect(findingOf(await clipOf(recipe), rule)).toMatchObject(expected);
  });

  it('a dip is found on its deepest frame, with its range', async () => {
    const dip = withTrack('Idle', (motion, node) =>
      movedInWorld(
        motion,
        node('root'),
        (frame) => new Vector3(0, -Math.max(0.05 - 0.008 * Math.abs(frame - 20), 0), 0),
      ),
    );
    expect(findingOf(await clipOf(dip), 'ground-penetration')).toMatchObject({
      severity: 'warning',
      frame: 20,
      time: near(20 / 30, 4),
      ranges: [[17, 23]],
    });
  });

  it('a cubic track whose sign flips goes the long way, and blocks', async () => {
    const keys = [
      [0, 0, 0, 1],
      [0, -Math.sin(0.1), 0, -Math.cos(0.1)],
    ].flatMap((key) => [0, 0, 0, 0, ...key, 0, 0, 0, 0]);
    const cubic = withTrack('Wave', (_, node) => ({
      node: node('head'),
      path: 'rotation',
      interpolation: 'CUBICSPLINE',
      size: 4,
      times: Float32Array.of(0, 2),
      values: Float32Array.from(keys),
    }));
    expect(findingOf(await clipOf(cubic), 'quaternion-flip')).toMatchObject({ severity: 'error', joint: 'head' });
  });

  it('a gait that goes backwards, and a character that faces away', async () => {
    const backwards = withTrack('WalkForward', (motion, node) =>
      movedInWorld(motion, node('root'), (frame) => new Vector3(0, 0, (-2 * frame) / 30)),
    );
    expect(findingOf(await clipOf(backwards), 'facing')).toMatchObject({
      code: 'against-travel',
      value: near(180, -1),
    });
    const away = withTrack('Idle', (motion, node) => turnedInWorld(motion, node('root'), () => about([0, 1, 0], 180)));
    expect(findingOf(await clipOf(away), 'facing')).toMatchObject({ severity: 'warning', value: near(180) });
  });

  it('a gait of no length', async () => {
    expect(findingOf(await clipOf(edited('Walk', ({ clip }) => sliceClip(clip, 0, 0))), 'clip-timing')).toMatchObject({
      severity: 'error',
      code: 'no-length',
    });
  });

  it('a channel that ends early', async () => {
    const short = edited('Walk', ({ clip }, node) =>
      withTracks(
        clip,
        clip.tracks.map((track) =>
          track.node === node('head') ? sliceClip({ ...clip, tracks: [track] }, 0, 0.5).tracks[0] : track,
        ),
      ),
    );
    expect(findingOf(await clipOf(short), 'clip-timing')).toMatchObject({
      code: 'short-channel',
      joint: 'head',
      frame: 15,
    });
  });

  it('a speed that is not the declared one', async () => {
    expect(findingOf(await clipOf('Walk', { speed: 1.5 }), 'foot-slide')).toMatchObject({
      severity: 'error',
      value: near(0.5, 2),
    });
    expect(findingOf(await clipOf('Walk', { speed: 1 }), 'foot-slide')).toBeUndefined();
  });
});

describe('what an animator would accept does not block', () => {
  it('a loop that lacks only its closing frame', async () => {
    expect((await clipOf({ act: 'Walk', defect: 'cutShort', amount: 1 / 30 })).findings).toMatchObject([
      { rule: 'loop-seam', severity: 'warning', hint: expect.stringContaining('closing frame') },
    ]);
  });

  it('a steady spin', async () => {
    const spin = withTrack('Wave', (motion, node) =>
      turnedInWorld(motion, node('root'), (frame) => about([0, 1, 0], 36 * frame)),
    );
    expect(findingOf(await clipOf(spin), 'heading-jump')).toMatchObject({ severity: 'warning', value: near(36) });
  });

  it('a somersault, which has no heading jump at all', async () => {
    const roll = withTrack('Jump', (motion, node) =>
      turnedInWorld(motion, node('pelvis'), (frame) => about([1, 0, 0], 9 * frame)),
    );
    expect(findingOf(await clipOf(roll), 'heading-jump')).toBeUndefined();
  });

  it('squash and stretch that returns', async () => {
    const squash = withTrack('Jump', (motion, node) =>
      editedTrack(motion, node('spine_01'), 'scale', (value, frame) =>
        value.set([1, 1 - 0.25 * Math.sin((Math.PI * frame) / 40), 1]),
      ),
    );
    expect(findingOf(await clipOf(squash), 'scale-drift')).toMatchObject({
      severity: 'warning',
      frame: 20,
      joint: 'spine_01',
      value: 0.25,
    });
  });

  it('a pose that holds still, and a swim above the floor', async () => {
    expect((await clipOf({ act: 'Walk', name: 'Walk_Pose', defect: 'frozen' })).findings).toEqual([]);
    expect(await clipOf({ act: 'Walk', name: 'Swim', defect: 'hovering', amount: 0.3 })).toMatchObject({
      findings: [],
      skipped: expect.arrayContaining([{ rule: 'floating', reason: 'the clip is airborne' }]),
    });
  });

  it('a wild control joint that deforms nothing, and a prop through the floor', async () => {
    const document = createCharacter(['Idle']);
    const [root] = document.getRoot().listSkins()[0].listJoints();
    const control = document.createNode('handIK');
    root
      .addChild(control)
      .addChild(document.createNode('Sword').setMesh(document.getRoot().listMeshes()[0]).setTranslation([0, -0.5, 0]));
    editLastClip(document, (motion) =>
      replaceTracks(motion.clip, [
        movedInWorld(motion, motion.model.rig.names.indexOf('handIK'), (frame) => new Vector3(frame % 2, 0, 0)),
      ]),
    );
    expect(await clipOf(document)).toMatchObject({
      findings: [],
      metrics: { lowestPoint: near(-0.5, 5), lowestBodyPoint: near(0, 5) },
    });
  });
});

describe('without a mesh', () => {
  it('joints are measured, and the finding says so', async () => {
    const { clips } = await judge(createCharacter([{ act: 'Walk', defect: 'sunk', amount: 0.08 }], { mesh: false }));
    expect(findingOf(clips[0], 'ground-penetration')).toMatchObject({
      severity: 'error',
      message: expect.stringContaining('no mesh'),
    });
  });

  it('a BVH take is named after its file and judged alike', async () => {
    expect((await judge(bvhClip('Walk'), {}, 'walk.bvh')).clips).toMatchObject([
      { name: 'walk', findings: [], inferences: { kind: { value: 'loop' } } },
    ]);
  });
});
