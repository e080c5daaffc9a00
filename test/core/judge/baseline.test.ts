import { expect, it } from 'vitest';
import { Baseline } from '../../../src/core/judge/baseline.js';
import { failedReport } from '../../../src/core/judge/verdict.js';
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
