import { it } from 'vitest';
import { testRule } from '../../../src/testing.js';
import { acted, near, sound } from '../../support/cases.js';

testRule(
  'floating',
  {
    valid: [...sound('Idle', 'Walk')],
    invalid: [
      {
        name: 'an idle that stands on air, though it is named for a wall',
        input: acted({ act: 'Idle', name: 'Idle_Wall', defect: 'hovering', amount: 0.15 }),
        findings: [{ severity: 'error', value: near(0.2625, 4) }],
        repaired: true,
      },
      {
        name: 'a clip 85 m in the air, whatever its name',
        input: acted({ act: 'Jump', defect: 'hovering', amount: 85 / 1.75 }),
        findings: [{ severity: 'error', code: 'far', value: near(85, 2) }],
      },
      {
        name: 'one clip that hovers among sound ones',
        input: acted('Idle', 'Wave', { act: 'Walk', defect: 'hovering', amount: 0.05 }),
        findings: [{ severity: 'error' }],
      },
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
