import fc from 'fast-check';
import { Quaternion, Vector3 } from 'three';
import { expect, it } from 'vitest';
import { furthestApart } from '../../../bench/oracles/edits.js';
import { posesOf } from '../../../fixtures/acting.js';
import { BODY, editing, fixing, fullTake, headingOf, keyNode, placeOf } from '../../support/edits.js';
import { nodeNamed, SEEDED } from '../../support/helpers.js';

const UP = new Vector3(0, 1, 0);
const radians = (degrees) => (degrees * Math.PI) / 180;
const turnOf = (written) => headingOf(written, 1) - headingOf(written, 0);

/** An act whose left arm drifts 30° off by its end. */
const withOpenArm = (act) =>
  posesOf(act).map((pose, frame, all) => {
    const [x, y, z] = pose.angles.upperarm_l;
    return { ...pose, angles: { ...pose.angles, upperarm_l: [x, y, z + (30 * frame) / (all.length - 1)] } };
  });

it.each(['Walk', 'WalkForward'])('a %s that turns 23° in a cycle passes, and is left as it is', async (act) => {
  const result = await fixing(fullTake([act], { name: 'Walk_Left', turning: radians(23) }));
  expect([result.outcomes, result.report.verdict]).toEqual([[], 'pass']);
  expect(turnOf(result)).toBeCloseTo(radians(23), 4);
});

it('a turn about a point beside the hips is no creep and no gap', async () => {
  const document = fullTake(['Walk'], { name: 'Walk_Left', from: [0.2, 0] });
  const turn = (time) => new Quaternion().setFromAxisAngle(UP, radians(23) * time).toArray();
  const result = await fixing(keyNode(document, nodeNamed(document, 'root'), 'rotation', turn));
  expect(
    placeOf(result, 'pelvis', 1).distanceTo(placeOf(result, 'pelvis', 0).applyAxisAngle(UP, radians(23))),
  ).toBeLessThan(1e-4);
  expect(result.report.clips[0].findings.filter(({ rule }) => rule !== 'foot-slide')).toEqual([]);
});

it('a body that spins on the spot keeps its turn', async () => {
  const result = await fixing(fullTake(['Idle'], { name: 'Idle_Left', turning: radians(23) / 2 }));
  expect(turnOf(result)).toBeCloseTo(radians(23), 4);
});

it('a turning loop closes in its own heading, and its hips keep their path', () =>
  fc.assert(
    fc.asyncProperty(
      fc.constantFrom('Walk', 'WalkForward'),
      fc.integer({ min: 12, max: 90 }),
      fc.constantFrom(-1, 1),
      async (act, degrees, sign) => {
        const turn = sign * radians(degrees);
        const document = fullTake([withOpenArm(act)], { name: 'Walk_Loop', turning: turn });
        const [{ source }, result] = [await editing(document), await fixing(document)];
        expect(result.outcomes).toMatchObject([{ repair: 'seam', droppedFor: undefined }]);
        const hand = (share) => placeOf(result, 'hand_l', share).sub(placeOf(result, 'pelvis', share));
        expect(hand(1).distanceTo(hand(0).applyAxisAngle(UP, turn))).toBeLessThan(1e-3);
        expect(turnOf(result)).toBeCloseTo(turn, 3);
        expect(furthestApart(source.player, result.player, 0, BODY.slice(0, 1))).toBeLessThan(1e-3);
      },
    ),
    { ...SEEDED, numRuns: 10 },
  ));

it('a turn that is on the root stays there', async () => {
  const document = fullTake([withOpenArm('Walk')], { name: 'Walk_Loop' });
  const turn = (time) => new Quaternion().setFromAxisAngle(UP, radians(23) * time ** 2).toArray();
  const result = await fixing(keyNode(document, nodeNamed(document, 'root'), 'rotation', turn));
  expect(result.outcomes).toMatchObject([{ repair: 'seam', droppedFor: undefined }]);
  for (const share of [0.1, 0.9, 1]) expect(headingOf(result, share)).toBeCloseTo(radians(23) * share ** 2, 3);
});

it('hips that jump round on the last frame are a gap, and are closed', async () => {
  const document = fullTake(['Walk'], { name: 'Walk' });
  const turn = (time) => new Quaternion().setFromAxisAngle(UP, time > 0.99 ? radians(23) : 0).toArray();
  const result = await fixing(keyNode(document, nodeNamed(document, 'pelvis'), 'rotation', turn));
  expect(turnOf(result)).toBeCloseTo(0, 3);
});

it('a loop that ends in mid-air is closed with its steps still on the floor', async () => {
  const leaping = posesOf('Walk').map((pose, frame, all) => ({
    ...pose,
    pelvis: pose.pelvis.clone().addScaledVector(UP, 0.3 * Math.max(0, (frame - all.length + 7) / 6) ** 2),
  }));
  const document = fullTake([leaping], { name: 'Walk_Loop' });
  const [{ source }, result] = [await editing(document), await fixing(document)];
  expect(result.outcomes).toContainEqual(expect.objectContaining({ repair: 'seam', droppedFor: undefined }));
  const lowestToe = (written, share) => Math.min(...['ball_l', 'ball_r'].map((toe) => placeOf(written, toe, share).y));
  for (const share of [0.3, 0.5, 0.7])
    expect(lowestToe(result, share)).toBeGreaterThan(lowestToe(source, share) - 0.02);
});
