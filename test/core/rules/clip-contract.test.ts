import { it } from 'vitest';
import { testRule } from '../../../src/testing.js';
import { acted } from '../../support/cases.js';

const input = acted('Idle', 'Walk', 'Wave');

testRule(
  'clip-contract',
  {
    valid: [
      {
        name: 'a file with its required clips',
        input,
        config: { requiredClips: ['Idle', { name: 'Walk', loop: true, speed: 1 }] },
      },
    ],
    invalid: [
      {
        name: 'a missing clip, one that does not loop and one at the wrong speed',
        input,
        config: {
          requiredClips: [
            'Idle',
            'Wlak',
            { name: 'Walk', loop: true, speed: 1 },
            { name: 'Wave', loop: true },
            { name: 'Idle', speed: 2 },
          ],
        },
        findings: [
          { code: 'missing:Wlak', message: /model\.glb/, hint: /Did you mean "Walk"\?/ },
          { code: 'loop:Wave' },
          { code: 'speed:Idle' },
        ],
      },
    ],
    skipped: [{ name: 'a file with no required clips', input, reason: /clips/ }],
  },
  it,
);
