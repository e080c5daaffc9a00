import { it } from 'vitest';
import { testRule } from '../../../src/testing.js';
import { acted, edited, near, shifting, sound } from '../../support/cases.js';

testRule(
  'foot-slide',
  {
    valid: [
      ...sound('Idle', 'WalkForward'),
      { name: 'a walk at its declared speed', input: acted('Walk'), config: { speed: 1 } },
    ],
    invalid: [
      {
        name: 'a take in which the body glides 1.2 m on still legs',
        input: edited(
          { act: 'Wave', name: 'Take 001' },
          shifting('root', (frame) => [0, 0, frame / 50]),
        ),
        findings: [{ severity: 'warning', value: near(1.2, 1) }],
      },
      {
        name: 'a walk that sways 24 cm from side to side, feet and all',
        input: edited(
          'Walk',
          shifting('root', (frame) => [0.12 * Math.sin((4 * Math.PI * frame) / 30), 0, 0]),
        ),
        findings: [{ severity: 'warning', code: 'sway', value: (value) => value > 0.2 && value < 0.3 }],
      },
      {
        name: 'a skating idle',
        input: acted({ act: 'Idle', defect: 'skating', amount: 0.15 }),
        findings: [{ severity: 'warning', frame: 30, value: near(0.2625, 3) }],
      },
      {
        name: 'a speed that is not the declared one',
        input: acted('Walk'),
        config: { speed: 1.5 },
        findings: [{ severity: 'error', value: near(0.5, 2) }],
      },
    ],
  },
  it,
);
