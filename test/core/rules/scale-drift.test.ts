import { it } from 'vitest';
import { editedTrack } from '../../../src/core/edit/keys.js';
import { testRule } from '../../../src/testing.js';
import { acted, near, sound, withTrack } from '../../support/cases.js';

const squash = withTrack('Jump', (motion, node) =>
  editedTrack(motion, node('spine_01'), 'scale', (value, frame) =>
    value.set([1, 1 - 0.25 * Math.sin((Math.PI * frame) / 40), 1]),
  ),
);

testRule(
  'scale-drift',
  {
    valid: [...sound('Walk', 'Wave')],
    invalid: [
      {
        name: 'a body that grows',
        input: acted({ act: 'Wave', defect: 'scaleRamp', amount: 1.15 }),
        findings: [{ severity: 'error', frame: 60, joint: 'root', value: near(0.15, 4) }],
      },
      {
        name: 'a clip in another unit',
        input: acted({ act: 'Wave', defect: 'scaled', amount: 100 }),
        findings: [{ severity: 'error', joint: 'root', value: 99 }],
      },
      {
        name: 'squash and stretch that returns, as a warning',
        input: squash,
        findings: [{ severity: 'warning', frame: 20, joint: 'spine_01', value: 0.25 }],
      },
    ],
  },
  it,
);
