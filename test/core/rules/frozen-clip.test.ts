import { it } from 'vitest';
import { testRule } from '../../../src/testing.js';
import { acted, sound } from '../../support/cases.js';

testRule(
  'frozen-clip',
  {
    valid: [...sound('Idle', 'Walk')],
    invalid: [
      {
        name: 'a walk in which nothing moves',
        input: acted({ act: 'Walk', defect: 'frozen' }),
        findings: [{ severity: 'error' }],
      },
    ],
  },
  it,
);
