import { describe, expect, it } from 'vitest';
import { Baseline } from '../../../src/core/gate/baseline.js';
import { failedReport } from '../../../src/core/gate/verdict.js';
import { nodePlatform } from '../../../src/node/platform.js';
import { scratch } from '../../support/helpers.js';

it('accepts each of several findings that share a rule and a code, and none that is worse than them all', () => {
  const folder = scratch({ 'hero.glb': '' });
  const run = (...faults) => {
    const findings = faults.map(([severity, value]) => ({ rule: 'skin-tear', code: 'left-behind', severity, value }));
    return { files: [{ ...failedReport(folder.path('hero.glb'), undefined), findings }], sets: [] };
  };
  const baseline = new Baseline(nodePlatform, folder.path('baseline.json'), true);
  baseline.update(run(['error', 0.05], ['warning', 0.02]));

  const [same, worse] = [run(['error', 0.05], ['warning', 0.02]), run(['error', 0.5])];
  expect([baseline.apply(same), baseline.apply(worse)]).toEqual([[], []]);
  expect(same.files[0]).toMatchObject({
    verdict: 'pass',
    findings: [{ baselined: 'error' }, { baselined: 'warning' }],
  });
  expect(worse.files[0].verdict).toBe('fail');
});

describe.each([1, 2])('an entry of version %i', (version) => {
  /** What a baseline that recorded one finding makes of another. */
  function outcome(recorded, now) {
    const folder = scratch({ 'hero.glb': '' });
    const run = (finding) => {
      const findings = [{ rule: 'their-own', severity: 'error', message: 'a fault', ...finding }];
      return { files: [{ ...failedReport(folder.path('hero.glb'), undefined), findings }], sets: [] };
    };
    const { findings } = new Baseline(nodePlatform, folder.path('base.json'), true).update(run(recorded));
    const entries = findings.map((entry) => (version === 1 ? { ...entry, place: undefined } : entry));
    const later = run({ ...recorded, ...now });
    const stale = new Baseline(nodePlatform, folder.write('base.json', { version, findings: entries }), false).apply(
      later,
    );
    return { verdict: later.files[0].verdict, stale: stale.length };
  }

  it.each([
    // The limit, the accepted value, values that are accepted, and values that block.
    [1, 2, [1.1, 2, 2.4], [2.6, 0.5]],
    [1, 0.5, [0.9, 0.5, 0.42], [0.38, 0, -1, 1.1]],
    [-1, -2, [-1.1, -2, -2.4], [-2.6, -0.5]],
    [-1, -0.5, [-0.9, -0.42], [-0.38, 0.4]],
    [0, -2, [-0.1, -2.4], [-2.6, 1]],
    [3, 0.001, [0, 2], []],
    [undefined, 2, [0.1, 2.4], [2.6, -2.6]],
  ])('with a limit of %s accepts %s and nothing clearly worse', (limit, value, accepted, blocked) => {
    const verdicts = [...accepted, ...blocked].map((own) => outcome({ value, limit }, { value: own }).verdict);
    expect(verdicts).toEqual([...accepted.map(() => 'pass'), ...blocked.map(() => 'fail')]);
  });

  it('does not accept the same fault on another joint, and is then stale', () => {
    const left = { joint: 'upperarm_l', value: 40, limit: 20 };
    expect([outcome(left, {}), outcome(left, { joint: 'upperarm_r' })]).toEqual([
      { verdict: 'pass', stale: 0 },
      { verdict: 'fail', stale: 1 },
    ]);
  });

  it('accepts a hovering body whichever foot is lowest', () => {
    const hovering = { rule: 'floating', joint: 'foot_l', value: 0.15, limit: 0.03 };
    expect(outcome(hovering, { joint: 'foot_r' })).toEqual({ verdict: 'pass', stale: 0 });
  });

  it.runIf(version === 2)('does not accept a shorter list that may hold a new name', () => {
    const three = { joint: 'a', value: 3, limit: 0, unit: 'joints', message: 'a, b, c are missing' };
    expect(outcome(three, { value: 2, message: 'a, z are missing' }).verdict).toBe('fail');
    expect(outcome(three, { value: 1, message: 'a is missing' }).verdict).toBe('pass');
  });
});
