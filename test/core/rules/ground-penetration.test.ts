import { Vector3 } from 'three';
import { it } from 'vitest';
import { createCharacter } from '../../../fixtures/character.js';
import { movedInWorld } from '../../../src/core/edit/keys.js';
import { writeGlb } from '../../../src/core/formats/gltf/io.js';
import { testRule } from '../../../src/testing.js';
import { acted, near, sound, withTrack } from '../../support/cases.js';

const dip = withTrack('Idle', (motion, node) =>
  movedInWorld(motion, node('root'), (frame) => new Vector3(0, -Math.max(0.05 - 0.008 * Math.abs(frame - 20), 0), 0)),
);
const meshless = () => writeGlb(createCharacter([{ act: 'Walk', defect: 'sunk', amount: 0.08 }], { mesh: false }));

testRule(
  'ground-penetration',
  {
    valid: [...sound('Idle', 'Walk', 'Jump')],
    invalid: [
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
  },
  it,
);
