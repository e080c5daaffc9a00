import { expect, it } from 'vitest';
import { createCharacter } from '../../../../fixtures/character.js';
import { fixText } from '../../../../src/reporters/fix.js';
import { fixing, placeOf, wayOf } from '../../../support/edits.js';
import { scratch } from '../../../support/helpers.js';

/** A travelling walk after a plugin's repair. The rule finds `fault` for as long as the clip is as it was. */
function repaired(fault, edit) {
  const plugin = `let first;
    const poseOf = (clip) => String([clip.frames, clip.position('hand_l', 10)]);
    export default {
      id: 'studio',
      summary: '',
      check: ({ clip }) => (first ??= poseOf(clip)) === poseOf(clip)
        ? [{ severity: 'error', message: 'off', hint: '', fixable: true, ...${JSON.stringify(fault)} }]
        : [],
      repair: { apply: ({ edit }) => ${edit} },
    };`;
  return fixing(
    createCharacter(['WalkForward']),
    { only: ['studio'] },
    { plugins: [scratch().write('studio.mjs', plugin)] },
  );
}

const shifted = (metres) => `edit.rewrite('root', 'translation', (value) => { value[0] += ${metres}; })`;
const STILLED = `edit.rewrite('root', 'translation', (value) => value.fill(0))`;

it('refuses a repair that moves the body far further than the fault is large, and says why', async () => {
  const result = await repaired({ value: 0.02, unit: 'm' }, shifted(0.4));
  expect(result.outcomes).toMatchObject([{ droppedFor: { code: 'excessive', value: expect.closeTo(0.4, 3) } }]);
  expect([placeOf(result, 'root', 0).x, result.report.verdict]).toEqual([0, 'fail']);
  expect(fixText({ ...result, verdict: 'fail', input: 'hero.glb' })).toMatch(
    /studio: it would move \w+ by 40 cm to mend a fault of 2 cm \(limit 10(\.\d)? cm\)/,
  );
});

it('refuses to trade a clip’s travel for a few degrees', async () => {
  const result = await repaired({ value: 5, unit: 'deg', joint: 'head' }, STILLED);
  expect(wayOf(result, 'root').z).toBeCloseTo(1, 5);
});

it.each([
  ['as large as the fault', { value: 0.4, unit: 'm' }, shifted(0.4)],
  ['that makes up what a value lacks', { value: 0.01, limit: 0.4, unit: 'm' }, shifted(0.4)],
  ['of travel, where that is the fault', { value: 1, unit: 'm/s' }, STILLED],
  ['whose finding has no size', {}, shifted(0.4)],
])('keeps a repair %s', async (_, fault, edit) => {
  expect((await repaired(fault, edit)).outcomes).toMatchObject([{ repair: 'studio', droppedFor: undefined }]);
});

it('does not take a cut at both ends for a move', async () => {
  const { outcomes } = await repaired({ value: 0.01, unit: 'm' }, 'edit.trim(8, 22)');
  expect(outcomes[0].moved).toBeLessThan(1e-4);
});
