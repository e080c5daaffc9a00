import { symlinkSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { fuzzProjects } from '../../../bench/fuzz-projects.js';
import * as godot from '../../../fixtures/engines/godot.js';
import { ENGINE_PROJECTS } from '../../../fixtures/engines/projects.js';
import * as unity from '../../../fixtures/engines/unity.js';
import * as unreal from '../../../fixtures/engines/unreal.js';
import { readEngineProject } from '../../../src/core/engines/read-project.js';
import { nodePlatform } from '../../../src/node/platform.js';
import { edgesOf, HERO, readProject } from '../../support/engines.js';
import { SEEDED, scratch } from '../../support/helpers.js';

/** Each writes a machine of these states, which starts in the first. Edges are [from, to, seconds] by index. */
const WRITERS = {
  godot(names, edges) {
    const states = Object.fromEntries(names.map((name) => [name, godot.animation('Idle')]));
    const transitions = edges.map(([from, to, xfade_time]) => [names[from], names[to], { xfade_time }]);
    return { 'a.tscn': godot.treeScene(godot.machine(states, [['Start', names[0]], ...transitions])) };
  },
  unity(names, edges) {
    const states = names.map((name) => unity.state(name));
    for (const [from, to, m_TransitionDuration] of edges)
      unity.connect(states[from], states[to], { m_TransitionDuration });
    return { 'a.controller': unity.controllerFile(unity.machine('Base Layer', states)) };
  },
  unreal(names, edges) {
    const states = names.map((name) => unreal.state(name, unreal.sequencePlayer('Idle')));
    const transitions = edges.map(([from, to, CrossfadeDuration]) => [states[from], states[to], { CrossfadeDuration }]);
    return { 'a.T3D': unreal.blueprintFile('a', unreal.machine('Main', states, transitions)) };
  },
};

const stateName = fc.oneof(
  fc.stringMatching(/^[\w#&*:,()[\]{}=é走-][\w#&*:,()[\]{}=é走 -]{0,8}\w$/),
  fc.constantFrom('null', '1e3', '__proto__', 'constructor'),
);
const graphs = fc.uniqueArray(stateName, { minLength: 1, maxLength: 6 }).chain((names) => {
  const index = fc.nat(names.length - 1);
  const seconds = fc.nat(40).map((steps) => steps / 20);
  const edges = fc.uniqueArray(fc.tuple(index, index, seconds), { selector: ([from, to]) => `${from} ${to}` });
  return fc.tuple(fc.constant(names), edges);
});

describe.each(Object.keys(WRITERS))('%s', (engine) => {
  const sample = ENGINE_PROJECTS[engine]();

  it('reads back any machine', () =>
    fc.assert(
      fc.asyncProperty(graphs, async ([names, edges]) => {
        const [set] = (await readProject(WRITERS[engine](names, edges))).sets;
        expect([set.default, set.states.map(({ name }) => name).sort()]).toEqual([names[0], names.toSorted()]);
        expect(set.transitions.map(({ from, to, crossfade }) => [from, to, crossfade]).sort()).toEqual(
          edges.map(([from, to, seconds]) => [names[from], names[to], seconds]).sort(),
        );
      }),
      SEEDED,
    ));

  it('reads files alike with a byte order mark and either line ending', async () => {
    const saved = (change) => Object.fromEntries(Object.entries(sample).map(([name, text]) => [name, change(text)]));
    const plain = await readProject({ 'hero.glb': HERO, ...saved((text) => text.replaceAll('\r', '')) });
    expect(edgesOf(plain.sets[0])).toEqual(['idle > move', 'idle > wave', 'move > idle', 'wave > idle']);
    const windows = saved((text) => `\ufeff${text.replace(/\r?\n/g, '\r\n')}`);
    expect(await readProject({ 'hero.glb': HERO, ...windows })).toEqual(plain);
  });

  it('reads a file that is cut anywhere, or names its line', () =>
    fc.assert(
      fc.asyncProperty(fc.constantFrom(...Object.keys(sample)), fc.nat(999), async (name, share) => {
        const cut = sample[name].slice(0, (sample[name].length * share) / 1000);
        const outcome = await readProject({ 'hero.glb': HERO, ...sample, [name]: cut }).then(
          () => 'read',
          ({ code, message }) => `${code} ${message}`,
        );
        expect(outcome).toMatch(new RegExp(`^(read$|PROJECT_INVALID ${name}, line \\d+: )`));
      }),
      SEEDED,
    ));
});

it('ends every mutation of a project or a set in a report or a coded error', async () => {
  const { outcomes, failures } = await fuzzProjects(150, 1);
  expect(failures).toEqual([]);
  expect(Object.keys(outcomes).sort()).toEqual(['CONFIG_INVALID', 'PROJECT_INVALID', 'result']);
});

it('tells apart the sets of several projects by their folders', async () => {
  const within = (folder, files) => Object.entries(files).map(([name, content]) => [`${folder}/${name}`, content]);
  const files = Object.entries(ENGINE_PROJECTS).flatMap(([engine, make]) => within(engine, make()));
  const { sets } = await readProject(Object.fromEntries(files));
  expect(sets.map(({ name }) => name)).toEqual(['godot/hero', 'unity/hero', 'unreal/hero']);
});

it('reads nothing outside its folder, by a path or by a link', async () => {
  const outside = godot.resourceFile(godot.machine({ secret: godot.animation('Idle') }, []));
  const folder = scratch({
    'outside.tres': outside,
    'game/a.tscn': godot.treeScene(new godot.External('res://../outside.tres')),
  });
  symlinkSync(folder.path('outside.tres'), folder.path('game/link.tres'));
  const { sets, unread } = await readEngineProject(nodePlatform, folder.path('game'));
  expect(sets).toEqual([]);
  expect(unread.map(({ message }) => message)).toEqual([
    'it is a link out of the project',
    expect.stringContaining('outside.tres is not in the project'),
  ]);
});

it('refuses a folder that holds no project', async () => {
  await expect(readProject({ 'hero.glb': HERO })).rejects.toMatchObject({ code: 'PROJECT_INVALID' });
});
