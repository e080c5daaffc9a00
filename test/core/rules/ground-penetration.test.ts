import { Vector3 } from 'three';
import { it } from 'vitest';
import { createCharacter } from '../../../fixtures/character.js';
import { movedInWorld, turnedInWorld } from '../../../src/core/edit/keys.js';
import { sliceClip } from '../../../src/core/edit/slice.js';
import { writeGlb } from '../../../src/core/formats/gltf/io.js';
import { testRule } from '../../../src/testing.js';
import { about, acted, edited, near, ramp, sound, turningBy, withTrack } from '../../support/cases.js';
import { nodeNamed } from '../../support/helpers.js';

const dip = withTrack('Idle', (motion, node) =>
  movedInWorld(motion, node('root'), (frame) => new Vector3(0, -Math.max(0.05 - 0.008 * Math.abs(frame - 20), 0), 0)),
);
const meshless = () => writeGlb(createCharacter([{ act: 'Walk', defect: 'sunk', amount: 0.08 }], { mesh: false }));

const lowered =
  (metres, ...recipes) =>
  () => {
    const document = createCharacter(recipes);
    const [scene] = document.getRoot().listScenes();
    const holder = document.createNode('Armature').setTranslation([0, -metres, 0]);
    for (const node of scene.listChildren()) holder.addChild(node);
    scene.addChild(holder);
    return writeGlb(document);
  };
const winged = (act) => () => {
  const document = createCharacter([{ act, defect: 'sunk', amount: 0.1 }]);
  for (const node of document.getRoot().listNodes())
    node.setName(
      node.getName().replace(/^(clavicle|upperarm|lowerarm|hand)/, (part) => `wing_${part.length}${part[0]}`),
    );
  // With both on one side, they cannot be taken for arms by their shape.
  nodeNamed(document, 'wing_8c_l').addChild(nodeNamed(document, 'wing_8c_r'));
  return writeGlb(document);
};
const allSunk = (amount) => acted(...['Idle', 'Walk'].map((act) => ({ act, defect: 'sunk', amount })));
const toeDip = withTrack('Walk', (motion, node) =>
  turnedInWorld(motion, node('foot_l'), (frame) => about([1, 0, 0], Math.max(25 - 5 * Math.abs(frame - 9), 0))),
);

testRule(
  'ground-penetration',
  {
    valid: [...sound('Idle', 'Walk', 'Jump')],
    invalid: [
      {
        name: 'a foot that points through the floor for a second',
        input: edited(
          'Idle',
          turningBy('foot_l', [1, 0, 0], (frame) => 70 * (ramp(frame, 10, 18) - ramp(frame, 35, 43))),
        ),
        findings: [{ severity: 'warning', joint: /_l$/ }],
      },
      {
        name: 'a sunk idle of what has wings and stands on legs',
        input: winged('Idle'),
        findings: [{ severity: 'error' }],
      },
      {
        name: 'an origin that is not at the soles, once',
        input: lowered(0.3, 'Idle', 'Walk', 'Jump'),
        findings: [{ severity: 'info', code: 'origin', value: near(0.3, 4) }],
      },
      {
        name: 'a clip that is sunk against such a file',
        input: lowered(0.3, 'Idle', { act: 'Walk', defect: 'sunk', amount: 0.06 }),
        findings: [{ code: 'origin' }, { severity: 'error', value: near(0.105, 4) }],
      },
      {
        name: 'the only clip of such a file, sunk',
        input: lowered(0.3, { act: 'Walk', defect: 'sunk', amount: 0.06 }),
        findings: [{ code: 'origin' }, { severity: 'error', value: near(0.105, 4) }],
      },
      {
        name: 'a whole model 13 m under its origin',
        input: lowered(13, 'Idle', 'Walk'),
        findings: [{ severity: 'error', code: 'origin', value: near(13, 3) }],
      },
      {
        name: 'a clip 13 m under the floor, whatever its name',
        input: acted({ act: 'Walk', name: 'Swim', defect: 'sunk', amount: 13 / 1.75 }),
        findings: [{ severity: 'error', value: near(13, 3) }],
      },
      {
        name: 'a few centimetres that all clips share, once',
        input: allSunk(0.045),
        findings: [{ severity: 'warning', code: 'all-clips', clips: ['Idle', 'Walk'] }],
      },
      {
        name: 'each clip, if they share more than that',
        input: allSunk(0.08),
        findings: [{ severity: 'error' }, { severity: 'error' }],
      },
      { name: 'a toe that dips, as info', input: toeDip, findings: [{ severity: 'info', joint: /_l$/ }] },
      {
        name: 'a held pose under the floor, without blocking',
        input: edited({ act: 'Idle', name: 'Guard', defect: 'sunk', amount: 0.1 }, ({ clip }) =>
          sliceClip(clip, 0, 1 / 30),
        ),
        findings: [{ severity: 'warning' }],
      },
      {
        name: 'a sunk walk',
        input: acted({ act: 'Walk', defect: 'sunk', amount: 0.06 }),
        findings: [{ severity: 'error', value: near(0.105, 4), limit: 0.02, joint: /foot|ball/ }],
        repaired: true,
      },
      {
        name: 'a sunk jump',
        input: acted({ act: 'Jump', defect: 'sunk', amount: 0.06 }),
        findings: [{ severity: 'error', value: near(0.105, 4) }],
        repaired: true,
      },
      {
        name: 'a shallow sinking, as a warning',
        input: acted({ act: 'Walk', defect: 'sunk', amount: 0.02 }),
        findings: [{ severity: 'warning', value: near(0.035, 4) }],
        repaired: false,
      },
      {
        name: 'a dip on its deepest frame, with its range',
        input: dip,
        findings: [{ severity: 'warning', frame: 20, time: near(20 / 30, 4), ranges: [[17, 23]] }],
      },
      {
        name: 'sunk joints, and says that there is no mesh',
        input: meshless,
        findings: [{ severity: 'error', message: /no mesh/ }],
      },
    ],
    skipped: [
      {
        name: 'first-person arms',
        input: acted({ act: 'Idle', defect: 'sunk', amount: 0.5 }),
        config: { subject: 'arms' },
        reason: /no floor/,
      },
    ],
  },
  it,
);
