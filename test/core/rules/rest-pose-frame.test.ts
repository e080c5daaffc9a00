import { Quaternion } from 'three';
import { it } from 'vitest';
import { editedTrack, replaceTracks } from '../../../src/core/edit/keys.js';
import { testRule } from '../../../src/testing.js';
import { acted, edited, near, ramp, sound } from '../../support/cases.js';

testRule(
  'rest-pose-frame',
  {
    valid: [...sound('Walk', 'Wave')],
    invalid: [
      {
        name: 'a wave that eases out of a T-pose',
        input: edited('Wave', (motion) =>
          replaceTracks(
            motion.clip,
            motion.channels
              .filter(({ path }) => path === 'rotation')
              .map(({ node }) =>
                editedTrack(motion, node, 'rotation', (value, frame) =>
                  new Quaternion().slerp(new Quaternion().fromArray(value), ramp(frame, 0, 9)).toArray(value),
                ),
              ),
          ),
        ),
        findings: [{ severity: 'warning', code: 'eased', frame: 0 }],
      },
      {
        name: 'a first frame in the rest pose',
        input: acted({ act: 'Wave', defect: 'restFrame' }),
        findings: [{ severity: 'error', frame: 0, value: near(78, 0) }],
        repaired: true,
      },
    ],
  },
  it,
);
