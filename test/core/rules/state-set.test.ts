import { expect, it } from 'vitest';
import { checkBytes } from '../../../src/core/index.js';
import { clipId } from '../../../src/core/profile/identity.js';
import { testRule } from '../../../src/testing.js';
import { changed } from '../../support/cases.js';
import { readModel } from '../../support/clips.js';
import { bothWays, heroWith, keyedHero, remade, rolled, setOf, turned, unkeyed } from '../../support/sets.js';

const [idle, walk] = [{ clip: 'Idle' }, { clip: 'Walk', loop: true }];
const twoStates = (move, rest = {}) => setOf({ idle, move }, bothWays('idle', 'move'), rest);
const files = (contents) => () =>
  Promise.all(Object.entries(contents).map(async ([name, make]) => ({ name, bytes: await make() })));
const otherWalk = async () => remade(await keyedHero('Walk'), { Walk: ['Walk', rolled(5)] });
const error = (fields) => [{ severity: 'error', ...fields }];

testRule(
  'state-set',
  {
    valid: [
      { name: 'two states that lead to each other', input: heroWith(), config: twoStates(walk) },
      { name: 'a range that is one whole cycle', input: heroWith(), config: twoStates({ ...walk, range: [0, 30] }) },
      {
        name: 'half a cycle that is played once',
        input: heroWith(),
        config: twoStates({ clip: 'Walk', range: [0, 15], loop: false }),
      },
      {
        name: 'a clip named by its file, as Mixamo leaves it',
        input: files({
          'hero.glb': () => keyedHero('Idle'),
          'clips/Stroll.glb': () => keyedHero({ act: 'Walk', name: 'mixamo.com' }),
        }),
        config: twoStates({ clip: 'Stroll' }, { files: ['hero.glb', 'clips/*.glb'] }),
      },
      {
        name: 'two copies of one clip',
        input: files({ 'a.glb': () => keyedHero('Idle', 'Walk'), 'b.glb': () => keyedHero('Walk') }),
        config: twoStates(walk),
      },
      {
        name: 'a shared name with its file given',
        input: files({ 'a.glb': () => keyedHero('Idle', 'Walk'), 'b.glb': otherWalk }),
        config: twoStates({ ...walk, file: 'b.glb' }),
      },
      {
        name: 'a death with no way out',
        input: heroWith(),
        config: setOf({ idle, death: { clip: 'Wave' } }, [{ from: '*', to: 'death' }]),
      },
      {
        name: 'a state that is declared final',
        input: heroWith(),
        options: { final: ['mo*'] },
        config: setOf({ idle, move: walk }, [{ from: 'idle', to: 'move' }]),
      },
    ],
    invalid: [
      {
        name: 'a misspelt clip',
        input: heroWith(),
        config: twoStates({ clip: 'Wlak' }),
        findings: error({ state: 'move', property: 'clip', message: /"Wlak" is missing/, hint: /Did you mean "Walk"/ }),
      },
      {
        name: 'two different clips of one name',
        input: files({ 'a.glb': () => keyedHero('Idle', 'Walk'), 'b.glb': otherWalk }),
        config: twoStates(walk),
        findings: error({ state: 'move', message: /ambiguous.*a\.glb.*b\.glb/ }),
      },
      {
        name: 'a file that is gone, and not each of its clips',
        input: () => keyedHero('Idle'),
        config: twoStates(walk, { files: ['model.glb', 'clips/*.fbx'] }),
        findings: error({ property: 'files', message: '"clips/*.fbx" matches no model' }),
      },
      {
        name: 'a default that is no state',
        input: heroWith(),
        config: twoStates(walk, { default: 'idel' }),
        findings: error({ property: 'default', hint: /"idle"/ }),
      },
      {
        name: 'a transition to no state',
        input: heroWith(),
        config: setOf({ idle }, [{ from: 'idle', to: 'constructor' }]),
        findings: error({ from: 'idle', to: 'constructor', property: 'to' }),
      },
      {
        name: 'a range one frame too long',
        input: heroWith(),
        config: twoStates({ ...walk, range: [0, 31] }),
        findings: error({ state: 'move', property: 'range', message: /ends on frame 30/ }),
      },
      {
        name: 'a range that loops over half a cycle',
        input: heroWith(),
        config: twoStates({ ...walk, range: [4, 19] }),
        findings: error({ state: 'move', property: 'range', frame: 19, message: /does not close/ }),
      },
      {
        name: 'the same range where loop-seam is set to warn',
        input: heroWith(),
        config: { ...twoStates({ ...walk, range: [4, 19] }), rules: { 'loop-seam': 'warning' } },
        findings: [{ severity: 'warning', state: 'move', property: 'range' }],
      },
      {
        name: 'a clip on a skeleton with a renamed joint',
        input: files({
          'hero.glb': () => keyedHero('Idle'),
          'walk.glb': changed((_, node) => node('calf_l').setName('shin')),
        }),
        config: twoStates(walk, { files: ['hero.glb', 'walk.glb'] }),
        findings: error({ state: 'move', message: /another skeleton than hero\.glb/ }),
      },
      {
        name: 'a state with no way in, and one with no way out',
        input: heroWith(),
        config: setOf({ idle, move: walk, jump: { clip: 'Wave' } }, [
          { from: 'idle', to: 'move' },
          { from: 'jump', to: 'idle' },
        ]),
        findings: [
          { severity: 'warning', code: 'dead-end', state: 'move' },
          { severity: 'warning', code: 'unreachable', state: 'jump' },
        ],
      },
      {
        name: 'an arm that the next state does not key',
        input: heroWith({ Walk: ['Walk', unkeyed('upperarm_l')] }),
        config: twoStates(walk),
        findings: [{ severity: 'warning', code: 'leak', from: 'idle', to: 'move', joint: 'upperarm_l' }],
        repaired: true,
      },
    ],
  },
  it,
);

