import { expect, it } from 'vitest';
import { testRule } from '../../../src/testing.js';
import { acted, edited, near, sound, turningBy } from '../../support/cases.js';

const tipped = (amount, name = 'Walk', defect = 'tipped') => acted({ act: 'Walk', name, defect, amount });
const raised = (amount, name) => acted({ act: 'Idle', name, defect: 'hovering', amount });

testRule(
  'posture',
  {
    valid: [
      ...sound('Idle', 'Walk', 'WalkForward', 'Jump'),
      { name: 'a swim', input: tipped(90, 'Swim', 'hipsTipped') },
      { name: 'a walk that is declared to lie', input: tipped(90), config: { support: 'lying' } },
      { name: 'a hang two metres up', input: raised(1.2, 'Hang') },
      { name: 'an idle on a declared floor', input: raised(2, 'Idle'), config: { floor: 3.5 } },
    ],
    invalid: [
      {
        name: 'someone who stands straight, inclined 30° from the floor',
        input: edited(
          'Idle',
          turningBy('root', [0, 0, 1], () => 30),
        ),
        findings: [{ severity: 'warning', code: 'balance' }],
      },
      {
        name: 'a file’s only walk bent double, as a warning',
        input: tipped(86, 'Walk', 'spineBent'),
        findings: [{ severity: 'warning', code: 'carriage' }],
      },
      {
        name: 'a stoop that the name may explain, as info',
        input: tipped(65, 'Walk_Crouch', 'spineBent'),
        findings: [{ severity: 'info', waived: expect.objectContaining({ id: 'unsure' }) }],
      },
      {
        name: 'a walk on its face',
        input: tipped(90),
        findings: [{ severity: 'error', code: 'tipped', value: near(90, -1), message: /the body lies/ }],
        repaired: true,
      },
      {
        name: 'a walk upside down',
        input: tipped(180),
        findings: [{ severity: 'error', message: /upside down/ }],
        repaired: true,
      },
      {
        name: 'a walk with its hips tipped',
        input: tipped(-90, 'Walk', 'hipsTipped'),
        findings: [{ severity: 'error' }],
        repaired: true,
      },
      {
        name: 'a tipped take with no name',
        input: tipped(90, 'Take 001'),
        findings: [{ severity: 'error' }],
        repaired: true,
      },
      {
        name: 'a walk that leans',
        input: tipped(50),
        findings: [{ severity: 'warning', limit: 40, fixable: undefined }],
      },
      {
        name: 'a walk bent double',
        input: acted('Idle', { act: 'Walk', defect: 'spineBent', amount: 86 }),
        findings: [{ severity: 'error', code: 'carriage', value: near(90, 0) }],
      },
      {
        name: 'a walk on its heels',
        input: tipped(-60, 'Walk', 'feetTilted'),
        findings: [{ code: 'carriage', joint: /^foot/ }],
      },
      {
        name: 'an idle with its arms up',
        input: acted('Walk', { act: 'Idle', defect: 'armsRaised', amount: 138 }),
        findings: [{ severity: 'warning', value: near(60, -1) }],
      },
      {
        name: 'hips in centimetres',
        input: tipped(100, 'Dance', 'hipsUnit'),
        findings: [{ severity: 'error', code: 'unit', value: 100 }],
        repaired: true,
      },
      {
        name: 'hips in metres on a rig in centimetres',
        input: tipped(0.01, 'Walk', 'hipsUnit'),
        findings: [{ value: 0.01 }],
        repaired: true,
      },
      {
        name: 'an idle in the air',
        input: raised(1, 'Idle'),
        findings: [{ severity: 'error', code: 'off-floor', value: near(1.75, 2), limit: near(0.7, 2) }],
      },
      { name: 'a fall far under the floor', input: raised(-8, 'Fall'), findings: [{ message: /14 m or more under/ }] },
    ],
    skipped: [{ name: 'an additive clip', input: tipped(90, 'Walk_Additive'), reason: /additive/ }],
  },
  it,
);
