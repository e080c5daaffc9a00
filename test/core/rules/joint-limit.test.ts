import fc from 'fast-check';
import { expect, it } from 'vitest';
import { createCharacter, editLastClip } from '../../../fixtures/character.js';
import { ARMS, aim, createFigure } from '../../../fixtures/figures.js';
import { seededRandom } from '../../../fixtures/random.js';
import { randomTurn, renameJoints, turnAxes } from '../../../fixtures/same-body.js';
import { editedTrack, replaceTracks } from '../../../src/core/edit/keys.js';
import { writeGlb } from '../../../src/core/formats/gltf/io.js';
import { testRule } from '../../../src/testing.js';
import { about, acted, near, sound, withTrack } from '../../support/cases.js';
import { arms, dog, dogWith, lonelyDog, withKeys } from '../../support/figures.js';
import { findingOf, judge, nodeNamed, SEEDED } from '../../support/helpers.js';

const walk = (defect, amount) => acted({ act: 'Walk', defect, amount });
/** The sample character's joints have the world's axes, so these angles can be read off. */
const posed = (joint, axis, degrees, when = (_frame) => true) =>
  withTrack('Idle', (motion, node) =>
    editedTrack(motion, node(joint), 'rotation', (value, frame) => when(frame) && about(axis, degrees).toArray(value)),
  );
const collarDropped = (motion) =>
  replaceTracks(motion.clip, [
    editedTrack(motion, motion.model.rig.names.indexOf('clavicle_l'), 'rotation', (value) =>
      about([0, 0, 1], -70).toArray(value),
    ),
  ]);
const turnedHeads = (...acts) => acts.map((act) => ({ act, defect: 'headTurned', amount: 121 }));

it('takes no knee for backward where only the side names say so, and knees and elbows say otherwise', async () => {
  const document = createCharacter(['Walk'], { mesh: false });
  document.getRoot().listSkins()[0].setInverseBindMatrices(null);
  for (const toes of ['ball_l', 'ball_r']) {
    const node = nodeNamed(document, toes);
    for (const channel of document.getRoot().listAnimations()[0].listChannels())
      if (channel.getTargetNode() === node) channel.dispose();
    node.dispose();
  }
  // Facing -Z with its sides named as the artist saw them, its names give it glTF's front.
  nodeNamed(document, 'root').setRotation(about([0, 1, 0], 180).toArray());
  renameJoints(document, (name) => name.replace(/_([lr])$/, (_, side) => (side === 'l' ? '_r' : '_l')));
  const file = await judge(document);
  expect(findingOf(file, 'side-names').message).toMatch(/knees and elbows/);
  expect(findingOf(file.clips[0], 'joint-limit')).toBeUndefined();
});

