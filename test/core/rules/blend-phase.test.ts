import { it } from 'vitest';
import { testRule } from '../../../src/testing.js';
import { heroWith, hurried, repeated, reversed, rolled, setOf } from '../../support/sets.js';

const blendOf = (...members) =>
  setOf({ move: { blend: members.map(([clip, at, rest]) => ({ clip, at, ...rest })), loop: true } });
const withRun = (...edits) => heroWith({ Run: ['Walk', ...edits, hurried(2)] });
const walkAndRun = blendOf(['Walk', 1], ['Run', 2]);

testRule(
  'blend-phase',
  {
    valid: [
      {
        name: 'an idle, a walk and a faster one in step',
        input: withRun(),
        config: blendOf(['Idle', 0], ['Walk', 1], ['Run', 2]),
      },
      { name: 'two frames of difference', input: withRun(rolled(2)), config: walkAndRun },
      {
        name: 'an offset that the state makes up for',
        input: withRun(rolled(10)),
        config: blendOf(['Walk', 1], ['Run', 2, { offset: 20 }]),
      },
      {
        name: 'one cycle cut from two',
        input: withRun(repeated(2)),
        config: blendOf(['Walk', 1], ['Run', 2, { range: [30, 60] }]),
      },
      {
        name: 'gaits that an idle keeps from ever mixing',
        input: heroWith({ Back: ['Walk', reversed] }),
        config: blendOf(['Back', -1], ['Idle', 0], ['Walk', 1]),
      },
      {
        name: 'a walk that its speed makes the faster',
        input: withRun(),
        config: blendOf(['Run', 1], ['Walk', 2, { speed: 3 }]),
      },
    ],
    invalid: [
      {
        name: 'a run on the other foot',
        input: withRun(rolled(15)),
        config: walkAndRun,
        findings: [{ severity: 'error', state: 'move', clip: 'Run', value: 15, unit: 'frames', fixable: true }],
        repaired: true,
      },
      {
        name: 'a run that is a third of a cycle early',
        input: withRun(rolled(10)),
        config: walkAndRun,
        findings: [{ severity: 'error', value: 20, hint: /"offset": 20/ }],
        repaired: true,
      },
      {
        name: 'the one of three that is out of step, though it comes first',
        input: heroWith({ Slow: ['Walk', rolled(24), hurried(0.5)], Run: ['Walk', hurried(2)] }),
        config: blendOf(['Slow', 0.5], ['Walk', 1], ['Run', 2]),
        findings: [{ severity: 'warning', clip: 'Slow', value: 6 }],
        repaired: true,
      },
      {
        name: 'a neighbour in two dimensions',
        input: withRun(rolled(15)),
        config: blendOf(['Idle', [0, 0]], ['Walk', [0, 1]], ['Run', [1, 1]]),
        findings: [{ clip: 'Run', value: 15 }],
      },
      {
        name: 'a run of two cycles',
        input: withRun(repeated(2)),
        config: walkAndRun,
        findings: [{ severity: 'error', clip: 'Run', value: 2, limit: 1, unit: 'cycles' }],
      },
      {
        name: 'a run placed before the walk',
        input: withRun(),
        config: blendOf(['Run', 1], ['Walk', 2]),
        findings: [
          { severity: 'warning', property: 'at', message: /"Run" at 1 goes at 2 m\/s, and "Walk" at 2 goes at 1 m\/s/ },
        ],
      },
    ],
    skipped: [
      { name: 'a blend that lacks a member', input: heroWith(), config: walkAndRun, reason: 'a clip is missing' },
    ],
  },
  it,
);
