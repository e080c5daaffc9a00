import { count } from '../../core/base/text.js';
import { baseText, judgedIn } from '../../core/gate/occurrences.js';
import type { Report, SetFindingReport } from '../../core/gate/report.js';
import { changeBlockId } from '../../core/pictures/review-data.js';
import type { Cause } from '../../reporters/causes.js';
import { changeStory } from '../../reporters/change-story.js';
import { hashOf } from './address.js';
import { badge, type Child, h } from './dom.js';
import { setEntries } from './entries.js';
import { findingList } from './findings.js';
import { linkTo, linkToFile } from './links.js';
import { nameOf, partOf } from './sets/status.js';
import type { Source } from './source.js';

/** Of each list, so many are open. */
const MOST_SHOWN = 8;

function list(title: string, tone: string, rows: HTMLElement[]): Child {
  const rest = rows.slice(MOST_SHOWN);
  return (
    rows.length > 0 &&
    h(
      'section',
      {},
      h('h2', { class: tone }, `${title} (${rows.length})`),
      h('div', { class: 'rows' }, rows.slice(0, MOST_SHOWN)),
      rest.length > 0 &&
        h(
          'details',
          { class: 'aside', 'data-key': title },
          h('summary', {}, `${rest.length} more`),
          h('div', { class: 'rows' }, rest),
        ),
    )
  );
}

function linkOf(report: Report, { file: { path, set: name }, clip, copy, finding }: Cause): string {
  const entry = setEntries(report).find(({ set }) => set.name === name && set.source === path);
  const part = entry && partOf(entry.set, finding as SetFindingReport);
  if (entry) return hashOf({ set: entry.id, part: part && nameOf(entry.set, part) });
  const file = report.files.find((own) => own.path === path);
  if (clip) return linkTo({ target: { file: path, clip: clip.name, copy: copy?.toString() }, clip }, finding);
  return file ? linkToFile(file, finding) : '#';
}

/** At the top of a run against a base: what broke, what changed and what was mended, with pictures before and after. */
export function changeReview(source: Source): Child {
  const { report } = source;
  if (!report.against) return false;
  const { broke, doubts, warnings, changed } = changeStory(report);
  const row = (path: string, clip: string | undefined, href: string, content: Child, sheet?: string): HTMLElement => {
    const id = sheet && changeBlockId(path, sheet);
    const picture =
      id &&
      source.has(id) &&
      h('img', { class: 'sheet', alt: 'Before and after', loading: 'lazy', src: source.addressOf(id) });
    const names = h(
      'div',
      { class: 'names' },
      h('h3', {}, h('a', { href }, clip ?? path)),
      clip !== undefined && h('p', { class: 'muted' }, path),
    );
    return h(
      'article',
      { class: `failure ${picture ? 'with-sheet' : ''}` },
      h('div', {}, names, content),
      picture && h('div', { class: 'picture' }, picture),
    );
  };
  const faultRow = (cause: Cause): HTMLElement => {
    const { file, clip, finding } = cause;
    const href = linkOf(report, cause);
    const content = findingList([finding], { linkTo: () => href });
    return row(file.path, clip?.name, href, content, file.set === undefined ? finding.sheet : undefined);
  };
  const edits = changed.flatMap(({ path, edits: own }) =>
    own.map(({ clip, text, sheet }) =>
      row(path, clip, hashOf({ file: path, clip: clip?.split(' → ').at(-1) }), h('p', {}, text), sheet),
    ),
  );
  const mended = judgedIn(report).flatMap(({ path, mended: own = [] }) =>
    own.map(({ clip, rule, message }) =>
      h('li', {}, badge('pass', rule), h('span', {}, `${path}${clip ? `, ${clip}` : ''}: ${message}`)),
    ),
  );
  return h(
    'div',
    { id: 'change' },
    h('p', { class: 'muted' }, `${baseText(report)}.`),
    list('What broke', 'fail', broke.map(faultRow)),
    list('New warnings', 'warning', [...doubts, ...warnings].map(faultRow)),
    list('What changed', 'info', edits),
    mended.length > 0 &&
      h(
        'details',
        { class: 'aside', 'data-key': 'mended' },
        h('summary', {}, `${count(mended.length, 'fault')} mended`),
        h('ul', { class: 'changes' }, mended),
      ),
  );
}