testRule(
  'joint-limit',
  {
    valid: [
      ...sound('Idle', 'Walk', 'Wave', 'Jump'),
      { name: 'an animal', input: dog() },
      { name: 'an animal that curls its tail in one clip', input: dog({ tail: { turn: [100, 0, 0] } }) },
      {
        name: 'a neck that strays within a wider tolerance',
        input: dog({ neck: { turn: [0, 60, 0] } }),
        options: { strayTolerance: 2 },
      },
      { name: 'a jaw that gapes', input: dog({ jaw: { turn: [55, 0, 0] } }) },
      { name: 'first-person arms', input: arms() },
      { name: 'a fist', input: arms({ index_01_l: { turn: [0, 0, -90] }, index_02_l: { turn: [0, 0, -100] } }) },
      { name: 'a twist bone that twists', input: arms({ lowerarm_twist_l: { turn: [40, 0, 0] } }) },
      { name: 'a knee folded right up', input: posed('calf_l', [1, 0, 0], 150) },
      {
        name: 'a backward knee within a wider limit',
        input: posed('calf_l', [1, 0, 0], -50),
        options: { kneeBackward: 60 },
      },
    ],
    invalid: [
      {
        name: 'a head that every clip turns a little too far, once and as info',
        input: acted(...turnedHeads('Idle', 'Walk', 'Jump')),
        findings: [{ severity: 'info', waived: expect.objectContaining({ id: 'shared-by-all-clips' }) }],
      },
      {
        name: 'one action of a library that pushes a joint, as a warning',
        input: acted('Idle', 'Walk', 'Jump', { act: 'Wave', defect: 'headTurned', amount: 170 }),
        findings: [{ severity: 'warning' }],
      },
      {
        name: 'the same in the library’s idle',
        input: acted('Wave', 'Walk', 'Jump', { act: 'Idle', defect: 'headTurned', amount: 170 }),
        findings: [{ severity: 'error' }],
      },
      {
        name: 'a knee a little backwards',
        input: posed('calf_r', [1, 0, 0], -25),
        findings: [{ severity: 'warning', code: 'knee-backward', joint: 'calf_r', value: near(25, 2) }],
      },
      {
        name: 'a knee sideways',
        input: posed('calf_l', [0, 0, 1], 70),
        findings: [{ severity: 'error', code: 'knee-sideways', value: near(70, 2) }],
      },
      {
        name: 'an elbow backwards',
        input: posed('lowerarm_l', [0, 1, 0], 60),
        findings: [{ severity: 'warning', code: 'elbow-backward', value: near(60, 2) }],
      },
      {
        name: 'a forearm wrung round',
        input: posed('lowerarm_r', [1, 0, 0], 170),
        findings: [{ severity: 'error', code: 'arm-twist', value: near(170, 2) }],
      },
      {
        name: 'a brief excess as a warning',
        input: posed('calf_l', [1, 0, 0], -80, (frame) => frame >= 20 && frame <= 24),
        findings: [{ severity: 'warning', frame: near(22, -1), ranges: [[20, 24]] }],
      },
      {
        name: 'a head that only one clip turns so far',
        input: acted('Idle', 'Walk', ...turnedHeads('Jump')),
        findings: [{ severity: 'warning', joint: 'head' }],
      },
      {
        name: 'the other IK solution',
        input: walk('kneesBackward', 1),
        findings: [{ severity: 'error', code: 'knee-backward' }],
      },
      {
        name: 'a collar bone that lowers the arm',
        input: () => writeGlb(editLastClip(createCharacter(['Idle'], { mesh: false }), collarDropped)),
        findings: [{ severity: 'error', code: 'collar-drop', joint: 'clavicle_l', value: near(70, 2) }],
      },
      {
        name: 'toes folded over the foot',
        input: posed('ball_r', [1, 0, 0], -140),
        findings: [{ severity: 'error', code: 'toe-bend', joint: 'ball_r', value: near(140, 2) }],
      },
      {
        name: 'an animal’s neck folded back, in a file of one clip',
        input: lonelyDog({ neck: { turn: [140, 0, 0] } }),
        findings: [
          {
            severity: 'error',
            code: 'backbone-bend',
            joint: 'neck',
            value: near(140, 2),
            position: [0, 0.7, 0.42],
          },
        ],
      },
      {
        name: 'an animal’s neck that one clip keeps turned',
        input: dog({ neck: { turn: [0, 70, 0] } }),
        findings: [
          { severity: 'warning', code: 'stray', joint: 'neck', value: (degrees) => degrees > 67 && degrees <= 70 },
        ],
      },
      {
        name: 'the same for a few frames, and further',
        input: dog((phase) => ({ head: { turn: [0, 0, phase > 0.31 && phase < 0.51 ? 115 : 0] } })),
        findings: [{ severity: 'warning', code: 'stray', joint: 'head', ranges: [[10, 15]] }],
      },
      {
        name: 'both forelegs sideways, in a file of one clip',
        input: lonelyDog({ fore_shin_l: { turn: [0, 0, 70] }, fore_shin_r: { turn: [0, 0, -70] } }),
        findings: [{ severity: 'warning', code: 'creature-sideways', joint: /fore_shin/ }],
      },
      {
        name: 'a paw that is unlike its twin, in a file of one clip',
        input: lonelyDog({ hind_paw_l: { turn: [70, 0, 0] } }),
        findings: [{ severity: 'warning', code: 'stray', joint: 'hind_paw_l', value: near(70, 0) }],
      },
      {
        name: 'a first-person elbow against the hinge of its other clips',
        input: arms({ lowerarm_l: { turn: [0, 50, 0] } }),
        findings: [{ severity: 'warning', code: 'limb-backward', joint: 'lowerarm_l', value: near(50, 1) }],
      },
      {
        name: 'a jaw that hangs back',
        input: dog({ jaw: { turn: [110, 0, 0] } }),
        findings: [{ severity: 'warning', code: 'face-turn', joint: 'jaw', value: near(110, 1) }],
      },
      {
        name: 'fingers that cross',
        input: arms({ index_01_r: { turn: [0, -25, 0] }, middle_01_r: { turn: [0, 25, 0] } }),
        findings: [{ severity: 'warning', code: 'finger-crossing', joint: 'middle_01_r', value: near(50, 1) }],
      },
      {
        name: 'fingers that cross in every clip',
        input: () => {
          const crossed = withKeys(aim, { index_01_r: { turn: [0, -30, 0] }, middle_01_r: { turn: [0, 30, 0] } });
          return writeGlb(createFigure(ARMS, { Idle: crossed, Walk: crossed, Run: crossed }));
        },
        findings: Array(3).fill({ severity: 'warning', code: 'finger-crossing' }),
      },
      {
        name: 'a finger that curls backwards',
        input: arms({ ring_02_l: { turn: [0, 0, 80] } }),
        findings: [{ severity: 'warning', code: 'finger-backward', joint: 'ring_02_l', value: near(80, 1) }],
      },
      {
        name: 'a twist bone that bends',
        input: arms({ lowerarm_twist_l: { turn: [0, -30, 0] } }),
        findings: [{ severity: 'warning', code: 'twist-bone-bend', joint: 'lowerarm_twist_l', value: near(30, 1) }],
      },
      { name: 'keys for other bone axes', input: walk('foreignAxes', 3), findings: [{ code: 'knee-twist' }] },
      {
        name: 'legs flipped up',
        input: walk('legsFlipped', 180),
        findings: [{ severity: 'error', joint: /^thigh/ }],
      },
      {
        name: 'a creature’s rolled leg, and nothing of its knees',
        input: acted({ act: 'Walk', defect: 'kneesBackward' }, { act: 'Idle', defect: 'thighRolled', amount: 180 }),
        config: { subject: 'creature' },
        findings: [{ severity: 'error', code: 'creature-twist', joint: 'thigh_l' }],
      },
    ],
    skipped: [{ name: 'an additive clip', input: acted({ act: 'Walk', name: 'Walk_Additive' }), reason: /additive/ }],
  },
  it,
);

