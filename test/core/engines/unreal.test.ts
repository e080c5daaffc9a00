import { describe, expect, it } from 'vitest';
import {
  blendSpaceFile,
  blendSpacePlayer,
  blueprintFile,
  exportFile,
  machine,
  poseNode,
  rule,
  sequencePlayer,
  state,
  UnrealObject,
  wire,
} from '../../../fixtures/engines/unreal.js';
import { byState, edgesOf, errorAt, HERO, judgeProject, readProject } from '../../support/engines.js';
import { hero } from '../../support/helpers.js';

const threeStates = () => [
  state('Stand / Rest', sequencePlayer('Idle')),
  state('Walk', sequencePlayer('Walk', ',PlayRate=1.500000')),
  state('Wave', sequencePlayer('Wave', ',bLoopAnimation=False')),
];
const project = (pose, rest = {}) => ({ 'hero.glb': HERO, 'ABP_Hero.T3D': blueprintFile('ABP_Hero', pose), ...rest });
const setIn = async (...parts) => (await judgeProject(project(...parts))).sets[0];

describe('an Animation Blueprint', () => {
  it('names states by their graphs, fills in the defaults, and skips the compiler’s copy', async () => {
    const [idle, walk, wave] = threeStates();
    const edges = [
      [idle, walk],
      [walk, wave, { bDisabled: 'True' }],
      [wave, idle, { CrossfadeDuration: '0.000000', bAutomaticRuleBasedOnSequencePlayerInState: 'True' }],
    ];
    const pose = poseNode('Slot', { Source: machine('Main', [walk, idle, wave], edges) });
    expect((await judgeProject(project(pose))).sets).toMatchObject([
      {
        name: 'ABP_Hero',
        engine: 'unreal',
        verdict: 'pass',
        default: 'Walk',
        states: [
          { name: 'Walk', loop: true, members: [{ file: 'hero.glb', speed: 1.5 }] },
          { name: 'Stand / Rest', loop: true, clips: ['Idle'] },
          { name: 'Wave', loop: false },
        ],
        transitions: [
          { from: 'Stand / Rest', to: 'Walk', exit: 'any', crossfade: 0.2 },
          { from: 'Wave', to: 'Stand / Rest', exit: 'end', crossfade: 0 },
        ],
      },
    ]);
  });

  it('leads from each state of an alias, and through a conduit', async () => {
    const [idle, walk, wave] = threeStates();
    const named = new UnrealObject(walk.type, walk.properties, walk.children, 'AnimStateNode_77');
    const some = new UnrealObject('AnimStateAliasNode', {
      AliasedStateNodes: `("/Script/AnimGraph.AnimStateNode'ABP_Hero:AnimGraph.Main.AnimStateNode_77'")`,
    });
    const all = new UnrealObject('AnimStateAliasNode', { bGlobalAlias: 'True' });
    const conduit = new UnrealObject('AnimStateConduitNode');
    const edges = [
      [some, idle],
      [all, wave],
      [wave, conduit],
      [conduit, named, { CrossfadeDuration: 0.5 }],
    ];
    const [set] = (await readProject(project(machine('Main', [idle, named, wave, some, all, conduit], edges)))).sets;
    expect(edgesOf(set)).toEqual(['Stand / Rest > Wave', 'Walk > Stand / Rest', 'Walk > Wave', 'Wave > Walk']);
    expect(set.transitions.find(({ from }) => from === 'Wave').crossfade).toBe(0.5);
  });

  it('makes a set of a cached machine, whose user is unknown', async () => {
    const [idle, walk, wave] = threeStates();
    const cache = poseNode('SaveCachedPose', { Pose: machine('Ground', [idle, walk], []) }, { CacheName: '"Legs"' });
    const grounded = state('Grounded', poseNode('UseCachedPose', {}, { NameOfCache: '"Legs"' }));
    const text = blueprintFile('ABP_Hero', machine('Main', [grounded, wave], []), [cache]);
    expect((await readProject({ 'a.t3d': text })).sets).toMatchObject([
      { name: 'ABP_Hero/Main', states: [{ unknown: expect.stringContaining('"Legs"') }, {}] },
      { name: 'ABP_Hero/Ground', default: 'Stand / Rest' },
    ]);
  });

  it('lists what the running game decides as unknown', async () => {
    const [idle, walk] = threeStates();
    const driven = sequencePlayer('Idle');
    wire(new UnrealObject('K2Node_VariableGet'), driven, 'Sequence');
    const states = [
      state('Chosen', driven),
      state('Mixed', poseNode('TwoWayBlend', { A: sequencePlayer('Idle'), B: sequencePlayer('Walk') })),
      state('Unexported', blendSpacePlayer('BS_Gone')),
    ];
    const edges = [[idle, walk, { LogicType: 'TLT_Inertialization', CrossfadeDuration: 0 }]];
    const set = await setIn(machine('Main', [idle, walk, ...states], edges));
    expect(byState(set, 'unknown')).toMatchObject({
      Chosen: expect.stringContaining('running game'),
      Mixed: expect.stringContaining('TwoWayBlend'),
      Unexported: expect.stringContaining('BS_Gone'),
    });
    expect(set).toMatchObject({ verdict: 'pass', transitions: [{ unknown: 'it is inertialized' }] });
  });
});

