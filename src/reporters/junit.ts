import { escapeXml } from '../core/base/escape.js';
import { shownFrame } from '../core/base/shown-frame.js';
import { judgedIn, titleOf, totals } from '../core/gate/occurrences.js';
import type { FileReport, Finding, Report } from '../core/gate/report.js';
import { clipsText, statusText } from './causes.js';
import { groupSkips, notJudged, notJudgedSentence } from './not-judged.js';

interface Case {
  name: string;
  findings: Finding[];
  skipped?: FileReport['skipped'];
  error?: FileReport['error'];
  /** Why a state or transition was not played. */
  unplayed?: string;
}

function line(finding: Finding): string {
  const { rule, message, hint, causedBy } = finding;
  const frame = shownFrame(finding);
  const facts = [message, clipsText(finding, Infinity), causedBy && `caused by ${causedBy}`].filter(Boolean).join('; ');
  const status = statusText(finding);
  return escapeXml(
    `${status ? `[${status}] ` : ''}${rule}${frame === undefined ? '' : ` at frame ${frame}`}: ${facts}. ${hint}`,
  );
}

const blocking = ({ findings }: Case): Finding[] => findings.filter(({ severity }) => severity === 'error');

function testCase(suite: string, item: Case): string {
  const errors = blocking(item);
  const unjudged = notJudgedSentence(groupSkips([{ place: '', skipped: item.skipped ?? [] }]));
  const others = [
    ...item.findings.filter((finding) => !errors.includes(finding)).map(line),
    ...(unjudged ? [escapeXml(unjudged)] : []),
  ];
  const body = [
    item.error &&
      `<error type="${escapeXml(item.error.code)}" message="${escapeXml(item.error.message)}">${escapeXml(`${item.error.message} ${item.error.hint}`)}</error>`,
    !item.error &&
      errors.length > 0 &&
      `<failure type="${escapeXml(errors[0].rule)}" message="${escapeXml(errors[0].message)}">${errors.map(line).join('\n')}</failure>`,
    item.unplayed && errors.length === 0 && `<skipped message="${escapeXml(item.unplayed)}"/>`,
    others.length > 0 && `<system-out>${others.join('\n')}</system-out>`,
  ];
  return `    <testcase classname="${escapeXml(suite)}" name="${escapeXml(item.name)}">${body.filter(Boolean).join('')}</testcase>`;
}

function counts(cases: Case[]): string {
  const errors = cases.filter(({ error }) => error).length;
  return `tests="${cases.length}" failures="${cases.filter((item) => !item.error && blocking(item).length > 0).length}" errors="${errors}"`;
}

/** A suite for each file, with a case for each clip and one for the file as a whole; likewise for each state set. */
export function junitReport(report: Report): string {
  const suites = judgedIn(report).map((file) => {
    const { set, error, findings, skipped, clips } = file;
    const seen = new Map<string, number>();
    // CI systems merge cases of one name.
    const cases = clips.map((clip): Case => {
      const copy = seen.set(clip.name, (seen.get(clip.name) ?? 0) + 1).get(clip.name);
      return {
        name: copy === 1 ? clip.name : `${clip.name} (${copy})`,
        findings: clip.findings,
        skipped: clip.skipped,
        unplayed: file.unplayed?.get(clip.name),
      };
    });
    return {
      path: titleOf(file),
      unjudged: notJudged([file]).checks,
      cases: [{ name: set === undefined ? '(file)' : '(set)', findings, skipped, error }, ...cases],
    };
  });
  if (report.summary.warnings > (report.maxWarnings ?? Infinity)) {
    suites.push({
      path: 'motionqc',
      unjudged: 0,
      cases: [
        {
          name: 'max-warnings',
          findings: [
            {
              rule: 'max-warnings',
              severity: 'error',
              message: totals(report),
              hint: 'Mend some, or raise --max-warnings.',
            },
          ],
        },
      ],
    });
  }
  // Jenkins and others fail on a report with no test, as a run in which nothing changed would be.
  if (suites.length === 0)
    suites.push({ path: 'motionqc', unjudged: 0, cases: [{ name: '(no file to check)', findings: [] }] });
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites name="motionqc" ${counts(suites.flatMap(({ cases }) => cases))}>`,
    ...suites.flatMap(({ path, unjudged, cases }) => [
      `  <testsuite name="${escapeXml(path)}" ${counts(cases)}>`,
      `    <properties><property name="not-judged" value="${unjudged}"/></properties>`,
      ...cases.map((item) => testCase(path, item)),
      '  </testsuite>',
    ]),
    '</testsuites>\n',
  ].join('\n');
}
