import { MathUtils, Quaternion, Vector3 } from 'three';
import { describe, expect, it } from 'vitest';
import { corpusPath } from '../../../bench/corpus.js';
import { lineErrors } from '../../../bench/oracles/pose-match.js';
import { soleHeight } from '../../../bench/oracles/soles.js';
import { TABLE_RIGS, tableRig } from '../../../bench/table-rigs.js';
import { seededRandom } from '../../../fixtures/random.js';
import { writeGlb } from '../../../src/core/formats/gltf/io.js';
import { hasCorpus, hero } from '../../support/helpers.js';
import { corpusFile, expectSamePoses, figureOf, retargeted, timesOf, UNSEEN_GAP } from './support.js';

const MALE = 'mesh2motion/human-male.glb';
const LIBRARY = 'quaternius-ual/*.gltf';
/** Each with the degrees from +Z that it faces. */
const HUMANS = [
  [MALE, 0],
  ['rocketbox-biped/Male*.fbx', 0],
  ['vrm-cryptovoxels/*.vrm', 180],
];

const solesOf = ({ player, joint }) =>
  ['left', 'right'].map((side) => soleHeight(player, joint(`${side}Foot`), joint(`${side}Toes`)));

/**
 * The result's soles are down whenever the source's are, or in a capture, whenever its ankle stands still. The feet of a
 * source that `scrapes` pass through the floor as they swing forward, which is no contact.
 */
function expectSolesDown(source, result, { isCapture = false, scrapes = false } = {}) {
  const [own, other] = [solesOf(source), solesOf(result)];
  for (const [clip, keys] of result.player.clips.entries()) {
    const from = isCapture ? 0 : source.player.clips.findIndex(({ name }) => name === keys.name);
    const ankleAt = (side, time) => {
      source.player.seek(from, time);
      return source.joint(`${side}Foot`).getWorldPosition(new Vector3());
    };
    const gaps = timesOf(keys).flatMap((time) =>
      ['left', 'right'].flatMap((side, foot) => {
        const isStill =
          ankleAt(side, time + 0.05).distanceTo(ankleAt(side, time - 0.05)) < 0.01 &&
          time > 0.05 &&
          time + 0.05 < keys.duration;
        if (scrapes && ankleAt(side, time + 0.05).z - ankleAt(side, Math.max(time - 0.05, 0)).z > 0.05) return [];
        source.player.seek(from, time);
        result.player.seek(clip, time);
        return (isCapture ? isStill : Math.abs(own[foot]()) < 0.002) ? Math.abs(other[foot]()) : [];
      }),
    );
    expect(gaps.length, keys.name).toBeGreaterThan(0);
    expect(Math.max(...gaps), keys.name).toBeLessThan(UNSEEN_GAP);
  }
}

