import { MathUtils, Quaternion, Vector3 } from 'three';
import { describe, expect, it } from 'vitest';
import { playback } from '../../../bench/oracles/playback.js';
import { posesOf } from '../../../fixtures/acting.js';
import { addJoint, rawTake, withFingers } from '../../../fixtures/capture.js';
import { createCharacter } from '../../../fixtures/character.js';
import { layBonesAlongX } from '../../../fixtures/same-body.js';
import { JOINTS } from '../../../fixtures/skeleton.js';
import { writeGlb } from '../../../src/core/formats/gltf/io.js';
import { keyNode, take } from '../../support/edits.js';
import { nodeNamed, scratch } from '../../support/helpers.js';
import { made } from '../../support/recipes.js';
import { furthestTurn, retargeted, timesOf } from './support.js';

const T_POSE = Object.fromEntries(Object.keys(posesOf('Idle')[0].angles).map((joint) => [joint, [0, 0, 0]]));
const body = () => withFingers(createCharacter([], { mesh: 'tiny' }));
const turnOf = (player, name) => player.nodes[player.names.indexOf(name)].getWorldQuaternion(new Quaternion());

/** A source is a BVH's text, or a document. */
async function onto(source, job = {}, target = body()) {
  const file = typeof source === 'string' ? scratch().write('take.bvh', source) : await writeGlb(source);
  const { glb, sources, report } = await retargeted(file, await writeGlb(target), job);
  return { glb, player: await playback(glb), notes: sources[0].clips[0].notes.join('\n'), judged: report.clips[0] };
}

/** Degrees between the vertical and the head's mean up. */
function headTilt(player) {
  const up = new Vector3();
  for (const time of timesOf(player.clips[0]).slice(1)) {
    player.seek(0, time);
    up.add(new Vector3(0, 1, 0).applyQuaternion(turnOf(player, 'head')));
  }
  return MathUtils.radToDeg(up.angleTo(new Vector3(0, 1, 0)));
}

const localTurn = (player, name, time = 0.5) => {
  player.seek(0, time);
  return MathUtils.radToDeg(player.nodes[player.names.indexOf(name)].quaternion.angleTo(new Quaternion()));
};

