import { judgedIn } from '../../core/gate/occurrences.js';
import { notJudged } from '../../reporters/not-judged.js';
import { staleText } from '../../reporters/stale-baseline.js';
import { lastExports } from '../studio/last-export.js';
import { amendPlace, currentPlace, type Filter, type Place } from './address.js';
import { changeReview } from './change-review.js';
import { fill, h } from './dom.js';
import { type Entry, fileEntries, type Listed, matcher, type Status, setEntries } from './entries.js';
import { Filters } from './filters.js';
import { notJudgedList } from './findings.js';
import { dropPictures } from './pictures.js';
import { card, failureRow, fileRow, shortPaths } from './rows.js';
import { playNamedSet, SetRow, unknownList } from './sets/row.js';
import type { Source } from './source.js';

/** Of a list with more items, the browser lays out only what is near the screen. */
const LONG_LIST = 150;

interface Item extends Listed {
  element: HTMLElement;
}

interface Section {
  title: string;
  items: Item[];
  heading: HTMLElement;
  element: HTMLElement;
}

function section(title: string, layout: string, all: Item[], ...statuses: Status[]): Section {
  const items = statuses.flatMap((wanted) => all.filter(({ status }) => status === wanted));
  const heading = h('h2', { class: statuses.at(-1) });
  const list = h(
    'div',
    { class: layout },
    items.map((item) => item.element),
  );
  return { title, items, heading, element: h('section', {}, heading, list) };
}

function sectionsOf(files: Item[], sets: Item[], clips: Item[]): Section[] {
  return [
    section('Failing files', 'files', files, 'fail'),
    section('Failing state sets', 'rows', sets, 'fail'),
    section('Failing clips', 'rows', clips, 'fail'),
    section('Clips whose file fails as a whole', 'cards', clips, 'blocked'),
    section('Passing state sets', 'rows', sets, 'warning', 'pass'),
    section('Clips with warnings', 'cards', clips, 'warning'),
    section('Clean clips', 'cards', clips, 'pass'),
    section('Passing files', 'files', files, 'warning', 'pass'),
  ];
}

function noticesOf({ report, omitted }: Source): HTMLElement[] {
  return [
    ...report.notices.map(({ message }) => message),
    ...omitted,
    ...(report.staleBaseline.length > 0 ? [`${staleText(report.staleBaseline.length)}.`] : []),
  ].map((text) => h('p', { class: 'notice' }, text));
}

/** Every file, state set and clip of a report, failures first. Filters only hide. */
export class Overview {
  readonly element: HTMLElement;
  readonly filters: Filters;
  readonly #top = h('div');
  readonly #unjudged = h('div');
  readonly #list = h('div');
  readonly #nothing = h('p', { class: 'nothing muted', role: 'status' });
  #sections: Section[] = [];
  #sets: SetRow[] = [];

  constructor() {
    this.filters = new Filters(
      (filter) => {
        amendPlace({ ...filter, at: undefined });
        this.#hideOthers(filter);
      },
      () => this.#focus(this.#visible[0]),
    );
    const parts = [this.#top, this.filters.element, this.#unjudged, this.#list, this.#nothing];
    this.element = h('main', { id: 'overview' }, parts);
  }

  fill(source: Source, entries: Entry[]): void {
    const { report } = source;
    const short = shortPaths(report.files.map(({ path }) => path));
    const files = fileEntries(report).map((entry) => ({ ...entry, element: fileRow(entry, source) }));
    const clips = entries.map((entry) => ({
      ...entry,
      element: entry.status === 'fail' ? failureRow(entry, source) : card(entry, source, short.get(entry.file.path)),
    }));
    this.#sets = setEntries(report).map((entry, rank) => new SetRow(entry, source, rank));
    const sets = this.#sets.map(({ entry, element }) => ({ ...entry, element }));
    this.#sections = sectionsOf(files, sets, clips);

    fill(this.#top, lastExports(source), noticesOf(source), changeReview(source));
    fill(this.#unjudged, notJudgedList(notJudged(judgedIn(report))), unknownList(report.unknown ?? [], 'project'));
    dropPictures(this.#list);
    fill(
      this.#list,
      this.#sections.map(({ element }) => element),
    );
    this.#list.classList.toggle('long', clips.length > LONG_LIST);
  }

  /** Takes the filter, the state set and the scroll from the address. */
  follow(): void {
    const place = currentPlace();
    const rules = this.#sections.flatMap(({ items }) => items.flatMap((item) => item.rules));
    this.filters.show(place, rules);
    this.#hideOthers(place);
    const set = playNamedSet(this.#sets);
    this.#scrollTo(place);
    if (set && !place.at) set.element.scrollIntoView({ block: 'nearest' });
  }

  /** The topmost item on the screen and its offset in pixels, which outlast a change in the list above it. */
  get scrolled(): string | undefined {
    const top = this.#visible.find(({ element }) => element.getBoundingClientRect().bottom > 0);
    return top && scrollY > 0 ? `${top.key}.${Math.round(top.element.getBoundingClientRect().top)}` : undefined;
  }

  /** Puts the keyboard on a clip, and brings it on screen if it is wholly off. */
  returnTo({ key }: Listed): void {
    this.#focus(this.#visible.find((item) => item.key === key));
  }

  get #visible(): Item[] {
    return this.#sections.flatMap(({ items }) => items.filter(({ element }) => !element.hidden));
  }

  /** A link to a clip that is not there is answered at the top. */
  #scrollTo({ at = '', clip }: Place): void {
    const [key, offset] = clip === undefined ? at.split('.') : [];
    const top = this.#visible.find((item) => item.key === key)?.element.getBoundingClientRect().top;
    scrollTo(0, top === undefined ? 0 : scrollY + top - (Number(offset) || 0));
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
    this.#nothing.textContent = this.#visible.length > 0 ? '' : 'Nothing matches.';
  }
}
