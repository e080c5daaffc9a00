import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import Ajv from 'ajv';
import { XMLParser, XMLValidator } from 'fast-xml-parser';
import { describe, expect, it } from 'vitest';
import { createCharacter } from '../../fixtures/character.js';
import { distinctFileNames } from '../../src/core/base/escape.js';
import { BUILT_IN_RULES } from '../../src/core/config/rules.js';
import { conclude, failedReport } from '../../src/core/gate/verdict.js';
import { packagePath } from '../../src/node/package.js';
import { Attachments } from '../../src/reporters/attachments.js';
import { githubAnnotations } from '../../src/reporters/github.js';
import { htmlReport } from '../../src/reporters/html.js';
import { junitReport } from '../../src/reporters/junit.js';
import { markdownReport } from '../../src/reporters/markdown.js';
import { sarifReport } from '../../src/reporters/sarif.js';
import { terminalReport } from '../../src/reporters/terminal.js';
import { judge } from '../support/helpers.js';

const NASTY = '::error::x\n<img src=x onerror=1>|[a](b) @team `c` 100% ]]>\u0001\u001b[2J';
const reportOf = (files) =>
  JSON.parse(
    JSON.stringify(
      conclude({
        tool: { name: 'motionqc', version: '1.0.0' },
        ruleSet: 'recommended',
        rules: BUILT_IN_RULES.map(({ id, summary }) => ({ id, summary })),
        notices: [],
        staleBaseline: [],
        files,
      }),
    ),
  );

async function sample(frame = 12) {
  const glitch = { act: 'Idle', name: NASTY, defect: 'limbSpin', amount: 70, frame };
  const file = await judge(
    createCharacter([glitch, glitch, { act: 'Walk', defect: 'negatedKeys' }, 'Wave']),
    {},
    'a,b: c.glb',
  );
  return reportOf([
    file,
    failedReport('empty.glb', { code: 'FILE_EMPTY', message: 'The file is empty.', hint: 'Export it.' }),
  ]);
}

describe('reporters', () => {
  it('report.json and the example match the schema', async () => {
    const read = (path) => JSON.parse(readFileSync(packagePath(path), 'utf8'));
    const valid = new Ajv({ strict: false }).compile(read('reports/report.schema.json'));
    const report = await sample();
    expect([valid(report), valid(read('reports/example/report.json')), valid({ ...report, verdict: 'maybe' })]).toEqual(
      [true, true, false],
    );
  });

  it('SARIF is valid 2.1.0, with fingerprints that are distinct and outlast a new export', async () => {
    const schema = createRequire(import.meta.url)('@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json');
    const valid = new Ajv({
      strict: false,
      validateSchema: false,
      validateFormats: false,
      unicodeRegExp: false,
    }).compile({ ...schema, $schema: undefined, id: undefined });
    const [first, second] = [await sample(), await sample(20)].map((report) =>
      JSON.parse(JSON.stringify(sarifReport(report))),
    );
    expect([valid(first), valid.errors]).toEqual([true, null]);
    expect(valid({ ...first, runs: [{ results: [] }] })).toBe(false);
    const prints = ({ runs }) =>
      runs[0].results.map(({ partialFingerprints }) => partialFingerprints['motionqc/v1']).sort();
    expect(new Set(prints(first)).size).toBe(first.runs[0].results.length);
    expect(prints(second)).toEqual(prints(first));
  });

  it('JUnit is well-formed, with a case for each clip', async () => {
    const xml = junitReport(await sample());
    expect(XMLValidator.validate(xml)).toBe(true);
    const { testsuites } = new XMLParser({
      ignoreAttributes: false,
      attributeNamePrefix: '',
      htmlEntities: true,
    }).parse(xml);
    expect(testsuites).toMatchObject({ tests: '6', failures: '2', errors: '1' });
    expect(testsuites.testsuite[0].testcase[2].name).toMatch(/^::error::x <img src=x onerror=1>.* \(2\)$/);
  });

  it('Markdown keeps names as text, and links pictures', async () => {
    const report = await sample();
    Object.assign(report.files[0].clips[0], { sheet: 'sheets/a/b.png', preview: 'sheets/a/b.gif' });
    const text = markdownReport(report, 'https://ci.invalid/run/7');
    expect(text).not.toMatch(/<img|\[a\]|@team|`c`/);
    expect(
      new Set(
        text
          .split('\n')
          .filter((line) => line.startsWith('|'))
          .map((line) => line.split('|').length),
      ),
    ).toEqual(new Set([7]));
    expect(text).toContain('(https://ci.invalid/run/7/sheets/a/b.gif)](https://ci.invalid/run/7/sheets/a/b.png)');
  });

  it('Markdown stays under 60,000 characters and annotations at ten a level, worst first, however large the run', async () => {
    const [file] = (await sample()).files;
    const scaled = (at) => ({
      ...file,
      path: `${'<'.repeat(200)}${at}.glb`,
      clips: file.clips.map((clip) => ({
        ...clip,
        findings: clip.findings.map((finding) => ({ ...finding, value: finding.value + at })),
      })),
    });
    const report = reportOf(Array.from({ length: 2000 }, (_, at) => scaled(at)));
    const text = markdownReport(report, 'https://ci.invalid');
    expect([
      text.length < 60_000,
      /…and [\d,]+ more findings/.test(text),
      text.trimEnd().endsWith('</details>'),
    ]).toEqual([true, true, true]);
    const errors = githubAnnotations(report)
      .split('\n')
      .filter((line) => line.startsWith('::error'));
    expect([errors.length, errors[0].includes('1999.glb')]).toEqual([10, true]);
  });

  it('no name can start a workflow command or move the cursor', async () => {
    const report = await sample();
    const lines = githubAnnotations(report).split('\n');
    expect(
      lines.every((line) => /^::(error|warning) file=(a%2Cb%3A c|empty)\.glb,title=motionqc [\w-]+::/.test(line)),
    ).toBe(true);
    expect(lines.join()).toContain('100%25');
    expect(terminalReport(report)).not.toMatch(/^\s*::/m);
    expect(terminalReport(report)).not.toContain('\u001b[2J');
  });

  it('the page says without its script what was not judged of a state set', () => {
    const skipped = [{ rule: 'transition-pop', reason: 'its clip is missing' }];
    const set = { name: 'hero', source: 'a.json', verdict: 'pass', states: [], transitions: [], findings: [], skipped };
    const page = htmlReport({ ...reportOf([]), sets: [set] }, { blocks: [], omitted: [] }, { script: '', style: '' });
    expect(page).toContain('1 check was not judged: 1 because its clip is missing');
  });

  it('sheet names are safe and distinct', () => {
    expect(distinctFileNames(['../../x', 'Walk', 'walk', 'Walk-2', 'CON', '', 'Rig|Åkte'])).toEqual([
      'x',
      'Walk',
      'walk-2',
      'Walk-2-2',
      '_CON',
      '_',
      'Rig_Åkte',
    ]);
  });

  it('the page keeps what failing clips need when it is full, and says what it left out', () => {
    const attachments = new Attachments(0.00025);
    for (const [id, failing] of [
      ['model-a', false],
      ['model-b', true],
      ['sheet-c', false],
      ['thumbnail-d', false],
    ])
      attachments.add({ id, failing, data: 'A'.repeat(100) });
    const { blocks, omitted } = attachments.finish();
    expect([blocks.map(({ id }) => id), omitted]).toEqual([
      ['model-b', 'thumbnail-d'],
      [expect.stringContaining('1 model, 1 contact sheet')],
    ]);
  });
});
