import fc from 'fast-check';
import { Quaternion, Vector3 } from 'three';
import { expect, it } from 'vitest';
import { furthestApart, momentsOf } from '../../../bench/oracles/edits.js';
import { posesOf, stand } from '../../../fixtures/acting.js';
import { createCharacter } from '../../../fixtures/character.js';
import { holdingOffsets } from '../../../src/core/edit/hold-feet.js';
import { BODY, editing, fixing, fullTake, placeOf } from '../../support/edits.js';
import { SEEDED } from '../../support/helpers.js';

const UP = new Vector3(0, 1, 0);
const LOCK = { lockFeet: true, only: [] };

it('offsets cancel the slips of a planted foot, and close a loop in its own heading', () => {
  const slips = fc.array(fc.integer({ min: -10, max: 10 }), { minLength: 12, maxLength: 12 });
  fc.assert(
    fc.property(slips, fc.nat(29), fc.integer({ min: -9, max: 9 }), (millimetres, start, tenths) => {
      const moves = Array.from({ length: 31 }, (_, frame) => {
        const own = millimetres[(frame + start) % 30];
        return { slip: new Vector3((own ?? 0) / 1000), planted: Number(own !== undefined) };
      });
      const steps = {
        slips: Float64Array.from(moves.flatMap(({ slip }) => slip.toArray())),
        planted: Float64Array.from(moves, ({ planted }) => planted),
      };
      const flat = holdingOffsets(steps, 30, new Quaternion().setFromAxisAngle(UP, tenths / 10));
      const offsets = moves.map((_, frame) => new Vector3().fromArray(flat, frame * 3));
      expect(offsets[30].distanceTo(offsets[0].clone().applyAxisAngle(UP, tenths / 10))).toBeLessThan(1e-9);
      for (const [frame, { slip, planted }] of moves.entries())
        if (planted && frame > 0)
          expect(
            offsets[frame]
              .clone()
              .sub(offsets[frame - 1])
              .add(slip)
              .length(),
          ).toBeLessThan(5e-5);
    }),
    SEEDED,
  );
});

it('feet stay where they are while the hips drift', async () => {
  const result = await fixing(createCharacter([{ act: 'Idle', defect: 'skating', amount: 0.04 }]), LOCK);
  const drift = (joint) => placeOf(result, joint, 0.5).distanceTo(placeOf(result, joint, 0));
  expect(drift('pelvis')).toBeCloseTo(0.07, 3);
  expect(drift('foot_l')).toBeLessThan(0.005);
});

/** A run at 2.4 m/s, 24 frames a stride, whose feet slip 5 cm in each stance. The left then skims the floor as it swings. */
function skimmingRun() {
  const foot = (own, height) => {
    if (own <= 0.25) return { ahead: 0.22 - (1.92 - 0.2) * own, lift: 0 };
    const swing = (own - 0.25) / 0.75;
    const eased = swing * swing * (3 - 2 * swing);
    return { ahead: -0.21 - 1.44 * swing + 1.87 * eased, lift: height(swing) };
  };
  const skims = (swing) => (swing < 0.6 ? 0.004 : 0.12 * Math.sin((Math.PI * (swing - 0.6)) / 0.4));
  const clears = (swing) => 0.2 * Math.sin(Math.PI * swing) ** 0.5;
  const poses = Array.from({ length: 25 }, (_, frame) => ({
    ...stand(new Vector3(0, 0.84, 0), [foot((frame / 24) % 1, skims), foot((frame / 24 + 0.5) % 1, clears)], {}),
    travel: (1.92 * frame) / 24,
  }));
  return fullTake([poses], { name: 'Run' });
}

it('a foot that skims the floor in a run keeps its swing, and the other is held', async () => {
  const [{ source }, result] = [await editing(skimmingRun()), await fixing(skimmingRun(), LOCK)];
  expect(result.outcomes).toMatchObject([{ repair: 'lock-feet', droppedFor: undefined, sideEffects: [] }]);
  const slip = (written) => placeOf(written, 'foot_r', 0.75).distanceTo(placeOf(written, 'foot_r', 0.5));
  expect(slip(source)).toBeCloseTo(0.05, 3);
  expect(slip(result)).toBeLessThan(0.005);
  expect(furthestApart(source.player, result.player, 0, BODY)).toBeLessThan(0.08);
});

it('a foot is let go before its leg would leave it hanging', async () => {
  const feet = Array(2).fill({ ahead: 0, lift: 0 });
  const poses = Array.from({ length: 61 }, (_, frame) => ({
    ...stand(new Vector3(0, 0.955, 0), feet, posesOf('Idle')[frame].angles),
    travel: frame / 100,
  }));
  const { source } = await editing(fullTake([poses], { name: 'Idle_Glide' }));
  const result = await fixing(fullTake([poses], { name: 'Idle_Glide' }), LOCK, { kind: 'one-shot' });
  expect(result.outcomes).toMatchObject([{ droppedFor: undefined }]);
  for (const share of momentsOf(1, 13))
    expect(placeOf(result, 'foot_l', share).y - placeOf(source, 'foot_l', share).y).toBeLessThan(0.01);
});
