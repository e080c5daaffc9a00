import { it } from 'vitest';
import { testRule } from '../../../src/testing.js';
import { acted, near, sound } from '../../support/cases.js';

testRule(
  'loop-seam',
  {
    valid: [...sound('Idle', 'Walk', 'WalkForward')],
    invalid: [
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
        findings: [{ severity: 'warning', hint: /closing frame/ }],
        repaired: true,
      },
    ],
    skipped: [{ name: 'a one-shot', input: acted('Jump'), reason: /not a loop/ }],
  },
  it,
);
