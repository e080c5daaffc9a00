import type { Filter } from './address.js';
import { fill, h } from './dom.js';
import { type Listed, matching, type Status } from './entries.js';

export interface Item extends Listed {
  kind: 'file' | 'clip' | 'set';
  element: HTMLElement;
}

interface Section {
  title: string;
  kind: Item['kind'];
  statuses: Status[];
  /** So many are shown until the reader asks for the rest. */
  most?: number;
}

/** Failing files come first, since they cause much else. They are cut short, so that the failing clips are near. */
const SECTIONS: Section[] = [
  { title: 'Failing files', kind: 'file', statuses: ['fail'], most: 3 },
  { title: 'Failing clips', kind: 'clip', statuses: ['fail'] },
  { title: 'Failing state sets', kind: 'set', statuses: ['fail'] },
  { title: 'Clips whose file fails as a whole', kind: 'clip', statuses: ['blocked'] },
  { title: 'Clips with warnings', kind: 'clip', statuses: ['warning'] },
  { title: 'Passing state sets', kind: 'set', statuses: ['warning', 'known', 'pass'] },
  { title: 'State sets that were not judged', kind: 'set', statuses: ['unknown'] },
  { title: 'Clips with known faults', kind: 'clip', statuses: ['known'] },
  { title: 'Clean clips', kind: 'clip', statuses: ['pass'] },
  { title: 'Passing files', kind: 'file', statuses: ['warning', 'known', 'pass'] },
];

const itemsOf = ({ kind, statuses }: Section, items: Item[]): Item[] =>
  statuses.flatMap((wanted) => items.filter((item) => item.kind === kind && item.status === wanted));

const layoutOf = ({ kind, statuses }: Section): string =>
  kind === 'file' ? 'files' : kind === 'set' || statuses[0] === 'fail' ? 'rows' : 'cards';

/** The items that a filter leaves, under their headings. Those that a search names come before those that mention it. */
export class Sections {
  readonly element = h('div');
  /** In the page's order. */
  shown: Item[] = [];
  #items: Item[] = [];
  #filter: Filter = {};
  #isWhole = false;
  /** The filter that the page shows, if it shows these items. */
  #arranged?: string;

  get items(): Item[] {
    return this.#items;
  }

  set items(items: Item[]) {
    this.#items = items;
    this.#arranged = undefined;
  }

  show({ q = '', status = '', rule = '' }: Filter): void {
    this.#filter = { q, status, rule };
    if (this.#arranged !== JSON.stringify(this.#filter)) this.#arrange();
  }

  /** Shows an item that its section had cut off. Returns it, unless the filter leaves it out. */
  reveal(isWanted: (item: Item) => boolean): Item | undefined {
    if (!this.shown.some(isWanted) && this.#items.some(isWanted)) this.#showAll();
    return this.shown.find(isWanted);
  }

  #showAll(): void {
    this.#isWhole = true;
    this.#arrange();
  }

  #arrange(): void {
    this.#arranged = JSON.stringify(this.#filter);
    this.shown = [];
    const [named, mentioning] = matching(this.#items, this.#filter).map((items) =>
      SECTIONS.flatMap((section) => this.#draw(section, itemsOf(section, items)) ?? []),
    );
    const divider = named.length > 0 && mentioning.length > 0 && 'Not in the name, but in a finding';
    fill(this.element, named, divider && h('p', { class: 'divider muted' }, divider), mentioning);
  }

  #draw(section: Section, items: Item[]): HTMLElement | undefined {
    if (items.length === 0) return undefined;
    const total = itemsOf(section, this.#items).length;
    const shown = items.slice(0, this.#isWhole ? undefined : section.most);
    const onclick = (): void => {
      this.#showAll();
      items[shown.length].element.querySelector<HTMLElement>('a, summary')?.focus();
    };
    this.shown = this.shown.concat(shown);
    return h(
      'section',
      {},
      h(
        'h2',
        { class: section.statuses.at(-1) },
        `${section.title} (${items.length < total ? `${items.length} of ` : ''}${total})`,
      ),
      h(
        'div',
        { class: layoutOf(section) },
        shown.map(({ element }) => element),
      ),
      shown.length < items.length &&
        h('button', { type: 'button', class: 'more', onclick }, `Show ${items.length - shown.length} more`),
    );
  }
}
