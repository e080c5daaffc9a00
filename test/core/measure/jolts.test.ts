import fc from 'fast-check';
import { expect, it } from 'vitest';
import { openClip } from '../../../src/core/gate/open.js';
import { joltsOf } from '../../../src/core/measure/jolts.js';
import { cutsOf } from '../../../src/core/profile/cuts.js';
import { scaleOf } from '../../../src/core/rig/size.js';
import { edited, inTurn, shifting } from '../../support/cases.js';
import { anyVector } from '../../support/clips.js';
import { open, SEEDED } from '../../support/helpers.js';
import { rebuilt } from '../../support/sets.js';

const held = rebuilt(
  () => 20,
  (at) => at(0),
);
async function moving(offset) {
  const { file } = await open(await edited('Idle', inTurn(held, shifting('root', offset)))());
  return openClip(file, file.model.clips[0]).clip;
}

it('a change of velocity is no jolt, and a jump on top of any travel is a cut of its own length', async () => {
  const property = fc.asyncProperty(anyVector, anyVector, fc.integer({ min: 5, max: 15 }), async (way, jump, at) => {
    const [velocity, offset] = [way.clone().clampLength(0, 0.05), jump.clone().addScalar(1e-3).setLength(0.3)];
    const stopping = await moving((frame) => velocity.clone().multiplyScalar(Math.min(frame, at)).toArray());
    expect(Math.max(...joltsOf(stopping).jolts)).toBeLessThan(1e-4);
    const cut = await moving((frame) =>
      velocity
        .clone()
        .multiplyScalar(frame)
        .addScaledVector(offset, Number(frame >= at))
        .toArray(),
    );
    expect(cutsOf(cut)).toMatchObject([
      { between: [at - 1, at], size: expect.closeTo(0.3 / scaleOf(cut.character), 3) },
    ]);
  });
  await fc.assert(property, { ...SEEDED, numRuns: 12 });
});
