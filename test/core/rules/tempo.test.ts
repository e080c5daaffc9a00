import { it } from 'vitest';
import { testRule } from '../../../src/testing.js';
import { acted, near, sound } from '../../support/cases.js';

// The sample walk takes one second for two steps, and has 30 keys a second.
const retimed = (amount, name = 'Walk', act = 'Walk') => acted({ act, name, defect: 'retimed', amount });

testRule(
  'tempo',
  {
    valid: [
      ...sound('Idle', 'Walk', 'Wave', 'Jump'),
      { name: 'a stroll', input: retimed(2.5) },
      { name: 'a giant’s walk', input: retimed(4), config: { size: 7 } },
    ],
    invalid: [
      {
        name: 'a walk ten times too slow',
        input: retimed(10),
        findings: [{ severity: 'error', code: 'slow', value: near(10) }],
      },
      {
        name: 'a walk ten times too fast',
        input: retimed(0.1),
        findings: [{ severity: 'error', code: 'fast', value: near(0.1, 2) }],
      },
      {
        name: 'a run at a stroll’s pace',
        input: retimed(2.5, 'Run'),
        findings: [{ severity: 'warning', limit: near(1.8, 2) }],
      },
      {
        name: 'a slow walk with no name',
        input: retimed(10, 'Take 001'),
        findings: [{ severity: 'error', unit: 's' }],
      },
      {
        name: 'a punch with no speed',
        input: retimed(5.5, 'Punch', 'Wave'),
        findings: [{ code: 'slow', unit: 'heights/s' }],
      },
      {
        name: 'frame numbers taken for seconds',
        input: retimed(30, 'Idle', 'Idle'),
        findings: [{ severity: 'error', unit: 'keys/s', value: near(1, 3) }],
      },
    ],
    skipped: [{ name: 'a pose', input: retimed(1, 'Walk_Pose'), reason: /a pose/ }],
  },
  it,
);
