import { Quaternion, Vector3 } from 'three';
import { it } from 'vitest';
import { createCharacter } from '../../../fixtures/character.js';
import { renameJoints } from '../../../fixtures/same-body.js';
import { writeGlb } from '../../../src/core/formats/gltf/io.js';
import { testRule } from '../../../src/testing.js';
import { acted, changed, sound } from '../../support/cases.js';
import { dog, dogWith } from '../../support/figures.js';

const swapped =
  (make, joints = /./) =>
  () =>
    writeGlb(
      renameJoints(make(), (name) =>
        joints.test(name) ? name.replace(/_([lr])$/, (_, side) => (side === 'l' ? '_r' : '_l')) : name,
      ),
    );
const walker = () => createCharacter(['Walk']);
const halfTurn = new Quaternion().setFromAxisAngle(new Vector3(0, 1, 0), Math.PI).toArray();

testRule(
  'side-names',
  {
    valid: [
      ...sound('Walk'),
      { name: 'an animal', input: dog() },
      { name: 'a character that faces -Z', input: changed((_, node) => node('root').setRotation(halfTurn)) },
      { name: 'knees that bend backwards over sound feet', input: acted({ act: 'Walk', defect: 'kneesBackward' }) },
    ],
    invalid: [
      {
        name: 'a humanoid with every side swapped',
        input: swapped(walker),
        findings: [{ severity: 'warning', joint: /_l$/, message: /going by its toes.*knees.*all such pairs/ }],
      },
      {
        name: 'an animal with every side swapped',
        input: swapped(() => dogWith({})),
        findings: [{ severity: 'warning', message: /going by its head/ }],
      },
      {
        name: 'an animal’s forelegs alone',
        input: swapped(() => dogWith({}), /^fore/),
        findings: [{ severity: 'warning', joint: 'fore_thigh_l', message: /2 other pairs/ }],
      },
      {
        name: 'a humanoid’s arms alone',
        input: swapped(walker, /clavicle|arm|hand/),
        findings: [{ severity: 'warning', joint: /clavicle|arm/ }],
      },
    ],
    skipped: [
      {
        name: 'joints with no sides',
        input: () => writeGlb(renameJoints(walker(), (name) => `Bone${name.replace(/_l$/, '1').replace(/_r$/, '2')}`)),
        reason: /no two joints/,
      },
    ],
  },
  it,
);
