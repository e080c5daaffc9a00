import { expect } from 'vitest';
import { JOINTS } from '../../fixtures/skeleton.js';

const SAMPLE_JOINTS = JOINTS.map(({ name }) => name);

/** Metres: the furthest apart that two players put a joint of one name, on and between the frames of a clip. */
export function furthestApart(one, other, { clip = 0, joints = SAMPLE_JOINTS, rate = 90 } = {}) {
  const { duration } = one.clips[clip];
  expect(other.clips[clip].duration).toBeCloseTo(duration, 4);
  let most = 0;
  for (let step = 0; step <= duration * rate; step++) {
    for (const player of [one, other]) player.seek(clip, step / rate);
    for (const joint of joints) most = Math.max(most, one.position(joint).distanceTo(other.position(joint)));
  }
  return most;
}
