import { shownFrame } from '../../core/base/shown-frame.js';
import { count } from '../../core/base/text.js';
import type { ClipReport, Finding } from '../../core/gate/report.js';
import { clipsText, statusText, waivedText } from '../../reporters/causes.js';
import { type NotJudged, notJudgedHeading, notSetUpLines, reasonLines } from '../../reporters/not-judged.js';
import { badge, type Child, h } from './dom.js';
import { isNote, knownAs } from './entries.js';

interface Extras {
  linkTo?(finding: Finding): string;
  actionsFor?(finding: Finding): Child;
}

/** All that is said of a finding. `place` goes into its heading. */
export function findingText(finding: Finding, place?: Child): Child {
  const { severity, rule, code, frame, message, hint, fixable, waived } = finding;
  const causedBy = finding.causedBy === rule ? undefined : finding.causedBy;
  const known = knownAs(finding);
  const clips = clipsText(finding, Infinity);
  const tags = new Set([statusText(finding), known?.by, waived?.id === 'unsure' && 'unsure', fixable && 'fixable']);
  return [
    h(
      'span',
      { class: 'heading' },
      known ? badge('muted', `known ${known.severity}`) : badge(severity),
      h('b', {}, rule),
      code && h('code', { class: 'muted' }, code),
      frame !== undefined && h('span', { class: 'muted' }, `frame ${shownFrame(finding)}`),
      place,
      causedBy && h('span', { class: 'muted' }, `caused by ${causedBy}`),
      [...tags].map((tag) => tag && h('span', { class: 'tag' }, tag)),
    ),
    h('span', {}, message),
    clips && h('span', { class: 'muted' }, clips),
    waived && waived.id !== 'existing' && h('span', { class: 'muted waived' }, waivedText(finding)),
    !causedBy && hint && h('span', { class: 'muted' }, hint),
  ];
}

export function findingList(findings: Finding[], { linkTo, actionsFor }: Extras = {}): HTMLElement {
  const item = (finding: Finding, at: number): HTMLElement => {
    const { rule, causedBy } = finding;
    // It is set in under its cause, or under another symptom of that.
    const isUnderCause = causedBy !== rule && [findings[at - 1]?.rule, findings[at - 1]?.causedBy].includes(causedBy);
    return h(
      'li',
      { class: causedBy && isUnderCause && 'symptom' },
      linkTo
        ? h('a', { class: 'finding', href: linkTo(finding), 'data-rule': rule }, findingText(finding))
        : h('div', { class: 'finding' }, findingText(finding)),
      actionsFor?.(finding),
    );
  };
  return h('ul', { class: 'findings' }, findings.map(item));
}

/** For the list, where notes would push the failures out of sight: they are folded away. `key` names the fold. */
export function foldedFindings(findings: Finding[], key: string, extras: Extras): Child {
  const [notes, rest] = [findings.filter(isNote), findings.filter((finding) => !isNote(finding))];
  return [
    rest.length > 0 && findingList(rest, extras),
    notes.length > 0 &&
      h(
        'details',
        { class: 'notes', 'data-key': `notes ${key}` },
        h(
          'summary',
          { class: 'muted' },
          `${count(notes.length, 'note')}: ${[...new Set(notes.map(({ rule }) => rule))].join(', ')}`,
        ),
        findingList(notes, extras),
      ),
  ];
}

/** Marks the links to a finding, and returns the first. */
export function markCurrent(within: Element, href: string | undefined): HTMLElement | undefined {
  const links = [...within.querySelectorAll<HTMLElement>('a.finding')];
  for (const link of links) link.ariaCurrent = String(link.getAttribute('href') === href);
  return links.find((link) => link.ariaCurrent === 'true');
}

export function notJudgedList(summary: NotJudged): HTMLElement | undefined {
  const lines = [...reasonLines(summary), ...notSetUpLines(summary)];
  if (lines.length === 0) return undefined;
  return h(
    'details',
    { class: 'aside not-judged', 'data-key': 'not-judged' },
    h(
      'summary',
      {},
      summary.checks > 0
        ? notJudgedHeading(summary)
        : `${count(summary.notSetUp.length, 'rule is', 'rules are')} not set up`,
    ),
    h(
      'ul',
      {},
      lines.map((line) => h('li', {}, line)),
    ),
  );
}

/** `valueCell` may show a value otherwise than as its text. */
export function inferenceTable(
  inferences: ClipReport['inferences'],
  valueCell = (_: ClipReport['inferences'][string], text: string): Child => text,
): HTMLElement {
  const shown = (value: string | number | string[]): string =>
    typeof value === 'number' ? String(Number(value.toPrecision(3))) : [value].flat().join(', ') || 'none';
  const rows = Object.entries(inferences).map(([key, { value, evidence, setting, confidence, source }]) =>
    h(
      'tr',
      {},
      h('th', { scope: 'row' }, h('code', {}, setting)),
      h('td', {}, valueCell(inferences[key], shown(value))),
      h('td', {}, confidence === undefined ? '' : `${Math.round(100 * confidence)}%, ${source}`),
      h('td', { class: 'muted' }, evidence),
    ),
  );
  const titles = ['Setting', 'Inferred', 'Confidence', 'Evidence'].map((title) => h('th', { scope: 'col' }, title));
  return h('table', {}, h('thead', {}, h('tr', {}, titles)), h('tbody', {}, rows));
}
