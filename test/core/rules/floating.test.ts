import { Vector3 } from 'three';
import { expect, it } from 'vitest';
import { rotationOf, stand } from '../../../fixtures/acting.js';
import { editedTrack, replaceTracks } from '../../../src/core/edit/keys.js';
import { testRule } from '../../../src/testing.js';
import { acted, edited, falling, inTurn, near, ramp, shifting, sound, turningBy } from '../../support/cases.js';
import { repeated } from '../../support/sets.js';

const hovering = (act, name) => acted({ act, name, defect: 'hovering', amount: 0.15 });
const unsure = expect.objectContaining({
  id: 'unsure',
  from: 'error',
  evidence: expect.stringContaining('on its feet'),
});

/** Each foot in turn goes up a stair of 15 cm while the other stays on its own. */
const upStairs = edited('Idle', (motion, node) => {
  const poseAt = (frame) => {
    const lifts = [
      0.15 * ramp(frame, 2, 14) + 0.3 * ramp(frame, 32, 44),
      0.3 * ramp(frame, 17, 29) + 0.15 * ramp(frame, 47, 59),
    ];
    return stand(
      new Vector3(0, 0.8 + (0.45 * frame) / 60, 0),
      lifts.map((lift) => ({ ahead: 0, lift })),
      {},
    );
  };
  const legs = ['thigh', 'calf', 'foot'].flatMap((part) => [`${part}_l`, `${part}_r`]);
  return replaceTracks(motion.clip, [
    editedTrack(motion, node('pelvis'), 'translation', (value, frame) => poseAt(frame).pelvis.toArray(value)),
    ...legs.map((joint) =>
      editedTrack(motion, node(joint), 'rotation', (value, frame) => rotationOf(poseAt(frame), joint).toArray(value)),
    ),
  ]);
});

testRule(
  'floating',
  {
    valid: [
      ...sound('Idle', 'Walk', 'Jump'),
      { name: 'a jump above the floor', input: hovering('Jump', 'Jump') },
      { name: 'a death that ends on the floor', input: edited({ act: 'Idle', name: 'Death' }, falling(0)) },
    ],
    invalid: [
      ...[
        ['Death', 'error'],
        ['Take 001', 'warning'],
      ].map(([name, severity]) => ({
        name: `a body that ends lying in mid-air in a clip named ${name}`,
        input: edited({ act: 'Idle', name }, falling(0.8)),
        findings: [{ severity, code: 'hangs', value: near(0.8, 1) }],
      })),
      {
        name: 'an idle that floats up 40 cm for a second, and comes down',
        input: edited(
          'Idle',
          shifting('root', (frame) => [0, 0.4 * (ramp(frame, 5, 15) - ramp(frame, 45, 55)), 0]),
        ),
        findings: [{ severity: 'error', code: 'hangs', value: near(0.4, 1) }],
      },
      {
        name: 'a level walk whose path climbs',
        input: edited(
          'Walk',
          inTurn(
            repeated(6),
            shifting('root', (frame) => [0, frame / 300, frame / 30]),
          ),
        ),
        findings: [{ severity: 'error', code: 'hangs' }],
      },
      {
        name: 'an idle with one foot left in the air',
        input: edited(
          'Idle',
          turningBy('calf_l', [1, 0, 0], () => 80),
        ),
        findings: [{ severity: 'warning', code: 'foot', joint: 'foot_l' }],
      },
      ...['Walk', 'Dash', 'Caminar', 'Take 001', '歩き'].map((name) => ({
        name: `a walk on air that is named ${name}`,
        input: hovering('Walk', name),
        findings: [{ severity: 'error', value: near(0.2625, 4) }],
        repaired: true,
      })),
      ...[
        ['Idle', 'Idle_Wall'],
        ['Idle', 'Idle_Hover'],
        ['Walk', 'Swim'],
      ].map(([act, name]) => ({
        name: `a body that stands on air though it is named ${name}, as a warning with the line that settles it`,
        input: hovering(act, name),
        findings: [
          { severity: 'warning', waived: unsure, hint: new RegExp(`"clips": "${name}", "support": "grounded"`) },
        ],
      })),
      {
        name: 'the same, once it is declared to be on its feet',
        input: hovering('Idle', 'Idle_Wall'),
        config: { overrides: [{ clips: 'Idle_Wall', support: 'grounded' }] },
        findings: [{ severity: 'error', value: near(0.2625, 4) }],
        repaired: true,
      },
      {
        name: 'a clip 85 m in the air, whatever its name',
        input: acted({ act: 'Jump', defect: 'hovering', amount: 85 / 1.75 }),
        findings: [{ severity: 'error', code: 'far', value: near(85, 2) }],
      },
      {
        name: 'one clip that hovers among sound ones',
        input: acted('Idle', 'Wave', { act: 'Walk', defect: 'hovering', amount: 0.05 }),
        findings: [{ severity: 'error' }],
      },
    ],
    skipped: [
      { name: 'a walk up stairs', input: upStairs, reason: /another level on planted feet/ },
      {
        name: 'a clip that is declared airborne',
        input: hovering('Walk', 'Walk'),
        config: { support: 'airborne' },
        reason: 'the clip is airborne',
      },
    ],
  },
  it,
);
