import { readFileSync } from 'node:fs';
import { XMLParser } from 'fast-xml-parser';
import { describe, expect, it } from 'vitest';
import { conclude, failedReport } from '../../src/core/gate/verdict.js';
import { packagePath } from '../../src/node/package.js';
import { junitReport } from '../../src/reporters/junit.js';
import { sarifReport } from '../../src/reporters/sarif.js';
import { hero, scratch } from '../support/helpers.js';

const reportOf = (files) =>
  conclude({
    tool: { name: 'motionqc', version: '0' },
    ruleSet: 'recommended',
    rules: [],
    notices: [],
    staleBaseline: [],
    files,
  });
const unreadable = failedReport('a.glb', { code: 'FILE_EMPTY', message: 'The file is empty.', hint: 'Export it.' });

describe('what CI services need', () => {
  it('users’ text is no command in any stream', async () => {
    const folder = scratch({ 'hero.glb': await hero({ act: 'Walk', name: '##[error]x' }) });
    const runs = [
      ['inspect', 'hero.glb', '--json'],
      ['measure', 'hero.glb'],
      ['check', '##[error]y.glb'],
      ['##[error]z'],
    ];
    const results = await Promise.all(runs.map((args) => folder.run(args)));
    for (const { stdout, stderr } of results)
      expect([(stdout + stderr).includes('error]'), (stdout + stderr).includes('##[')]).toEqual([true, false]);
    expect(JSON.parse(results[0].stdout).files[0].clips[0].name).toBe('##[error]x');
  });

  it('SARIF has the fingerprint that GitHub reads', () => {
    expect(sarifReport(reportOf([unreadable])).runs[0].results[0].partialFingerprints.primaryLocationLineHash).toMatch(
      /^[\da-f]{16}:1$/,
    );
  });

  it('JUnit has the message in the body, which is all that GitLab shows, and a test even in an empty run', () => {
    const caseOf = (files) => new XMLParser().parse(junitReport(reportOf(files))).testsuites.testsuite?.testcase;
    expect(caseOf([unreadable]).error).toContain('The file is empty.');
    expect(caseOf([])).toBeDefined();
  });

  it('init git-ignores the report and the cache, once', async () => {
    const folder = scratch({ '.gitignore': 'dist\n/motionqc-diff' });
    for (const _ of [1, 2]) await folder.run(['init']);
    expect(folder.read('.gitignore').toString()).toBe('dist\n/motionqc-diff\nmotionqc-report/\n.motionqc-cache/\n');
  });

  it('every bundled package has its notice, in the package and in the report’s page', () => {
    const read = (path) => readFileSync(packagePath('dist', path), 'utf8');
    expect(read('THIRD-PARTY-NOTICES.txt')).toMatch(/imurmurhash [\d.]+\s+Licence: MIT[^-]*-+\s+Copyright/);
    expect(read('browser/report-page.js')).toMatch(/uplot [\d.]+\s+The MIT License/);
  });
});
