import { expect, it } from 'vitest';
import { createCharacter, editLastClip } from '../../../fixtures/character.js';
import { editedTrack, heldTrack, replaceTracks, withTracks } from '../../../src/core/edit/keys.js';
import { writeGlb } from '../../../src/core/formats/gltf/io.js';
import { keyValue } from '../../../src/core/motion/model.js';
import { testRule } from '../../../src/testing.js';
import { acted, edited, inTurn, sound } from '../../support/cases.js';
import { findingOf, judge, nodeNamed } from '../../support/helpers.js';
import { repeated, unkeyed } from '../../support/sets.js';

const stuck = (defect, amount, act = 'Walk', name = act) => acted({ act, name, defect, amount });
const tracksOf = ({ clip, model }, names) => clip.tracks.filter(({ node }) => names.test(model.rig.names[node]));

/** The feet hang on the root, as IK controls do, and keep their rest place while the legs walk. */
function feetLeftBehind() {
  const document = createCharacter(['Walk']);
  for (const side of ['l', 'r']) {
    const foot = nodeNamed(document, `foot_${side}`);
    nodeNamed(document, 'root').addChild(foot.setTranslation(foot.getWorldTranslation()));
  }
  return writeGlb(editLastClip(document, ({ clip }) => clip));
}

testRule(
  'stuck-limb',
  {
    valid: [
      ...sound('Idle', 'Walk', 'Wave', 'Jump'),
      {
        name: 'an arm that carries something',
        input: edited({ act: 'Walk', name: 'Walk_Torch' }, (motion) =>
          replaceTracks(
            motion.clip,
            tracksOf(motion, /arm_l/).map((track) =>
              heldTrack(track.node, track.path, keyValue(track, 0), track.times),
            ),
          ),
        ),
      },
      {
        name: 'a clip for one arm alone',
        input: edited('Wave', (motion) => withTracks(motion.clip, tracksOf(motion, /arm_r/))),
      },
    ],
    invalid: [
      {
        name: 'a knee that has lost its keys',
        input: edited('Walk', unkeyed('calf_l')),
        findings: [{ severity: 'warning', code: 'stiff', joint: 'calf_l' }],
      },
      {
        name: 'a leg that stops after the first of three strides',
        input: edited(
          'Walk',
          inTurn(repeated(3), (motion, node) =>
            replaceTracks(
              motion.clip,
              ['thigh_l', 'calf_l'].map((joint) =>
                editedTrack(
                  motion,
                  node(joint),
                  'rotation',
                  (value, frame) =>
                    frame > 30 && value.set(motion.channel(node(joint), 'rotation').values.subarray(0, 4)),
                ),
              ),
            ),
          ),
        ),
        findings: [{ severity: 'warning', code: 'stops', joint: 'thigh_l', ranges: [[31, 90]] }],
      },
      ...[
        ['Walk', 'Walk_LowerBody'],
        ['Idle', 'Aim_Pose'],
      ].map(([act, name]) => ({
        name: `the arms of a layer named ${name}, as info`,
        input: stuck('armStuck', 3, act, name),
        findings: [{ severity: 'info', waived: expect.objectContaining({ id: 'as-named' }) }],
      })),
      {
        name: 'an unmapped arm',
        input: stuck('armStuck', 1),
        findings: [{ severity: 'error', joint: 'upperarm_l', hint: /no tracks/ }],
      },
      {
        name: 'an arm keyed at rest',
        input: stuck('armStuck', 2, 'Idle'),
        findings: [{ severity: 'error', hint: /never change/ }],
      },
      {
        name: 'both arms in a take with no name',
        input: stuck('armStuck', 3, 'Walk', 'Take 001'),
        findings: [{ message: /as does the other/ }],
      },
      { name: 'one leg in a walk', input: stuck('legStuck', 1), findings: [{ severity: 'error', joint: 'thigh_l' }] },
      { name: 'both legs in a walk', input: stuck('legStuck', 3), findings: [{ severity: 'error' }] },
      {
        name: 'a creature’s leg',
        input: stuck('legStuck', 1),
        config: { subject: 'creature' },
        findings: [{ severity: 'error', message: /^a leg/ }],
      },
      { name: 'feet that are left behind', input: feetLeftBehind, findings: [{ code: 'detached', joint: /^foot_/ }] },
    ],
    skipped: [{ name: 'a pose', input: stuck('armStuck', 1, 'Idle'), config: { kind: 'pose' }, reason: /a pose/ }],
  },
  it,
);

it('lets a limb that no mesh follows stay at rest', async () => {
  const stuck = () => createCharacter([{ act: 'Walk', defect: 'armStuck', amount: 1 }]);
  const whole = findingOf((await judge(stuck())).clips[0], 'stuck-limb');
  const oneArmed = stuck();
  const joints = oneArmed.getRoot().listSkins()[0].listJoints();
  const arm = new Set();
  nodeNamed(oneArmed, whole.joint).traverse((node) => arm.add(joints.indexOf(node)));
  const shoulder = joints.indexOf(nodeNamed(oneArmed, whole.joint).getParentNode());
  for (const primitive of nodeNamed(oneArmed, 'Body').getMesh().listPrimitives()) {
    const slots = primitive.getAttribute('JOINTS_0');
    slots.setArray(slots.getArray().map((slot) => (arm.has(slot) ? shoulder : slot)));
  }
  expect([whole, findingOf((await judge(oneArmed)).clips[0], 'stuck-limb')]).toMatchObject([
    { severity: 'error' },
    { severity: 'info', waived: { id: 'hidden' } },
  ]);
});