const limitIn = async (document) => {
  const { clips } = await judge(await writeGlb(document), { builtInRules: 'off', rules: { 'joint-limit': 'auto' } });
  return findingOf(clips[0], 'joint-limit');
};
const FEW = { ...SEEDED, numRuns: 12 };

it('finds the same in an animal, whatever its joints’ axes, names and size', () =>
  fc.assert(
    fc.asyncProperty(
      fc.constantFrom('spine', 'neck', 'head', 'fore_shin_l', 'hind_shin_r', 'hind_paw_l'),
      fc.constantFrom([0, 0, 75], [0, 75, 0], [-150, 0, 0], [0, 170, 0]),
      fc.constantFrom(0.01, 1, 100),
      fc.integer(),
      async (joint, turn, unit, seed) => {
        const keys = { [joint]: { turn } };
        const plain = await limitIn(dogWith(keys));
        const random = seededRandom(seed);
        const numbers = new Map();
        const other = turnAxes(dogWith(keys, unit), () => randomTurn(random));
        renameJoints(other, (name) => numbers.set(name, `Bone${numbers.size}`).get(name));
        expect(plain).toMatchObject({ joint });
        const { code, severity, value } = plain;
        expect(await limitIn(other)).toMatchObject({
          code,
          severity,
          joint: numbers.get(joint),
          value: near(value, 0),
        });
      },
    ),
    FEW,
  ));

it('finds the same in a humanoid, whatever its joints’ axes', () =>
  fc.assert(
    fc.asyncProperty(
      fc.constantFrom('headTurned', 'forearmRolled', 'feetTurned'),
      fc.integer(),
      async (defect, seed) => {
        const made = () => createCharacter([{ act: 'Walk', defect, amount: 170 }]);
        const { code, value } = await limitIn(made());
        const random = seededRandom(seed);
        const turned = await limitIn(turnAxes(made(), () => randomTurn(random)));
        expect(turned).toMatchObject({ code, severity: 'error', value: near(value, 0) });
      },
    ),
    FEW,
  ));
