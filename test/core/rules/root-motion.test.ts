import { expect, it } from 'vitest';
import { testRule } from '../../../src/testing.js';
import { acted, near, sound } from '../../support/cases.js';

// Amounts are in heights of 1.75 m. The sample walk lasts a second, and steps at 1 m/s.
const broken = (defect, amount, act = 'Walk', name = act) => ({ act, name, defect, amount });

testRule(
  'root-motion',
  {
    valid: [
      ...sound('Idle', 'Walk', 'WalkForward', 'Jump'),
      {
        name: 'clips that all play in one other place',
        input: acted(...['Idle', 'Walk', 'Wave'].map((act) => broken('offset', 1, act))),
      },
      {
        name: 'a drift that is declared as travel',
        input: acted(broken('creeping', 0.06, 'Idle')),
        config: { travel: 'travelling' },
      },
    ],
    invalid: [
      {
        name: 'a walk up a ladder, as info',
        input: acted(broken('travellingUp', 0.5, 'Walk', 'Walk_Ladder')),
        findings: [{ severity: 'info', waived: expect.objectContaining({ id: 'as-named' }) }],
      },
      {
        name: 'a walk that creeps',
        input: acted(broken('creeping', 0.06)),
        findings: [{ severity: 'warning', code: 'creep', value: near(0.105, 3) }],
        repaired: true,
      },
      {
        name: 'an idle that drifts far',
        input: acted(broken('creeping', 0.3, 'Idle')),
        findings: [{ code: 'creep' }],
        repaired: true,
      },
      {
        name: 'a clip away from the others',
        input: acted('Idle', broken('offset', 0.6), 'Wave'),
        findings: [{ severity: 'warning', code: 'offset', value: near(1.05, 2), message: /2 other clips/ }],
      },
      {
        name: 'a clip that faces away',
        input: acted('Idle', broken('turnedAway', 90)),
        findings: [{ code: 'turned', value: near(90, 2) }],
      },
      {
        name: 'a clip far away',
        input: acted('Idle', broken('offset', 10)),
        findings: [{ severity: 'error', code: 'offset' }],
      },
      {
        name: 'a lone loop off the origin',
        input: acted(broken('offset', 1)),
        findings: [{ severity: 'warning', code: 'offset' }],
      },
      {
        name: 'travel on the up axis',
        input: acted(broken('travellingUp', 0.6)),
        findings: [{ severity: 'error', code: 'vertical', value: near(1.05, 2) }],
      },
      {
        name: 'travel applied twice',
        input: acted(broken('travellingAhead', 2 / 1.75)),
        findings: [{ severity: 'warning', value: near(2) }],
      },
      {
        name: 'travel in centimetres',
        input: acted(broken('travellingAhead', 100 / 1.75)),
        findings: [{ severity: 'error', code: 'speed', value: near(100, 2) }],
      },
      {
        name: 'travel across the steps',
        input: acted(broken('travellingAcross', 0.6)),
        findings: [{ severity: 'error', unit: 'deg', value: near(90, 0) }],
      },
    ],
    skipped: [{ name: 'an additive clip', input: acted({ act: 'Walk', name: 'Walk_Additive' }), reason: /additive/ }],
  },
  it,
);
