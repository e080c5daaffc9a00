import { expect, it } from 'vitest';
import { playedGait } from '../../../src/core/states/gait-phase.js';

it('an offset brings every strike forward, also one on the first frame', () => {
  const gait = { cycles: 1, period: 32, course: [0, 1], reaches: [0, 0.5, 0.5], strikes: [0, 0.5, undefined] };
  expect(playedGait(gait, false, 0.25).strikes).toEqual([-0.25, 0.25, undefined]);
});
