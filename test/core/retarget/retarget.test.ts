import { existsSync } from 'node:fs';
import { Quaternion, Vector3 } from 'three';
import { describe, expect, it } from 'vitest';
import { playback } from '../../../bench/oracles/playback.js';
import { modelOf } from '../../../fixtures/animation.js';
import { createCharacter } from '../../../fixtures/character.js';
import { editedTrack, replaceTracks } from '../../../src/core/edit/keys.js';
import { writeGlb } from '../../../src/core/formats/gltf/io.js';
import { SampledClip } from '../../../src/core/measure/sampled-clip.js';
import { rotationAt } from '../../../src/core/motion/kinematics.js';
import { Motion } from '../../../src/core/motion/motion.js';
import { gradeFidelity } from '../../../src/core/retarget/grade.js';
import { retargetClip } from '../../../src/core/retarget/retarget.js';
import { Character } from '../../../src/core/rig/character.js';
import { asGltf, hero, nodeNamed, scratch } from '../../support/helpers.js';
import { furthestTurn, retargeted } from './support.js';

const characterOf = (document) => new Character(modelOf(document), 'model.glb');
const onto = (source, clip, target) => retargetClip(new SampledClip(source, clip), target);
const degrees = (a, b) => (a.angleTo(b) * 180) / Math.PI;
const about = (axis, angle) => new Quaternion().setFromAxisAngle(new Vector3(...axis), (angle * Math.PI) / 180);

/** The sample skeleton under other names, half as tall, in an A-pose, facing -Z, and with twist joints if asked. */
function stranger({ twist = false } = {}) {
  const document = createCharacter([], { mesh: false });
  const [skin] = document.getRoot().listSkins();
  skin.setInverseBindMatrices(null);
  for (const [side, sign] of [
    ['l', 1],
    ['r', -1],
  ]) {
    nodeNamed(document, `upperarm_${side}`).setRotation(about([0, 0, 1], -45 * sign).toArray());
    if (!twist) continue;
    const joint = document.createNode(`lowerarm_twist_01_${side}`).setTranslation([sign * 0.125, 0, 0]);
    nodeNamed(document, `lowerarm_${side}`).addChild(joint);
    skin.addJoint(joint);
  }
  nodeNamed(document, 'root').setScale([0.5, 0.5, 0.5]).setRotation([0, 1, 0, 0]);
  for (const node of document.getRoot().listNodes()) node.setName(`other:${node.getName()}`);
  return document;
}

const nodeOf = ({ model }, name) => model.rig.names.findIndex((own) => own.endsWith(name));
const worldRotation = (character, clip, name, frame) =>
  rotationAt(new Motion(character.model, clip).worldAt(frame), nodeOf(character, name));

const ONTO_SMALL = ['retarget', 'clips.glb', '--to', 'small.glb', '--out', 'out.glb'];

