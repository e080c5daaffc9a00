import { it } from 'vitest';
import { replaceTracks, turnedInWorld, withTracks } from '../../../src/core/edit/keys.js';
import { testRule } from '../../../src/testing.js';
import { about, acted, edited, near, sound, withTrack } from '../../support/cases.js';
import { sampledTrack } from '../../support/clips.js';

const spin = withTrack('Wave', (motion, node) =>
  turnedInWorld(motion, node('root'), (frame) => about([0, 1, 0], 36 * frame)),
);
const somersault = withTrack('Jump', (motion, node) =>
  turnedInWorld(motion, node('pelvis'), (frame) => about([1, 0, 0], 9 * frame)),
);

/** The hips snap round by 60° on frame 12, and with them `joints`, by 80°. */
const snapping = (name, ...joints) =>
  edited({ act: 'Idle', name }, (motion, node) =>
    replaceTracks(motion.clip, [
      turnedInWorld(motion, node('root'), (frame) => about([0, 1, 0], frame < 12 ? 0 : 60)),
      ...joints.map((joint) => turnedInWorld(motion, node(joint), (frame) => about([1, 0, 0], frame < 12 ? 0 : 80))),
    ]),
  );
const LIMBS = ['upperarm_l', 'upperarm_r', 'thigh_l'];

/** Into frame 1 of 120 a second, the hips snap round by 60° and three limbs by 80°. */
const earlyBlow = edited({ act: 'Idle', name: 'Slash' }, ({ clip }, node) => {
  const snap = (joint, axis, degrees) =>
    sampledTrack(node(joint), 'rotation', 121, 120, (_, key) =>
      about(axis, (key === 0 ? -degrees : degrees) / 2 + key / 10).toArray(),
    );
  return withTracks({ ...clip, declaredFps: undefined }, [
    snap('root', [0, 1, 0], 60),
    ...LIMBS.map((joint) => snap(joint, [1, 0, 0], 80)),
  ]);
});

testRule(
  'heading-jump',
  {
    valid: [...sound('Idle', 'Walk'), { name: 'a somersault', input: somersault }],
    invalid: [
      {
        name: 'a blow of the whole body, as info',
        input: snapping('Slash', ...LIMBS),
        findings: [{ severity: 'info' }],
      },
      {
        name: 'the same on the first frame at 120 fps',
        input: earlyBlow,
        findings: [{ severity: 'info', frame: 1 }],
      },
      { name: 'a blow in which only the heading snaps', input: snapping('Slash'), findings: [{ severity: 'error' }] },
      {
        name: 'a cut between two poses of an idle',
        input: snapping('Idle', ...LIMBS),
        findings: [{ severity: 'error' }],
      },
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