describe('a raw take', () => {
  it('loses its calibration frame, and gets a level head and straight wrists', async () => {
    const { player, notes, judged } = await onto(rawTake());
    expect(notes).toMatch(/levels the head by (19|20)°.*dropped the first frame, a calibration T-pose/s);
    expect([judged.frames, judged.findings.map(({ rule }) => rule)]).toEqual([
      91,
      expect.not.arrayContaining(['rest-pose-frame']),
    ]);
    expect(headTilt(player)).toBeLessThan(1);
    expect(localTurn(player, 'hand_l')).toBeLessThan(1);
  });

  it('gets a level head over shoulders that slope', async () => {
    expect(headTilt((await onto(rawTake({ shrug: 15 }))).player)).toBeLessThan(1);
  });

  it('keeps both if it is told to', async () => {
    const { player, judged } = await onto(rawTake(), { calibrate: 'never', keepCalibrationFrames: true });
    expect([judged.frames, judged.findings.map(({ rule }) => rule)]).toEqual([
      92,
      expect.arrayContaining(['rest-pose-frame']),
    ]);
    expect(headTilt(player)).toBeGreaterThan(15);
    expect(localTurn(player, 'hand_l')).toBeCloseTo(35, 0);
  });

  it('keeps a head that hangs, and that of a rig which was built symmetrical', async () => {
    expect(headTilt((await onto(rawTake({ head: [40, 0, 0] }))).player)).toBeGreaterThan(35);
    expect(headTilt((await onto(rawTake({ leftArm: 1 }))).player)).toBeGreaterThan(15);
    expect(headTilt((await onto(rawTake({ leftArm: 1 }), { calibrate: 'always' })).player)).toBeLessThan(1);
  });

  it('gives one result with a rest pose or without, on every joint', async () => {
    const fitted = () => {
      const document = take(['WalkForward', 'WalkForward'], { mesh: false, name: 'Take' });
      document.getRoot().listSkins()[0].setInverseBindMatrices(null);
      nodeNamed(document, 'hand_l').setTranslation([0.28, 0, 0]);
      for (const joint of ['head', 'hand_l'])
        keyNode(document, nodeNamed(document, joint), 'rotation', () => [0.15, 0, 0, 0.9887]);
      return document;
    };
    const [rested, heaped] = [await onto(fitted()), await onto(layBonesAlongX(fitted()))];
    expect(await furthestTurn(rested.glb, heaped.glb)).toBeLessThan(0.5);
  });

  it('in a recipe is cut by the source’s own frame numbers', async () => {
    const lengthOf = async (entry) =>
      (await made({ 'body.glb': body(), 'take.bvh': rawTake() }, { clips: [{ from: 'take.bvh', ...entry }] })).played
        .clips[0].duration;
    expect(await lengthOf({})).toBeCloseTo(3, 4);
    expect(await lengthOf({ frames: [1, 91] })).toBeCloseTo(3, 4);
    expect(await lengthOf({ keepCalibrationFrames: true })).toBeCloseTo(91 / 30, 4);
  });

  it('in a recipe obeys each key that its flags have', async () => {
    const measures = async (entry) => {
      const target = body();
      addJoint(target, 'weapon_r', 'root', [-0.8, 1.38, 0]);
      const files = { 'body.glb': target, 'take.bvh': rawTake() };
      const { played } = await made(files, { clips: [{ from: 'take.bvh', ...entry }] });
      return ['hand_l', 'middle_02_l', 'weapon_r', 'clavicle_r'].map((name) => Math.round(localTurn(played, name)));
    };
    const [wrist, finger, weapon, collar] = await measures({});
    expect([wrist, finger > 20, weapon > 30, collar]).toEqual([0, true, true, 0]);
    expect(
      await measures({ calibrate: 'never', relaxHands: false, keyHelpers: false, offset: { shoulder: [0, 0, 20] } }),
    ).toEqual([35, 0, 0, 20]);
  });

  it('that cannot be read is named among the others', async () => {
    const folder = scratch({ 'good.bvh': rawTake(), 'bad.bvh': rawTake().replace('MOTION', '') });
    await expect(
      retargeted([folder.path('good.bvh'), folder.path('bad.bvh')], await writeGlb(body())),
    ).rejects.toMatchObject({
      code: 'BVH_INVALID',
      message: expect.stringMatching(/bad\.bvh: Line \d+/),
    });
  });
});

describe('fingers', () => {
  /** Metres by which the middle finger's last joint is on the palm's side of the hand. */
  const curlOf = (player, side, time = 0.5) => {
    player.seek(0, time);
    return -player.nodes[player.names.indexOf(`hand_${side}`)].worldToLocal(player.position(`middle_03_${side}`)).y;
  };
  /** Half the size, so that it is not the target's own skeleton. */
  const halved = (document) => {
    nodeNamed(document, 'root').setScale([0.5, 0.5, 0.5]);
    return document;
  };

  it('curl towards the palm where the source has none, alike on both sides', async () => {
    const { player, notes } = await onto(rawTake());
    expect(notes).toContain('relaxed both hands');
    expect(curlOf(player, 'l')).toBeGreaterThan(0.025);
    expect(curlOf(player, 'r')).toBeCloseTo(curlOf(player, 'l'), 5);
    expect(curlOf((await onto(rawTake(), { relaxHands: false })).player, 'l')).toBeCloseTo(0, 5);
  });

  it('are the source’s own on a hand that it poses', async () => {
    const source = withFingers(take(['Idle'], { mesh: false }));
    keyNode(source, nodeNamed(source, 'index_01_l'), 'rotation', (time) => [
      0,
      0,
      -Math.sin(time / 4),
      Math.cos(time / 4),
    ]);
    const { player, notes } = await onto(halved(source));
    expect(notes).toContain('relaxed the right hand');
    expect([curlOf(player, 'l'), curlOf(player, 'r') > 0.025]).toEqual([expect.closeTo(0, 4), true]);
  });

  it('are relaxed where only a calibration frame has them otherwise', async () => {
    const source = withFingers(take([[{ pelvis: JOINTS[1].at, angles: T_POSE }], 'Idle'], { mesh: false }));
    keyNode(source, nodeNamed(source, 'index_02_l'), 'rotation', (time) =>
      time > 0 ? [0, 0, -0.07, 0.9975] : [0, 0, 0, 1],
    );
    halved(source);
    expect((await onto(source)).notes).toMatch(/dropped the first frame.*relaxed both hands/s);
    expect((await onto(source, { keepCalibrationFrames: true })).notes).toContain('relaxed both hands');
  });

  it('open as the hand comes to rest on the floor', async () => {
    const lying = (y) => ({ pelvis: new Vector3(0, y, 0), angles: { head: [0, 0, 0] } });
    const source = take([Array.from({ length: 31 }, (_, frame) => lying(0.6 - frame / 60))], { mesh: false });
    keyNode(source, nodeNamed(source, 'pelvis'), 'rotation', () => [Math.SQRT1_2, 0, 0, Math.SQRT1_2]);
    const { player } = await onto(halved(source));
    const heightAt = (time) => {
      player.seek(0, time);
      return player.position('hand_l').y;
    };
    expect([heightAt(0) > 0.3, heightAt(1) < 0.16]).toEqual([true, true]);
    expect(curlOf(player, 'l', 1)).toBeLessThan(curlOf(player, 'l', 0) / 2);
  });
});

