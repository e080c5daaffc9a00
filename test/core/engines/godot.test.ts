import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import {
  animation,
  blendSpace,
  blendTree,
  External,
  importFile,
  machine,
  nodePath,
  Resource,
  resourceFile,
  sceneFile,
  treeScene,
} from '../../../fixtures/engines/godot.js';
import { binaryFile } from '../../../fixtures/engines/godot-binary.js';
import { loadZstd } from '../../../src/core/base/zstd.js';
import { parseBinary } from '../../../src/core/engines/godot/binary-format.js';
import { parseSections } from '../../../src/core/engines/godot/text-format.js';
import { ProjectFiles } from '../../../src/core/engines/project-files.js';
import { byState, edgesOf, errorAt, HERO, judgeProject, platformOf, readProject } from '../../support/engines.js';
import { hero, SEEDED } from '../../support/helpers.js';

const [idle, walk, wave] = ['Idle', 'Walk', 'Wave'].map((name) => animation(name));
const LOOPS = { 'settings/loop_mode': 1 };
const withScene = (scene, rest = {}) => ({ 'hero.glb': HERO, 'hero.tscn': scene, ...rest });
const setIn = async (files) => (await judgeProject(files)).sets[0];
const twoStates = machine({ idle, walk }, [
  ['Start', 'walk'],
  ['idle', 'walk'],
]);

describe('import settings', () => {
  it('loop a clip by its mode or by its name, and play the rest once', async () => {
    const model = await hero('Idle', 'Walk', { act: 'Walk', name: 'Run-loop' }, { act: 'Wave', name: 'Rig|wave.001' });
    const root = machine({ idle, walk, run: animation('Run'), wave: animation('Rig|wave_001') }, []);
    const set = await setIn(
      withScene(treeScene(root), { 'hero.glb': model, 'hero.glb.import': importFile({ Idle: LOOPS }) }),
    );
    expect(byState(set, 'loop')).toEqual({ idle: true, walk: false, run: true, wave: false });
    expect(byState(set, 'clips')).toMatchObject({ run: ['Run-loop'], wave: ['Rig|wave.001'] });
  });

  it('hold a clip to its seam only if it loops, whatever it is called', async () => {
    const half = (name, mode) => ({
      Wave: {
        'slices/amount': 1,
        'slice_1/name': name,
        'slice_1/start_frame': 0,
        'slice_1/end_frame': 30,
        'slice_1/loop_mode': mode,
      },
    });
    const clipWith = async (name, mode) => {
      const { file } = await judgeProject({ 'hero.glb': HERO, 'hero.glb.import': importFile(half(name, mode)) });
      return (await file('hero.glb')).clips.find((clip) => clip.name === name);
    };
    expect(await clipWith('Raise', 1)).toMatchObject({ frames: 31, findings: [{ rule: 'loop-seam' }] });
    expect(await clipWith('Idle_B', 0)).toMatchObject({ frames: 31, findings: [{ code: 'misnamed' }] });
  });

  it('count a slice’s frames at the importer’s rate, and scale the root', async () => {
    const slice = { 'slices/amount': 1, 'slice_1/name': 'Part', 'slice_1/start_frame': 3, 'slice_1/end_frame': 18 };
    const settings = importFile({ Wave: slice }, { 'animation/fps': 15, 'nodes/root_scale': 0.5 });
    const scaled = await (await judgeProject({ 'hero.glb': HERO, 'hero.glb.import': settings })).file('hero.glb');
    const plain = await (await judgeProject({ 'hero.glb': HERO, 'project.godot': '' })).file('hero.glb');
    expect(scaled.clips.find(({ name }) => name === 'Part').duration).toBeCloseTo(15 / 15);
    expect(scaled.inferences.size.value / plain.inferences.size.value).toBeCloseTo(0.5);
  });
});

