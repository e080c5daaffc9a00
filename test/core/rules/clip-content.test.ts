import { Vector3 } from 'three';
import { it } from 'vitest';
import { rotationOf, stand } from '../../../fixtures/acting.js';
import { editedTrack, replaceTracks } from '../../../src/core/edit/keys.js';
import { testRule } from '../../../src/testing.js';
import { acted, edited, falling, inTurn, sound, turningBy } from '../../support/cases.js';
import { rebuilt, reversed } from '../../support/sets.js';

/** The walk, with these joints half a cycle later. */
const halfLate = (...joints) =>
  edited('Walk', (motion, node) =>
    replaceTracks(
      motion.clip,
      joints.map((joint) => {
        const { values } = motion.channel(node(joint), 'rotation');
        return editedTrack(motion, node(joint), 'rotation', (value, frame) => {
          const from = 4 * ((frame + 15) % 30);
          value.set(values.subarray(from, from + 4));
        });
      }),
    ),
  );

const shuffling = edited('Walk', (motion, node) => {
  const poseAt = (frame) =>
    stand(
      new Vector3(0, 0.88, 0),
      [1, -1].map((sign) => ({ ahead: 0.3 * sign * Math.cos((2 * Math.PI * frame) / 30), lift: 0 })),
      {},
    );
  const legs = ['thigh', 'calf', 'foot'].flatMap((part) => [`${part}_l`, `${part}_r`]);
  return replaceTracks(motion.clip, [
    editedTrack(motion, node('pelvis'), 'translation', (value, frame) => poseAt(frame).pelvis.toArray(value)),
    ...legs.map((joint) =>
      editedTrack(motion, node(joint), 'rotation', (value, frame) => rotationOf(poseAt(frame), joint).toArray(value)),
    ),
  ]);
});

testRule(
  'clip-content',
  {
    valid: [
      ...sound('Idle', 'Walk', 'Wave', 'Jump'),
      {
        name: 'a take and its copy',
        input: acted('Walk', { act: 'Walk', name: 'Walk.001' }, { act: 'Walk', name: 'Take 001' }),
      },
      { name: 'a death that ends down', input: edited({ act: 'Idle', name: 'Death' }, falling(0)) },
      { name: 'a backward walk that goes backwards', input: edited({ act: 'Walk', name: 'Walk_Back' }, reversed) },
    ],
    invalid: [
      {
        name: 'a corpse whose legs walk on',
        input: edited(
          { act: 'Idle', name: 'Death' },
          inTurn(
            falling(0),
            rebuilt(
              () => 90,
              (at, frame, last) => at(Math.min(frame, last)),
            ),
            turningBy('thigh_l', [1, 0, 0], (frame) => -20 - 20 * Math.sin(frame / 4)),
            turningBy('thigh_r', [1, 0, 0], (frame) => -20 - 20 * Math.cos(frame / 4)),
          ),
        ),
        findings: [{ severity: 'warning', code: 'unfallen', message: /still going/ }],
      },
      {
        name: 'a walk that is smoothed to a tenth of its motion',
        input: edited(
          'Walk',
          rebuilt(
            (last) => last,
            (at, frame) => at(frame).map((value, k) => 0.1 * value + 0.9 * at(7)[k]),
          ),
        ),
        findings: [{ code: 'no-steps', value: (value) => Math.abs(value - 0.12) < 0.03 }],
      },
      {
        name: 'feet that slide to and fro along the floor',
        input: shuffling,
        findings: [{ severity: 'warning', code: 'dragged', value: (value) => value < 0.001 }],
      },
      {
        name: 'an attack that holds an idle',
        input: acted({ act: 'Idle', name: 'Attack' }),
        findings: [{ severity: 'warning', code: 'no-blow' }],
      },
      {
        name: 'a death that is cut off in mid-fall',
        input: edited(
          { act: 'Idle', name: 'Death' },
          inTurn(
            falling(0),
            rebuilt(
              () => 20,
              (at, frame) => at(frame),
            ),
          ),
        ),
        findings: [{ severity: 'warning', code: 'unfallen', message: /mid-fall/ }],
      },
      {
        name: 'a walk that holds the idle’s keys, and not the idle',
        input: acted({ act: 'Idle', name: 'Walk' }, 'Idle'),
        findings: [{ severity: 'error', code: 'copy', message: /"Idle", though the name says "walk"/ }],
      },
      {
        name: 'two actions with the same keys, once',
        input: acted('Wave', { act: 'Wave', name: 'Cheer' }),
        findings: [{ severity: 'warning', code: 'copy', message: /"Wave"/ }],
      },
      {
        name: 'a walk that takes no steps',
        input: acted({ act: 'Idle', name: 'Caminar' }),
        findings: [{ severity: 'error', code: 'no-steps' }],
      },
      {
        name: 'the same where it is declared, and has no name',
        input: acted({ act: 'Idle', name: 'Take 001' }),
        config: { activity: 'gait' },
        findings: [{ severity: 'error', code: 'no-steps', message: /declared "gait"/ }],
      },
      {
        name: 'an idle that walks',
        input: acted({ act: 'Walk', name: 'Idle' }),
        findings: [{ severity: 'warning', code: 'misnamed' }],
      },
      {
        name: 'a death that ends standing',
        input: acted({ act: 'Wave', name: 'Death' }),
        findings: [{ severity: 'warning', code: 'unfallen', frame: 60 }],
      },
      {
        name: 'legs that swing together',
        input: halfLate('thigh_l', 'calf_l', 'foot_l'),
        findings: [{ severity: 'warning', code: 'out-of-step', message: /both legs/ }],
      },
      {
        name: 'arms that swing with the leg of their own side',
        input: halfLate('upperarm_l', 'lowerarm_l', 'upperarm_r', 'lowerarm_r'),
        findings: [{ severity: 'warning', code: 'out-of-step', message: /each arm/ }],
      },
      {
        name: 'a backward walk that goes ahead',
        input: acted({ act: 'Walk', name: 'Walk_Back' }),
        findings: [{ severity: 'warning', code: 'course' }],
      },
    ],
    skipped: [{ name: 'a pose', input: acted({ act: 'Walk', name: 'Walk_Pose', defect: 'frozen' }), reason: /a pose/ }],
  },
  it,
);