describe('helpers', () => {
  const furthest = (player, joint, name, offset) =>
    Math.max(
      ...timesOf(player.clips[0]).map((time) => {
        player.seek(0, time);
        const wanted = new Vector3(...offset).applyQuaternion(turnOf(player, joint)).add(player.position(joint));
        return wanted.distanceTo(player.position(name));
      }),
    );

  it('that hang on the root go with their limbs, and a holster does not', async () => {
    const rigged = () => {
      const target = body();
      addJoint(target, 'weapon_r', 'root', [-0.8, 1.38, 0]);
      addJoint(target, 'l.IKhand', 'root', [0, 0, 0]);
      addJoint(target, 'heelIK.L', 'root', [0.09, 0, -0.05]);
      addJoint(target, 'KneePole.L', 'root', [0.09, 0.5, 0.5]);
      addJoint(target, 'weapon_holster_l', 'root', [0.75, 1.4, 0]);
      return target;
    };
    const { player } = await onto(rawTake(), { inPlace: true }, rigged());
    expect(furthest(player, 'hand_r', 'weapon_r', [-0.08, -0.02, 0])).toBeLessThan(1e-4);
    expect(furthest(player, 'hand_l', 'l.IKhand', [0, 0, 0])).toBeLessThan(1e-4);
    expect(furthest(player, 'foot_l', 'heelIK.L', [0, -0.08, -0.05])).toBeLessThan(1e-4);
    expect(furthest(player, 'thigh_l', 'KneePole.L', [0, -0.42, 0.5])).toBeLessThan(1e-4);
    expect(furthest(player, 'root', 'weapon_holster_l', [0.75, 1.4, 0])).toBeLessThan(1e-4);
    const left = await onto(rawTake(), { keyHelpers: false }, rigged());
    expect(furthest(left.player, 'root', 'weapon_r', [-0.8, 1.38, 0])).toBeLessThan(1e-4);
  });

  it('a sword that the source keys stays in a longer arm’s hand, until it is put down', async () => {
    const source = take(['Wave'], { mesh: false });
    const played = await playback(await writeGlb(source));
    const floor = [0.5, 0, 0.5];
    keyNode(source, addJoint(source, 'Sword', 'root', [0, 0, 0]), 'translation', (time) => {
      played.seek(0, time);
      return time < 1.5 ? played.position('hand_r').toArray() : floor;
    });
    const target = createCharacter([], { mesh: false });
    for (const [side, sign] of Object.entries({ l: 1, r: -1 }))
      nodeNamed(target, `hand_${side}`).setTranslation([sign * 0.4, 0, 0]);
    addJoint(target, 'Sword', 'root', [0, 0, 0]);
    const { player } = await onto(source, {}, target);
    player.seek(0, 1);
    expect(player.position('Sword').distanceTo(player.position('hand_r'))).toBeLessThan(1e-3);
    player.seek(0, 1.8);
    expect(player.position('Sword').distanceTo(new Vector3(...floor))).toBeLessThan(1e-3);
  });
});
