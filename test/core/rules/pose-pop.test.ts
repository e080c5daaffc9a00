import { Quaternion } from 'three';
import { it } from 'vitest';
import { createCharacter, editLastClip } from '../../../fixtures/character.js';
import { square } from '../../../fixtures/parts.js';
import { editedTrack, replaceTracks } from '../../../src/core/edit/keys.js';
import { writeGlb } from '../../../src/core/formats/gltf/io.js';
import { testRule } from '../../../src/testing.js';
import { about, acted, edited, falling, inTurn, near, sound, withTrack } from '../../support/cases.js';
import { nodeNamed } from '../../support/helpers.js';
import { rebuilt, repeated } from '../../support/sets.js';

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

const swappedLegs = edited(
  'Walk',
  inTurn(repeated(2), (motion, node) =>
    replaceTracks(
      motion.clip,
      ['thigh', 'calf', 'foot'].flatMap((part) =>
        [
          ['l', 'r'],
          ['r', 'l'],
        ].map(([own, other]) => {
          const { values } = motion.channel(node(`${part}_${other}`), 'rotation');
          return editedTrack(
            motion,
            node(`${part}_${own}`),
            'rotation',
            (value, frame) => frame >= 27 && frame <= 32 && value.set(values.subarray(frame * 4, frame * 4 + 4)),
          );
        }),
      ),
    ),
  ),
);
const flippedSword = () => {
  const document = createCharacter(['Walk']);
  nodeNamed(document, 'hand_r').addChild(square(document, 'Sword', [0, 0.3, 0]));
  const flip = (motion) =>
    replaceTracks(motion.clip, [turning(motion, motion.model.rig.names.indexOf('Sword'), [170], 12)]);
  return writeGlb(editLastClip(document, flip));
};
/** Legs of two 42 cm bones, whose goals go 2 cm out of reach and back, each in turn. */
const outOfReach = edited('Walk', (motion, node) =>
  replaceTracks(
    motion.clip,
    Object.entries({ calf_l: 8, calf_r: 23 }).map(([joint, middle]) =>
      editedTrack(motion, node(joint), 'rotation', (value, frame) => {
        const reach = 0.8 + 0.06 * Math.cos((Math.PI * (frame - middle)) / 30) ** 8;
        about([1, 0, 0], (2 * Math.acos(Math.min(reach / 0.84, 1)) * 180) / Math.PI).toArray(value);
      }),
    ),
  ),
);

testRule(
  'pose-pop',
  {
    valid: [
      ...sound('Idle', 'Walk', 'Jump'),
      { name: 'a fall that builds up and comes to rest', input: edited({ act: 'Idle', name: 'Death' }, falling(0)) },
      { name: 'a kick that eases out and back', input: thrown('thigh_l', [10, 35, 70, 90, 70, 35, 10]) },
    ],
    invalid: [
      {
        name: 'a death that happens all at once, on its last frame',
        input: edited(
          { act: 'Idle', name: 'Death' },
          inTurn(
            falling(0),
            rebuilt(
              (last) => last,
              (at, frame, last) => at(frame < last ? 0 : last),
            ),
          ),
        ),
        findings: [{ severity: 'error', frame: 60 }],
      },
      {
        name: 'two frames of a walk that have changed places',
        input: edited(
          'Walk',
          rebuilt(
            (last) => last,
            (at, frame) => at({ 6: 9, 9: 6 }[frame] ?? frame),
          ),
        ),
        findings: [{ severity: (severity) => severity !== 'info', frame: (frame) => frame >= 6 && frame <= 10 }],
      },
      ...['Roll', 'Idle'].map((name) => ({
        name: `a foot that flips for a frame of a calm clip named ${name}`,
        input: withTrack({ act: 'Idle', name }, (motion, node) => turning(motion, node('foot_r'), [150], 12)),
        findings: [{ severity: 'error', joint: 'foot_r' }],
      })),
      {
        name: 'a death that ends on the first frame of the next take',
        input: edited(
          { act: 'Idle', name: 'Death' },
          inTurn(
            falling(0),
            rebuilt(
              (last) => last + 1,
              (at, frame, last) => at(frame > last ? 0 : frame),
            ),
          ),
        ),
        findings: [{ severity: 'error', code: 'bled-frame', frame: 61, ranges: [[61, 61]] }],
        repaired: true,
      },
      {
        name: 'a walk from which a third of a stride is missing',
        input: edited(
          'Walk',
          rebuilt(
            () => 50,
            (at, frame, last) => at((frame < 25 ? frame : frame + 10) % last),
          ),
        ),
        findings: [{ severity: 'warning', code: 'cut', frame: 25 }],
      },
      {
        name: 'legs that change places for six frames',
        input: swappedLegs,
        findings: [{ severity: 'error', code: 'swapped-sides', ranges: [[27, 32]] }],
        repaired: true,
      },
      {
        name: 'a sword that flips for a frame',
        input: flippedSword,
        findings: [{ severity: 'error', joint: 'Sword', frame: 12, value: near(170, 0) }],
        repaired: true,
      },
      {
        name: 'a knee that IK snaps straight',
        input: outOfReach,
        findings: [{ severity: 'warning', code: 'locked-knee' }],
      },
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
