import { it } from 'vitest';
import { PROP_DEFECTS as DEFECTS, inHand, shifted, withRod } from '../../../fixtures/prop-defects.js';
import { withHat } from '../../../fixtures/skin-site.js';
import { Box3, Matrix4, Vector3 } from '../../../src/core/base/algebra.js';
import { testRule } from '../../../src/testing.js';
import { hero } from '../../support/helpers.js';
import { near, seeded } from '../../support/skin.js';

/** The rod is carried so in the first clip, and held in two more. */
const carried = (carry, act = 'Walk') =>
  seeded((site) => withRod(site, (...args) => carry(site, ...args)), 0, act, 'Idle', 'Wave');
const faulty = (defect, amount, act = 'Walk') => seeded(defect, amount, act, 'Idle', 'Wave');

/** A ball that hangs on the right hand, `drop` metres under it. At rest that hand is at (-0.79, 1.4, 0). */
const ballOnHand = (drop) =>
  seeded((site) => {
    const at = new Vector3(-0.79, 1.4 - drop, 0);
    return withHat({ ...site, top: { ...site.top, box: new Box3(at, at) } }, 0.05, site.roles.get('rightHand'));
  });

testRule(
  'held-prop',
  {
    valid: [
      { name: 'a body that holds nothing', input: () => hero('Walk') },
      { name: 'a prop that is keyed to its hand', input: carried((_, ...args) => inHand(...args)) },
      { name: 'a prop that hangs on its hand', input: ballOnHand(0.05) },
      {
        name: 'a prop in the other hand',
        input: carried(({ roles }, frame, _, held) => held(frame, roles.get('leftHand')).multiply(shifted(1.48, 0, 0))),
      },
      {
        name: 'a prop that is sheathed at the hip',
        input: carried(({ hips }, frame, _, held) => held(frame, hips).multiply(shifted(0.92, -0.45, -0.2))),
      },
      { name: 'a prop that lies on the floor', input: carried(() => shifted(0, -1.38, 0.5)) },
      { name: 'a prop that is scaled away', input: carried(() => new Matrix4().makeScale(0.001, 0.001, 0.001)) },
      {
        name: 'a prop that is thrown',
        input: carried((_, frame, last, held) => {
          const flown = Math.max(frame - (last >> 1), 0) / 30;
          return held(Math.min(frame, last >> 1)).premultiply(shifted(0, 3 * flown - 4.9 * flown ** 2, 8 * flown));
        }, 'Jump'),
      },
    ],
    invalid: [
      {
        name: 'a prop that is two frames late',
        input: faulty(DEFECTS.propLate, 2),
        findings: [{ code: 'lag', severity: 'warning', mesh: 'Rod', joint: 'hand_r', message: /2 frames late/ }],
      },
      {
        name: 'a prop that is a frame early',
        input: faulty(DEFECTS.propLate, -1),
        findings: [{ code: 'lag', severity: 'warning', message: /1 frame early/ }],
      },
      {
        name: 'a prop that is 35 cm beside its hand',
        input: faulty(DEFECTS.propBeside, 0.2),
        // Less the radius of the hand and of the rod.
        findings: [{ code: 'adrift', severity: 'warning', value: near(0.35 - 0.07 - 0.02, 0.03), message: /2 of 2/ }],
      },
      {
        name: 'a prop whose constraint was not baked',
        input: faulty(DEFECTS.propUnbaked),
        findings: [{ code: 'adrift', severity: 'error', position: near([-0.75, 1.4, 0.1], 0.3) }],
      },
      {
        name: 'a prop that floats beside its hand in every clip',
        input: ballOnHand(0.3),
        findings: [{ code: 'unheld', severity: 'warning', clips: ['Walk'], value: near(0.2, 0.04) }],
      },
    ],
  },
  it,
);
