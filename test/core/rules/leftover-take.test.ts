import { Vector3 } from 'three';
import { expect, it } from 'vitest';
import { createCharacter, editLastClip } from '../../../fixtures/character.js';
import { movedInWorld, withTracks } from '../../../src/core/edit/keys.js';
import { writeGlb } from '../../../src/core/formats/gltf/io.js';
import { testRule } from '../../../src/testing.js';
import { acted } from '../../support/cases.js';
import { judge } from '../../support/helpers.js';

/** A door's action on the character: it slides the whole body, 9 m up in the air, and poses no joint. */
const withDoorAction = (name) =>
  editLastClip(createCharacter(['Idle', 'Walk', { act: 'Idle', name }]), (motion) =>
    withTracks(
      motion.clip,
      [movedInWorld(motion, motion.model.rig.names.indexOf('root'), (frame) => new Vector3(frame / 20, 9, 0))],
      [],
    ),
  );

testRule(
  'leftover-take',
  {
    valid: [
      {
        name: 'a frozen gait beside another',
        input: acted('Walk', { act: 'Walk', name: 'Walk_Back', defect: 'frozen' }),
      },
      {
        name: 'takes that all keep an exporter’s names',
        input: acted({ act: 'Idle', name: 'Take 001' }, { act: 'Walk', name: 'ArmatureAction' }),
      },
      { name: 'a slide of the root that was given a name', input: () => writeGlb(withDoorAction('Lift')) },
      {
        name: 'a take that is declared to be played',
        input: () => writeGlb(withDoorAction('DoorAction')),
        config: { overrides: [{ clips: 'DoorAction', activity: 'action' }] },
      },
    ],
    invalid: [
      {
        name: 'another object’s action',
        input: () => writeGlb(withDoorAction('Armature|DoorAction.001')),
        findings: [{ severity: 'warning', value: 1, message: /made for "Door"/ }],
      },
      {
        name: 'an empty copy of a take',
        input: acted('Walk', { act: 'Walk', name: 'Armature|Walk.001', defect: 'frozen' }),
        findings: [{ severity: 'warning', message: /empty copy of "Walk"/ }],
      },
      {
        name: 'a take that an exporter wrote for an object, under its name',
        input: () =>
          writeGlb(
            editLastClip(createCharacter(['Walk', { act: 'Idle', name: 'Helmet' }]), (motion) =>
              withTracks(
                motion.clip,
                [movedInWorld(motion, motion.model.rig.names.indexOf('root'), () => new Vector3())],
                [],
              ),
            ),
          ),
        findings: [{ severity: 'warning', message: /Helmet/ }],
      },
      {
        name: 'an empty take, as info',
        input: acted('Walk', { act: 'Idle', name: 'Take 001', defect: 'frozen' }),
        findings: [{ severity: 'info', message: /empty take/ }],
      },
    ],
  },
  it,
);

it('lets nothing in a leftover take block, and says what it would have been', async () => {
  const [leftover, named] = [await judge(withDoorAction('DoorAction')), await judge(withDoorAction('Lift'))];
  const floating = ({ clips }) => clips[2].findings.find(({ rule }) => rule === 'floating');
  expect([leftover.verdict, named.verdict]).toEqual(['pass', 'fail']);
  expect(floating(leftover)).toMatchObject({ severity: 'info', waived: { id: 'leftover', from: 'error' } });
  expect(leftover.clips[2].inferences.activity.value).toBe('leftover');
});
