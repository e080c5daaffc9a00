import fc from 'fast-check';
import { expect, it } from 'vitest';
import { rekeyed } from '../../../src/core/edit/keys.js';
import { shiftPhase } from '../../../src/core/edit/shift-phase.js';
import { cutClip, sliceClip } from '../../../src/core/edit/slice.js';
import { anyTurn, clipOf, editable, sampledTrack } from '../../support/clips.js';
import { hero, SEEDED } from '../../support/helpers.js';

const ramp = sampledTrack(0, 'translation', 5, 4, (time) => [8 * time, 0, 0]);
const xs = ({ values }) => [...values].filter((_, at) => at % 3 === 0);

it('keeps the keys inside, adds one at each cut, and moves to the new start', () => {
  const { tracks, duration } = sliceClip(clipOf(ramp), 0.125, 0.625, 2);
  expect([[...tracks[0].times], xs(tracks[0]), duration]).toEqual([[2, 2.125, 2.375, 2.5], [1, 2, 4, 5], 2.5]);
});

it('holds a stepped track’s value from before the cut', () => {
  const [track] = sliceClip(clipOf({ ...ramp, interpolation: 'STEP' }), 0.375, 0.875).tracks;
  expect([track.interpolation, xs(track)]).toEqual(['STEP', [2, 4, 6, 6]]);
});

it('keeps the shape of a cubic curve that is cut between its keys', () => {
  // From 0 to 1 with flat tangents, which is 3t² - 2t³.
  const values = Float32Array.from([0, 0, 0, 0, 1, 0].flatMap((x) => [x, 0, 0]));
  const cubic = { ...ramp, interpolation: 'CUBICSPLINE', times: Float32Array.of(0, 1), values };
  const [track] = sliceClip(clipOf(cubic), 0.2, 0.7).tracks;
  const times = Float32Array.of(0, 0.1, 0.25, 0.4, 0.5);
  const curve = [...times].map((time) => expect.closeTo(3 * (time + 0.2) ** 2 - 2 * (time + 0.2) ** 3, 5));
  expect([xs(rekeyed(track, times)), track.times.length]).toEqual([curve, 2]);
});

it('plays in three.js as the source does, and a slice of a slice is one slice', async () => {
  const { node, play } = await editable(await hero('Idle'));
  const hundredths = fc.integer({ min: 0, max: 24 }).map((value) => value / 100);
  await fc.assert(
    fc.asyncProperty(
      fc.array(anyTurn, { minLength: 8, maxLength: 8 }),
      fc.tuple(hundredths, hundredths, hundredths, hundredths),
      async (turns, [outer, outerEnd, inner, innerEnd]) => {
        const clip = clipOf(sampledTrack(node('head'), 'rotation', 8, 7, (_, key) => turns[key].toArray()));
        const length = 1 - outerEnd - outer;
        const twice = sliceClip(sliceClip(clip, outer, 1 - outerEnd), inner, length - innerEnd);
        const [whole, part] = [await play(clip), await play(twice)];
        expect(part.duration).toBeCloseTo(length - inner - innerEnd, 5);
        for (const time of [0, 0.37 * part.duration, part.duration])
          expect(part.rotation('head', time).angleTo(whole.rotation('head', time + outer + inner))).toBeLessThan(2e-3);
      },
    ),
    { ...SEEDED, numRuns: 15 },
  );
});

it('leaves a loop marked as one when only the wait before its first key is cut, and moves its footsteps', () => {
  const motionqc = { loop: true, footsteps: [{ time: 1.5, joint: 'foot_l', side: 'left' }] };
  const late = {
    ...clipOf({ ...ramp, times: ramp.times.map((time) => time + 1) }),
    attached: { extras: { motionqc } },
  };
  expect(cutClip(late, 1, 2).attached.extras.motionqc).toMatchObject({ loop: true, footsteps: [{ time: 0.5 }] });
  expect(cutClip(late, 1.75, 2).attached.extras.motionqc).toEqual({ loop: false, footsteps: [] });
});

it('takes events along when a loop is begun later in its cycle', async () => {
  const { clip, sample } = await editable(await hero('Walk'));
  const events = [{ time: 0.1 }, { time: 0.5 }, { frame: 3 }, { frame: 9 }];
  const shifted = shiftPhase(sample({ ...clip.motion.clip, attached: { extras: { events } } }), 9);
  expect(shifted.attached.extras.events).toEqual([{ time: 0.8 }, { time: 0.2 }, { frame: 24 }, { frame: 0 }]);
});
