import { expect, it } from 'vitest';
import { isEnding } from '../../../src/core/states/graph.js';

const ends = (name) => isEnding({ name, members: [] });

it.each(['Death', 'playerdeath', 'Die_01', 'Die2', 'Hero_Win', 'GameOver', 'game-over', 'LosePose'])(
  'a set may end with %s',
  (name) => expect(ends(name)).toBe(true),
);

it.each(['Undead_Idle', 'Windup', 'WingFlap', 'Wince', 'Birdie', 'Close'])('a set does not end with %s', (name) =>
  expect(ends(name)).toBe(false),
);