it('finds a clip by its id, and names the successor of an id that an edit has changed', async () => {
  const before = await keyedHero('Idle', 'Walk', 'Wave');
  const { model } = await readModel(before);
  const id = clipId(model, model.clips[1], false);
  const config = setOf({ idle, walk: { clip: id } });
  const setIn = async (bytes) => (await checkBytes([{ name: 'hero.glb', bytes }], { config })).sets[0];
  expect(await setIn(before)).toMatchObject({ verdict: 'pass', states: [{ clips: ['Idle'] }, { clips: ['Walk'] }] });

  const after = await remade(before, { Walk: ['Walk', turned('head', [0, 1, 0], 5)] }, true);
  const edited = (await readModel(after)).model;
  const [finding] = (await setIn(after)).findings;
  expect(finding.hint).toContain(`"Walk" in hero.glb, now ${clipId(edited, edited.clips.at(-1), false)}`);
});

it('does not hold a clip to its seam when every state plays it once', async () => {
  const bytes = await keyedHero('Idle', { act: 'Walk', defect: 'cutShort', amount: 0.3 });
  const verdictWith = async (states) =>
    (await checkBytes([{ name: 'hero.glb', bytes }], { config: setOf(states) })).verdict;
  expect(await verdictWith({ idle })).toBe('fail');
  expect(await verdictWith({ idle, step: { clip: 'Walk', loop: false } })).toBe('pass');
  expect(await verdictWith({ step: { clip: 'Walk', loop: false }, walk })).toBe('fail');
});

it.each([
  [{ states: {} }, /needs a state/],
  [{ states: { a: {} } }, /one of "clip" and "blend"/],
  [{ states: { a: { clip: 'Idle', blend: [{ clip: 'Walk', at: 1 }] } } }, /one of "clip" and "blend"/],
  [
    {
      states: {
        a: {
          blend: [
            { clip: 'Walk', at: 1 },
            { clip: 'Idle', at: [0, 0] },
          ],
        },
      },
    },
    /every "at"/,
  ],
  [
    {
      states: {
        a: {
          blend: [
            { clip: 'Walk', at: 1 },
            { clip: 'Idle', at: 1 },
          ],
        },
      },
    },
    /same "at"/,
  ],
  [{ states: { a: { clip: 'Idle', range: [9, 2] } } }, /range/],
  [{ states: { a: { clip: 'Idle', lop: true } } }, /unknown key "lop"/],
  [{ states: { a: idle }, crossfade: -1 }, /crossfade/],
  [{ states: { a: idle }, transitions: [{ from: 'a', to: 'a', exit: 'soon' }] }, /exit/],
])('refuses the malformed set %j', async (set, message) => {
  const checking = checkBytes([{ name: 'hero.glb', bytes: new Uint8Array(1) }], {
    config: { stateSets: { hero: set } },
  });
  await expect(checking).rejects.toMatchObject({ code: 'CONFIG_INVALID', message: expect.stringMatching(message) });
});
