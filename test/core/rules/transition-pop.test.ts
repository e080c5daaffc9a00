import { expect, it } from 'vitest';
import { playback } from '../../../bench/oracles/playback.js';
import { checkBytes } from '../../../src/core/index.js';
import { testRule } from '../../../src/testing.js';
import { near } from '../../support/cases.js';
import { heroWith, hurried, moved, reversed, rolled, setOf, turned } from '../../support/sets.js';

/** A set of one transition between two clips. */
const between = (from, to, transition) =>
  setOf({ a: typeof from === 'string' ? { clip: from } : from, b: typeof to === 'string' ? { clip: to } : to }, [
    { from: 'a', to: 'b', ...transition },
  ]);
const CUT = { crossfade: 0 };
const legs = (hip, knee) =>
  ['l', 'r'].flatMap((side) => [
    turned(`thigh_${side}`, [1, 0, 0], -hip),
    turned(`calf_${side}`, [1, 0, 0], knee),
    turned(`foot_${side}`, [1, 0, 0], hip - knee),
  ]);

testRule(
  'transition-pop',
  {
    valid: [
      { name: 'a fade from standing to walking', input: heroWith(), config: between('Idle', 'Walk') },
      {
        name: 'a cut back from a gesture that ends as it began',
        input: heroWith(),
        config: between('Wave', 'Idle', { ...CUT, exit: 'end' }),
      },
      {
        name: 'a cut between two walks on one phase',
        input: heroWith({}, ['Walk', 'WalkForward']),
        config: between('Walk', 'WalkForward', { ...CUT, entry: 'phase' }),
      },
      {
        name: 'a cut from a walk that has travelled a metre',
        input: heroWith({}, ['Walk', 'WalkForward']),
        config: between('WalkForward', 'Walk', { ...CUT, exit: 'end' }),
      },
      {
        name: 'a cut from a gesture that is played backwards',
        input: heroWith(),
        config: between({ clip: 'Wave', range: [0, 30], speed: -1 }, 'Idle', { ...CUT, exit: 'end' }),
      },
      {
        name: 'a cut between two blends whose members each have their like in the other',
        input: heroWith({ High: ['Idle', moved('pelvis', [0, 0.2, 0])] }),
        config: between(...Array(2).fill({ blend: ['Idle', 'High'].map((clip, at) => ({ clip, at })) }), CUT),
      },
      {
        name: 'a snap that is allowed',
        input: heroWith(),
        options: { allow: ['* -> b'] },
        config: between('Wave', 'Idle', CUT),
      },
    ],
    invalid: [
      {
        name: 'a cut that may come while an arm is raised',
        input: heroWith(),
        config: between('Wave', 'Idle', CUT),
        findings: [
          {
            severity: 'error',
            code: 'pose',
            from: 'a',
            to: 'b',
            joint: 'hand_r',
            frame: (frame) => frame > 12 && frame < 48,
          },
        ],
      },
      {
        name: 'a range that ends with the arm up',
        input: heroWith(),
        config: between({ clip: 'Wave', range: [5, 30] }, 'Idle', { ...CUT, exit: 'end' }),
        findings: [{ severity: 'error', frame: 30 }],
      },
      {
        name: 'a cut to a clip that stands 20 cm higher',
        input: heroWith({ High: ['Idle', moved('pelvis', [0, 0.2, 0])] }),
        config: between('Idle', 'High', { ...CUT, exit: 'end' }),
        findings: [{ severity: 'error', code: 'height', value: near(0.2, 3) }],
      },
      {
        name: 'a cut from a blend with a member that has no like in the next',
        input: heroWith({ High: ['Idle', moved('pelvis', [0, 0.2, 0])] }),
        config: between(
          ...['High', 'Wave'].map((other) => ({ blend: ['Idle', other].map((clip, at) => ({ clip, at })) })),
          CUT,
        ),
        findings: [{ severity: 'error', code: 'height', clip: 'High' }],
      },
      {
        name: 'half a turn in six frames',
        input: heroWith({ Back: ['Idle', turned('pelvis', [0, 1, 0], 174)] }),
        config: between('Idle', 'Back', { crossfade: 0.2 }),
        findings: [{ severity: 'error', code: 'heading', value: near(174 / 6, 0), hint: /crossfade of 0\.5 s/ }],
      },
      {
        name: 'a fade to a clip that stands 1.4 m aside',
        input: heroWith({ Aside: ['Idle', moved('pelvis', [1.4, 0, 0])] }),
        config: between('Idle', 'Aside', { crossfade: 0.2 }),
        findings: [{ severity: 'warning', code: 'position', value: near(1.4 / 6, 2) }],
      },
      {
        name: 'root motion that reverses at once',
        input: heroWith(
          {
            Fast: ['WalkForward', hurried(2)],
            FastBack: ['WalkForward', reversed, moved('root', [0, 0, -1]), hurried(2)],
          },
          ['WalkForward'],
        ),
        config: between('Fast', 'FastBack', { ...CUT, exit: 'end' }),
        findings: [{ severity: 'warning', code: 'velocity', value: near(4, 0) }],
      },
      {
        // Half way the hips have dropped 0.31 m, and the legs have shortened by only 0.84 × (cos 12° − cos 47°) = 0.25 m.
        name: 'a slow fade into a squat',
        input: heroWith({ Squat: ['Idle', ...legs(70, 140), moved('pelvis', [0, -0.62, 0])] }),
        config: between('Idle', 'Squat', { crossfade: 0.5 }),
        findings: [{ severity: 'warning', code: 'floor', value: (depth) => depth > 0.06 && depth < 0.09 }],
      },
      {
        name: 'a cut to a walk that starts ten frames on',
        input: heroWith({ Later: ['Walk', rolled(10)] }),
        config: between('Walk', { clip: 'Later', loop: true }, { ...CUT, exit: 'end' }),
        findings: [{ severity: 'error', hint: /entering "Later" on frame 20/ }],
      },
    ],
    skipped: [
      {
        name: 'a transition from every state, as it leaves a death',
        input: heroWith(),
        config: setOf({ idle: { clip: 'Idle' }, death: { clip: 'Wave' } }, [{ from: '*', to: 'idle', ...CUT }]),
        reason: 'a transition from every state is hardly taken from its own target, or from a death',
      },
      {
        name: 'a transition from a missing clip',
        input: heroWith(),
        config: between('Gone', 'Idle'),
        reason: 'a clip is missing',
      },
    ],
  },
  it,
);

