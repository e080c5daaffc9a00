import { mergeDocuments } from '@gltf-transform/functions';
import { describe, expect, it } from 'vitest';
import { corpusPath, recommendedProject } from '../../../bench/corpus.js';
import { playback } from '../../../bench/oracles/playback.js';
import { createCharacter } from '../../../fixtures/character.js';
import { createFigure, DOG, pant, trot } from '../../../fixtures/figures.js';
import { JOINTS } from '../../../fixtures/skeleton.js';
import { fixFile } from '../../../src/core/commands/fix/fix.js';
import { writeGlb } from '../../../src/core/formats/gltf/io.js';
import { judgeFile } from '../../../src/core/gate/judge-file.js';
import { openFile } from '../../../src/core/gate/open.js';
import { subjectOf } from '../../../src/core/profile/subject.js';
import { feetOf } from '../../../src/core/rig/feet.js';
import { hasCorpus, judge, nodeNamed, projectWith, scratch } from '../../support/helpers.js';

const subjectIn = async (document, settings) => (await judge(document, settings)).inferences.subject;

/** The sample skeleton without some of its joints and all that hangs on them. */
function without(...names) {
  const document = createCharacter([], { mesh: false });
  document.getRoot().listSkins()[0].setInverseBindMatrices(null);
  for (const name of names) {
    const doomed = [];
    nodeNamed(document, name).traverse((node) => doomed.push(node));
    for (const node of doomed) node.dispose();
  }
  return document;
}

describe('the subject', () => {
  it('is read from the skeleton that has limbs, though a rigging tool’s guides outnumber its joints', async () => {
    const document = createCharacter(['Walk']);
    const guides = document.createNode('Guides');
    const skin = document.createSkin().addJoint(guides);
    for (let at = 0; at < 40; at++) {
      const guide = document.createNode(`Guide${at}`).setTranslation([0, at / 25, 0]);
      guides.addChild(guide);
      skin.addJoint(guide);
    }
    document.getRoot().listScenes()[0].addChild(guides);
    expect((await subjectIn(document)).value).toBe('humanoid');
  });

  it('is a humanoid, a pair of arms or a head by the joints that it has', async () => {
    const head = without('thigh_l', 'thigh_r', 'clavicle_l', 'clavicle_r');
    for (const [joint, name] of [
      ['pelvis', 'neck_base'],
      ['spine_01', 'jaw'],
      ['spine_02', 'eye'],
    ])
      nodeNamed(head, joint).setName(name);
    const documents = [createCharacter([]), without('thigh_l', 'thigh_r', 'neck_01'), head];
    expect(await Promise.all(documents.map(async (document) => (await subjectIn(document)).value))).toEqual([
      'humanoid',
      'arms',
      'head',
    ]);
  });

  it('is a prop if its joints are loose pieces', async () => {
    const document = createCharacter([]);
    nodeNamed(document, 'Body').setName('Statue').getMesh().setName('Statue');
    const [root, ...pieces] = document.getRoot().listSkins()[0].listJoints();
    for (const [at, piece] of pieces.entries())
      root.addChild(piece.setName(`Shard${at}`).setTranslation(JOINTS[at + 1].at.toArray()));
    expect(await subjectIn(document)).toMatchObject({ value: 'prop', evidence: expect.stringContaining('debris') });
  });

  it.each([
    ['Flight', 'flyer'],
    ['KnifeFlip', 'arms'],
    ['Flinch', 'arms'],
  ])('with no legs and a clip named %s is %s', async (name, kind) => {
    const document = without('thigh_l', 'thigh_r', 'neck_01');
    const keys = (type, ...values) =>
      document
        .createAccessor('', document.getRoot().listBuffers()[0])
        .setType(type)
        .setArray(Float32Array.from(values));
    const sampler = document
      .createAnimationSampler()
      .setInput(keys('SCALAR', 0, 1))
      .setOutput(keys('VEC4', 0, 0, 0, 1, 0.6, 0, 0, 0.8));
    const channel = document.createAnimationChannel().setSampler(sampler).setTargetPath('rotation');
    document
      .createAnimation(name)
      .addSampler(sampler)
      .addChannel(channel.setTargetNode(nodeNamed(document, 'hand_r')));
    expect((await subjectIn(document)).value).toBe(kind);
  });

  const feetIn = async (document) => {
    const path = scratch().write('dog.glb', await writeGlb(document));
    const { character } = await openFile(await projectWith(), path);
    return feetOf(character).map(({ joint }) => character.model.rig.names[joint].replace(/_.*_/, '_'));
  };
  const PAWS = ['fore_l', 'fore_r', 'hind_l', 'hind_r'];

  it('stands on the four feet that its clips use, though it was saved with two in the air', async () => {
    // A quarter turn forwards about the shoulder, which the clip undoes.
    const raised = ([x, y, z]) => [x, 0.55 + (z - 0.3), 0.3 - (y - 0.55)];
    const bones = DOG.map((bone) =>
      bone.name.startsWith('fore') ? { ...bone, at: raised(bone.at), to: raised(bone.to) } : bone,
    );
    const lowered = { fore_thigh_l: { turn: [90, 0, 0] }, fore_thigh_r: { turn: [90, 0, 0] } };
    expect(await feetIn(createFigure(bones, { Beg: pant }))).toEqual(['hind_l', 'hind_r']);
    expect(await feetIn(createFigure(bones, { Idle: (phase) => ({ ...pant(phase), ...lowered }) }))).toEqual(PAWS);
  });

  it('does not stand on an unnamed tail that reaches the floor', async () => {
    const bones = DOG.map((bone) => (bone.name === 'tail' ? { ...bone, name: 'Bone.005', to: [0, 0, -0.8] } : bone));
    expect(await feetIn(createFigure(bones, { Trot: trot }))).toEqual(PAWS);
  });

  it('can be declared', async () => {
    expect(await subjectIn(createCharacter([]), { subject: 'flyer' })).toEqual({
      value: 'flyer',
      evidence: 'declared',
      confidence: 1,
      source: 'declared',
      setting: 'subject',
    });
  });

  it.skipIf(!hasCorpus).each([
    ['corpus/khronos-samples/Fox/glTF-Binary/Fox.glb', 'quadruped', 4],
    ['corpus/mesh2motion/spider-animations.glb', 'creature', 8],
    ['corpus/khronos-samples/CesiumMan/glTF-Binary/CesiumMan.glb', 'humanoid', 2],
    ['wild/sketchbook/boxman.glb', 'humanoid', 2],
    ['wild/godot-demos/enemy.glb', 'quadruped', 4],
    ['wild/fps-arms/fps_arms.glb', 'arms'],
    ['wild/portfolio/bird.glb', 'flyer'],
    ['wild/portfolio/plane.glb', 'prop'],
    ['wild/summerfestival/lantern.glb', 'prop'],
  ])('of %s is %s', async (path, kind, feet) => {
    const { character } = await openFile(await recommendedProject(), corpusPath(path));
    const { value, confidence } = subjectOf(character);
    expect([value, confidence >= 0.9, feet && feetOf(character).length]).toEqual([kind, true, feet]);
  });
});

