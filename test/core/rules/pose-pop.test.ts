import { Quaternion } from 'three';
import { it } from 'vitest';
import { editedTrack, replaceTracks } from '../../../src/core/edit/keys.js';
import { testRule } from '../../../src/testing.js';
import { about, acted, edited, near, sound, withTrack } from '../../support/cases.js';

const turning = (motion, joint, angles, from) =>
  editedTrack(motion, joint, 'rotation', (value, frame) =>
    new Quaternion()
      .fromArray(value)
      .multiply(about([1, 0, 0], angles[frame - from] ?? 0))
      .toArray(value),
  );
const thrown = (joint, angles) => withTrack('Walk', (motion, node) => turning(motion, node(joint), angles, 12));
const strayFrame = edited('Walk', (motion) =>
  replaceTracks(
    motion.clip,
    motion.clip.tracks
      .filter(({ path }) => path === 'rotation')
      .map(({ node }) =>
        editedTrack(motion, node, 'rotation', (value, frame) => frame === 12 && value.set([0, 0, 0, 1])),
      ),
  ),
);
const swing = [20, 50, 85, 120, 140, 120, 100, 80, 60, 40, 20];
const blow = edited({ act: 'Idle', name: 'Smash' }, (motion, node) =>
  replaceTracks(motion.clip, [
    turning(motion, node('lowerarm_r'), [20, 90, 20], 11),
    turning(motion, node('upperarm_r'), swing, 10),
    turning(motion, node('upperarm_l'), swing, 10),
  ]),
);

testRule(
  'pose-pop',
  {
    valid: [
      ...sound('Idle', 'Walk', 'Jump'),
      { name: 'a kick that eases out and back', input: thrown('thigh_l', [10, 35, 70, 90, 70, 35, 10]) },
    ],
    invalid: [
      ...[
        ['Roll', 'warning'],
        ['Idle', 'error'],
      ].map(([name, severity]) => ({
        name: `a foot that flips for a frame of a clip named ${name}`,
        input: withTrack({ act: 'Idle', name }, (motion, node) => turning(motion, node('foot_r'), [150], 12)),
        findings: [{ severity, joint: 'foot_r' }],
      })),
      ...[
        [90, 90],
        [90, 180, 270],
        [80, 160, 160, 80],
      ].map((angles) => ({
        name: `a waist that is thrown out for ${angles.length} frames`,
        input: thrown('spine_01', angles),
        findings: [{ severity: 'error', joint: 'spine_01', ranges: [[12, 11 + angles.length]] }],
        repaired: true,
      })),
      {
        name: 'a frame of the rest pose in the middle of a walk',
        input: strayFrame,
        findings: [{ severity: 'error', frame: 12 }],
        repaired: true,
      },
      {
        name: 'a snap in the midst of a fast blow, as info',
        input: blow,
        findings: [{ severity: 'info', joint: 'lowerarm_r' }],
      },
      {
        name: 'a forearm that is out for one frame',
        input: acted({ act: 'Idle', defect: 'limbSpin', amount: 70, joint: 'lowerarm_r' }),
        findings: [{ severity: 'error', frame: 12, joint: 'lowerarm_r', value: near(70, 0) }],
        repaired: true,
      },
      {
        name: 'a spike of the root',
        input: acted({ act: 'WalkForward', defect: 'rootSpike', amount: 0.25 }),
        findings: [{ severity: 'error', frame: 12, joint: 'root', value: near(0.4375, 3), unit: 'm' }],
        repaired: true,
      },
    ],
  },
  it,
);
