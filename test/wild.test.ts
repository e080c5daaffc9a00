import { readFileSync } from 'node:fs';
import { beforeAll, describe, expect, it } from 'vitest';
import { corpusPath, recommendedProject } from '../bench/corpus.js';
import { judgeFile } from '../src/core/gate/judge-file.js';
import { openFile } from '../src/core/gate/open.js';
import { hasCorpus } from './support/helpers.js';

// Files as games ship them, with each alarm model-labelled as false, noise, real or actionable.

describe.skipIf(!hasCorpus)('the labelled alarms on games’ own files', () => {
  const lines = [];
  beforeAll(async () => {
    const project = await recommendedProject();
    const rows = readFileSync(corpusPath('wild', 'labels.tsv'), 'utf8').trim().split('\n').slice(1);
    const reports = new Map();
    for (const [file, clip, rule, label, reason] of rows.map((row) => row.split('\t'))) {
      if (!reports.has(file))
        reports.set(file, await judgeFile(project, await openFile(project, corpusPath('wild', file))));
      const report = reports.get(file);
      const own = clip === '(file)' ? report.findings : report.clips.find(({ name }) => name === clip).findings;
      const shared = report.findings.filter(({ clips }) => clips?.includes(clip));
      // What is wrong with a leftover take is said once, of the file.
      const leftover = own.some((finding) => finding.rule === rule && finding.waived?.id === 'leftover');
      const findings = (leftover ? report.findings : [...own, ...shared]).filter(
        (finding) => finding.rule === (leftover ? 'leftover-take' : rule) && finding.severity !== 'info',
      );
      lines.push({
        blockers: own.filter(({ severity }) => severity === 'error'),
        name: `${file} ${clip} ${rule}`,
        label,
        isHalfCycle: reason.startsWith('[half-cycle]'),
        findings,
      });
    }
  }, 120_000);

  const labelled = (...labels) => {
    const chosen = lines.filter(({ label }) => labels.includes(label));
    expect(chosen.length).toBeGreaterThan(0);
    return chosen;
  };
  const errorsOf = ({ findings, blockers }) => [
    ...blockers,
    ...findings.filter(({ severity }) => severity === 'error'),
  ];

  it('no false alarm blocks, but for half cycles, whose hint says how to declare one', () => {
    const blocked = labelled('false alarm').filter((line) => errorsOf(line).length > 0);
    expect(blocked.filter(({ isHalfCycle }) => !isHalfCycle).map(({ name }) => name)).toEqual([]);
    for (const line of blocked) expect(errorsOf(line)[0].hint).toContain('"cycle": "half"');
  });

  it('at most two that are noise still warn', () => {
    const warning = labelled('noise').filter(({ findings }) => findings.length > 0);
    expect(warning.slice(2).map(({ name }) => name)).toEqual([]);
  });

  it('the real and actionable ones are still reported', () => {
    const silent = labelled('real fault', 'actionable').filter(({ findings }) => findings.length === 0);
    expect(silent.map(({ name }) => name)).toEqual([]);
  });
});
