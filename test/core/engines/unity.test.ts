import { describe, expect, it } from 'vitest';
import {
  assetFile,
  blendTree,
  connect,
  controllerFile,
  guidOf,
  machine,
  metaFile,
  modelMeta,
  motion,
  state,
  transition,
  UnityObject,
} from '../../../fixtures/engines/unity.js';
import { fbxCharacter } from '../../../fixtures/fbx.js';
import { asciiFbx, binaryFbx, properties } from '../../../fixtures/fbx-records.js';
import { byState, edgesOf, errorAt, HERO, judgeProject, readProject } from '../../support/engines.js';
import { moved, remade, turned } from '../../support/sets.js';

const GUID = guidOf(1);
const CLIPS = [
  { name: 'Stand', takeName: 'Idle', firstFrame: 0, lastFrame: 60, loopTime: 1, loop: 0 },
  { name: 'Stride', takeName: 'Walk', firstFrame: 0, lastFrame: 30, loopTime: 1 },
  { name: 'Greet', takeName: 'Wave', firstFrame: 0, lastFrame: 60, loopTime: 0, loop: 1 },
].map((clip, at) => ({ ...clip, internalID: 2n ** 63n - 1n - BigInt(at) }));
const [STAND, STRIDE, GREET] = CLIPS.map(({ internalID }) => motion(GUID, internalID));
const HUMANOID = { animationType: 3 };

const project = (states, rest = {}) => ({
  'Assets/hero.glb': HERO,
  'Assets/hero.glb.meta': modelMeta(GUID, CLIPS),
  'Assets/hero.controller': controllerFile(Array.isArray(states) ? machine('Base Layer', states) : states),
  ...rest,
});
const setIn = async (...parts) => (await judgeProject(project(...parts))).sets[0];
const threeStates = () => [state('idle', STAND), state('walk', STRIDE), state('wave', GREET)];

describe('a model’s .meta', () => {
  const fbx = binaryFbx(fbxCharacter({ 'mixamo.com': 'Wave' }));
  const fileWith = async (meta) => (await judgeProject({ 'a.fbx': fbx, 'a.fbx.meta': meta })).file('a.fbx');

  it('cuts its takes, and loops by loopTime and not by loop', async () => {
    const range = { takeName: 'mixamo.com', firstFrame: 10, lastFrame: 30 };
    const { clips } = await fileWith(
      modelMeta(GUID, [
        { name: 'Raise', ...range, firstFrame: 0, loopTime: 1, loop: 0 },
        { name: 'Idle', ...range, loopTime: 0, loop: 1 },
      ]),
    );
    expect(clips).toMatchObject([
      { name: 'Raise', frames: 31, findings: [{ rule: 'loop-seam', severity: 'error' }] },
      { name: 'Idle', frames: 21, findings: [] },
    ]);
  });

  it('has no seam under Loop Pose, and may loop a pose', async () => {
    const range = { takeName: 'mixamo.com', firstFrame: 0, loopTime: 1 };
    const { clips } = await fileWith(
      modelMeta(GUID, [
        { name: 'Raise', ...range, lastFrame: 30, loopBlend: 1 },
        { name: 'Hold', ...range, lastFrame: 0 },
      ]),
    );
    expect(clips.map(({ findings }) => findings)).toEqual([[], []]);
  });

  it('cuts between frames, and past the range that the take declares', async () => {
    const records = fbxCharacter({ Wave: 'Wave' });
    const stack = records.flatMap(({ children }) => children).find(({ name }) => name === 'AnimationStack');
    stack.children.splice(1, 1, properties({ LocalStop: ['KTime', (24n * 46186158000n) / 30n] }));
    const meta = modelMeta(GUID, [{ name: 'Late', takeName: 'Wave', firstFrame: 35.9, lastFrame: 55.9 }]);
    const { file } = await judgeProject({ 'a.fbx': binaryFbx(records), 'a.fbx.meta': meta });
    expect(await file('a.fbx')).toMatchObject({ warnings: [], clips: [{ name: 'Late', frames: 21, fps: 30 }] });
  });

  it('is a character’s where a skin’s joints are plain nodes', async () => {
    const records = fbxCharacter({});
    const text = Buffer.from(asciiFbx(records)).toString().replaceAll('"LimbNode"', '"Null"');
    expect((await readProject({ 'a.fbx': text, 'a.fbx.meta': modelMeta(GUID) })).scenery).toEqual([]);
  });

  it('may hold a report whose lines look like a table of names', async () => {
    const report = '    animationRetargetingWarnings: "Hips\n      0: 1 (2.9%) Frame 1"\n';
    const meta = modelMeta(GUID, [{ name: 'Raise', takeName: 'mixamo.com' }]).replace('  animations:\n', `$&${report}`);
    expect((await fileWith(meta)).clips).toMatchObject([{ name: 'Raise' }]);
  });

  it('scales it, by 100 more where centimetres are not converted', async () => {
    const sizeWith = async (meshes) => (await fileWith(modelMeta(GUID, [], { meshes }))).inferences.size.value;
    const plain = await sizeWith({ globalScale: 1, useFileScale: 1 });
    expect((await sizeWith({ globalScale: 2, useFileScale: 1 })) / plain).toBeCloseTo(2);
    expect((await sizeWith({ globalScale: 0.03, useFileScale: 0 })) / plain).toBeCloseTo(3);
  });

  // The first is the id that Unity gives every clip from Mixamo.
  it.each([
    ['the hash of its take', -203655887218126122n, {}],
    ['a recorded name', 55n, { internalIDToNameTable: [{ first: { 74: 55 }, second: 'mixamo.com' }] }],
    ['an older importer’s record', 7400004, { fileIDToRecycleName: { 100000: 'hips', 7400004: 'mixamo.com' } }],
  ])('gives a clip’s id by %s', async (_, id, importer) => {
    const model = { 'Assets/a.fbx': fbx, 'Assets/a.fbx.meta': modelMeta(guidOf(2), [], importer) };
    expect(await setIn([state('wave', motion(guidOf(2), id))], model)).toMatchObject({
      verdict: 'pass',
      states: [{ loop: false, members: [{ clip: 'mixamo.com', file: 'Assets/a.fbx' }] }],
    });
  });
});