describe('a state machine', () => {
  it('starts where Start leads, and has no fade where none is written', async () => {
    const root = machine({ idle, walk, wave }, [
      ['Start', 'walk'],
      ['walk', 'idle'],
      ['idle', 'wave', { xfade_time: 0.25, switch_mode: 2 }],
      ['wave', 'walk', { advance_mode: 0 }],
      ['wave', 'End'],
    ]);
    expect(await setIn(withScene(treeScene(root)))).toMatchObject({
      name: 'hero',
      engine: 'godot',
      default: 'walk',
      transitions: [
        { from: 'walk', to: 'idle', exit: 'any', crossfade: 0, verdict: 'fail' },
        { from: 'idle', to: 'wave', exit: 'end', crossfade: 0.25, verdict: 'pass' },
      ],
    });
  });

  it('is flattened to its leaves, also from a .tres, and namesakes keep their paths', async () => {
    const inner = machine({ idle, wave }, [
      ['Start', 'wave'],
      ['wave', 'idle'],
      ['idle', 'End'],
    ]);
    const root = machine({ idle, walk, social: new External('res://social.tres') }, [
      ['Start', 'social'],
      ['idle', 'social'],
      ['social', 'walk'],
      ['social', 'idle', { switch_mode: 2 }],
    ]);
    const { sets } = await readProject(withScene(treeScene(root), { 'social.tres': resourceFile(inner) }));
    expect(sets).toMatchObject([{ default: 'wave' }]);
    expect(edgesOf(sets[0])).toEqual([
      'idle > wave',
      'social/idle > idle',
      'social/idle > walk',
      'wave > social/idle',
      'wave > walk',
    ]);
  });

  it('has its blend spaces’ places, and its time scales’ speeds', async () => {
    const strafe = blendSpace([
      [idle, [0, 0]],
      [walk, [0, -1.5]],
    ]);
    const hurry = blendTree(
      { walk, rate: new Resource('AnimationNodeTimeScale') },
      { output: ['rate'], rate: ['walk'] },
    );
    const root = machine({ strafe, hurry, back: animation('Walk', { play_mode: 1 }) }, []);
    const set = await setIn(withScene(treeScene(root, { 'parameters/hurry/rate/scale': 1.5 })));
    expect(byState(set, 'members')).toMatchObject({
      strafe: [{ at: [0, 0] }, { clip: 'Walk', at: [0, -1.5] }],
      hurry: [{ speed: 1.5 }],
      back: [{ speed: -1 }],
    });
  });

  it('is made of a Transition node, whose inputs all lead to each other', async () => {
    const choice = new Resource('AnimationNodeTransition', {
      xfade_time: 0.3,
      'input_0/name': 'stand',
      'input_1/name': 'go',
    });
    const root = blendTree({ idle, walk, choice }, { output: ['choice'], choice: ['idle', 'walk'] });
    const set = await setIn(withScene(treeScene(root, { 'parameters/choice/current_state': 'go' })));
    expect([set.default, edgesOf(set), set.verdict]).toEqual(['go', ['go > stand', 'stand > go'], 'pass']);
  });

  it('does not play a fade of hours', async () => {
    const set = await setIn(withScene(treeScene(machine({ idle, walk }, [['idle', 'walk', { xfade_time: 65536 }]]))));
    expect(set.skipped).toMatchObject([{ reason: 'the fade is longer than 60 s' }]);
  });

  it('fails for a clip that its player lacks', async () => {
    const set = await setIn(withScene(treeScene(machine({ idle, run: animation('Run') }, []))));
    expect(set.findings).toMatchObject([{ rule: 'state-set', severity: 'error', state: 'run', property: 'clip' }]);
  });
});

describe('a tree’s clips', () => {
  it('are found through an inherited scene, in a library, and by a uid whose path is stale', async () => {
    const library = new External('res://moved.glb', 'uid://moves');
    const base = sceneFile([
      { name: 'Hero', instance: new External('res://hero.glb') },
      { name: 'AnimationPlayer', parent: '.', properties: { 'libraries/moves': library } },
    ]);
    const properties = {
      tree_root: machine({ idle, jump: animation('moves/Jump') }, []),
      anim_player: nodePath('../AnimationPlayer'),
    };
    const scene = sceneFile([
      { name: 'Player', instance: new External('res://base.tscn') },
      { name: 'Tree', type: 'AnimationTree', parent: '.', properties },
    ]);
    const moves = {
      'clips/moves.glb': await hero('Jump'),
      'clips/moves.glb.import': importFile({}, {}, 'uid://moves'),
    };
    expect(byState(await setIn(withScene(scene, { 'base.tscn': base, ...moves })), 'members')).toMatchObject({
      idle: [{ file: 'hero.glb' }],
      jump: [{ clip: 'Jump', file: 'clips/moves.glb' }],
    });
  });

  it('are those of the file that a uid names, though another has taken its path', async () => {
    const scene = treeScene(machine({ idle }, [])).replace('path="res', 'uid="uid://moved" $&');
    const moved = { 'moved.glb': HERO, 'moved.glb.import': importFile({}, {}, 'uid://moved') };
    expect((await setIn(withScene(scene, moved))).character).toBe('moved.glb');
  });

  it('include an unnamed take as "Animation", and the rest pose that the importer adds', async () => {
    const root = machine({ RESET: animation('RESET'), a: animation('Animation') }, [
      ['Start', 'RESET'],
      ['RESET', 'a'],
    ]);
    const files = (params) => ({
      'hero.glb': unnamed,
      'hero.glb.import': importFile({}, params),
      'hero.tscn': treeScene(root),
    });
    const unnamed = await hero({ act: 'Idle', name: '' });
    expect(await setIn(files({ 'animation/import_rest_as_RESET': true }))).toMatchObject({
      default: 'a',
      states: [{ clips: ['animation_0'], verdict: 'pass' }],
      findings: [],
    });
    expect((await setIn(files({}))).findings[0]).toMatchObject({ severity: 'error', state: 'RESET' });
  });
});

