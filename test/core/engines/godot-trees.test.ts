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
  sceneFile,
  treeScene,
} from '../../../fixtures/engines/godot.js';
import { Vector3 } from '../../../src/core/base/algebra.js';
import { movedInWorld, replaceTracks } from '../../../src/core/edit/keys.js';
import { clipTime } from '../../../src/core/states/clock.js';
import { byState, edgesOf, HERO, judgeProject, readProject } from '../../support/engines.js';
import { heroWith, moved, rolled, turned } from '../../support/sets.js';

const [idle, walk, wave, forward] = ['Idle', 'Walk', 'Wave', 'WalkForward'].map((name) => animation(name));
const LOOPS = { 'settings/loop_mode': 1 };
const SETTINGS = importFile({ Idle: LOOPS, Walk: LOOPS, WalkForward: LOOPS, Late: LOOPS });
const game = (root, tree, rest) => ({
  'hero.glb': HERO,
  'hero.glb.import': SETTINGS,
  'hero.tscn': treeScene(root, tree),
  ...rest,
});
const setsIn = async (...parts) => (await judgeProject(game(...parts))).sets;
const loudIn = async (...parts) =>
  (await setsIn(...parts))
    .flatMap(({ findings }) => findings)
    .filter(({ severity }) => severity !== 'info')
    .map(({ severity, code }) => `${severity} ${code}`);
const node = (type, properties) => new Resource(`AnimationNode${type}`, properties);

describe('a loop that travels', () => {
  const root = machine({ forward }, []);
  const extracting = (bone) => ({ root_motion_track: nodePath(`Armature/Skeleton3D:${bone}`) });

  it('snaps back unless the tree extracts the bone that travels', async () => {
    expect(await loudIn(root)).toEqual(['error snap-back:WalkForward']);
    expect(await loudIn(root, extracting('root'))).toEqual([]);
    const onHips = (motion, node) =>
      replaceTracks(motion.clip, [movedInWorld(motion, node('pelvis'), (frame) => new Vector3(0, 0, frame / 30))]);
    const model = { 'hero.glb': await heroWith({ WalkForward: ['Walk', onHips] })() };
    expect(await loudIn(root, extracting('root'), model)).toEqual(['error snap-back:WalkForward']);
  });

  it('does not where a script may choose that bone, or where it plays to and fro', async () => {
    expect(await loudIn(root, {}, { 'a.gd': '$Tree.root_motion_track = track' })).toEqual([]);
    const [set] = await setsIn(
      root,
      {},
      { 'hero.glb.import': importFile({ WalkForward: { 'settings/loop_mode': 2 } }) },
    );
    expect(set).toMatchObject({ states: [{ verdict: 'pass' }], findings: [] });
  });
});

it('plays every other pass of a ping-pong backwards', () => {
  const clock = { duration: 2, speed: 1, loop: true, offset: 0, isPingPong: true };
  expect([0.5, 2, 2.5, 4.5].map((seconds) => clipTime(clock, seconds))).toEqual([0.5, 2, 1.5, 0.5]);
});

describe('an edge', () => {
  const from = (a, b, settings) => machine({ a, b }, [['a', 'b', settings]]);

  it('with Sync restarts its target unless its reset is off', async () => {
    expect(await loudIn(from(walk, walk, { switch_mode: 1 }))).toHaveLength(1);
    expect(await loudIn(from(walk, walk, { switch_mode: 1, reset: false }))).toEqual([]);
  });

  it('with Sync carries seconds, so the first half of a clip leads into the whole of it', async () => {
    const slice = { 'slices/amount': 1, 'slice_1/name': 'Half', 'slice_1/start_frame': 0, 'slice_1/end_frame': 30 };
    const root = from(animation('Half'), wave, { switch_mode: 1, reset: false });
    expect(await loudIn(root, {}, { 'hero.glb.import': importFile({ Wave: slice }) })).toEqual([]);
  });

  it('At End never leaves a loop that it does not break, since Godot 4.1', async () => {
    const atEnd = { switch_mode: 2, xfade_time: 0.4 };
    expect(await loudIn(from(walk, idle, atEnd))).toEqual(['warning never-taken']);
    expect(await loudIn(from(walk, idle, { ...atEnd, break_loop_at_end: true }))).toEqual([]);
    const older = { 'project.godot': 'config/features=PackedStringArray("4.0")\n' };
    expect(await loudIn(from(walk, idle, atEnd), {}, older)).toEqual([]);
  });

  it('that cuts from a loop blocks if it leads to another, and passes if it leads to an action', async () => {
    expect(await loudIn(from(walk, idle))).toEqual(['error pose']);
    expect(await loudIn(from(walk, wave))).toEqual([]);
  });

  it('warns once of a machine in which nothing fades', async () => {
    const edges = ['idle walk', 'walk idle', 'stroll idle', 'idle stroll'].map((edge) => edge.split(' '));
    const [{ findings }] = await setsIn(
      machine({ idle, walk, stroll: animation('Walk') }, [['Start', 'idle'], ...edges]),
    );
    expect(findings).toMatchObject([{ severity: 'warning', transitions: { length: 4 } }]);
  });

  it.each([
    ['turned round', () => turned('root', [0, 1, 0], 180), 'heading'],
    ['a metre aside', () => moved('root', [1, 0, 0]), 'position'],
  ])('blocks once for a state that stands %s, though nothing fades', async (_, change, code) => {
    const model = { 'hero.glb': await heroWith({ Off: ['Idle', change()] })() };
    const edges = ['idle off', 'off idle', 'walk off', 'off walk'].map((edge) => edge.split(' '));
    const root = machine({ idle, walk, off: animation('Off') }, [['Start', 'idle'], ...edges]);
    expect(await loudIn(root, {}, model)).toEqual([`error ${code}`]);
  });
});

