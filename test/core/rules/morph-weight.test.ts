import { it } from 'vitest';
import { MORPH_DEFECTS as DEFECTS, swell, withExpression } from '../../../fixtures/morph-defects.js';
import { withParts } from '../../../fixtures/surface-defects.js';
import { testRule } from '../../../src/testing.js';
import { hero } from '../../support/helpers.js';
import { near, seeded } from '../../support/skin.js';

const acting = (expression, act = 'Walk') => seeded(withExpression, expression, act);
const flick = (frame) => Number(frame === 12);
const onAndOff = (frame) => Number(frame >= 10 && frame < 20);

/** So many blinks in a clip. */
const blinks = (times) => (frame, last) => Math.max(0, 1 - Math.abs((((frame * times) / last) % 1) - 0.5) * 5) ** 0.8;

/** A left and a right target, each with its own weights. */
const eyes = (left, right, stem = 'eyeBlink') =>
  seeded((site) => {
    const model = withExpression(site, { weight: left });
    const { times, ...track } = model.clips[0].tracks.at(-1);
    const values = Float32Array.from(
      [...times.keys()].flatMap((frame) => [left, right].map((own) => own(frame, times.length - 1))),
    );
    const tracks = model.clips[0].tracks.with(-1, { ...track, times, values, size: 2 });
    return withParts({ ...model, clips: [{ ...model.clips[0], tracks }] }, ({ morphs: [offsets] }) => ({
      morphs: [offsets, offsets],
      restWeights: [0, 0],
      targetNames: [`${stem}Left`, `${stem}Right`],
    }));
  });

/** Each target holds one frame of a baked cycle, as three.js's own animals do. */
function flipbook(site) {
  const model = withExpression(site, { weight: swell });
  const { times, ...track } = model.clips[0].tracks.at(-1);
  const size = times.length;
  const parts = model.parts.map((part) => ({
    ...part,
    morphs: [...times.keys()].map((frame) => part.morphs[0].map((offset) => offset * swell(frame, size - 1))),
    restWeights: Array(size).fill(0),
    targetNames: [...times.keys()].map((frame) => `Gallop${frame}`),
  }));
  const values = new Float32Array(size * size).map((_, at) => Number(at % (size + 1) === 0));
  const tracks = model.clips[0].tracks.with(-1, { ...track, times, values, size });
  return { ...model, parts, clips: [{ ...model.clips[0], tracks }] };
}

