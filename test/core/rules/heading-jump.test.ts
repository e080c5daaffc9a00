import { it } from 'vitest';
import { turnedInWorld } from '../../../src/core/edit/keys.js';
import { testRule } from '../../../src/testing.js';
import { about, acted, near, sound, withTrack } from '../../support/cases.js';

const spin = withTrack('Wave', (motion, node) =>
  turnedInWorld(motion, node('root'), (frame) => about([0, 1, 0], 36 * frame)),
);
const somersault = withTrack('Jump', (motion, node) =>
  turnedInWorld(motion, node('pelvis'), (frame) => about([1, 0, 0], 9 * frame)),
);

testRule(
  'heading-jump',
  {
    valid: [...sound('Idle', 'Walk'), { name: 'a somersault', input: somersault }],
    invalid: [
      {
        name: 'a turn of 60° in one frame',
        input: acted({ act: 'Idle', defect: 'headingStep', amount: 60 }),
        findings: [{ severity: 'error', frame: 12, joint: 'pelvis', value: near(60), limit: 30 }],
      },
      {
        name: 'a steady spin, as info',
        input: spin,
        findings: [{ severity: 'info', value: near(36) }],
      },
    ],
  },
  it,
);
