import { it } from 'vitest';
import { testRule } from '../../../src/testing.js';
import { acted, near, sound } from '../../support/cases.js';

testRule(
  'floating',
  {
    valid: [...sound('Idle', 'Walk')],
    invalid: [
      {
        name: 'a hovering idle',
        input: acted({ act: 'Idle', defect: 'hovering', amount: 0.08, name: 'Idle_Hover' }),
        findings: [{ severity: 'error', value: near(0.14, 4) }],
        repaired: true,
      },
    ],
    skipped: [
      {
        name: 'a swim above the floor',
        input: acted({ act: 'Walk', defect: 'hovering', amount: 0.3, name: 'Swim' }),
        reason: 'the clip is airborne',
      },
    ],
  },
  it,
);
