import { count } from '../../core/base/text.js';
import { judgedIn } from '../../core/judge/occurrences.js';
import { notJudged } from '../../reporters/not-judged.js';
import { amendPlace, currentPlace, type Filter } from './address.js';
import { exportNews } from './changes.js';
import { fill, h } from './dom.js';
import { type Entry, fileEntries, type Listed, matcher, STATUSES, type Status } from './entries.js';
import { Filters } from './filters.js';
import { notJudgedList } from './findings.js';
import { dropPictures } from './pictures.js';
import { card, failureRow, fileRow, shortPaths } from './rows.js';
import { setsPanel } from './sets/panel.js';
import { readBlock, type Source } from './source.js';

const TITLES: Record<Status, string> = {
  fail: 'Failing clips',
  blocked: 'Clips whose file fails as a whole',
  warning: 'Clips with warnings',
  pass: 'Clean clips',
};

interface Item extends Listed {
  element: HTMLElement;
}

interface Section {
  title: string;
  items: Item[];
  heading: HTMLElement;
  element: HTMLElement;
}

function section(title: string, items: Item[], layout?: string): Section {
  const heading = h('h2');
  const element = h(
    'section',
    {},
    heading,
    h(
      'div',
      { class: layout },
      items.map((item) => item.element),
    ),
  );
  return { title, items, heading, element };
}

function noticesOf({ report, omitted }: Source): HTMLElement[] {
  const stale = count(report.staleBaseline.length, 'baseline entry', 'baseline entries');
  return [
    ...report.notices.map(({ message }) => message),
    ...omitted,
    ...(report.staleBaseline.length > 0 ? [`${stale} no longer apply; prune with --update-baseline.`] : []),
  ].map((text) => h('p', { class: 'notice' }, text));
}

/** Every state set, file and clip of a report, failures first. Filters only hide. */
export class Overview {
  readonly element: HTMLElement;
  readonly filters: Filters;
  readonly #top = h('div');
  readonly #sets = h('div');
  readonly #unjudged = h('div');
  readonly #list = h('div');
  readonly #nothing = h('p', { class: 'muted', role: 'status' });
  #sections: Section[] = [];
  #source?: Source;
  /** What the panel of state sets was made from. */
  #setsShown = '';

  constructor() {
    this.filters = new Filters(
      (filter) => {
        amendPlace({ ...filter, at: undefined });
        this.#hideOthers(filter);
      },
      () => this.#focus(this.#visible[0]),
    );
    const parts = [this.#top, this.#sets, this.#unjudged, this.filters.element, this.#list, this.#nothing];
    this.element = h('main', { id: 'overview' }, parts);
  }

  show(source: Source, entries: Entry[]): void {
    const { report, exports } = source;
    const short = shortPaths(report.files.map(({ path }) => path));
    const files = fileEntries(report).map((entry) => ({ ...entry, element: fileRow(entry, source) }));
    const clips = entries.map((entry) => ({
      ...entry,
      element: entry.status === 'fail' ? failureRow(entry, source) : card(entry, source, short.get(entry.file.path)),
    }));
    const having = (items: Item[], wanted: Status): Item[] => items.filter(({ status }) => status === wanted);
    this.#sections = [
      section('Failing files', having(files, 'fail')),
      ...STATUSES.map((status) =>
        section(TITLES[status], having(clips, status), status === 'fail' ? undefined : 'cards'),
      ),
      section('Passing files', [...having(files, 'warning'), ...having(files, 'pass')]),
    ];
    const exported = report.files.find(({ path }) => path === exports[0]?.path);
    fill(this.#top, exported && exportNews(exports[0], exported), noticesOf(source));
    fill(this.#unjudged, notJudgedList(notJudged(judgedIn(report))));
    dropPictures(this.#list);
    fill(
      this.#list,
      this.#sections.map(({ element }) => element),
    );
    this.#showSets(source);
    this.filter(currentPlace());
  }

  filter(filter: Filter): void {
    this.filters.show(
      filter,
      this.#sections.flatMap(({ items }) => items.flatMap(({ rules }) => rules)),
    );
    this.#hideOthers(filter);
  }

  /** The topmost item on the screen and its offset in pixels, which outlast a change in the list above it. */
  get scrolled(): string | undefined {
    const top = this.#visible.find(({ element }) => element.getBoundingClientRect().bottom > 0);
    return top && scrollY > 0 ? `${top.key}.${Math.round(top.element.getBoundingClientRect().top)}` : undefined;
  }

  scrollBackTo(at = ''): void {
    const [key, offset] = at.split('.');
    const top = this.#visible.find((item) => item.key === key)?.element.getBoundingClientRect().top;
    scrollTo(0, top === undefined ? 0 : scrollY + top - (Number(offset) || 0));
  }

  /** Puts the keyboard on a clip, and brings it on screen if it is wholly off. */
  returnTo({ key }: Listed): void {
    this.#focus(this.#visible.find((item) => item.key === key));
  }

  get #visible(): Item[] {
    return this.#sections.flatMap(({ items }) => items.filter(({ element }) => !element.hidden));
  }

  #focus(item: Item | undefined): void {
    if (!item) return;
    const { top, bottom } = item.element.getBoundingClientRect();
    if (bottom < 0 || top > innerHeight) item.element.scrollIntoView({ block: 'center' });
    const control = item.element.querySelector<HTMLElement>('summary, h3 a') ?? item.element;
    // A plain line about a file is no control, yet Tab should go on from it.
    if (!control.matches('a, summary')) control.tabIndex = -1;
    control.focus({ preventScroll: true });
  }

  #hideOthers(filter: Filter): void {
    const matches = matcher(filter);
    for (const { title, items, heading, element } of this.#sections) {
      for (const item of items) item.element.hidden = !matches(item);
      const shown = items.filter((item) => !item.element.hidden).length;
      heading.textContent = `${title} (${shown < items.length ? `${shown} of ` : ''}${items.length})`;
      element.hidden = shown === 0;
    }
    this.#nothing.textContent = this.#visible.length > 0 ? '' : 'No file or clip matches.';
  }

  #showSets(source: Source): void {
    const { report, exports } = source;
    const shown = JSON.stringify([report.sets, report.unknown, exports[0]?.time]);
    // The panel reads its blocks when it is asked to play, which may be after a later report has come.
    this.#source = source;
    if (shown === this.#setsShown) return;
    this.#setsShown = shown;
    this.#sets.firstElementChild?.dispatchEvent(new Event('dispose'));
    fill(
      this.#sets,
      setsPanel(report, (id) => readBlock(this.#source ?? source, id)),
    );
  }
}