it('measures a cut as three.js shows it, and suggests the shortest fade that is clean', async () => {
  const bytes = await heroWith()();
  const findingWith = async (crossfade) => {
    const { sets } = await checkBytes([{ name: 'hero.glb', bytes }], {
      config: between('Wave', 'Idle', { crossfade }),
    });
    return sets[0].findings.find(({ rule }) => rule === 'transition-pop');
  };
  const { frame, value, hint } = await findingWith(0);
  const player = await playback(bytes);
  const handAt = (name, time) => {
    player.seek(
      player.clips.findIndex((clip) => clip.name === name),
      time,
    );
    return player.position('hand_r').sub(player.position('pelvis'));
  };
  // The landmark lies a little way out along the hand.
  expect(Math.abs(value - handAt('Wave', frame / 30).distanceTo(handAt('Idle', 0)))).toBeLessThan(0.12);
  const suggested = Number(/crossfade of ([\d.]+) s/.exec(hint)[1]);
  expect(await findingWith(suggested)).toBeUndefined();
  expect(await findingWith(suggested - 0.05)).toBeDefined();
});

it('reports a transition from every state once, and fails each edge of it', async () => {
  const config = setOf({ wave: { clip: 'Wave' }, walk: { clip: 'Walk' }, idle: { clip: 'Idle' } }, [
    { from: '*', to: 'idle', ...CUT },
  ]);
  const [set] = (await checkBytes([{ name: 'hero.glb', bytes: await heroWith()() }], { config })).sets;
  expect(set.findings.filter(({ rule }) => rule === 'transition-pop')).toMatchObject([
    { from: 'wave', transitions: [0, 1] },
  ]);
  expect(set.transitions.map(({ verdict }) => verdict)).toEqual(['fail', 'fail']);
});