describe('a controller', () => {
  it('tells apart ids that differ only in their last digit', async () => {
    const set = await setIn(threeStates());
    expect(set).toMatchObject({ name: 'hero', engine: 'unity', default: 'idle' });
    expect(byState(set, 'clips')).toEqual({ idle: ['Stand'], walk: ['Stride'], wave: ['Greet'] });
    expect(byState(set, 'loop')).toEqual({ idle: true, walk: true, wave: false });
  });

  it('fades for seconds, or for a share of the source, and drops what is muted', async () => {
    const [idle, walk, wave] = threeStates();
    connect(idle, walk, { m_TransitionDuration: 0.2 });
    connect(idle, wave, { m_Mute: 1 });
    connect(wave, idle, { m_TransitionDuration: 0.2, m_HasFixedDuration: 0, m_HasExitTime: 1, m_ExitTime: 0.8 });
    expect((await setIn([idle, walk, wave])).transitions).toMatchObject([
      { from: 'idle', to: 'walk', exit: 'any', crossfade: 0.2 },
      { from: 'wave', to: 'idle', exit: 0.8, crossfade: 0.2 * 2 },
    ]);
  });

  it('is flattened through Entry, Exit and Any State', async () => {
    const [idle, walk, wave] = threeStates();
    const [bow, hit] = [state('bow', GREET), state('hit', GREET)];
    const social = machine('social', [wave, bow], { m_EntryTransitions: [transition(bow)] });
    connect(idle, social);
    connect(wave);
    const root = machine('Base Layer', [idle, walk, hit, social], {
      m_AnyStateTransitions: [transition(hit)],
      m_StateMachineTransitions: [{ first: social, second: [transition(walk, { m_Conditions: [] })] }],
    });
    const [set] = (await readProject(project(root))).sets;
    expect(edgesOf(set)).toEqual([
      'bow > hit',
      'idle > bow',
      'idle > hit',
      'idle > wave',
      'walk > hit',
      'wave > hit',
      'wave > walk',
    ]);
  });

  it('holds a blend tree’s gaits in step, by their cycle offsets', async () => {
    const findingsWith = async (m_CycleOffset) => {
      const tree = blendTree([
        [STRIDE, 1],
        [STRIDE, 2, { m_CycleOffset, m_TimeScale: 2 }],
      ]);
      const set = await setIn([state('move', tree, { m_Speed: 1.5 })]);
      expect(set.states[0].members).toMatchObject([
        { at: 1, speed: 1.5 },
        { at: 2, speed: 3 },
      ]);
      return set.findings;
    };
    expect(await findingsWith(0)).toEqual([]);
    expect(await findingsWith(0.5)).toMatchObject([{ rule: 'blend-phase', state: 'move', value: 15 }]);
  });

  it('has a set for each layer and each override', async () => {
    const [idle, walk, wave] = threeStates();
    connect(wave, walk, { m_TransitionDuration: 0 });
    const arms = { m_Name: 'Arms', m_StateMachine: machine('Arms', [wave, walk]), m_Mask: motion(guidOf(9), 31900000) };
    const override = new UnityObject('AnimatorOverrideController', {
      m_Controller: motion(guidOf(2), 9100000),
      m_Clips: [{ m_OriginalClip: STAND, m_OverrideClip: STRIDE }],
    });
    const { sets } = await judgeProject(
      project([], {
        'Assets/hero.controller': controllerFile(machine('Base Layer', [idle]), arms),
        'Assets/hero.controller.meta': metaFile(guidOf(2)),
        'Assets/pacer.overrideController': assetFile(override),
      }),
    );
    expect(sets).toMatchObject([
      { name: 'hero', states: [{ clips: ['Stand'] }] },
      {
        name: 'hero/Arms',
        findings: [{ severity: 'warning', waived: { evidence: expect.stringContaining('mask') } }, {}],
      },
      { name: 'pacer', states: [{ clips: ['Stride'] }] },
      { name: 'pacer/Arms' },
    ]);
  });

  it('fails for a clip or an asset that is gone, and lists what it cannot read as unknown', async () => {
    const states = [
      state('gone', motion(GUID, 12)),
      state('blink', motion(guidOf(3), 7400000)),
      state('bought', motion(guidOf(4), 7400000)),
      state('deleted', motion(guidOf(5), 7400000)),
    ];
    const { sets, unread } = await judgeProject(
      project(states, {
        'Assets/Blink.aseprite': '',
        'Assets/Blink.aseprite.meta': metaFile(guidOf(3)),
        'Assets/deleted.fbx.meta': modelMeta(guidOf(5)),
        'Assets/old.controller': '\0\0\0\0',
        'Library/copy.controller': 'not read',
      }),
    );
    expect(byState(sets[0], 'verdict')).toEqual({ gone: 'fail', blink: 'unknown', bought: 'fail', deleted: 'fail' });
    expect(unread).toMatchObject([{ message: expect.stringContaining('binary') }]);
  });

  it('ignores a transition that has neither a condition nor an exit time', async () => {
    const [idle, walk, wave] = threeStates();
    connect(idle, walk, { m_Conditions: [] });
    connect(idle, wave, { m_Conditions: [], m_HasExitTime: 1 });
    const root = machine('Base Layer', [idle, walk, wave], {
      m_AnyStateTransitions: [transition(walk, { m_Conditions: [] })],
    });
    expect(edgesOf((await readProject(project(root))).sets[0])).toEqual(['idle > wave']);
  });

  it('holds the gaits of nested trees in step, and not those of a direct one', async () => {
    const [walk, late] = [
      [STRIDE, 0],
      [STRIDE, 1, { m_CycleOffset: 0.5 }],
    ];
    const nested = blendTree([
      [blendTree([walk, [STRIDE, 1]]), 0],
      [blendTree([walk, late]), 1],
    ]);
    const set = await setIn([state('nested', nested), state('direct', blendTree([walk, late], { m_BlendType: 4 }))]);
    expect(byState(set, 'verdict')).toEqual({ nested: 'fail', direct: 'pass' });
    expect(set.states[0].members.map(({ at }) => at)).toEqual([
      [0, 0],
      [1, 0],
      [0, 1],
      [1, 1],
    ]);
  });

  it('lets a loop keep its travel if it is always left before it wraps', async () => {
    const [idle, walk] = threeStates();
    connect(walk, idle, { m_Conditions: [], m_HasExitTime: 1, m_ExitTime: 0.5 });
    const meta = modelMeta(GUID, [CLIPS[0], { ...CLIPS[1], takeName: 'WalkForward' }]);
    expect(await setIn([walk, idle], { 'Assets/hero.glb.meta': meta })).toMatchObject({ verdict: 'pass' });
  });

  it.each([
    ['baked into a humanoid’s pose', HUMANOID, { loopBlendPositionXZ: 1 }, 'fail'],
    ['on a generic rig with no root node', {}, {}, 'fail'],
    ['extracted from a humanoid', HUMANOID, {}, 'pass'],
    ['extracted from a root node', { humanDescription: { rootMotionBoneName: 'pelvis' } }, {}, 'pass'],
    ['spread over the loop by Loop Pose', HUMANOID, { loopBlendPositionXZ: 1, loopBlend: 1 }, 'pass'],
  ])('knows whether a loop snaps back whose travel is %s', async (_, importer, settings, verdict) => {
    const meta = modelMeta(GUID, [{ ...CLIPS[1], takeName: 'WalkForward', ...settings }], importer);
    expect(await setIn([state('walk', STRIDE)], { 'Assets/hero.glb.meta': meta })).toMatchObject({ verdict });
  });
});

