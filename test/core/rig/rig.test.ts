import { describe, expect, it } from 'vitest';
import { corpusFiles } from '../../../bench/corpus.js';
import { TABLE_RIGS, tableRig } from '../../../bench/table-rigs.js';
import { modelOf } from '../../../fixtures/animation.js';
import { createCharacter } from '../../../fixtures/character.js';
import { seededRandom } from '../../../fixtures/random.js';
import { readAsset } from '../../../src/core/formats/read.js';
import { extractModel } from '../../../src/core/motion/extract.js';
import { Character } from '../../../src/core/rig/character.js';
import { feetOf } from '../../../src/core/rig/feet.js';
import { identifyRig } from '../../../src/core/rig/identify.js';
import { skeletonsOf } from '../../../src/core/rig/skeleton.js';
import { nodePlatform } from '../../../src/node/platform.js';
import { hasCorpus, judge, nodeNamed } from '../../support/helpers.js';

const signature = (document) => skeletonsOf(modelOf(document))[0].signature;
const roleNames = (document) => {
  const model = modelOf(document);
  return Object.fromEntries([...identifyRig(model).joints].map(([role, node]) => [role, model.rig.names[node]]));
};
const renamed = (rename) => {
  const document = createCharacter([], { mesh: false });
  for (const [at, node] of document.getRoot().listNodes().entries()) node.setName(rename(node.getName(), at));
  return document;
};

describe('the skeleton signature', () => {
  it('is the same for two characters on one rig, whatever their meshes, clips and sibling order', () => {
    const other = createCharacter(['Wave'], { mesh: false });
    nodeNamed(other, 'pelvis').addChild(nodeNamed(other, 'thigh_l'));
    nodeNamed(other, 'head').setRotation([0, 0, 0, -1]);
    expect(signature(other)).toBe(signature(createCharacter(['Walk'])));
  });

  it.each([
    ['name', (document) => nodeNamed(document, 'head').setName('skull')],
    ['parent', (document) => nodeNamed(document, 'spine_02').addChild(nodeNamed(document, 'head'))],
    ['offset', (document) => nodeNamed(document, 'head').setTranslation([0, 0.071, 0])],
  ])('changes with a joint’s %s', (_, change) => {
    const document = createCharacter([]);
    const before = signature(document);
    change(document);
    expect(signature(document)).not.toBe(before);
  });

  it('is that of the bind pose when the file was saved posed', () => {
    const document = createCharacter([]);
    for (const joint of document.getRoot().listSkins()[0].listJoints().slice(1))
      joint.setRotation([0.1, 0, 0, Math.sqrt(0.99)]);
    expect(signature(document)).toBe(signature(createCharacter([])));
  });
});

describe('roles', () => {
  it.each([(name) => `hero:${name}`, (name) => `Rig_01_${name}`.toUpperCase()])(
    'are found under any namespace, prefix and case: %#',
    (rename) => {
      expect(identifyRig(modelOf(renamed(rename))).family).toBe('Unreal 4');
      expect(roleNames(renamed(rename)).leftFoot).toBe(rename('foot_l'));
    },
  );

  it.each(['bone', 'Troll_', 'Troll:bone'])('are found from shape alone, in joints named %s and a number', (stem) => {
    const original = createCharacter([], { mesh: false })
      .getRoot()
      .listNodes()
      .map((node) => node.getName());
    const guessed = Object.entries(roleNames(renamed((_, at) => `${stem}${at}`))).map(([role, name]) => [
      role,
      original[name.slice(stem.length)],
    ]);
    expect(Object.fromEntries(guessed)).toEqual(roleNames(createCharacter([])));
  });
});

describe.skipIf(!hasCorpus)('real rigs', () => {
  const open = async (glob) => new Character(extractModel(await readAsset(nodePlatform, corpusFiles(glob)[0])), glob);

  it('recognises the five vendor skeletons, and finds the same limbs with their names taken away', () => {
    const families = TABLE_RIGS.map((name) => identifyRig(modelOf(tableRig(name, seededRandom(1)))).family);
    expect(families).toEqual(['Mixamo', 'Unreal 4', 'Unreal 5', 'Character Creator', 'Kevin Iglesias']);
    for (const name of ['mixamo', 'kevin-iglesias']) {
      const seen = [];
      const anonymous = roleNames(tableRig(name, seededRandom(1), (joint) => `j${seen.push(joint) - 1}`));
      const named = roleNames(tableRig(name, seededRandom(1)));
      for (const role of ['hips', 'leftUpperArm', 'rightHand', 'leftLowerLeg', 'rightFoot'])
        expect(seen[anonymous[role].slice(1)]).toBe(named[role]);
    }
  });

  it.each([
    ['quaternius-ual/*.gltf', 'Rigify'],
    ['rocketbox-biped/Male*.fbx', '3ds Max Biped'],
    ['ozz*/walk.fbx', 'HumanIK'],
    ['kaykit-adventurers/*.glb', 'KayKit'],
    ['cmu-walk/*.bvh', 'CMU'],
    ['mocopi/*.bvh', 'mocopi'],
    ['vrm-cryptovoxels/*.vrm', 'VRM'],
    ['vrma-pixiv/*.vrma', 'VRM'],
  ])('knows %s as %s', async (glob, family) => expect((await open(glob)).roles.family).toBe(family));

  it.each([
    ['mesh2motion/horse*.glb', 4],
    ['**/Fox.glb', 4],
    ['mesh2motion/bird*.glb', 2],
  ])('gives %s its %i feet', async (glob, feet) => {
    expect(feetOf(await open(glob))).toHaveLength(feet);
  });
});

it('a leaf that an exporter made a hundred times too long is no part of the body', async () => {
  const document = createCharacter(['Walk'], { mesh: false });
  const leaf = document.createNode('hand_l_end').setTranslation([10, 0, 0]);
  nodeNamed(document, 'hand_l').addChild(leaf);
  document.getRoot().listSkins()[0].setInverseBindMatrices(null).addJoint(leaf);
  expect((await judge(document)).clips[0]).toMatchObject({
    verdict: 'pass',
    metrics: { lowestBodyPoint: expect.closeTo(0, 1) },
  });
});
