import { expect, it } from 'vitest';
import { editedTrack } from '../../../src/core/edit/keys.js';
import { testRule } from '../../../src/testing.js';
import { about, acted, near, sound, withTrack } from '../../support/cases.js';

const walk = (defect, amount) => acted({ act: 'Walk', defect, amount });
/** The sample character's joints have the world's axes, so these angles can be read off. */
const posed = (joint, axis, degrees, when = (_frame) => true) =>
  withTrack('Idle', (motion, node) =>
    editedTrack(motion, node(joint), 'rotation', (value, frame) => when(frame) && about(axis, degrees).toArray(value)),
  );
const turnedHeads = (...acts) => acts.map((act) => ({ act, defect: 'headTurned', amount: 118 }));

testRule(
  'joint-limit',
  {
    valid: [
      ...sound('Idle', 'Walk', 'Wave', 'Jump'),
      { name: 'a knee folded right up', input: posed('calf_l', [1, 0, 0], 155) },
      {
        name: 'a backward knee within a wider limit',
        input: posed('calf_l', [1, 0, 0], -50),
        options: { kneeBackward: 60 },
      },
    ],
    invalid: [
      {
        name: 'a head that every clip turns a little too far, once and as info',
        input: acted(...turnedHeads('Idle', 'Walk', 'Jump')),
        findings: [{ severity: 'info', waived: expect.objectContaining({ id: 'shared-by-all-clips' }) }],
      },
      {
        name: 'one action of a library that pushes a joint, as a warning',
        input: acted('Idle', 'Walk', 'Jump', { act: 'Wave', defect: 'headTurned', amount: 170 }),
        findings: [{ severity: 'warning' }],
      },
      {
        name: 'the same in the library’s idle',
        input: acted('Wave', 'Walk', 'Jump', { act: 'Idle', defect: 'headTurned', amount: 170 }),
        findings: [{ severity: 'error' }],
      },
      {
        name: 'a knee a little backwards',
        input: posed('calf_r', [1, 0, 0], -25),
        findings: [{ severity: 'warning', code: 'knee-backward', joint: 'calf_r', value: near(25, 2) }],
      },
      {
        name: 'a knee sideways',
        input: posed('calf_l', [0, 0, 1], 70),
        findings: [{ severity: 'error', code: 'knee-sideways', value: near(70, 2) }],
      },
      {
        name: 'an elbow backwards',
        input: posed('lowerarm_l', [0, 1, 0], 60),
        findings: [{ severity: 'warning', code: 'elbow-backward', value: near(60, 2) }],
      },
      {
        name: 'a forearm wrung round',
        input: posed('lowerarm_r', [1, 0, 0], 170),
        findings: [{ severity: 'error', code: 'arm-twist', value: near(170, 2) }],
      },
      {
        name: 'a brief excess as a warning',
        input: posed('calf_l', [1, 0, 0], -80, (frame) => frame >= 20 && frame <= 24),
        findings: [{ severity: 'warning', frame: near(22, -1), ranges: [[20, 24]] }],
      },
      {
        name: 'a head that only one clip turns so far',
        input: acted('Idle', 'Walk', ...turnedHeads('Jump')),
        findings: [{ severity: 'warning', joint: 'head' }],
      },
      {
        name: 'the other IK solution',
        input: walk('kneesBackward', 1),
        findings: [{ severity: 'error', code: 'knee-backward' }],
      },
      { name: 'keys for other bone axes', input: walk('foreignAxes', 3), findings: [{ code: 'knee-twist' }] },
      {
        name: 'legs flipped up',
        input: walk('legsFlipped', 180),
        findings: [{ severity: 'error', joint: /^thigh/ }],
      },
      {
        name: 'a creature’s rolled leg, and nothing of its knees',
        input: acted({ act: 'Walk', defect: 'kneesBackward' }, { act: 'Idle', defect: 'thighRolled', amount: 180 }),
        config: { subject: 'creature' },
        findings: [{ severity: 'error', code: 'creature-twist', joint: 'thigh_l' }],
      },
    ],
    skipped: [{ name: 'an additive clip', input: acted({ act: 'Walk', name: 'Walk_Additive' }), reason: /additive/ }],
  },
  it,
);
