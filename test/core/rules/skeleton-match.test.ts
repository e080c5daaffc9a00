import { expect, it } from 'vitest';
import { corpusFiles } from '../../../bench/corpus.js';
import { createCharacter } from '../../../fixtures/character.js';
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
        name: 'a re-posed joint',
        input: against(changed((_, node) => node('head').setTranslation([0, 0.0701, 0]))),
        config,
        findings: [{ severity: 'error', message: '1 re-posed: head (moved 0.0001)' }],
      },
      {
        name: 'missing and extra joints',
        input: against(tailed),
        config,
        findings: [{ joint: 'ball_l', value: 2, message: '1 missing: ball_l; 1 extra: tail' }],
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
