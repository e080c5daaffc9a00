import { totals } from '../../core/gate/occurrences.js';
import { amendPlace, currentPlace, followAddress, followKeys, frameOf, isAt, type Target } from './address.js';
import { neighboursOf } from './clip-layout.js';
import { ClipView } from './clip-view.js';
import { h } from './dom.js';
import { clipEntries, type Entry, matching } from './entries.js';
import { createHeader, type Headline } from './header.js';
import { keepingState } from './keep-state.js';
import { missingAt } from './links.js';
import { Overview } from './overview.js';
import type { Source } from './source.js';

/** Milliseconds for which the list must rest before its place goes into the address. */
const SCROLL_REST = 150;

/** A report as a list and a view of one clip, steered by the address. A later report takes its place in both. */
export class ReportApp {
  readonly #root = document.getElementById('app') as HTMLElement;
  readonly #setHeadline: (headline: Headline) => void;
  readonly #overview = new Overview(() => this.#route());
  readonly #missing = h('p', { class: 'notice', id: 'missing', role: 'alert', hidden: true });
  readonly #go: (target: Target) => void;
  #source?: Source;
  #entries: Entry[] = [];
  /** A list that is out of sight is brought up to date only when it is next shown. */
  #isListStale = false;
  #view?: ClipView;

  /** `tools` go into the header. */
  constructor(...tools: HTMLElement[]) {
    this.#setHeadline = createHeader(...tools);
    this.#root.replaceChildren(this.#missing, this.#overview.element);
    this.#go = followAddress(
      () => this.#route(),
      () => this.#noteScroll(),
    );
    followKeys((event) => this.#press(event));
    addEventListener('redraw', () => this.#source && this.show(this.#source));
    let resting = 0;
    addEventListener('scroll', () => {
      clearTimeout(resting);
      resting = window.setTimeout(() => this.#noteScroll(), SCROLL_REST);
    });
  }

  show(source: Source): void {
    const { report } = source;
    if (this.#source) this.#noteScroll();
    this.#source = source;
    this.#entries = clipEntries(report);
    this.#isListStale = true;
    this.#root.hidden = false;
    this.#setHeadline({
      badge: { text: report.verdict.toUpperCase(), tone: report.verdict },
      title: totals(report),
      note: `motionqc ${report.tool.version} · ${source.config ? `${source.config}, over ` : ''}${report.ruleSet}`,
    });
    keepingState(this.#root, () => this.#route(true));
  }

  /** For a live page that has no report yet. */
  showNothing(headline: Headline): void {
    this.#source = undefined;
    this.#closeView();
    this.#root.hidden = true;
    this.#setHeadline(headline);
  }

  /** With `isUpdate` it is the report that changed, and not the address. */
  #route(isUpdate = false): void {
    if (!this.#source) return;
    const place = currentPlace();
    const entry = this.#entries.find(({ target }) => isAt(place, target));
    // A finding that a new export has mended is no broken link.
    const isMended = isUpdate && entry !== undefined && entry.key === this.#view?.entry.key;
    const missing = isMended ? undefined : missingAt(place, this.#source.report, this.#entries);
    Object.assign(this.#missing, { hidden: !missing, textContent: missing });
    if (entry) this.#showClip(entry, this.#source, isUpdate);
    else this.#showList(this.#source, isUpdate, missing !== undefined);
  }

  #showClip(entry: Entry, source: Source, isUpdate: boolean): void {
    const place = currentPlace();
    const kept = this.#view?.entry.key === entry.key ? this.#view : undefined;
    if (!kept) this.#closeView();
    const view = kept ?? new ClipView(entry, source, this.#go);
    this.#view = view;
    view.layout.setNeighbours(neighboursOf(this.#entries, entry, matching(this.#entries, place).flat()));
    if (kept && isUpdate) {
      view.update(entry, source);
      return;
    }
    if (!kept) {
      this.#overview.element.hidden = true;
      this.#root.append(view.layout.element);
      view.layout.enter();
    }
    view.showFinding(place.finding, frameOf(place));
  }

  #showList(source: Source, isUpdate: boolean, isMissing: boolean): void {
    const left = this.#view?.entry;
    this.#closeView();
    this.#overview.element.hidden = false;
    if (this.#isListStale) this.#overview.fill(source, this.#entries);
    this.#isListStale = false;
    this.#overview.follow(isMissing);
    if (left && !isUpdate && !isMissing && !currentPlace().file) this.#overview.returnTo(left);
  }

  #closeView(): void {
    this.#view?.layout.close();
    this.#view = undefined;
  }

  #noteScroll(): void {
    if (!this.#source || this.#view) return;
    const at = this.#overview.scrolled;
    if (at !== currentPlace().at) amendPlace({ at });
  }

  #press(event: KeyboardEvent): boolean {
    if (this.#view) return this.#view.layout.press(event);
    if (event.key === '/') this.#overview.filters.search.focus();
    return event.key === '/';
  }
}
