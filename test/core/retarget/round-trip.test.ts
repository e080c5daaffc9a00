import { MathUtils, Quaternion } from 'three';
import { describe, expect, it } from 'vitest';
import { lineErrors } from '../../../bench/oracles/pose-match.js';
import { TABLE_RIGS, tableRig } from '../../../bench/table-rigs.js';
import { createCharacter } from '../../../fixtures/character.js';
import { seededRandom } from '../../../fixtures/random.js';
import { writeGlb } from '../../../src/core/formats/gltf/io.js';
import { hasCorpus, hero, nodeNamed } from '../../support/helpers.js';
import { corpusFile, expectSamePoses, figureOf, retargeted, timesOf, UNSEEN_DEGREES } from './support.js';

const LIBRARY = 'quaternius-ual/*.gltf';
const MALE = 'mesh2motion/human-male.glb';

const sided = (...parts) => parts.flatMap((part) => [`left${part}`, `right${part}`]);
const ARMS = sided('UpperArm', 'LowerArm', 'Hand');
const LEGS = sided('UpperLeg', 'LowerLeg', 'Foot', 'Toes');
/** Not the middle of the back, which some rigs have no joint for. */
const BODY = ['hips', 'spine', 'neck', 'head', ...sided('Shoulder'), ...ARMS, ...LEGS];

/** Played in three.js, each of these joints has its first world rotation again on every frame, within a degree. */
function expectHome(source, back, roles = BODY) {
  expect(back.player.clips.length).toBeGreaterThan(0);
  for (const [clip, keys] of back.player.clips.entries()) {
    const own = source.player.clips.length === 1 ? 0 : source.player.clips.findIndex(({ name }) => name === keys.name);
    for (const time of timesOf(keys)) {
      source.player.seek(own, time);
      back.player.seek(clip, time);
      for (const role of roles) {
        const [a, b] = [source, back].map(({ joint }) => joint(role).getWorldQuaternion(new Quaternion()).normalize());
        expect(MathUtils.radToDeg(a.angleTo(b)), `${keys.name}: ${role} at ${time} s`).toBeLessThan(1);
      }
    }
  }
}

async function roundTrip(from, via, job) {
  const { glb, sources } = await retargeted(from, via, job);
  const home = (await retargeted(glb, from, job)).glb;
  return { source: await figureOf(from), there: await figureOf(glb), back: await figureOf(home), sources };
}

describe('there and back', () => {
  it('through a body with another back and other collar bones', async () => {
    const document = createCharacter([], { mesh: false });
    document.getRoot().listSkins()[0].setInverseBindMatrices(null);
    for (const side of 'lr') {
      const collar = nodeNamed(document, `clavicle_${side}`);
      const [x, y, z] = collar.getTranslation();
      collar.setTranslation([2 * x, y, z - 0.1]);
    }
    const { source, there, back } = await roundTrip(await hero('Walk', 'Wave'), await writeGlb(document));
    expectSamePoses(source, there);
    expectHome(source, back);
  });
});

describe.skipIf(!hasCorpus)('there and back, between real rigs', () => {
  it('through a VRM with one joint fewer in its back, bent over and kneeling too', async () => {
    const keep = ['Idle_Loop', 'Crouch_Fwd_Loop', 'Pistol_Aim_Down', 'Fixing_Kneeling'];
    const trip = await roundTrip(corpusFile(LIBRARY), corpusFile('vrm-cryptovoxels/*.vrm'), { keep });
    expectSamePoses(trip.source, trip.there, { yaw: 180 });
    expectHome(trip.source, trip.back);
    expect(trip.sources[0].quality).toBe('excellent');
  });

  it('through a rig without collar bones, whose chest makes up for them only where that would show', async () => {
    const [library, knight] = [corpusFile(LIBRARY), corpusFile('kaykit-adventurers/*.glb')];
    const idle = await roundTrip(library, knight, { keep: ['Idle_Loop'] });
    expectHome(idle.source, idle.back, ['hips', 'spine', 'upperChest', 'head', ...ARMS, ...LEGS]);
    const aiming = await figureOf((await retargeted(library, knight, { keep: ['Pistol_Aim_Neutral'] })).glb);
    expectSamePoses(idle.source, aiming, { lines: ['trunk', 'shoulders'] });
  });

  it('between vendor skeletons, in a dance and a punch', async () => {
    const random = seededRandom(3);
    const rigs = await Promise.all(TABLE_RIGS.map((name) => writeGlb(tableRig(name, random))));
    for (const [at, rig] of rigs.entries()) {
      const start = await retargeted(corpusFile(LIBRARY), rig, { keep: ['Dance_Loop', 'Punch_Cross'] });
      const { source, back } = await roundTrip(start.glb, rigs[(at + 1) % rigs.length]);
      expectHome(source, back);
    }
  });

  it('a much shorter foot reaches the floor without a leg turning visibly', async () => {
    const [long, short] = await Promise.all(
      ['mixamo', 'character-creator'].map((name) => writeGlb(tableRig(name, seededRandom(3)))),
    );
    const start = await retargeted(corpusFile(LIBRARY), long, { keep: ['Walk_Loop'] });
    const [source, result] = [await figureOf(start.glb), await figureOf((await retargeted(start.glb, short)).glb)];
    const { legs } = lineErrors(source, result, timesOf(result.player.clips[0]));
    expect(Math.max(...legs)).toBeLessThan(UNSEEN_DEGREES);
  });

  it('a capture gets back the roll of its upper arms', async () => {
    // Calibration changes the take on purpose, and the way back does not undo it.
    const asStored = { calibrate: 'never', keepCalibrationFrames: true };
    const { source, back } = await roundTrip(corpusFile('cmu-walk/*.bvh'), corpusFile(MALE), asStored);
    expectHome(source, back, ['hips', 'spine', 'head', ...ARMS]);
  });

  it('a rig whose hip joints move apart from its hips gets the hips back', async () => {
    const { source, back } = await roundTrip(corpusFile('ozz*/walk.fbx'), corpusFile(MALE));
    expectHome(source, back, ['hips', 'spine', 'head', ...ARMS]);
  });
});