describe('a blend space', () => {
  it('holds its gaits to one phase only with sync', async () => {
    const model = { 'hero.glb': await heroWith({ Late: ['Walk', rolled(15)] })() };
    const codesWith = async (properties) => {
      const points = [walk, animation('Late')].map((own, at) => [own, at]);
      return (await setsIn(blendSpace(points, properties), {}, model))[0].findings.map(
        ({ code }) => code.split(':')[0],
      );
    };
    expect([await codesWith({ sync: true }), await codesWith({})]).toEqual([['phase'], ['paused']]);
  });

  it('of two axes plays nothing without a triangle', async () => {
    const plane = (last) =>
      blendSpace([
        [idle, [0, 0]],
        [walk, [0, 1]],
        [walk, last],
      ]);
    expect([await loudIn(plane([0, 2])), await loudIn(plane([1, 0]))]).toEqual([['warning plays-nothing'], []]);
  });

  it('of other blends has a state for each', async () => {
    const inner = blendSpace([
      [idle, 0],
      [walk, 1],
    ]);
    const [set] = await setsIn(
      blendSpace([
        [inner, 0],
        [wave, 1],
      ]),
    );
    expect(set.states).toMatchObject([
      { clips: ['Idle', 'Walk'], verdict: 'pass' },
      { clips: ['Wave'], verdict: 'pass' },
    ]);
  });
});

describe('a blend tree', () => {
  const mixing = (mix, ...inputs) =>
    blendTree(
      { mix, ...Object.fromEntries(inputs.entries()) },
      { output: ['mix'], mix: [...inputs.keys()].map(String) },
    );
  const filtered = (...bones) => ({
    filter_enabled: true,
    filters: bones.map((bone) => `Armature/Skeleton3D:${bone}`),
  });

  it('blends the clips of Blend2 and Blend3, whose order is no order of speed', async () => {
    expect(await setsIn(mixing(node('Blend2'), walk, idle))).toMatchObject([
      { states: [{ clips: ['Walk', 'Idle'], verdict: 'pass' }], findings: [] },
    ]);
    expect((await setsIn(mixing(node('Blend3'), walk, idle, wave)))[0].states[0].clips).toHaveLength(3);
  });

  it('fades into each OneShot of a row from their base, and back unless it is a death', async () => {
    const shot = node('OneShot', { fadein_time: 0.2, fadeout_time: 0.3 });
    const nodes = { idle, wave, fall: animation('Wave'), greet: shot, die: node('OneShot') };
    const [set] = await setsIn(blendTree(nodes, { output: ['die'], die: ['greet', 'fall'], greet: ['idle', 'wave'] }));
    expect(set.transitions).toMatchObject([
      { from: 'idle', to: 'greet', exit: 'any', crossfade: 0.2, verdict: 'pass' },
      { from: 'greet', to: 'idle', exit: 'end', crossfade: 0.3, verdict: 'pass' },
      { from: 'idle', to: 'die', crossfade: 0 },
    ]);
  });

  it('pops in a filtered OneShot only for the bones that the filter passes', async () => {
    const model = { 'hero.glb': await heroWith({ Kick: ['Wave', turned('thigh_l', [1, 0, 0], 80)] })() };
    const popsWith = (filter) => loudIn(mixing(node('OneShot', filter), idle, animation('Kick')), {}, model);
    expect(await popsWith(filtered('thigh_l'))).toContain('warning pose');
    expect(await popsWith(filtered('head'))).toEqual([]);
  });

  it('lays a filtered or added clip on each state by its stored weight, and else makes a set of it', async () => {
    const base = machine({ idle, walk }, []);
    const { sets } = await readProject(game(mixing(node('Add2'), base, wave), { 'parameters/mix/add_amount': 0.5 }));
    const under = [{ mode: 'additive', weight: 0.5, top: { clip: 'Wave' } }];
    expect(sets).toMatchObject([{ states: [{ members: [{ under }] }, { members: [{ under }] }] }]);
    const masked = await readProject(game(mixing(node('Blend2', filtered('head')), base, wave)));
    expect(masked.sets[1].states[0].members).toMatchObject([
      { clip: 'Wave', over: { mode: 'override', mask: { nodes: ['head'] }, base: { clip: 'Idle' } } },
    ]);
  });
});

