import { it } from 'vitest';
import { testRule } from '../../../src/testing.js';
import { acted, near, sound } from '../../support/cases.js';

testRule(
  'pose-pop',
  {
    valid: [...sound('Idle', 'Walk', 'Jump')],
    invalid: [
      {
        name: 'a forearm that is out for one frame',
        input: acted({ act: 'Idle', defect: 'limbSpin', amount: 70, joint: 'lowerarm_r' }),
        findings: [{ severity: 'error', frame: 12, joint: 'lowerarm_r', value: near(70, 0) }],
        repaired: true,
      },
      {
        name: 'a spike of the root',
        input: acted({ act: 'WalkForward', defect: 'rootSpike', amount: 0.25 }),
        findings: [{ severity: 'error', frame: 12, joint: 'root', value: near(0.4375, 3), unit: 'm' }],
        repaired: true,
      },
    ],
  },
  it,
);
