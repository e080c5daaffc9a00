import { expect, it } from 'vitest';
import { testRule } from '../../../src/testing.js';
import { acted, edited, near, ramp, sound } from '../../support/cases.js';
import { rebuilt } from '../../support/sets.js';

const half = acted({ act: 'Walk', defect: 'cutShort', amount: 0.5 });

testRule(
  'loop-seam',
  {
    valid: [
      ...sound('Idle', 'Walk', 'WalkForward'),
      { name: 'half a stride that is declared so', input: half, config: { cycle: 'half' } },
    ],
    invalid: [
      {
        name: 'a take that leads from standing into a closed walk, as info',
        input: edited(
          'Walk',
          rebuilt(
            () => 75,
            (at, frame) =>
              at(frame % 30).map((value, k, all) =>
                all.length === 4 ? value * ramp(frame, 0, 10) + (1 - ramp(frame, 0, 10)) * Number(k === 3) : value,
              ),
          ),
        ),
        findings: [{ severity: 'info', waived: (waived) => /lead-in/.test(waived.evidence) }],
      },
      {
        name: 'a walk that is one frame short',
        input: edited(
          'Walk',
          rebuilt(
            (last) => last - 1,
            (at, frame) => at(frame + 8 > 30 ? frame - 22 : frame + 8),
          ),
        ),
        findings: [{ severity: 'warning', message: /one frame short/ }],
        repaired: true,
      },
      {
        name: 'half a stride, and says how to declare it',
        input: half,
        findings: [
          {
            severity: 'warning',
            waived: expect.objectContaining({ id: 'unsure', from: 'error' }),
            hint: /"cycle": "half"/,
          },
        ],
      },
      {
        name: 'half a stride that is declared whole',
        input: half,
        config: { cycle: 'full' },
        findings: [{ severity: 'error' }],
      },
      {
        name: 'a declared half cycle that does not end in its mirror image',
        input: acted({ act: 'Walk', defect: 'cutShort', amount: 0.2 }),
        config: { cycle: 'half' },
        findings: [{ severity: 'warning', code: 'half-cycle' }],
      },
      {
        name: 'an arm that ends 35° from where it starts',
        input: acted({ act: 'Walk', defect: 'seamOff', amount: 35 }),
        findings: [{ severity: 'error', frame: 30, joint: 'upperarm_l', value: near(35), unit: 'deg' }],
        repaired: true,
      },
      {
        name: 'a cycle cut short',
        input: acted({ act: 'WalkForward', defect: 'cutShort', amount: 0.3 }),
        findings: [{ severity: 'error', frame: 21 }],
      },
      {
        name: 'a small seam, as a warning',
        input: acted({ act: 'Idle', defect: 'seamOff', amount: 4 }),
        findings: [{ severity: 'warning', frame: 60, joint: 'upperarm_l' }],
        repaired: true,
      },
      {
        name: 'a loop that lacks only its closing frame',
        input: acted({ act: 'Walk', defect: 'cutShort', amount: 1 / 30 }),
        findings: [{ severity: 'info', hint: /closing frame/ }],
        repaired: true,
      },
    ],
    skipped: [
      { name: 'a declared ping-pong loop', input: half, config: { cycle: 'ping-pong' }, reason: /ping-pong/ },
      ...['Spell_Loop_Start', 'drop_idle', 'Idle_Walk'].map((name) => ({
        name,
        input: acted({ act: 'Walk', name, defect: 'cutShort', amount: 0.3 }),
        reason: /not a loop/,
      })),
      { name: 'a one-shot', input: acted('Jump'), reason: /not a loop/ },
    ],
  },
  it,
);
