import { Vector3 } from 'three';
import { it } from 'vitest';
import { movedInWorld, turnedInWorld } from '../../../src/core/edit/keys.js';
import { testRule } from '../../../src/testing.js';
import { about, near, sound, withTrack } from '../../support/cases.js';

const backwards = withTrack('WalkForward', (motion, node) =>
  movedInWorld(motion, node('root'), (frame) => new Vector3(0, 0, (-2 * frame) / 30)),
);
const away = withTrack('Idle', (motion, node) => turnedInWorld(motion, node('root'), () => about([0, 1, 0], 180)));

testRule(
  'facing',
  {
    valid: [...sound('Idle', 'WalkForward')],
    invalid: [
      {
        name: 'a gait that goes backwards',
        input: backwards,
        findings: [{ code: 'against-travel', value: near(180, -1) }],
      },
      {
        name: 'a character that faces away',
        input: away,
        findings: [{ severity: 'warning', value: near(180) }],
      },
    ],
  },
  it,
);
