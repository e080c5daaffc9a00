import { BoxGeometry } from 'three';
import { it } from 'vitest';
import { PROP_DEFECTS as DEFECTS, inHand, shifted, withRod } from '../../../fixtures/prop-defects.js';
import { siteIn, withHat } from '../../../fixtures/skin-site.js';
import { Box3, Matrix4, Vector3 } from '../../../src/core/base/algebra.js';
import { POSE, subtree } from '../../../src/core/motion/model.js';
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

/** A walk and an idle with the arms held out, and a staff from hand to hand. In the walk the left hand is `miss` metres over it. */
const twoHanded = (miss) =>
  seeded(
    ({ model, roles }) => {
      const [arms, left] = [
        ['left', 'right'].flatMap((side) => subtree(model.rig, roles.get(`${side}Shoulder`))),
        roles.get('leftHand'),
      ];
      const clips = model.clips.map((clip, at) => {
        const [x, y, z] = model.rig.rest.subarray(left * POSE, left * POSE + 3);
        const raised = {
          node: left,
          path: 'translation',
          interpolation: 'LINEAR',
          size: 3,
          times: Float32Array.of(0),
          values: Float32Array.of(x, y + (at === 0 ? miss : 0), z),
        };
        return { ...clip, tracks: [...clip.tracks.filter(({ node }) => !arms.includes(node)), raised] };
      });
      const armed = withRod(siteIn({ ...model, clips }), inHand);
      const staff = new BoxGeometry(2, 0.04, 0.04).translate(0, 1.4, 0).attributes.position.array;
      return { ...armed, parts: armed.parts.with(-1, { ...armed.parts.at(-1), positions: staff }) };
    },
    0,
    'Walk',
    'Idle',
  );

testRule(
  'held-prop',
  {
    valid: [
      { name: 'a body that holds nothing', input: () => hero('Walk') },
      { name: 'a prop that is keyed to its hand', input: carried((_, ...args) => inHand(...args)) },
      { name: 'a staff in both hands', input: twoHanded(0) },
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
        name: 'a prop that one clip holds a quarter turn round',
        input: carried((_, frame, __, held) =>
          held(frame)
            .multiply(shifted(-0.75, 1.4, 0))
            .multiply(new Matrix4().makeRotationX(Math.PI / 2))
            .multiply(shifted(0.75, -1.4, 0)),
        ),
        findings: [{ code: 'turned', severity: 'warning', unit: 'deg', value: near(90, 0.1) }],
      },
      {
        name: 'a second hand that misses a staff',
        input: twoHanded(0.25),
        // Less the radius of the hand and of the staff.
        findings: [
          { code: 'second-hand', severity: 'warning', joint: 'hand_l', value: near(0.25 - 0.07 - 0.02, 0.03) },
        ],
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
