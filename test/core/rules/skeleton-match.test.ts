import { Quaternion } from 'three';
import { expect, it } from 'vitest';
import { corpusFiles } from '../../../bench/corpus.js';
import { createCharacter } from '../../../fixtures/character.js';
import { renameJoints, savePosed, turnAxes } from '../../../fixtures/same-body.js';
import { writeGlb } from '../../../src/core/formats/gltf/io.js';
import { testRule } from '../../../src/testing.js';
import { acted, changed } from '../../support/cases.js';
import { findingOf, hasCorpus, hero, nodeNamed, QUICK, scratch } from '../../support/helpers.js';

const config = { skeleton: 'reference.glb' };
const against = (model) => async () => [await model(), { name: 'reference.glb', bytes: await hero() }];

function tailed() {
  const document = createCharacter([], { mesh: false });
  const tail = document.createNode('tail').setTranslation([0, 0, -0.2]);
  nodeNamed(document, 'pelvis').addChild(tail);
  document.getRoot().listSkins()[0].setInverseBindMatrices(null).addJoint(tail);
  nodeNamed(document, 'ball_l').dispose();
  return writeGlb(document);
}

const QUARTER = [Math.SQRT1_2, 0, 0, Math.SQRT1_2];
const skinOf = (document) => document.getRoot().listSkins()[0];

/** Puts a new node above the root. */
function wrap(document, name, rotation = [0, 0, 0, 1]) {
  const top = document.createNode(name).setRotation(rotation).addChild(nodeNamed(document, 'root'));
  document.getRoot().listScenes()[0].addChild(top);
  return top;
}

function unkey(document, name) {
  for (const channel of document.getRoot().listAnimations()[0].listChannels())
    if (channel.getTargetNode().getName() === name) channel.dispose();
}

/** A clip file with no mesh, as vendors ship them. */
const clipFile = (change) =>
  against(() => {
    const document = createCharacter(['WalkForward'], { mesh: false });
    skinOf(document).setInverseBindMatrices(null);
    change(document, (name) => nodeNamed(document, name));
    return writeGlb(document);
  });
const harmless = (name, change) => ({ name, input: clipFile(change), config, findings: [{ severity: 'info' }] });
const blocked = (name, message, change) => ({
  name,
  input: clipFile(change),
  config,
  findings: [{ severity: 'error', message }],
});

testRule(
  'skeleton-match',
  {
    valid: [
      { name: 'the same rig', input: against(() => writeGlb(createCharacter(['Wave'], { mesh: false }))), config },
    ],
    invalid: [
      {
        name: 'a renamed joint',
        input: against(changed((_, node) => node('lowerarm_l').setName('forearm_l'))),
        config,
        findings: [{ severity: 'error', message: '1 renamed: forearm_l (was lowerarm_l)' }],
      },
      {
        name: 'a re-parented joint',
        input: against(changed((_, node) => node('spine_02').addChild(node('head')))),
        config,
        findings: [{ severity: 'error', message: '1 re-parented: head (under spine_02, was neck_01)' }],
      },
      {
        name: 'rounding, under strict',
        input: against(changed((_, node) => node('head').setTranslation([0, 0.0701, 0]))),
        config: { ...config, extends: 'strict' },
        findings: [{ severity: 'error', message: '1 re-posed: head (moved 0.0001)' }],
      },
      harmless('rounding', (_, node) => node('head').setTranslation([0, 0.0701, 0])),
      harmless('a file saved posed', (document) => savePosed(document, 7)),
      harmless('a root that takes over the turn of the node above it', (document, node) => {
        wrap(document, 'Armature', QUARTER);
        node('root').setRotation([-Math.SQRT1_2, 0, 0, Math.SQRT1_2]);
        unkey(document, 'root');
      }),
      harmless('a still joint above the root', (document) => skinOf(document).addJoint(wrap(document, 'Top'))),
      harmless('a spare end joint', (document, node) => {
        const tip = document.createNode('head_end').setTranslation([0, 0.2, 0]);
        node('head').addChild(tip);
        skinOf(document).addJoint(tip);
      }),
      blocked('another namespace, with the hips elsewhere', /^22 renamed: rig:/, (document, node) => {
        node('pelvis').setTranslation([0, 0.3, 0]);
        renameJoints(document, (joint) => `rig:${joint}`);
      }),
      blocked('other axes', /^the joints have other axes/, (document) =>
        turnAxes(document, () => new Quaternion(...QUARTER)),
      ),
      blocked('other axes about the bones alone', /^the joints have other axes: upperarm_l by 90°/, (document) =>
        turnAxes(document, (joint) => new Quaternion(...(joint.getName() === 'upperarm_l' ? QUARTER : [0, 0, 0, 1]))),
      ),
      blocked('shorter legs', /would sink by 9\.\d cm|would sink by 10/, (_, node) => {
        for (const side of 'lr') node(`calf_${side}`).setTranslation([0, -0.32, 0]);
        node('pelvis').setTranslation([0, 0.86, 0]);
      }),
      blocked('a joint that rests turned and is not keyed', /^hand_l rests 90° from/, (document, node) => {
        node('hand_l').setRotation(QUARTER);
        unkey(document, 'hand_l');
      }),
      blocked('travel keyed in a turned space', /^root is keyed in a space turned 90°/, (document, node) => {
        wrap(document, 'Armature', QUARTER);
        node('root').setRotation([-Math.SQRT1_2, 0, 0, Math.SQRT1_2]);
      }),
      blocked('a joint put between two others', /^1 extra: waist/, (document, node) => {
        const waist = document.createNode('waist').setTranslation([0, 0.05, 0]);
        node('pelvis').addChild(waist.addChild(node('spine_01').setTranslation([0, 0.05, 0])));
        skinOf(document).addJoint(waist);
      }),
      {
        name: 'missing and extra joints',
        input: against(tailed),
        config,
        findings: [{ severity: 'error', joint: 'ball_l', value: 1, message: '1 missing: ball_l' }],
      },
    ],
    skipped: [{ name: 'a file with no reference', input: acted(), reason: 'no reference skeleton was given' }],
  },
  it,
);

it.skipIf(!hasCorpus)('fails the two wrong mesh2motion files against the right one, by joint', async () => {
  const folder = scratch();
  await folder.run([
    'check',
    ...corpusFiles('mesh2motion-mismatch/*.glb'),
    '--skeleton',
    ...corpusFiles('*mismatch/*success.glb'),
    ...QUICK,
  ]);
  expect(folder.json().files.map((file) => findingOf(file, 'skeleton-match')?.message)).toEqual([
    expect.stringMatching(/^12 missing: index_04_leaf_l/),
    undefined,
    expect.stringContaining('DEF-hips (was pelvis)'),
  ]);
});
