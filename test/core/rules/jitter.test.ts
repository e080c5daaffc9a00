import { it } from 'vitest';
import { testRule } from '../../../src/testing.js';
import { acted, sound } from '../../support/cases.js';

testRule(
  'jitter',
  {
    valid: [...sound('Idle', 'Walk')],
    invalid: [
      {
        name: 'a noisy arm',
        input: acted({ act: 'Walk', defect: 'noise', amount: 3 }),
        findings: [{ severity: 'warning', joint: 'upperarm_l' }],
      },
    ],
  },
  it,
);