describe.skipIf(!hasCorpus)('between real rigs, played in three.js', () => {
  it.each(HUMANS)('the Universal Animation Library goes onto %s', async (glob, yaw) => {
    const { glb } = await retargeted(corpusFile(LIBRARY), corpusFile(glob), { keep: ['Walk_Loop', 'Punch_Cross'] });
    const [source, result] = [await figureOf(corpusFile(LIBRARY)), await figureOf(glb)];
    expectSamePoses(source, result, { yaw });
    expectSolesDown(source, result);
  });

  it.each(HUMANS)('one walk, however its rest pose and names are written, goes onto %s', async (glob, yaw) => {
    const walks = ['walk', 'walk-bones-along-x', 'walk-bones-along-x-renamed'].map((name) =>
      corpusPath('failing', 'mocap', `${name}.bvh`),
    );
    const { glb, sources } = await retargeted(walks, corpusFile(glob));
    const [source, result] = [await figureOf(walks[0]), await figureOf(glb)];
    expect(sources.flatMap(({ clips }) => clips.map(({ faults }) => faults))).toEqual([[], [], []]);
    expectSamePoses(source, result, { yaw });
    expectSolesDown(source, result, { isCapture: true });
  });

  it('one walk rolls both bones of each arm alike, with a rest pose or without', async () => {
    const walks = ['walk', 'walk-bones-along-x'].map((name) => corpusPath('failing', 'mocap', `${name}.bvh`));
    const { player, joint } = await figureOf((await retargeted(walks, corpusFile(MALE))).glb);
    for (const role of ['leftUpperArm', 'leftLowerArm', 'rightUpperArm', 'rightLowerArm']) {
      for (const time of timesOf(player.clips[0])) {
        const [one, other] = [0, 1].map((clip) => {
          player.seek(clip, time);
          return joint(role).getWorldQuaternion(new Quaternion()).normalize();
        });
        expect(MathUtils.radToDeg(one.angleTo(other)), role).toBeLessThan(1);
      }
    }
  });

  it('a walk that was saved posed goes onto a human, and back', async () => {
    const walk = corpusFile('ozz*/walk.fbx');
    const { glb } = await retargeted(walk, corpusFile(MALE));
    const [source, result] = [await figureOf(walk), await figureOf(glb)];
    expectSamePoses(source, result);
    expectSolesDown(source, result, { isCapture: true });
    expectSamePoses(source, await figureOf((await retargeted(glb, walk)).glb));
  });

  it('a foot longer than the capture’s bends its toes, and does not kick back as it leaves the floor', async () => {
    const { glb } = await retargeted(corpusPath('failing', 'mocap', 'walk-bones-along-x.bvh'), corpusFile(MALE));
    const { player } = await figureOf(glb);
    for (const tip of ['ball_leaf_l', 'ball_leaf_r']) {
      // The walk goes along +Z. Lifted by the knee alone, a toe goes back by 6 cm.
      const course = timesOf(player.clips[0]).map((time) => {
        player.seek(0, time);
        return player.position(tip).z;
      });
      const setbacks = course.map((z, frame) => Math.max(...course.slice(0, frame + 1)) - z);
      expect(Math.max(...setbacks), tip).toBeLessThan(0.03);
    }
  });

  it('a human’s swinging foot is not pulled down to where an outsize one scrapes the floor', async () => {
    const knight = corpusFile('kaykit-adventurers/*.glb');
    const { glb } = await retargeted(knight, corpusFile(MALE), { keep: ['Running_A'] });
    const [source, result] = [await figureOf(knight), await figureOf(glb)];
    source.clip = source.player.clips.findIndex(({ name }) => name === 'Running_A');
    // Pulled down, a shin is off by 38°.
    expect(Math.max(...lineErrors(source, result, timesOf(result.player.clips[0])).legs)).toBeLessThan(10);
  });

  it.each([
    [LIBRARY, 'kaykit-adventurers/*.glb', ['Walk_Loop', 'Sword_Attack']],
    ['kaykit-adventurers/*.glb', MALE, ['Walking_A', 'Dodge_Left']],
  ])('unlike proportions keep their arms and their contacts: %s onto %s', async (from, to, keep) => {
    const { glb, sources } = await retargeted(corpusFile(from), corpusFile(to), { keep });
    const [source, result] = [await figureOf(corpusFile(from)), await figureOf(glb)];
    expectSamePoses(source, result, { lines: ['arms', 'trunk', 'pelvis'] });
    expectSolesDown(source, result, { scrapes: from !== LIBRARY });
    // The legs are bent visibly to keep those contacts.
    expect(sources[0].quality).toBe('good');
  });

  it('the five vendor skeletons take each other’s clips, with random joint axes, and give them back', async () => {
    const random = seededRandom(3);
    const rigs = await Promise.all(TABLE_RIGS.map((name) => writeGlb(tableRig(name, random))));
    const walk = await hero('Walk');
    for (const [at, rig] of rigs.entries()) {
      const next = (at + 1) % rigs.length;
      const start = await retargeted(walk, rig);
      const there = await retargeted(start.glb, rigs[next]);
      const [source, result] = [await figureOf(start.glb), await figureOf(there.glb)];
      const yawOf = ({ player, joint }) => {
        player.seek(undefined);
        const [left, right] = ['left', 'right'].map((side) => joint(`${side}UpperLeg`).getWorldPosition(new Vector3()));
        return (Math.atan2(right.z - left.z, left.x - right.x) * 180) / Math.PI;
      };
      expectSamePoses(source, result, { yaw: yawOf(result) - yawOf(source) });
      expectSamePoses(source, await figureOf((await retargeted(there.glb, rig)).glb));
    }
  });

  it('the reference itself refuses a figure that lacks a joint', async () => {
    const figure = await figureOf(await hero('Walk'));
    const handless = { ...figure, joint: (role) => (role === 'leftHand' ? undefined : figure.joint(role)) };
    expect(() => lineErrors(figure, handless, [0])).toThrow('leftHand');
  });
});
