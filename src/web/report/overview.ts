import { count } from '../../core/base/text.js';
import type { FileReport, Finding } from '../../core/judge/report.js';
import { notJudged } from '../../reporters/not-judged.js';
import { type Entry, entries, linkTo, omitted, picture, report, STATUSES, type Status, statusOf } from './data.js';
import { badge, h } from './dom.js';
import { fileProblems, findingList, notJudgedList } from './findings.js';

const LABELS: Record<Status, string> = { fail: 'Failing clips', warning: 'Clips with warnings', pass: 'Clean clips' };

/** Something on the overview that the filters show or hide. */
interface Item {
  element: HTMLElement;
  status: Status;
  rules: string[];
  text: string;
}

function item(element: HTMLElement, status: Status, findings: Finding[], ...names: string[]): Item {
  return {
    element,
    status,
    rules: findings.map(({ rule }) => rule),
    text: [...names, ...findings.flatMap(({ rule, joint }) => [rule, joint])].join(' ').toLowerCase(),
  };
}

function failureRow(entry: Entry): HTMLElement {
  const sheet = picture('sheet', entry);
  return h(
    'article',
    { class: 'failure' },
    h(
      'div',
      {},
      h('h3', {}, h('a', { href: linkTo(entry) }, entry.clip.name)),
      h('p', { class: 'muted' }, entry.file.path),
      findingList(entry.clip.findings, entry),
    ),
    sheet && h('a', { href: linkTo(entry, entry.clip.findings[0]) }, sheet),
  );
}

function card(entry: Entry): HTMLElement {
  const { clip, file, status } = entry;
  return h(
    'a',
    { class: `card ${status}`, href: linkTo(entry), title: `${clip.name}\n${file.path}` },
    picture('thumbnail', entry),
    h(
      'span',
      { class: 'about' },
      h('b', {}, clip.name),
      h('span', { class: 'muted' }, file.path.split('/').at(-1)),
      h('span', { class: 'muted' }, `${clip.duration.toFixed(2)} s · ${clip.inferences.kind?.value ?? ''}`),
      statusOf(file.findings) === 'fail' && h('span', { class: 'rule error' }, 'its file fails'),
      clip.findings
        .filter(({ severity, baselined }) => severity !== 'info' || baselined)
        .slice(0, 3)
        .map(({ rule, severity }) => h('span', { class: `rule ${severity}` }, rule)),
    ),
  );
}

function fileItem(file: FileReport): Item {
  const status = file.error ? 'fail' : statusOf(file.findings);
  const notes =
    file.findings.length + file.warnings.length + Number(Boolean(file.error)) + Number(file.changes?.differs ?? 0);
  const summary = h(
    'summary',
    {},
    badge(file.verdict),
    h('b', {}, file.path),
    h('span', { class: 'muted' }, `${count(file.clips.length, 'clip')} · ${count(notes, 'note')} on the file`),
  );
  return item(
    h('details', { class: 'file', open: status === 'fail' || file.changes?.differs }, summary, fileProblems(file)),
    status,
    file.findings,
    file.path,
  );
}

/** Every clip and file, failures first. It is built once; filters only hide. */
export function createOverview(): HTMLElement {
  const files = report.files.map(fileItem);
  const clips = entries.map((entry) =>
    item(
      entry.status === 'fail' ? failureRow(entry) : card(entry),
      entry.status,
      entry.clip.findings,
      entry.clip.name,
      entry.file.path,
    ),
  );
  const sections = [
    { title: 'Failing files', items: files.filter(({ status }) => status === 'fail'), layout: '' },
    ...STATUSES.map((status) => ({
      title: LABELS[status],
      items: clips.filter((clip) => clip.status === status),
      layout: status === 'fail' ? '' : 'cards',
    })),
    { title: 'Files', items: files.filter(({ status }) => status !== 'fail'), layout: '' },
  ].map((section) => {
    const heading = h('h2');
    return {
      ...section,
      heading,
      element: h(
        'section',
        {},
        heading,
        h(
          'div',
          { class: section.layout },
          section.items.map(({ element }) => element),
        ),
      ),
    };
  });

  const search = h('input', {
    type: 'search',
    id: 'search',
    placeholder: 'Search clips, files, rules and joints  ( / )',
    'aria-label': 'Search',
    oninput: filter,
  });
  const choose = (id: string, label: string, options: [string, string][]): HTMLSelectElement =>
    h(
      'select',
      { id, 'aria-label': label, onchange: filter },
      h('option', { value: '' }, label),
      options.map(([value, text]) => h('option', { value }, text)),
    );
  const status = choose(
    'status',
    'Any result',
    STATUSES.map((value) => [value, LABELS[value]]),
  );
  const rule = choose(
    'rule',
    'Any rule',
    [...new Set([...files, ...clips].flatMap(({ rules }) => rules))].sort().map((id) => [id, id]),
  );
  const nothing = h('p', { class: 'muted', role: 'status' }, 'Nothing matches.');

  function filter(): void {
    const words = search.value.toLowerCase().split(/\s+/);
    const matches = (candidate: Item): boolean =>
      (!status.value || candidate.status === status.value) &&
      (!rule.value || candidate.rules.includes(rule.value)) &&
      words.every((word) => candidate.text.includes(word));
    for (const { title, items, heading, element } of sections) {
      for (const candidate of items) candidate.element.hidden = !matches(candidate);
      const shown = items.filter((candidate) => !candidate.element.hidden).length;
      heading.textContent = `${title} (${shown})`;
      element.hidden = shown === 0;
    }
    nothing.hidden = sections.some(({ element }) => !element.hidden);
  }
  filter();

  const stale =
    report.staleBaseline.length > 0
      ? [
          `${count(report.staleBaseline.length, 'baseline entry', 'baseline entries')} no longer apply; prune with --update-baseline.`,
        ]
      : [];
  const notices = [...report.notices.map(({ message }) => message), ...omitted, ...stale].map((text) =>
    h('p', { class: 'notice' }, text),
  );
  return h(
    'main',
    { id: 'overview' },
    notices,
    notJudgedList(notJudged(report.files)),
    h('div', { class: 'filters', role: 'search' }, search, status, rule),
    sections.map(({ element }) => element),
    nothing,
  );
}
