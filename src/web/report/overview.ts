import { judgedIn } from '../../core/gate/occurrences.js';
import type { FileReport } from '../../core/gate/report.js';
import { pathKey } from '../../core/pictures/review-data.js';
import { notJudged } from '../../reporters/not-judged.js';
import { staleText } from '../../reporters/stale-baseline.js';
import { lastExports } from '../studio/last-export.js';
import { currentPlace, hashOf, type Place } from './address.js';
import { changeReview } from './change-review.js';
import { fill, h } from './dom.js';
import { type Entry, fileEntries, type Listed, setEntries } from './entries.js';
import { Filters } from './filters.js';
import { markCurrent, notJudgedList } from './findings.js';
import { findingNamed, linkToFile } from './links.js';
import { dropPictures } from './pictures.js';
import { card, failureRow, fileRow, shortPaths } from './rows.js';
import { ScrollAnchor } from './scroll-anchor.js';
import { type Item, Sections } from './sections.js';
import { playNamedSet, SetRow, unknownList, unplayedList } from './sets/row.js';
import type { Source } from './source.js';

/** Of a list with more items, the browser lays out only what is near the screen. */
const LONG_LIST = 150;

/** Pixels from the top of the window, under the filters, at which a row that is linked to stands. */
const UNDER_FILTERS = 72;

function noticesOf({ report, omitted }: Source): HTMLElement[] {
  return [
    ...report.notices.map(({ message }) => message),
    ...omitted,
    ...(report.staleBaseline.length > 0 ? [`${staleText(report.staleBaseline.length)}.`] : []),
  ].map((text) => h('p', { class: 'notice' }, text));
}

/** Every file, state set and clip of a report, failures first. */
export class Overview {
  readonly element: HTMLElement;
  readonly filters: Filters;
  readonly #top = h('div');
  readonly #unjudged = h('div');
  readonly #review = h('div');
  readonly #sections = new Sections();
  readonly #nothing = h('p', { class: 'nothing muted', role: 'status' });
  readonly #anchor: ScrollAnchor;
  #files: FileReport[] = [];
  #sets: SetRow[] = [];

  /** `route` is called when a filter has changed the address. */
  constructor(route: () => void) {
    this.filters = new Filters(
      (filter) => {
        const { set, part } = currentPlace();
        history.replaceState(null, '', hashOf({ ...filter, set, part }));
        route();
        scrollTo(0, 0);
      },
      () => this.#focus(this.#sections.shown[0]),
    );
    const parts = [
      this.#top,
      this.filters.element,
      this.#unjudged,
      this.#review,
      this.#sections.element,
      this.#nothing,
    ];
    this.element = h('main', { id: 'overview' }, parts);
    this.#anchor = new ScrollAnchor(this.element);
  }

  fill(source: Source, entries: Entry[]): void {
    const { report } = source;
    const short = shortPaths(report.files.map(({ path }) => path));
    const files = fileEntries(report).map(
      (entry): Item => ({ ...entry, kind: 'file', element: fileRow(entry, source) }),
    );
    const clips = entries.map(
      (entry): Item => ({
        ...entry,
        kind: 'clip',
        element: entry.status === 'fail' ? failureRow(entry, source) : card(entry, source, short.get(entry.file.path)),
      }),
    );
    this.#files = report.files;
    this.#sets = setEntries(report).map((entry, rank) => new SetRow(entry, source, rank));
    const sets = this.#sets.map(({ entry, element }): Item => ({ ...entry, kind: 'set', element }));
    for (const { element } of this.#sections.items) dropPictures(element);
    this.#sections.items = [...files, ...sets, ...clips];

    fill(this.#top, lastExports(source), noticesOf(source));
    fill(
      this.#unjudged,
      notJudgedList(notJudged(judgedIn(report))),
      unplayedList(this.#sets.map(({ entry }) => entry)),
      unknownList(report.unknown ?? [], 'project'),
    );
    fill(this.#review, changeReview(source));
    this.#sections.element.classList.toggle('long', clips.length > LONG_LIST);
  }

  /** Takes the filter, the state set and the scroll from the address. A link to what is missing is answered at the top. */
  follow(isMissing: boolean): void {
    const place = currentPlace();
    this.filters.show(
      place,
      this.#sections.items.flatMap(({ rules }) => rules),
    );
    this.#sections.show(place);
    this.#review.hidden = Boolean(place.q || place.status || place.rule);
    this.#nothing.textContent = this.#sections.shown.length > 0 || !this.#review.hidden ? '' : 'Nothing matches.';
    const set = playNamedSet(this.#sets);
    const linked = this.#openFile(place) ?? (this.#review.hidden ? undefined : set?.element);
    const [key, offset] = place.at?.split('.') ?? [];
    const kept = this.#sections.reveal((item) => item.key === key)?.element;
    const element = isMissing ? undefined : (kept ?? linked);
    this.#anchor.release();
    if (element) this.#anchor.hold(element, kept ? Number(offset) || 0 : UNDER_FILTERS);
    else scrollTo(0, 0);
  }

  /** The topmost item on the screen and its offset in pixels, which outlast a change in the list above it. */
  get scrolled(): string | undefined {
    const top = this.#sections.shown.find(({ element }) => element.getBoundingClientRect().bottom > 0);
    return top && scrollY > 0 ? `${top.key}.${Math.round(top.element.getBoundingClientRect().top)}` : undefined;
  }

  /** Puts the keyboard on a clip, and brings it on screen if it is wholly off. */
  returnTo({ key }: Listed): void {
    this.#focus(this.#sections.shown.find((item) => item.key === key));
  }

  /** Marks the file that the address names, and its finding. Returns its row. */
  #openFile({ file: path, clip, finding: name }: Place): HTMLElement | undefined {
    const file = clip === undefined ? this.#files.find((own) => own.path === path) : undefined;
    const row = file && this.#sections.reveal(({ key }) => key === pathKey(file.path))?.element;
    const finding = file && findingNamed(name, file);
    this.element.querySelector('.file.current')?.classList.remove('current');
    row?.classList.add('current');
    const link = markCurrent(this.#sections.element, finding && linkToFile(file, finding));
    link?.closest('details')?.setAttribute('open', '');
    return row;
  }

  #focus(item: Item | undefined): void {
    if (!item) return;
    const { top, bottom } = item.element.getBoundingClientRect();
    if (bottom < 0 || top > innerHeight) this.#anchor.hold(item.element, innerHeight / 3);
    const control = item.element.querySelector<HTMLElement>('summary, a') ?? item.element;
    // A plain line about a file is no control, yet Tab should go on from it.
    if (!control.matches('a, summary')) control.tabIndex = -1;
    control.focus({ preventScroll: true });
  }
}
