import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { fuzzExports } from '../../../bench/fuzz-exports.js';
import { beyondTakes, changedRecords } from '../../../bench/oracles/fbx-records.js';
import { fbxPlayback } from '../../../bench/oracles/loaders.js';
import { playback } from '../../../bench/oracles/playback.js';
import { fbxCharacter } from '../../../fixtures/fbx.js';
import { CRANE_FRAMES, craneValues, fbxCrane, legacyCrane } from '../../../fixtures/fbx-crane.js';
import { asciiFbx, binaryFbx, record } from '../../../fixtures/fbx-records.js';
import { sampleLayers } from '../../../src/core/formats/fbx/layers.js';
import { parseFbx } from '../../../src/core/formats/fbx/parse/index.js';
import { readScene } from '../../../src/core/formats/fbx/scene.js';
import { declaredTakes } from '../../../src/core/formats/fbx/takes.js';
import { exported, furthestApart } from '../../support/exports.js';
import { SEEDED } from '../../support/helpers.js';

const frames = (count, first = 0) => Array.from({ length: count }, (_, frame) => first + frame);
const near = (values) => values.map((value) => expect.closeTo(value, 2));

/** What a take stores for a node: the values of its properties, with no pivot or unit applied. */
function storedIn(bytes, takeName, nodeName = 'Hook') {
  const scene = readScene(parseFbx(bytes));
  const take = declaredTakes(scene).find(({ name }) => name === takeName);
  const { layers, others } = take.stack();
  const target = scene.models.find(({ name }) => name === nodeName).id;
  const valuesAt = (second) =>
    [...'TRS'].flatMap((kind) => sampleLayers(layers, { target, kind, rest: [0, 0, 0] }, [second]).map(([own]) => own));
  const shown = others.find(({ property }) => property === 'Visibility')?.curve;
  return { span: take.span, valuesAt, shownAt: (second) => shown?.sample([second + 1e-6])[0] };
}
const dueOn = (frame) => near(Object.values(craneValues(frame)).flat());

/** Moves every node that has a translation in the first clip, by so many metres along its parent's x. */
const shifted =
  (metres) =>
  ([first, ...rest]) => {
    const shift = (track) => ({ ...track, values: track.values.map((own, at) => own + (at % 3 ? 0 : metres)) });
    return [{ ...first, tracks: first.tracks.map((own) => (own.path === 'translation' ? shift(own) : own)) }, ...rest];
  };

