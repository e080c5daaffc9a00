import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { AnimationMixer } from 'three';
import { describe, expect, it } from 'vitest';
import { corpusFiles } from '../../../bench/corpus.js';
import { playback } from '../../../bench/oracles/playback.js';
import { shiftPhase } from '../../../src/core/edit/shift-phase.js';
import { forwardKinematics, positionAt } from '../../../src/core/motion/kinematics.js';
import { MATRIX } from '../../../src/core/motion/model.js';
import { Motion } from '../../../src/core/motion/motion.js';
import { BlendSpace } from '../../../src/core/states/blend-space.js';
import { clipTime } from '../../../src/core/states/clock.js';
import { mixPose } from '../../../src/core/states/mix.js';
import { editable, readModel } from '../../support/clips.js';
import { hasCorpus, hero, SEEDED } from '../../support/helpers.js';
import { heroWith, unkeyed } from '../../support/sets.js';

const share = fc.integer({ min: 0, max: 1000 }).map((value) => value / 1000);

/** Holds mixes of up to three of a model's clips, at any times and weights, to within a millimetre of three.js. */
async function expectLikeMixer(bytes) {
  const [{ model }, player] = await Promise.all([readModel(bytes), playback(bytes)]);
  const { rig } = model;
  const mixer = new AnimationMixer(player.scene);
  const part = fc.record({
    clip: fc.nat(model.clips.length - 1),
    phase: share,
    weight: share.map((value) => value + 0.01),
  });
  const property = fc.property(
    fc.uniqueArray(part, { selector: ({ clip }) => clip, minLength: 2, maxLength: 3 }),
    (parts) => {
      const total = parts.reduce((sum, { weight }) => sum + weight, 0);
      const given = parts.map(({ clip, phase, weight }) => ({
        clip,
        time: phase * model.clips[clip].duration,
        weight: weight / total,
      }));
      mixer.stopAllAction();
      for (const { clip, time, weight } of given)
        Object.assign(mixer.clipAction(player.clips[clip]).play(), { paused: true, time, weight });
      mixer.update(0);
      player.scene.updateMatrixWorld(true);
      const pose = mixPose(
        rig,
        given.map((own) => ({ ...own, motion: new Motion(model, model.clips[own.clip]) })),
      );
      const world = forwardKinematics(rig.parents, pose, new Float64Array(rig.parents.length * MATRIX));
      const errors = rig.joints.map((node) =>
        positionAt(world, node).distanceTo(player.position(rig.sourceIndices[node])),
      );
      expect(Math.max(...errors)).toBeLessThan(1e-3);
    },
  );
  fc.assert(property, SEEDED);
}

describe('a mix of clips', () => {
  it('is three.js’s, also where a clip leaves a joint unkeyed', async () =>
    expectLikeMixer(await heroWith({ Part: ['Jump', unkeyed('upperarm_l', 'pelvis')] }, ['Walk', 'Wave', 'Jump'])()));

  it.skipIf(!hasCorpus)('is three.js’s on Knight', async () =>
    expectLikeMixer(readFileSync(corpusFiles('**/Knight.glb')[0])),
  );
});

describe('a blend space', () => {
  const place = fc.tuple(fc.integer({ min: -5, max: 5 }), fc.integer({ min: -5, max: 5 }));

  it('gives weights that lead back to any place within it', () => {
    const property = fc.property(
      fc.uniqueArray(place, { selector: String, minLength: 2, maxLength: 9 }),
      share,
      (points, along) => {
        const point = [0, 1].map((axis) => points[0][axis] * along + points[1][axis] * (1 - along));
        const weights = new BlendSpace(points).weightsAt(point);
        expect(Math.min(...weights)).toBeGreaterThanOrEqual(0);
        expect(weights.reduce((sum, weight) => sum + weight)).toBeCloseTo(1);
        for (const axis of [0, 1])
          expect(points.reduce((sum, own, at) => sum + weights[at] * own[axis], 0)).toBeCloseTo(point[axis]);
      },
    );
    fc.assert(property, SEEDED);
  });

  it('mixes only neighbours on a line, in whatever order they are given, and holds its ends', () => {
    const space = new BlendSpace([
      [4, 0],
      [0, 0],
      [1, 0],
    ]);
    expect(space.edges.map(String).sort()).toEqual(['0,2', '1,2']);
    expect(space.weightsAt([2.5, 0])).toEqual([0.5, 0, 0.5]);
    expect(space.weightsAt([9, 0])).toEqual([1, 0, 0]);
  });
});

it('a clock wraps a loop, holds a single pass, and runs backwards', () => {
  const clock = { duration: 2, speed: 2, loop: true, offset: 0.25 };
  expect([0, 0.5, 1].map((seconds) => clipTime(clock, seconds))).toEqual([0.5, 1.5, 0.5]);
  expect(clipTime({ ...clock, loop: false }, 5)).toBe(2);
  expect(clipTime({ ...clock, speed: -1, offset: 0 }, 0.5)).toBe(1.5);
});

it('a travelling loop whose phase is shifted has the later poses, and travels as before', async () => {
  const { clip, play } = await editable(await hero('WalkForward'));
  const before = await play(clip.motion.clip);
  const stride = ({ position }, frame) => position('foot_l', frame / 30).sub(position('pelvis', frame / 30));
  const property = fc.asyncProperty(fc.nat(29), fc.nat(30), async (shift, frame) => {
    const after = await play(shiftPhase(clip, shift));
    expect(stride(after, frame).distanceTo(stride(before, (frame + shift) % 30))).toBeLessThan(1e-5);
    expect(after.position('pelvis', frame / 30).z).toBeCloseTo(frame / 30, 5);
  });
  await fc.assert(property, { ...SEEDED, numRuns: 12 });
});
