import { describe, expect, it } from 'vitest';
import { createCharacter } from '../../fixtures/character.js';
import { conclude, failedReport, settle } from '../../src/core/gate/verdict.js';
import { githubAnnotations } from '../../src/reporters/github.js';
import { htmlReport } from '../../src/reporters/html.js';
import { junitReport } from '../../src/reporters/junit.js';
import { markdownReport } from '../../src/reporters/markdown.js';
import { notJudged } from '../../src/reporters/not-judged.js';
import { sarifReport } from '../../src/reporters/sarif.js';
import { terminalReport } from '../../src/reporters/terminal.js';
import { judge } from '../support/helpers.js';

const found = (rule, severity, more = {}) => ({ rule, severity, message: `${rule} says so`, hint: '', ...more });
const clipOf = (name, findings = [], skipped = []) => ({ name, findings, skipped });

function fileOf(path, clips, findings = [], skipped = []) {
  const file = { ...failedReport(path, undefined), clips, findings, skipped };
  settle(file);
  return file;
}

const reportOf = (...files) =>
  conclude({ tool: { name: 'motionqc', version: '1' }, ruleSet: '', rules: [], notices: [], staleBaseline: [], files });

const REPORTERS = Object.entries({
  terminal: terminalReport,
  Markdown: (report) => markdownReport(report).replaceAll('\\', ''),
  JUnit: junitReport,
  SARIF: (report) => JSON.stringify(sarifReport(report)),
  annotations: githubAnnotations,
});
const page = (report) =>
  htmlReport(report, { blocks: [], omitted: [] }, { script: '', style: '' }).replace(/<script.*/s, '');

describe('what was not judged', () => {
  const skips = (reason, ...rules) => rules.map((rule) => ({ rule, reason }));
  const report = reportOf(
    fileOf(
      'hero.glb',
      [
        ...['A', 'B', 'C', 'D'].map((name) => clipOf(name, [], skips('it is no loop', 'seam'))),
        clipOf('E', [], skips('it is airborne', 'floor', 'slide', 'hover')),
      ],
      [],
      skips('no budget was declared', 'budget'),
    ),
  );

  it.each([...REPORTERS, ['the page', page]])('is counted by reason in %s', (_, reporter) => {
    expect(reporter(report)).toMatch(/3 because it is airborne/);
    expect(reporter(report)).toMatch(/7 checks were not judged|"notJudged":7|name="not-judged" value="7"/);
    expect(reporter(report)).not.toContain('no budget');
  });

  it('leads with the reason that silences most rules, and is one line when quiet', () => {
    expect(terminalReport(report).split('\n').slice(0, 4)).toEqual([
      '7 checks were not judged:',
      '  3 because it is airborne (floor, slide, hover; in hero.glb, E)',
      '  4 because it is no loop (seam)',
      '  Not set up: budget',
    ]);
    expect(terminalReport(report, true)).toMatch(/^7 checks were not judged\.\nPASS/);
  });

  it('stays brief however many reasons there are', () => {
    const clips = Array.from({ length: 40 }, (_, at) => clipOf('A', [], skips(`reason ${at}`, 'rule')));
    expect(
      terminalReport(reportOf(fileOf('a.glb', clips)))
        .split('\n')
        .slice(5),
    ).toEqual(['  36 for 36 other reasons, which the report lists', expect.stringContaining('PASS')]);
  });

  it('knows the built-in rules that wait for a setting', async () => {
    expect(notJudged([await judge(createCharacter(['Walk']))]).notSetUp).toEqual(
      expect.arrayContaining(['skeleton-match', 'budget', 'clip-contract']),
    );
  });
});

describe('findings', () => {
  it('that block come first in the terminal, and information is only counted', () => {
    const report = reportOf(
      fileOf('a.glb', [clipOf('Mild', [found('mild', 'warning'), found('aside', 'info')])]),
      fileOf(
        'b.glb',
        [clipOf('Shaky', [found('shaky', 'warning')]), clipOf('Sunk', [found('sunk', 'error')])],
        [found('torn', 'error'), found('odd', 'warning')],
      ),
    );
    const text = terminalReport(report);
    expect(text.match(/\w+(?= says so)/g)).toEqual(['torn', 'sunk', 'odd', 'shaky', 'mild']);
    expect(text).toMatch(/Blocked by torn \(1\), sunk \(1\)\.\n +1 note is in the report/);
  });

  const symptoms = () => [
    found('middle', 'error', { causedBy: 'cause' }),
    found('last', 'warning', { causedBy: 'middle' }),
  ];

  it.each(REPORTERS.filter(([name]) => !/JUnit|SARIF/.test(name)))(
    'are folded under their cause in %s',
    (_, reporter) => {
      const text = reporter(
        reportOf(fileOf('a.glb', [clipOf('A', symptoms()), clipOf('B', symptoms())], [found('cause', 'error')])),
      );
      expect([text.match(/\w+(?= says so)/g), text]).toEqual([
        ['cause'],
        expect.stringContaining('also causes middle, last in 2 clips'),
      ]);
    },
  );

  it('that a rule gives of the file and of each clip are said once', () => {
    const inClip = clipOf('A', [found('torn', 'error', { causedBy: 'torn' })]);
    const text = terminalReport(reportOf(fileOf('a.glb', [inClip], [found('torn', 'error', { clips: ['A', 'B'] })])));
    expect(
      text
        .split('\n')
        .slice(1, 4)
        .map((line) => line.trim()),
    ).toEqual(['error    torn says so  torn', 'clips: A, B', '']);
  });

  it('are not hidden by a cause that a baseline accepts, nor by one another', () => {
    const accepted = found('cause', 'info', { baselined: 'error' });
    const ring = ['a', 'b', 'c'].map((rule, at, all) => found(rule, 'error', { causedBy: all[(at + 1) % 3] }));
    const text = terminalReport(reportOf(fileOf('a.glb', [clipOf('A', [...symptoms(), accepted]), clipOf('B', ring)])));
    expect(text.match(/\w+(?= says so)/g)).toEqual(['middle', 'a', 'b', 'c']);
  });

  it.each(REPORTERS)('about a file show their clips in %s', (_, reporter) => {
    const report = reportOf(fileOf('a.glb', [], [found('whole', 'warning', { clips: ['Walk', 'Run'] })]));
    expect(reporter(report)).toContain('clips: Walk, Run');
  });
});