describe('a broken clip', () => {
  const verdictWith = async (root, rest) => {
    const model = await heroWith({ Late: ['Walk', moved('root', [0, -0.25, 0])] })();
    return (await (await judgeProject(game(root, {}, { 'hero.glb': model, ...rest }))).file('hero.glb')).verdict;
  };
  const others = machine({ idle }, []);

  it('blocks if a state plays it or a script names it', async () => {
    expect(await verdictWith(machine({ late: animation('Late') }, []))).toBe('fail');
    expect(await verdictWith(others, { 'a.gd': 'clip = "Late"' })).toBe('fail');
  });

  it('does not if its player is never asked for it, or if it is not imported', async () => {
    expect(await verdictWith(others)).toBe('pass');
    const unimported = { 'hero.glb.import': importFile({}, { 'animation/import': false }) };
    expect(await verdictWith(machine({}, []), unimported)).toBe('pass');
  });

  it('does not where it plays only through a filter that leaves the fault out', async () => {
    const shot = node('OneShot', { filter_enabled: true, filters: ['Armature/Skeleton3D:head'] });
    const root = blendTree({ idle, late: animation('Late'), shot }, { output: ['shot'], shot: ['idle', 'late'] });
    expect(await verdictWith(root)).toBe('pass');
  });
});

describe('a player that a script drives', () => {
  const scene = (player = {}) =>
    sceneFile([
      { name: 'Npc', type: 'Node3D', properties: { script: new External('res://npc.gd') } },
      { name: 'Hero', parent: '.', instance: new External('res://hero.glb') },
      { name: 'AnimationPlayer', parent: 'Hero', properties: player },
    ]);
  const setOf = async (script, player, rest) =>
    (await judgeProject(game(idle, {}, { 'hero.tscn': scene(player), 'npc.gd': script, ...rest }))).sets[0];

  it.each([
    '$Hero/AnimationPlayer.play("Wave")\n$Sound.play("Walk")\n# $Hero/AnimationPlayer.play("Gone")',
    '@onready var a: AnimationPlayer = $"Hero/AnimationPlayer"\nfunc f():\n\ta.play(&"Wave", 0.2)',
    'var a = get_node(\'Hero/AnimationPlayer\')\nconst NAMES = ["Wave", "Other"]\nfunc f(at):\n\ta.play(NAMES[at])',
    '_a = GetNode<AnimationPlayer>("Hero/AnimationPlayer");\n_a.Play("Wave");',
  ])('is a set of what %j asks for', async (script) => {
    expect(byState(await setOf(script), 'verdict')).toEqual({ Wave: 'pass' });
  });

  it('has the transitions that it states itself', async () => {
    const player = { autoplay: 'Wave', 'next/Wave': 'Idle', playback_default_blend_time: 0.25 };
    const set = await setOf('', player);
    expect([edgesOf(set), set.transitions[0].crossfade]).toEqual([['Wave > Idle'], 0.25]);
  });

  it('fails for a clip that it lacks, unless other scenes share the script', async () => {
    const script = '$Hero/AnimationPlayer.play("Gone")\n$Hero/AnimationPlayer.play("Idle")';
    expect((await setOf(script)).findings).toMatchObject([{ severity: 'error', state: 'Gone' }]);
    expect((await setOf(script, {}, { 'other.tscn': scene() })).findings).toEqual([]);
  });
});
