import { it } from 'vitest';
import { testRule } from '../../../src/testing.js';
import { acted, edited, sound, turningBy, withTrack } from '../../support/cases.js';

const cubicKeys = [
  [0, 0, 0, 1],
  [0, -Math.sin(0.1), 0, -Math.cos(0.1)],
].flatMap((key) => [0, 0, 0, 0, ...key, 0, 0, 0, 0]);
const cubic = withTrack('Wave', (_, node) => ({
  node: node('head'),
  path: 'rotation',
  interpolation: 'CUBICSPLINE',
  size: 4,
  times: Float32Array.of(0, 2),
  values: Float32Array.from(cubicKeys),
}));

testRule(
  'quaternion-flip',
  {
    valid: [...sound('Idle', 'Walk')],
    invalid: [
      {
        name: 'a part of a prop that whips round for a frame, as a warning',
        input: edited(
          'Idle',
          turningBy('lowerarm_l', [0, 1, 0], (frame) => (frame === 20 ? 170 : 0)),
        ),
        config: { subject: 'prop' },
        findings: [{ severity: 'warning', frame: 20 }],
      },
      {
        name: 'a forearm that goes the long way round in eight frames',
        input: edited(
          'Idle',
          turningBy('lowerarm_l', [0, 1, 0], (frame) => 45 * Math.min(Math.max(frame - 20, 0), 8)),
        ),
        findings: [
          {
            severity: 'error',
            code: 'long-way',
            joint: 'lowerarm_l',
            ranges: [[21, 28]],
            value: (value) => Math.abs(value - 360) < 5,
          },
        ],
      },
      {
        name: 'a limb that spins for a frame',
        input: acted({ act: 'Idle', defect: 'limbSpin', amount: 150 }),
        findings: [{ severity: 'error', frame: 12, joint: 'upperarm_l' }],
        repaired: true,
      },
      {
        name: 'negated keys, once for the file',
        input: acted({ act: 'Walk', defect: 'negatedKeys' }, { act: 'Wave', defect: 'negatedKeys' }),
        findings: [{ severity: 'info', code: 'sign', clips: ['Walk', 'Wave'], joint: 'upperarm_l', value: 1 }],
        repaired: true,
      },
      {
        name: 'a cubic track whose sign flips, and so goes the long way',
        input: cubic,
        findings: [{ severity: 'error', joint: 'head' }],
        repaired: true,
      },
    ],
  },
  it,
);
