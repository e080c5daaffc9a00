import { escapeXml } from '../core/base/escape.js';
import { totals } from '../core/judge/occurrences.js';
import type { FileReport, Finding, Report } from '../core/judge/report.js';

interface Case {
  name: string;
  findings: Finding[];
  error?: FileReport['error'];
}

const line = ({ rule, frame, message, hint }: Finding): string =>
  escapeXml(`${rule}${frame === undefined ? '' : ` at frame ${frame}`}: ${message}. ${hint}`);
const blocking = ({ findings }: Case): Finding[] => findings.filter(({ severity }) => severity === 'error');

function testCase(suite: string, item: Case): string {
  const errors = blocking(item);
  const others = item.findings.filter((finding) => !errors.includes(finding));
  const body = [
    item.error &&
      `<error type="${escapeXml(item.error.code)}" message="${escapeXml(item.error.message)}">${escapeXml(item.error.hint)}</error>`,
    !item.error &&
      errors.length > 0 &&
      `<failure type="${escapeXml(errors[0].rule)}" message="${escapeXml(errors[0].message)}">${errors.map(line).join('\n')}</failure>`,
    others.length > 0 && `<system-out>${others.map(line).join('\n')}</system-out>`,
  ];
  return `    <testcase classname="${escapeXml(suite)}" name="${escapeXml(item.name)}">${body.filter(Boolean).join('')}</testcase>`;
}

function counts(cases: Case[]): string {
  const errors = cases.filter(({ error }) => error).length;
  return `tests="${cases.length}" failures="${cases.filter((item) => !item.error && blocking(item).length > 0).length}" errors="${errors}"`;
}

/** A suite for each file, with a case for each clip and one for the file as a whole. */
export function junitReport(report: Report): string {
  const suites = report.files.map(({ path, error, findings, clips }) => {
    const seen = new Map<string, number>();
    // CI systems merge cases of one name.
    const cases = clips.map((clip): Case => {
      const copy = seen.set(clip.name, (seen.get(clip.name) ?? 0) + 1).get(clip.name);
      return { name: copy === 1 ? clip.name : `${clip.name} (${copy})`, findings: clip.findings };
    });
    return { path, cases: [{ name: '(file)', findings, error }, ...cases] };
  });
  if (report.summary.warnings > (report.maxWarnings ?? Infinity)) {
    suites.push({
      path: 'motionqc',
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
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites name="motionqc" ${counts(suites.flatMap(({ cases }) => cases))}>`,
    ...suites.flatMap(({ path, cases }) => [
      `  <testsuite name="${escapeXml(path)}" ${counts(cases)}>`,
      ...cases.map((item) => testCase(path, item)),
      '  </testsuite>',
    ]),
    '</testsuites>\n',
  ].join('\n');
}
