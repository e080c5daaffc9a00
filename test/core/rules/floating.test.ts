import { expect, it } from 'vitest';
import { testRule } from '../../../src/testing.js';
import { acted, near, sound } from '../../support/cases.js';

const hovering = (act, name) => acted({ act, name, defect: 'hovering', amount: 0.15 });
const unsure = expect.objectContaining({
  id: 'unsure',
  from: 'error',
  evidence: expect.stringContaining('on its feet'),
});

testRule(
  'floating',
  {
    valid: [...sound('Idle', 'Walk')],
    invalid: [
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
      { name: 'a jump above the floor', input: hovering('Jump', 'Jump'), reason: 'the clip is airborne' },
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
