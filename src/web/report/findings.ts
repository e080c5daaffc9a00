import { shownFrame } from '../../core/base/shown-frame.js';
import type { ClipReport, Finding } from '../../core/gate/report.js';
import { clipsText, statusText, waivedText } from '../../reporters/causes.js';
import { type NotJudged, notJudgedHeading, notSetUpLines, reasonLines } from '../../reporters/not-judged.js';
import { badge, type Child, h } from './dom.js';

interface Extras {
  /** A clip's findings link to their frame; a file's have none to go to. */
  linkTo?(finding: Finding): string;
  actionsFor?(finding: Finding): Child;
}

export function findingList(findings: Finding[], { linkTo, actionsFor }: Extras = {}): HTMLElement {
  const item = (finding: Finding): HTMLElement => {
    const { severity, rule, code, frame, message, hint, fixable, baselined, waived } = finding;
    const causedBy = finding.causedBy === rule ? undefined : finding.causedBy;
    const clips = clipsText(finding, Infinity);
    const content = [
      h(
        'span',
        { class: 'heading' },
        badge(severity, baselined ? 'baseline' : severity),
        h('b', {}, rule),
        finding.status && h('span', { class: 'tag' }, statusText(finding)),
        code && h('code', { class: 'muted' }, code),
        frame !== undefined && h('span', { class: 'muted' }, `frame ${shownFrame(finding)}`),
        causedBy && h('span', { class: 'muted' }, `caused by ${causedBy}`),
        fixable && h('span', { class: 'tag' }, 'fixable'),
      ),
      h('span', {}, message),
      clips && h('span', { class: 'muted' }, clips),
      waived && h('span', { class: 'muted waived' }, waivedText(finding)),
      !causedBy && hint && h('span', { class: 'muted' }, hint),
    ];
    return h(
      'li',
      { class: causedBy && 'symptom' },
      linkTo
        ? h('a', { class: 'finding', href: linkTo(finding), 'data-rule': rule }, content)
        : h('div', { class: 'finding' }, content),
      actionsFor?.(finding),
    );
  };
  return h('ul', { class: 'findings' }, findings.map(item));
}

export function notJudgedList(summary: NotJudged): HTMLElement {
  const lines = [...reasonLines(summary), ...notSetUpLines(summary)];
  return h(
    'details',
    { class: 'aside not-judged', 'data-key': 'not-judged' },
    h('summary', {}, summary.checks > 0 ? notJudgedHeading(summary) : 'Every check that is set up was judged'),
    h(
      'ul',
      {},
      lines.map((line) => h('li', {}, line)),
    ),
  );
}

export function inferenceTable(inferences: ClipReport['inferences']): HTMLElement {
  const shown = (value: string | number | string[]): string =>
    typeof value === 'number' ? String(Number(value.toPrecision(3))) : [value].flat().join(', ') || 'none';
  const rows = Object.values(inferences).map(({ value, evidence, setting, confidence, source }) =>
    h(
      'tr',
      {},
      h('th', { scope: 'row' }, h('code', {}, setting)),
      h('td', {}, shown(value)),
      h('td', {}, confidence === undefined ? '' : `${Math.round(100 * confidence)}%, ${source}`),
      h('td', { class: 'muted' }, evidence),
    ),
  );
  const titles = ['Setting', 'Inferred', 'Confidence', 'Evidence'].map((title) => h('th', { scope: 'col' }, title));
  return h('table', {}, h('thead', {}, h('tr', {}, titles)), h('tbody', {}, rows));
}