describe('a transition’s rule', () => {
  const call = (name) => new UnrealObject('K2Node_CallFunction', { FunctionReference: `(MemberName="${name}")` });
  const compared = (name, getter, limit, pins = 'AB') => {
    const node = call(name);
    wire(getter, node, pins[0]);
    node.pin(pins[1], false).value = limit;
    return node;
  };
  const both = (one) => {
    const node = call('BooleanAND');
    wire(one, node, 'A');
    wire(new UnrealObject('K2Node_VariableGet'), node, 'B');
    return node;
  };
  const ratioLeft = () =>
    new UnrealObject('K2Node_TransitionRuleGetter', { GetterType: 'AnimationAsset_GetTimeFromEndFraction' });
  const setWith = (condition) => {
    const [wave, idle] = [state('Wave', sequencePlayer('Wave')), state('Idle', sequencePlayer('Idle'))];
    return setIn(machine('Main', [wave, idle], [[wave, idle, { CrossfadeDuration: 0 }, rule(condition)]]));
  };

  // Wave takes 2 s.
  it.each([
    ['a share remaining', compared('Less_DoubleDouble', ratioLeft(), '0.1'), 0.9, false],
    ['the same, written the other way round', compared('Greater_FloatFloat', ratioLeft(), '0.1', 'BA'), 0.9, false],
    ['seconds remaining', compared('LessEqual_DoubleDouble', call('GetRelevantAnimTimeRemaining'), '0.5'), 0.75, false],
    ['a time and a variable', both(compared('Less_DoubleDouble', ratioLeft(), '0.1')), 0.9, true],
    ['a time that has not yet passed', compared('Greater_DoubleDouble', ratioLeft(), '0.1'), 'any', true],
  ])('of %s says when it starts, and whether its source can wrap', async (_, condition, exit, loop) => {
    expect(await setWith(condition)).toMatchObject({ states: [{ loop }, { loop: true }], transitions: [{ exit }] });
  });

  it('that is left at false is reported, and its cut is not', async () => {
    const loud = (await setWith()).findings.filter(({ severity }) => severity !== 'info');
    expect(loud).toMatchObject([{ code: 'never-taken', severity: 'warning' }]);
  });
});

it('snaps a travelling loop back unless its sequence locks the root', async () => {
  const codesWith = async (properties) => {
    const sequence = exportFile(new UnrealObject('AnimSequence', properties, [], 'WalkForward'));
    const set = await setIn(machine('Main', [state('Go', sequencePlayer('WalkForward'))], []), { 'a.t3d': sequence });
    return set.findings.map(({ code }) => code);
  };
  expect(await codesWith({})).toEqual(['snap-back:WalkForward']);
  expect(await codesWith({ bForceRootLock: 'True' })).toEqual([]);
});

it('finds a blend space by its path, and makes a set of one that nothing plays', async () => {
  const space = blendSpaceFile('BS_Move', [
    ['Idle', [0, 0]],
    ['Walk', [-90, 150]],
  ]);
  const namesake = blendSpaceFile('BS_Move', [['Wave', 1]]).replaceAll('/Game/Hero/BS_', '/Game/Enemy/BS_');
  const { sets } = await judgeProject(
    project(machine('Main', [state('Move', blendSpacePlayer('BS_Move'))], []), { 'a.copy': namesake, 'b.copy': space }),
  );
  expect(sets.map(({ states }) => states[0].members)).toMatchObject([
    [
      { clip: 'Idle', at: [0, 0] },
      { clip: 'Walk', at: [-90, 150] },
    ],
    [{ clip: 'Wave' }],
  ]);
});

it('matches a sequence to the file of its name, and guesses at no other', async () => {
  const take = await hero({ act: 'Walk', name: 'Unreal Take' });
  const states = ['A_Run', 'A_Jog', 'A_Swim'].map((name) => state(name, sequencePlayer(name)));
  const files = { 'Hero/A_Run.glb': take, 'Enemy/A_Run.glb': take, 'a/A_Jog.glb': take, 'b/A_Jog.glb': take };
  expect(byState(await setIn(machine('Main', states, []), files), 'members')).toMatchObject({
    A_Run: [{ clip: 'A_Run', file: 'Hero/A_Run.glb' }],
    A_Jog: [{ unknown: '2 exported clips have its name' }],
    A_Swim: [{ unknown: 'no exported model has its name' }],
  });
});

it('reads UTF-16, and the references of Unreal 4', async () => {
  const text = blueprintFile('ABP_Hero', machine('Main', [state('待機', sequencePlayer('Idle'))], []));
  const older = text.replace(/"\/Script\/\w+\.(\w+)'([^']*)'"/g, `$1'"$2"'`).replace(/ ExportPath=\S+/, '');
  const set = await setIn(sequencePlayer('Idle'), { 'ABP_Hero.T3D': Buffer.from(`\ufeff${older}`, 'utf16le') });
  expect(set.states).toMatchObject([{ name: '待機', members: [{ clip: 'Idle', file: 'hero.glb' }] }]);
});

describe('a broken export', () => {
  const sound = blueprintFile('ABP_Hero', machine('Main', threeStates(), []));
  it.each([
    ['its end cut off', sound.replace(/End Object\r\n$/, ''), 'AnimBlueprint'],
    ['an open bracket', sound.replace('1.500000)', '1.500000'), 'PlayRate'],
    ['a conflict marker', sound.replace(/^ *BoundGraph/m, '=======\r\n$&'), '======='],
  ])('with %s is named with its line', async (_, text, part) => {
    await expect(readProject({ 'a.T3D': text })).rejects.toMatchObject(errorAt('a.T3D', text, part));
  });
});
