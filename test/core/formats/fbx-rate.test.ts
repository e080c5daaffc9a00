import { describe, expect, it } from 'vitest';
import { FbxScene } from '../../../fixtures/fbx.js';
import { binaryFbx } from '../../../fixtures/fbx-records.js';
import { readAsset } from '../../../src/core/formats/read.js';
import { nodePlatform } from '../../../src/node/platform.js';
import { scratch } from '../../support/helpers.js';

const TICKS_A_SECOND = 46_186_158_000;
const upTo = (last) => Array.from({ length: last + 1 }, (_, frame) => frame);

/** A take in which a joint jumps by 1 m on each of these frames and back on the next. */
async function zigzag(rate, frames, statesRate = false) {
  const scene = new FbxScene();
  const joint = scene.connect(scene.add('Model', 'Model::Hips', 'LimbNode'), 0n);
  const values = frames.map((_, key) => [100 * (key % 2), 0, 0]);
  scene.animate(scene.addTake('Walk', 1), joint, 'Lcl Translation', values);
  const visit = (record) => {
    if (record.name === 'KeyTime')
      record.values = [BigInt64Array.from(frames, (frame) => BigInt(Math.round((frame / rate) * TICKS_A_SECOND)))];
    record.children = record.children.filter(({ values: [name] }) => statesRate || name !== 'TimeMode').map(visit);
    return record;
  };
  const path = scratch().write('walk.fbx', binaryFbx(scene.records().map(visit)));
  return (await readAsset(nodePlatform, path)).animations[0];
}

describe('an FBX that states no frame rate', () => {
  it.each([24, 25, 30, 30000 / 1001, 60, 120, 33])('is baked on its keys at %f fps', async (rate) => {
    expect((await zigzag(rate, upTo(40))).fps).toBeCloseTo(rate, 5);
  });

  it.each([
    ['sparse keys', 30, [0, 7, 19, 40], 30],
    ['a key between frames', 30, [...upTo(40), 40.5, 41], 30],
    ['keys that fit any rate', 1, [0, 1, 2], 24],
    ['keys that fit none', 1, [0, 0.3711, 0.9137], 24],
  ])('with %s', async (_, rate, frames, expected) => {
    expect((await zigzag(rate, frames)).fps).toBe(expected);
  });
});

it('a rate that is stated holds', async () => {
  expect((await zigzag(24, upTo(40), true)).fps).toBe(30);
});
