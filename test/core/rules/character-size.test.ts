import { it } from 'vitest';
import { testRule } from '../../../src/testing.js';
import { acted, changed, sound } from '../../support/cases.js';

testRule(
  'character-size',
  {
    valid: [...sound('Walk'), { name: 'its declared height', input: acted(), options: { height: 1.8 } }],
    invalid: [
      {
        name: 'a root scaled by 100',
        input: changed((_, node) => node('root').setScale([100, 100, 100])),
        findings: [
          { severity: 'warning', code: 'height' },
          { severity: 'info', code: 'unit-scale' },
        ],
      },
      {
        name: 'a root scaled unevenly',
        input: changed((_, node) => node('root').setScale([1, 1.5, 1])),
        findings: [{ severity: 'warning', code: 'shear' }],
      },
      {
        name: 'one scaled a little unevenly, as info',
        input: changed((_, node) => node('root').setScale([1, 1.1, 1])),
        findings: [{ severity: 'info', code: 'shear' }],
      },
      {
        name: 'a height that is not the declared one',
        input: acted(),
        options: { height: 1.2 },
        findings: [{ severity: 'error', code: 'height' }],
      },
    ],
  },
  it,
);
