import { Vector3 } from 'three';
import { expect, it } from 'vitest';
import { bvhClip } from '../../../fixtures/bvh.js';
import { createCharacter, editLastClip } from '../../../fixtures/character.js';
import { movedInWorld, replaceTracks } from '../../../src/core/edit/keys.js';
import { changed, near } from '../../support/cases.js';
import { judge } from '../../support/helpers.js';

const clipOf = async (source) => (await judge(source.getRoot ? source : createCharacter([source]))).clips[0];

it.each(['Idle', 'Walk', 'WalkForward', 'Wave', 'Jump'])(
  'every rule stays quiet on a good %s, even under strict',
  async (act) => {
    const report = await judge(createCharacter([act]), { extends: 'strict' });
    expect([...report.findings, ...report.clips[0].findings]).toEqual([]);
  },
);

it('a loop that lacks only its closing frame draws one note and nothing else', async () => {
  const { findings } = await clipOf({ act: 'Walk', defect: 'cutShort', amount: 1 / 30 });
  expect(findings).toMatchObject([{ rule: 'loop-seam', severity: 'info' }]);
});

it('a pose that holds still, and a jump above the floor', async () => {
  expect((await clipOf({ act: 'Walk', name: 'Walk_Pose', defect: 'frozen' })).findings).toEqual([]);
  expect((await clipOf({ act: 'Jump', defect: 'hovering', amount: 0.3 })).findings).toEqual([]);
});

it('a wild control joint that deforms nothing, and a prop through the floor', async () => {
  const document = createCharacter(['Idle']);
  const [root] = document.getRoot().listSkins()[0].listJoints();
  const control = document.createNode('handIK');
  root
    .addChild(control)
    .addChild(document.createNode('Sword').setMesh(document.getRoot().listMeshes()[0]).setTranslation([0, -0.5, 0]));
  editLastClip(document, (motion) =>
    replaceTracks(motion.clip, [
      movedInWorld(motion, motion.model.rig.names.indexOf('handIK'), (frame) => new Vector3(frame % 2, 0, 0)),
    ]),
  );
  expect(await clipOf(document)).toMatchObject({
    findings: [],
    metrics: { lowestPoint: near(-0.5, 5), lowestBodyPoint: near(0, 5) },
  });
});

it('a BVH take is named after its file and judged alike', async () => {
  expect((await judge(bvhClip('Walk'), {}, 'walk.bvh')).clips).toMatchObject([
    { name: 'walk', findings: [], inferences: { kind: { value: 'loop' } } },
  ]);
});

it.each([
  [['character-size', 'character-size'], (_, node) => node('root').setScale([100, 100, 100])],
  [['character-size'], (_, node) => node('root').setScale([1, 1.2, 1])],
  [['skin-binding'], (_, node) => node('ball_r').setName('ball_l')],
  [['skin-binding'], (_, node) => node('ball_r').setName('ball._l')],
  [['skin-tear', 'skin-binding'], (_, node) => node('Body').setSkin(null)],
  [['skin-binding'], (document) => document.getRoot().listMaterials()[0].dispose()],
  [['skin-binding'], (_, node) => node('head').setRotation([0.6, 0, 0, 0.8])],
])('a fault of the file is reported by %j and no other rule of ours', async (expected, change) => {
  const { findings } = await judge(await changed(change)());
  expect(findings.map(({ rule }) => rule).filter((rule) => rule !== 'gltf-validator')).toEqual(expected);
});