describe('retargeting', () => {
  const source = characterOf(createCharacter(['WalkForward', 'Wave']));

  it('undoes an A-pose, a facing and a scale: every joint lands where arithmetic says', async () => {
    const folder = scratch({ 'clips.glb': await hero('WalkForward', 'Wave'), 'small.glb': await writeGlb(stranger()) });
    const { code, stdout } = await folder.run([...ONTO_SMALL, '--verbose']);
    expect([code, stdout]).toEqual([
      0,
      expect.stringMatching(/leftUpperArm 45°.*scaled by 0\.5.*result: excellent.*direction error/s),
    ]);
    const [own, other] = [await playback(folder.read('clips.glb')), await playback(folder.read('out.glb'))];
    for (const [clip, time] of [
      [0, 0.3],
      [0, 1],
      [1, 0.9],
    ]) {
      for (const player of [own, other]) player.seek(clip, time);
      for (const joint of ['root', 'hand_l', 'hand_r', 'head', 'ball_l'])
        expect(
          own
            .position(joint)
            .multiply(new Vector3(-0.5, 0.5, -0.5))
            .distanceTo(other.position(`other:${joint}`)),
        ).toBeLessThan(0.004);
    }
    expect(existsSync(folder.path('out-report/sheets/Wave.png'))).toBe(true);
  });

  it('returns within a degree', async () => {
    const [clips, other] = [await hero('WalkForward', 'Wave'), await writeGlb(stranger({ twist: true }))];
    const there = await retargeted(clips, other);
    expect(await furthestTurn(clips, (await retargeted(there.glb, await hero())).glb)).toBeLessThan(1);
  });

  it('spreads a hand’s roll over the target’s twist joint, and folds a source’s twist into the limb', () => {
    const rolled = (character, clip, name) =>
      replaceTracks(clip, [
        editedTrack(new Motion(character.model, clip), nodeOf(character, name), 'rotation', (value) =>
          value.set(about([1, 0, 0], 60).toArray()),
        ),
      ]);
    const target = characterOf(stranger({ twist: true }));
    const spread = onto(source, rolled(source, source.model.clips[1], 'hand_l'), target).clip;
    expect(
      degrees(worldRotation(target, spread, 'lowerarm_twist_01_l', 5), worldRotation(target, spread, 'lowerarm_l', 5)),
    ).toBeCloseTo(30, 1);

    const plain = onto(source, source.model.clips[1], target).clip;
    const [without, folded] = [plain, rolled(target, plain, 'lowerarm_twist_01_l')].map(
      (clip) => onto(target, clip, source).clip,
    );
    const change = (name) => degrees(worldRotation(source, without, name, 5), worldRotation(source, folded, name, 5));
    expect([change('lowerarm_l'), change('hand_l')]).toEqual([expect.closeTo(60, 1), expect.closeTo(0, 1)]);
  });

  it('does not fold in an upper arm’s twist joint that only holds the skin back', () => {
    const document = stranger();
    const holder = document.createNode('other:upperarm_twist_01_l');
    nodeNamed(document, 'other:upperarm_l').addChild(holder);
    document.getRoot().listSkins()[0].setInverseBindMatrices(null).addJoint(holder);
    const twisted = characterOf(document);
    const plain = onto(source, source.model.clips[1], twisted).clip;
    const held = replaceTracks(plain, [
      editedTrack(new Motion(twisted.model, plain), nodeOf(twisted, holder.getName()), 'rotation', (value) =>
        value.set(about([1, 0, 0], 60).toArray()),
      ),
    ]);
    const [original, back] = [source.model.clips[1], onto(twisted, held, source).clip].map((clip) =>
      worldRotation(source, clip, 'upperarm_l', 5),
    );
    expect(degrees(original, back)).toBeLessThan(1);
  });

  it('a finger that the source lacks follows its neighbour', () => {
    const withFingers = (document, fingers) => {
      for (const [at, finger] of fingers.entries()) {
        const joint = document.createNode(`${finger}_01_l`).setTranslation([0.08, 0, -0.02 * at]);
        nodeNamed(document, 'hand_l').addChild(joint);
        document.getRoot().listSkins()[0].setInverseBindMatrices(null).addJoint(joint);
      }
      return characterOf(document);
    };
    const mitten = withFingers(createCharacter(['Wave'], { mesh: false }), ['index']);
    const target = withFingers(createCharacter([], { mesh: false }), ['index', 'pinky']);
    const [clip] = mitten.model.clips;
    const curl = editedTrack(new Motion(mitten.model, clip), nodeOf(mitten, 'index_01_l'), 'rotation', (value) =>
      value.set(about([0, 0, 1], -70).toArray()),
    );
    const result = onto(mitten, replaceTracks(clip, [curl]), target).clip;
    expect(
      degrees(worldRotation(target, result, 'pinky_01_l', 5), worldRotation(target, result, 'hand_l', 5)),
    ).toBeCloseTo(70, 1);
  });

  it('binds by name and changes nothing between equal skeletons; --in-place removes travel', async () => {
    const folder = scratch({ 'clips.glb': await hero('WalkForward'), 'body.glb': await hero() });
    expect(
      (await folder.run(['retarget', 'clips.glb', '--to', 'body.glb', '--out', 'same.glb', '--no-sheets'])).stdout,
    ).toContain('bound by name');
    expect((await folder.run(['diff', 'clips.glb', 'same.glb', '--tolerance', '0'])).code).toBe(0);
    await folder.run(['retarget', 'clips.glb', '--to', 'body.glb', '--out', 'still.glb', '--no-sheets', '--in-place']);
    expect(folder.json('still-report/retarget.json').result.clips[0].inferences.travel.value).toBe('in-place');
  });

  it('exits 1 on a failing result, writes it all the same, and says that the fault was in the source', async () => {
    const folder = scratch({
      'clips.glb': await hero({ act: 'Idle', defect: 'limbSpin', amount: 90 }),
      'small.glb': await writeGlb(stranger()),
    });
    const { code, stdout } = await folder.run([...ONTO_SMALL, '--no-sheets']);
    expect([code, stdout]).toEqual([1, expect.stringMatching(/result: poor.*already in the source.*pose-pop/s)]);
    expect(stdout).not.toMatch(/excellent|direction error/);
    expect(folder.json('out-report/retarget.json').sources).toMatchObject([
      { mappingQuality: 'excellent', quality: 'poor' },
    ]);
    expect(asGltf(folder.read('out.glb')).json.animations).toHaveLength(1);
  });

  it('drafts a map that can be edited and passed back, and refuses one that is too poor', async () => {
    const document = stranger();
    for (const [at, node] of document.getRoot().listNodes().entries()) node.setName(`b${at}`);
    const folder = scratch({ 'clips.glb': await hero('Wave'), 'odd.glb': await writeGlb(document) });
    await folder.run(['map', 'odd.glb', '--out', 'odd.json']);
    const map = folder.json('odd.json');
    expect(map.joints).toMatchObject({ b1: 'hips', b7: 'leftUpperArm', b12: 'leftFoot' });
    const run = (edited, ...more) =>
      folder.run([
        'retarget',
        'clips.glb',
        '--to',
        'odd.glb',
        '--target-map',
        folder.write('map.json', edited),
        '--no-sheets',
        ...more,
      ]);

    const footless = { ...map, joints: { ...map.joints, b12: undefined } };
    expect(await run(footless)).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(/pairing of joints is fair.*not mapped: leftFoot.*Nothing was written/s),
    });
    await run(footless, '--min-quality', 'fair', '--out', 'fair.glb');
    const [{ fidelity, quality }] = folder.json('fair-report/retarget.json').sources[0].clips;
    const likeness = gradeFidelity(fidelity, { isAlike: true, scale: 0.5, isPrescribed: false }).quality;
    expect([fidelity.limbs.LowerLeg, fidelity.floorError, likeness]).toEqual([undefined, undefined, 'fair']);
    // With one foot unknown, the body is not stood on the floor, and the gate finds that.
    expect(quality).toBe('poor');

    await run(map, '--out', 'plain.glb');
    await run({ ...map, rest_correction: { b5: about([1, 0, 0], 20).toArray() } }, '--out', 'nodding.glb');
    const [plain, nodding] = [await playback(folder.read('plain.glb')), await playback(folder.read('nodding.glb'))];
    for (const player of [plain, nodding]) player.seek(0, 0);
    expect(degrees(plain.nodes[5].quaternion, nodding.nodes[5].quaternion)).toBeCloseTo(20, 2);
  });
});
