import { describeChange } from '../../core/judge/changes.js';
import type { ClipReport, FileReport, Finding } from '../../core/judge/report.js';
import { clipsText } from '../../reporters/causes.js';
import { type NotJudged, notJudgedHeading, notSetUpLines, reasonLines } from '../../reporters/not-judged.js';
import { type Entry, linkTo, pictureLink } from './data.js';
import { badge, h } from './dom.js';

/** A clip's findings link to their frame; a file's have none to go to. */
export function findingList(findings: Finding[], entry?: Entry): HTMLElement {
  const item = (finding: Finding): HTMLElement => {
    const { severity, rule, frame, message, hint, fixable, baselined } = finding;
    const causedBy = finding.causedBy === rule ? undefined : finding.causedBy;
    const clips = clipsText(finding, Infinity);
    const content = [
      h(
        'span',
        { class: 'heading' },
        badge(severity, baselined ? 'baseline' : severity),
        h('b', {}, rule),
        frame !== undefined && h('span', { class: 'muted' }, `frame ${frame}`),
        causedBy && h('span', { class: 'muted' }, `caused by ${causedBy}`),
        fixable && h('span', { class: 'tag' }, 'fixable'),
      ),
      h('span', {}, message),
      clips && h('span', { class: 'muted' }, clips),
      !causedBy && h('span', { class: 'muted' }, hint),
    ];
    return h(
      'li',
      { class: causedBy && 'symptom' },
      entry
        ? h('a', { class: 'finding', href: linkTo(entry, finding), 'data-rule': rule }, content)
        : h('div', { class: 'finding' }, content),
    );
  };
  return h('ul', { class: 'findings' }, findings.map(item));
}

export function notJudgedList(summary: NotJudged, open = false): HTMLElement {
  const lines = [...reasonLines(summary), ...notSetUpLines(summary)];
  return h(
    'details',
    { class: 'not-judged', open },
    h('summary', {}, notJudgedHeading(summary)),
    h(
      'ul',
      { class: 'skipped' },
      lines.map((line) => h('li', {}, line)),
    ),
  );
}

export function fileProblems({ error, warnings, findings, changes }: FileReport): HTMLElement {
  const unreadable: Finding[] = error
    ? [{ rule: error.code, severity: 'error', message: error.message, hint: error.hint }]
    : [];
  const notes = warnings.map(({ code, message }): Finding => ({ rule: code, severity: 'info', message, hint: '' }));
  const changed = (changes?.clips ?? []).filter(({ status }) => status !== 'same');
  return h(
    'div',
    {},
    findingList([...unreadable, ...findings, ...notes]),
    changed.map((clip) =>
      h(
        'p',
        {},
        badge('info', 'changed'),
        ` ${clip.name}: ${describeChange(clip)} `,
        pictureLink(clip.sheet, 'old against new'),
      ),
    ),
  );
}

export function inferenceTable(inferences: ClipReport['inferences']): HTMLElement {
  const shown = (value: string | number | string[]): string =>
    typeof value === 'number' ? String(Number(value.toPrecision(3))) : [value].flat().join(', ') || 'none';
  const rows = Object.values(inferences).map(({ value, evidence, setting }) =>
    h(
      'tr',
      {},
      h('th', { scope: 'row' }, h('code', {}, setting)),
      h('td', {}, shown(value)),
      h('td', { class: 'muted' }, evidence),
    ),
  );
  return h(
    'table',
    {},
    h(
      'thead',
      {},
      h(
        'tr',
        {},
        ['Setting', 'Inferred', 'Evidence'].map((title) => h('th', { scope: 'col' }, title)),
      ),
    ),
    h('tbody', {}, rows),
  );
}
