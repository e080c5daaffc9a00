import { it } from 'vitest';
import { createCharacter } from '../../../fixtures/character.js';
import { heldTrack, replaceTracks, restValue } from '../../../src/core/edit/keys.js';
import { sliceClip } from '../../../src/core/edit/slice.js';
import { writeGlb } from '../../../src/core/formats/gltf/io.js';
import { testRule } from '../../../src/testing.js';
import { acted, edited, sound } from '../../support/cases.js';

const briefly = (name) => edited({ act: 'Walk', name, defect: 'frozen' }, ({ clip }) => sliceClip(clip, 0, 0.3));

testRule(
  'frozen-clip',
  {
    valid: [...sound('Idle', 'Walk'), { name: 'the lean of a run', input: briefly('RunTiltL') }],
    invalid: [
      {
        name: 'a blow that was made for objects that the file lacks, beside a clip that plays, as a warning',
        input: () => {
          const document = createCharacter(['Walk', { act: 'Wave', name: 'Attack' }]);
          for (const channel of document.getRoot().listAnimations()[1].listChannels()) channel.setTargetNode(null);
          return writeGlb(document);
        },
        findings: [{ severity: 'warning', waived: ({ evidence }) => evidence.includes('objects that the file lacks') }],
      },
      {
        name: 'a brief pose that is named as an action, as info',
        input: briefly('Climb'),
        findings: [{ severity: 'info' }],
      },
      { name: 'a run that is one pose', input: briefly('RunL'), findings: [{ severity: 'error' }] },
      { name: 'a blow that is one pose, as a warning', input: briefly('Attack'), findings: [{ severity: 'warning' }] },
      {
        name: 'a blow that stays in the rest pose',
        input: edited({ act: 'Wave', name: 'Attack' }, (motion) =>
          replaceTracks(
            motion.clip,
            motion.channels.map(({ node, path }) =>
              heldTrack(node, path, restValue(motion.model.rig, node, path), motion.timeline.times),
            ),
          ),
        ),
        findings: [{ severity: 'error' }],
      },
      {
        name: 'a still clip that promises no motion, as info',
        input: acted({ act: 'Walk', name: 'Driving', defect: 'frozen' }),
        findings: [{ severity: 'info' }],
      },
      {
        name: 'a long idle that does not breathe, as info',
        input: acted({ act: 'Idle', defect: 'frozen' }),
        findings: [{ severity: 'info' }],
      },
      {
        name: 'a walk in which nothing moves',
        input: acted({ act: 'Walk', defect: 'frozen' }),
        findings: [{ severity: 'error' }],
      },
    ],
  },
  it,
);
