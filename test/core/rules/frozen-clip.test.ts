import { it } from 'vitest';
import { testRule } from '../../../src/testing.js';
import { acted, sound } from '../../support/cases.js';

testRule(
  'frozen-clip',
  {
    valid: [...sound('Idle', 'Walk')],
    invalid: [
      {
        name: 'a still clip that promises no motion, as info',
        input: acted({ act: 'Walk', name: 'Driving', defect: 'frozen' }),
        findings: [{ severity: 'info' }],
      },
      {
        name: 'a long idle that does not breathe',
        input: acted({ act: 'Idle', defect: 'frozen' }),
        findings: [{ severity: 'warning' }],
      },
      {
        name: 'a walk in which nothing moves',
        input: acted({ act: 'Walk', defect: 'frozen' }),
        findings: [{ severity: 'error' }],
      },
    ],
  },
  it,
);