describe.each([
  ['binary FBX 7', fbxCrane, binaryFbx],
  ['ASCII FBX 7', fbxCrane, asciiFbx],
  ['binary FBX 6', legacyCrane, binaryFbx],
  ['ASCII FBX 6', legacyCrane, asciiFbx],
])('%s that goes back to FBX', (_, crane, encode) => {
  const input = encode(crane());

  it('is a copy if nothing has changed', async () => {
    expect(Buffer.compare((await exported(input, 'fbx')).bytes, input)).toBe(0);
  });

  it('has the animator’s own values on the frames of a cut, whatever its pivots and orders', async () => {
    const vector = (most) => fc.array(fc.integer({ min: -most, max: most }), { minLength: 3, maxLength: 3 });
    const choice = (max) => fc.nat({ max }).map((int) => ['enum', { int }]);
    const [angles, place] = [180, 20].map((most) => vector(most).map((own) => ['Vector3D', ...own]));
    const joinery = fc.record({
      ...{ RotationOrder: choice(5), InheritType: choice(2), PreRotation: angles, PostRotation: angles },
      ...{ RotationPivot: place, RotationOffset: place, ScalingPivot: place, ScalingOffset: place },
    });
    await fc.assert(
      fc.asyncProperty(joinery, async (own) => {
        const before = encode(crane(own));
        const { bytes, warnings } = await exported(before, 'fbx', { frames: [4, 9] });
        expect([warnings, beyondTakes(changedRecords(before, bytes))]).toEqual([[], []]);
        for (const node of ['Base', 'Hook']) {
          const { span, valuesAt } = storedIn(bytes, 'Work', node);
          expect(span).toEqual([0, expect.closeTo(5 / 30, 6)]);
          expect(frames(6).map((frame) => valuesAt(frame / 30))).toEqual(frames(6, 4).map(dueOn));
        }
      }),
      { ...SEEDED, numRuns: 6 },
    );
  });

  it.each([
    [{ frames: [4, 9] }, 2 / 30],
    [{ speed: 0.5 }, 12 / 30],
    [{ fps: 60 }, 6 / 30],
    [{ frames: [4, 9], speed: 2 }, 1 / 30],
  ])('keeps a curve that glTF lacks in step with %j', async (edits, hiddenFrom) => {
    const { shownAt } = storedIn((await exported(input, 'fbx', edits)).bytes, 'Work');
    expect([shownAt(0), shownAt(hiddenFrom)]).toEqual([1, 0]);
    expect(shownAt(hiddenFrom - 1 / 60)).toBeGreaterThan(0);
  });

  it('keeps the keys past a take’s range, and the take that was not edited', async () => {
    const { bytes } = await exported(encode(crane(undefined, 5)), 'fbx', shifted(0.1));
    const [work, idle] = ['Work', 'Idle'].map((take) => storedIn(bytes, take, 'Base'));
    expect(work.valuesAt(3 / 30)[0]).toBeCloseTo(3 + 10, 3);
    const past = frames(5, CRANE_FRAMES);
    expect(past.map((frame) => work.valuesAt(frame / 30))).toEqual(past.map(dueOn));
    expect(idle.valuesAt(3 / 30)).toEqual(dueOn(3));
  });

  it('renames, drops and adds takes', async () => {
    const { bytes, notes } = await exported(input, 'fbx', ([work]) => [
      { ...work, name: 'Lift "it"' },
      { ...shifted(0.1)([work])[0], name: 'New' },
    ]);
    expect(declaredTakes(readScene(parseFbx(bytes))).map(({ name }) => name)).toEqual(['Lift "it"', 'New']);
    expect(storedIn(bytes, 'Lift "it"').shownAt(7 / 30)).toBe(0);
    expect(storedIn(bytes, 'New', 'Base').valuesAt(0)[0]).toBeCloseTo(10, 3);
    expect(notes[0]).toContain('dropped 1 take (Idle)');
  });
});

describe('a skinned FBX', () => {
  const input = binaryFbx(fbxCharacter({ Wave: 'Wave', Walk: 'Walk' }, { mesh: 'tiny' }));

  it('plays in three.js as the GLB does', async () => {
    const { glb, bytes, isRewritten } = await exported(input, 'fbx', { keep: 'Wave', mirror: true });
    expect([isRewritten, beyondTakes(changedRecords(input, bytes))]).toEqual([true, []]);
    expect(furthestApart(await playback(glb), fbxPlayback(bytes), { rate: 30 })).toBeLessThan(1e-4);
  });

  it('loses only the curves that changed: those of the first take’s hips', async () => {
    const { AnimationCurve, AnimationCurveNode, C, ...rest } = changedRecords(
      input,
      (await exported(input, 'fbx', ([wave, walk]) => [shifted(0.1)([walk])[0], wave])).bytes,
    );
    expect(rest).toEqual({});
    expect([AnimationCurve, AnimationCurveNode, C]).toEqual([3, 1, 5]);
  });
});

it('refuses to edit an FBX that it cannot rewrite, and converts it on request', async () => {
  const records = fbxCrane();
  const objects = records.find(({ name }) => name === 'Objects').children;
  objects.push(record('Model', ['Model::Old', 'Null']));
  const input = binaryFbx(records);
  await expect(exported(input, 'fbx', { speed: 2 })).rejects.toMatchObject({
    code: 'FORMAT_CANNOT_HOLD',
    hint: expect.stringContaining('motionqc convert'),
  });
  const { isRewritten, warnings } = await exported(input, 'fbx', undefined, { isConversion: true });
  expect([isRewritten, warnings[0]]).toEqual([false, expect.stringContaining('a new FBX 7.4')]);
});

it('ends every mutation of a file in a sound output or a coded error', async () => {
  const { outcomes, failures } = await fuzzExports(80, 1);
  expect(failures).toEqual([]);
  expect(outcomes.result).toBeGreaterThan(30);
});