describe('several characters in one file', () => {
  /** Two sample characters a metre apart, whose walks are one clip. */
  function pair(second) {
    const document = createCharacter(['Walk']);
    mergeDocuments(document, createCharacter([second]));
    const root = document.getRoot();
    for (const [at, scene] of root.listScenes().entries()) {
      const holder = document.createNode(['Knight', 'Squire'][at]).setTranslation([at, 0, 0]);
      holder.addChild(scene.listChildren()[0]);
      for (const node of [holder, ...scene.listChildren()]) root.listScenes()[0].addChild(node);
    }
    root.listScenes()[1].dispose();
    const [walk, other] = root.listAnimations();
    for (const channel of other.listChannels()) walk.addChannel(channel).addSampler(channel.getSampler());
    other.dispose();
    return document;
  }
  const sunk = { act: 'Walk', defect: 'sunk', amount: 0.1 };

  it('are each judged, and a finding names its own', async () => {
    expect((await judge(pair('Walk'))).clips).toMatchObject([{ verdict: 'pass', findings: [] }]);
    expect((await judge(pair(sunk))).clips[0].findings).toMatchObject([
      {
        rule: 'ground-penetration',
        severity: 'error',
        subject: 'Squire',
        value: expect.closeTo(0.175, 3),
        message: expect.stringMatching(/^Squire: /),
        position: { 0: expect.closeTo(1, 0) },
      },
    ]);
  });

  it('are each repaired', async () => {
    const { glb, report } = await fixFile(await projectWith(), {
      path: scratch().write('pair.glb', await writeGlb(pair(sunk))),
    });
    const player = await playback(glb);
    player.seek(0, 0);
    expect([report.verdict, player.bounds().min.y]).toEqual(['pass', expect.closeTo(0, 2)]);
  });

  it.skipIf(!hasCorpus)('a clip is about the character that it moves', async () => {
    const project = await recommendedProject();
    const { clips } = await judgeFile(
      project,
      await openFile(project, corpusPath('failing/formats/two-characters.glb')),
    );
    expect(clips.map(({ verdict }) => verdict)).toEqual(['pass', 'fail']);
    expect(clips[1].findings[0].subject).toBe('B_Z_UP');
  });
});