describe('a humanoid', () => {
  const popsWith = async (edit, settings, importer) => {
    const [idle, other] = [state('idle', STAND), state('other', GREET)];
    connect(idle, other, { m_TransitionDuration: 0.1 });
    const { findings } = await setIn([idle, other], {
      'Assets/hero.glb': await remade(HERO, { Wave: ['Idle', edit] }, true),
      'Assets/hero.glb.meta': modelMeta(GUID, [CLIPS[0], { ...CLIPS[2], ...settings }], importer),
    });
    return findings.filter(({ rule }) => rule === 'transition-pop').map(({ code }) => code);
  };

  it.each([
    ['position', moved('pelvis', [2, 0, 0]), { keepOriginalPositionXZ: 1, loopBlendPositionXZ: 1 }],
    ['height', moved('pelvis', [0, 1, 0]), { keepOriginalPositionY: 1 }],
    ['heading', turned('pelvis', [0, 1, 0], 150), { keepOriginalOrientation: 1 }],
  ])('keeps a clip’s own %s only where its settings say so', async (measure, edit, original) => {
    expect(await popsWith(edit, {}, {})).toEqual([measure]);
    expect(await popsWith(edit, { keepOriginalPositionY: 0 }, HUMANOID)).toEqual([]);
    expect(await popsWith(edit, original, HUMANOID)).toEqual([measure]);
  });

  it('is mirrored by its settings, which puts a gait on its other foot', async () => {
    const findingsWith = async (cycleOffset) => {
      const tree = blendTree([
        [STRIDE, 1],
        [GREET, 2],
      ]);
      const { findings, skipped } = await setIn([state('move', tree)], {
        'Assets/hero.glb.meta': modelMeta(
          GUID,
          [CLIPS[1], { ...CLIPS[1], name: 'Other', internalID: CLIPS[2].internalID, mirror: 1, cycleOffset }],
          HUMANOID,
        ),
      });
      return [...findings, ...skipped];
    };
    expect(await findingsWith(0.5)).toEqual([]);
    expect(await findingsWith(0)).toMatchObject([{ rule: 'blend-phase', value: 15 }]);
  });
});

describe('a broken file', () => {
  const [controller, meta] = ['Assets/hero.controller', 'Assets/hero.glb.meta'];
  const sound = project(threeStates());
  it.each([
    ['a conflict marker', controller, sound[controller].replace('  m_Name: walk', '<<<<<<< HEAD\n$&'), '<<<<<<<'],
    ['a tab', controller, sound[controller].replace('  m_Name: walk', '\tm_Name: walk'), 'm_Name: walk'],
    ['no header', controller, '%YAML 1.1\nAnimatorController:\n', 'AnimatorController'],
    ['a stray bracket', meta, sound[meta].replace('lastFrame: 30', 'lastFrame: ]'), ']'],
  ])('with %s is named with its line', async (_, file, text, part) => {
    await expect(readProject({ ...sound, [file]: text })).rejects.toMatchObject(errorAt(file, text, part));
  });

  it('whose blend tree holds itself is refused', async () => {
    const tree = blendTree([[STAND, 0]]);
    tree.fields.m_Childs.push({ m_Motion: tree });
    await expect(readProject(project([state('move', tree)]))).rejects.toThrow('its own input');
  });
});