it('reads Godot 3: its first state, its own names for takes, and a loop that At End leaves', async () => {
  const states = { Start: animation('Run-loop'), wave: animation('Rig|wave001') };
  const edges = [
    ['Start', 'wave', { switch_mode: 2, xfade_time: 0.3 }],
    ['wave', 'Start', { disabled: true }],
  ];
  const set = await setIn({
    'project.godot': 'config_version=4\n',
    'hero.glb': await hero({ act: 'Walk', name: 'Run-loop' }, { act: 'Wave', name: 'Rig|wave.001' }),
    'hero.tscn': treeScene(machine(states, edges, { start_node: 'Start' })).replace('format=3', 'format=2'),
  });
  expect(set).toMatchObject({ default: 'Start', transitions: [{ exit: 'end', verdict: 'pass' }] });
  expect(byState(set, 'loop')).toEqual({ Start: true, wave: false });
});

describe('a broken file', () => {
  const scene = treeScene(twoStates);
  const settings = importFile({ Idle: LOOPS });
  it.each([
    ['a conflict marker', 'hero.tscn', scene.replace('tree_root', '<<<<<<< HEAD\ntree_root'), '<<<<<<<'],
    ['an open list', 'hero.tscn', scene.replace(/\)\]\n\n\[node/, ')\n\n[node'), 'transitions = '],
    ['an open header', 'hero.tscn', scene.replace('parent="."]\ntree', 'parent="."\ntree'), 'name="AnimationTree"'],
    ['a lost resource', 'hero.tscn', scene.replace('tree_root = SubResource("', '$&x'), 'name="AnimationTree"'],
    ['an open table', 'hero.glb.import', settings.replace(/}\n$/, ''), '_subresources'],
  ])('with %s is named with its line', async (_, file, text, part) => {
    await expect(readProject(withScene(scene, { [file]: text }))).rejects.toMatchObject(errorAt(file, text, part));
  });

  it('that holds itself, or nests without end, is refused', async () => {
    const looped = resourceFile(machine({ again: new External('res://a.tres') }, []));
    await expect(readProject({ 'a.tres': looped })).rejects.toThrow('its own input');
    const deep = `${scene}x = ${'['.repeat(1e5)}`;
    await expect(readProject(withScene(deep))).rejects.toThrow('more than 64 nested values');
  });
});

it('reads back any value under any key, from text and from binary', async () => {
  const unpack = await loadZstd();
  const text = fc.string({ unit: 'grapheme' });
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.oneof(text, fc.boolean(), fc.integer(), fc.double({ noNaN: true, min: 1e-30, max: 1e30 })),
      fc.array(tie('value'), { maxLength: 4 }),
      fc.dictionary(text, tie('value'), { maxKeys: 4 }),
    ),
  }));
  const plain = (read) => {
    if (read instanceof Map) return Object.fromEntries([...read].map(([key, own]) => [key, plain(own)]));
    return Array.isArray(read) ? read.map(plain) : read;
  };
  const files = new ProjectFiles(platformOf({}), '.');
  fc.assert(
    fc.property(fc.dictionary(text, value), fc.boolean(), (properties, isCompressed) => {
      const [, resource] = parseSections(files, 'a.tres', resourceFile(new Resource('Resource', properties)));
      expect(plain(resource.properties)).toEqual(properties);
      // A text in a binary file ends at its first zero.
      fc.pre(!JSON.stringify(properties).includes('\\u0000'));
      const bytes = binaryFile(new Resource('Resource', properties), { isCompressed });
      expect(plain(parseBinary(files, 'a.res', bytes, unpack)[1].properties)).toEqual(properties);
    }),
    SEEDED,
  );
});
