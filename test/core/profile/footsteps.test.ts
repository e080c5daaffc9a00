import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { corpusFiles, recommendedProject } from '../../../bench/corpus.js';
import { modelOf } from '../../../fixtures/animation.js';
import { createCharacter } from '../../../fixtures/character.js';
import { seededRandom } from '../../../fixtures/random.js';
import { rekeyed, withTracks } from '../../../src/core/edit/keys.js';
import { openFile } from '../../../src/core/gate/open.js';
import { SampledClip } from '../../../src/core/measure/sampled-clip.js';
import { fallingStretches, footstepsOf } from '../../../src/core/profile/footsteps.js';
import { Character } from '../../../src/core/rig/character.js';
import { hasCorpus, SEEDED } from '../../support/helpers.js';

const strikesOf = (clip) => footstepsOf(clip).map(({ strikes }) => strikes.map((frame) => frame / clip.fps));

function atRate(character, keys, fps) {
  const times = Float32Array.from({ length: Math.round(keys.duration * fps) + 1 }, (_, frame) => frame / fps);
  return new SampledClip(character, {
    ...withTracks(
      keys,
      keys.tracks.map((track) => rekeyed(track, times)),
    ),
    declaredFps: fps,
  });
}

describe('footsteps', () => {
  it.each(['Walk', 'WalkForward'])(
    'the sample %s strikes once with each foot, half a second apart, at any frame rate',
    (act) => {
      const character = new Character(modelOf(createCharacter([act])), 'hero.glb');
      for (const fps of [12, 24, 30, 60, 120]) {
        const [left, right] = strikesOf(atRate(character, character.model.clips[0], fps));
        expect([left.length, right.length], `${fps} fps`).toEqual([1, 1]);
        // The right heel is keyed to land at 0.5 s. A sole counts as down from 2.5 cm above the floor, a tenth of a second sooner.
        expect(Math.abs(right[0] - 0.45)).toBeLessThanOrEqual(0.06);
        expect(Math.abs(left[0] - right[0])).toBeCloseTo(0.5, 1);
      }
    },
  );

  it('an idle takes no step', () => {
    const character = new Character(modelOf(createCharacter(['Idle'])), 'hero.glb');
    expect(footstepsOf(new SampledClip(character, character.model.clips[0]))).toMatchObject(
      Array(2).fill({ strikes: [], lifts: [], ranges: [[0, 60]] }),
    );
  });

  it('a sine of n periods falls n times, whatever ripples under the threshold ride on it', () => {
    fc.assert(
      fc.property(fc.integer({ min: 1, max: 6 }), fc.nat(), (periods, seed) => {
        const random = seededRandom(seed);
        const series = Array.from({ length: 40 * periods }, (_, at) => Math.sin((at * Math.PI) / 20) + 0.4 * random());
        expect(fallingStretches(series, 0.6)).toHaveLength(periods);
      }),
      SEEDED,
    );
  });

  // Each of these clips holds one cycle.
  it.skipIf(!hasCorpus).each([
    ['kaykit-animations/Med_MovementBasic.glb', 2],
    ['gdquest-mannequiny/*.glb', 2],
    ['threejs/*.glb', 2],
    ['ozz*/locomotions.fbx', 2],
    ['mesh2motion/fox-*.glb', 4],
    ['mesh2motion/horse-*.glb', 4],
    ['mesh2motion/spider-*.glb', 8],
  ])(
    'every gait of %s strikes once with each of its %i feet, at its own rate and at twice that',
    async (glob, feet) => {
      const { character } = await openFile(await recommendedProject(), corpusFiles(glob)[0]);
      const gaits = character.model.clips.filter(
        ({ name }) => /walk|run|jog|trot|sneak/i.test(name) && !/jump/i.test(name),
      );
      expect(gaits.length).toBeGreaterThan(0);
      for (const keys of gaits) {
        const own = new SampledClip(character, keys);
        for (const clip of [own, atRate(character, keys, 2 * own.fps)])
          expect(
            strikesOf(clip).map(({ length }) => length),
            `${keys.name} at ${clip.fps} fps`,
          ).toEqual(Array(feet).fill(1));
      }
    },
  );
});
