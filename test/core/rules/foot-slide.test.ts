import { it } from 'vitest';
import { testRule } from '../../../src/testing.js';
import { acted, near, sound } from '../../support/cases.js';

testRule(
  'foot-slide',
  {
    valid: [
      ...sound('Idle', 'WalkForward'),
      { name: 'a walk at its declared speed', input: acted('Walk'), config: { speed: 1 } },
    ],
    invalid: [
      {
        name: 'a skating idle',
        input: acted({ act: 'Idle', defect: 'skating', amount: 0.15 }),
        findings: [{ severity: 'warning', frame: 30, value: near(0.2625, 3) }],
      },
      {
        name: 'a speed that is not the declared one',
        input: acted('Walk'),
        config: { speed: 1.5 },
        findings: [{ severity: 'error', value: near(0.5, 2) }],
      },
    ],
  },
  it,
);
