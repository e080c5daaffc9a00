import fc from 'fast-check';
import { expect, it } from 'vitest';
import { shaken } from '../../../bench/edits/smoothing.js';
import { edited, furthestApart, posed } from '../../../bench/oracles/edits.js';
import { withMorphs } from '../../../fixtures/parts.js';
import { seededRandom } from '../../../fixtures/random.js';
import { mean } from '../../../src/core/base/series.js';
import { denoise } from '../../../src/core/edit/denoise.js';
import { createAccessor } from '../../../src/core/formats/gltf/build.js';
import { BODY, editing, take } from '../../support/edits.js';
import { SEEDED } from '../../support/helpers.js';

const rms = (values) => Math.sqrt(mean([...values].map((value) => value ** 2)));

it('takes noise from a wave without delaying it, at any rate', () =>
  fc.assert(
    fc.property(fc.constantFrom(30, 60, 120), fc.nat(), (fps, seed) => {
      const random = seededRandom(seed);
      const wave = Float32Array.from({ length: 4 * fps }, (_, frame) => Math.sin((2 * Math.PI * frame) / fps));
      const values = wave.map((value) => value + 0.1 * (random() - 0.5));
      const errorOf = (series) => rms(series.map((value, at) => value - wave[at]));
      // A delay of 5 ms would alone leave 0.75 of the noise's size.
      expect(errorOf(denoise({ values, size: 1, fps, isLoop: false }))).toBeLessThan(0.75 * errorOf(values));
    }),
    { ...SEEDED, numRuns: 20 },
  ));

it('keeps a corner that stands out of the noise', () => {
  const random = seededRandom(1);
  const values = Float32Array.from({ length: 61 }, (_, frame) => Math.max(30 - frame, 0) + 0.02 * (random() - 0.5));
  expect(denoise({ values, size: 1, fps: 30, isLoop: false })[30]).toBeLessThan(0.03);
});

it('leaves a clean walk as it is, and steadies a noisy one’s hands and feet', async () => {
  const { project, source, edit } = await editing(take(Array(3).fill('WalkForward')));
  expect(furthestApart(source.player, (await edit({ smooth: true })).player, 0, BODY)).toBeLessThan(2e-3);

  const noisy = await shaken(project, source.file, 1);
  const errorOf = ({ player }, joint) =>
    rms(
      Array.from({ length: 91 }, (_, frame) =>
        posed(player, 0, frame / 30, [joint])[0].distanceTo(posed(source.player, 0, frame / 30, [joint])[0]),
      ),
    );
  const [before, after] = [await edited(project, noisy), await edited(project, noisy, { smooth: true })];
  for (const joint of ['hand_l', 'foot_r']) expect(errorOf(after, joint)).toBeLessThan(0.8 * errorOf(before, joint));
});

it('leaves a clean blink on a mesh whose mouth shakes, and calms the mouth', async () => {
  const document = withMorphs(take(['Idle']), { Mouth: [0, 0.001, 0], Blink: [0.001, 0, 0] });
  const random = seededRandom(1);
  const frames = [...Array(48).keys()];
  const blink = frames.map((frame) => Math.max(1 - Math.abs(frame - 20) / 2, 0));
  const mouth = frames.map(() => 0.2 + 0.6 * random());
  const floats = (values) => createAccessor(document, 'SCALAR', Float32Array.from(values));
  const sampler = document.getRoot().listAnimations()[0].listSamplers().at(-1);
  sampler
    .setInput(floats(frames.map((frame) => frame / 30)))
    .setOutput(floats(frames.flatMap((at) => [mouth[at], blink[at]])));
  const { player } = await (await editing(document)).edit({ smooth: true });
  const { values } = player.clips[0].tracks.find(({ name }) => name.endsWith('morphTargetInfluences'));
  expect(frames.map((frame) => values[2 * frame + 1])).toEqual(blink.map((weight) => expect.closeTo(weight, 5)));
  expect(rms(frames.map((frame) => values[2 * frame] - 0.5))).toBeLessThan(
    0.8 * rms(mouth.map((weight) => weight - 0.5)),
  );
});
