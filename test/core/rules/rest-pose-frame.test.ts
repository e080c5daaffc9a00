import { it } from 'vitest';
import { testRule } from '../../../src/testing.js';
import { acted, near, sound } from '../../support/cases.js';

testRule(
  'rest-pose-frame',
  {
    valid: [...sound('Walk', 'Wave')],
    invalid: [
      {
        name: 'a first frame in the rest pose',
        input: acted({ act: 'Wave', defect: 'restFrame' }),
        findings: [{ severity: 'error', frame: 0, value: near(78, 0) }],
        repaired: true,
      },
    ],
  },
  it,
);