testRule(
  'morph-weight',
  {
    valid: [
      { name: 'a file with no morphs', input: () => hero('Walk') },
      { name: 'an expression that comes and goes', input: acting({ weight: swell }) },
      { name: 'an overshoot', input: seeded(DEFECTS.weightScaled, 1.2) },
      { name: 'a negative weight', input: seeded(DEFECTS.weightScaled, -1) },
      { name: 'two eyes that blink together', input: eyes(blinks(3), blinks(3)) },
      { name: 'a wink', input: eyes(blinks(1), () => 0) },
      {
        name: 'eyes that are shut throughout',
        input: eyes(
          () => 1,
          () => 1,
        ),
      },
      { name: 'a smirk, twice', input: eyes(blinks(2), () => 0, 'mouthSmile') },
      { name: 'speech, five syllables a second', input: acting({ weight: (frame, last) => swell(frame * 5, last) }) },
      { name: 'a blink of one frame', input: acting({ name: 'eyeBlinkLeft', weight: flick }) },
      { name: 'a blink with no name', input: acting({ name: '', reach: 0.006, weight: flick }) },
      { name: 'a switch', input: acting({ weight: onAndOff }) },
      { name: 'a flicker', input: acting({ weight: (frame) => Number(frame % 6 === 3) }) },
      { name: 'a baked cycle', input: seeded(flipbook) },
      {
        name: 'a one-shot that ends in another expression',
        input: acting({ weight: (frame, last) => frame / last }, 'Jump'),
      },
      {
        name: 'a target made to be driven to 100',
        input: acting({ reach: 1e-5, weight: (frame, last) => 100 * swell(frame, last) }),
      },
    ],
    invalid: [
      {
        name: 'weights in percent',
        input: seeded(DEFECTS.weightScaled, 100),
        findings: [
          { code: 'range', severity: 'error', mesh: 'Body', joint: 'head', value: near(100, 1), message: /Smile/ },
        ],
        repaired: true,
      },
      {
        name: 'a weight of 3, which has no one right repair',
        input: seeded(DEFECTS.weightScaled, 3),
        findings: [{ code: 'range', severity: 'warning', fixable: undefined }],
        repaired: false,
      },
      {
        name: 'a face driven half as far again as it was modelled',
        input: seeded(DEFECTS.weightScaled, 1.5),
        findings: [{ code: 'range', severity: 'warning', limit: 1.25, value: near(1.5, 0.02) }],
      },
      {
        name: 'a lid that is driven the wrong way',
        input: acting({ name: 'eyeBlinkLeft', weight: (frame, last) => -swell(frame, last) }),
        findings: [{ code: 'range', severity: 'warning', message: /weight of -(1|0\.99)/ }],
      },
      {
        name: 'an eye that stays shut while the other blinks',
        input: eyes(blinks(1), () => 1),
        findings: [{ code: 'stuck', severity: 'warning', message: /eyeBlinkRight .* stays at 1 while eyeBlinkLeft/ }],
      },
      {
        name: 'an eye that never blinks with the other',
        input: eyes(() => 0, blinks(2)),
        findings: [{ code: 'stuck', severity: 'warning', message: /eyeBlinkLeft .* stays at 0 .* 2 times/ }],
      },
      {
        name: 'blinks that are upside down',
        input: eyes(...Array(2).fill((frame, last) => 1 - blinks(2)(frame, last))),
        findings: [{ code: 'stuck', severity: 'warning', message: /keeps the eye shut/ }],
      },
      {
        name: 'a weight that shakes',
        input: acting({ weight: (frame, last) => 0.5 * swell(frame, last) + 0.15 * (frame % 2) }),
        findings: [{ code: 'shake', severity: 'warning', value: near(0.15, 0.03) }],
      },
      {
        name: 'every target left on',
        input: seeded((site) =>
          withParts(withExpression(site, {}), ({ morphs: [offsets] }) => ({
            morphs: [offsets, offsets, offsets],
            restWeights: [1, 1, 1],
          })),
        ),
        findings: [{ code: 'all-on', severity: 'warning', clips: ['Walk'] }],
      },
      {
        name: 'a rest weight of 100',
        input: seeded(DEFECTS.restWeightScaled, 100),
        findings: [{ code: 'range', severity: 'error', message: /rests at a weight of 100/ }],
      },
      {
        name: 'a spike',
        input: acting({ weight: flick }),
        findings: [{ code: 'spike', severity: 'warning', frame: 12, value: 1, position: ([, y]) => y > 1.5 }],
        repaired: true,
      },
      {
        name: 'a spike that moves the mesh far',
        input: acting({ reach: 0.05, weight: flick }),
        findings: [{ code: 'spike', severity: 'error' }],
      },
      {
        name: 'a step in an eased curve',
        input: acting({ weight: (frame) => 0.01 * frame + (frame >= 12 ? 0.6 : 0) }, 'Jump'),
        findings: [{ code: 'step', severity: 'warning', frame: 12, value: near(0.61, 0.001) }],
      },
      {
        name: 'a seam',
        input: seeded(DEFECTS.weightSeam, 0.8),
        findings: [{ code: 'seam', severity: 'warning', value: near(0.8, 0.001) }],
        repaired: true,
      },
      {
        name: 'a target that stores positions',
        input: seeded(DEFECTS.absoluteTarget, 0.3),
        findings: [{ code: 'target', severity: 'error', message: /stores positions/ }],
      },
      {
        name: 'a target in centimetres',
        input: seeded(DEFECTS.targetInOtherUnit, 100),
        findings: [{ code: 'target', severity: 'error', value: near(1.5 * 1.75, 0.03) }],
      },
    ],
  },
  it,
);
