import { hashOf, type Target } from './address.js';
import { type Child, fill, h } from './dom.js';
import { createTimeline, type Lane } from './timeline.js';
import type { Viewer } from './viewer.js';

/** A clip's place in the list as it is filtered. */
export interface Neighbours {
  previous?: Target;
  next?: Target;
  /** Such as "3 of 12". */
  place: string;
}

/** `listed` are those of `items` that the filter leaves, in the list's order. */
export function neighboursOf<Item extends { target: Target }>(items: Item[], own: Item, listed = items): Neighbours {
  const at = listed.indexOf(own);
  if (at >= 0)
    return { previous: listed[at - 1]?.target, next: listed[at + 1]?.target, place: `${at + 1} of ${listed.length}` };
  const [left, place] = [new Set(listed), items.indexOf(own)];
  const [before, after] = [items.slice(0, place), items.slice(place)].map((side) =>
    side.filter((item) => left.has(item)),
  );
  return { previous: before.at(-1)?.target, next: after[0]?.target, place: 'outside the filter' };
}

const KEYS = {
  Space: 'play',
  '← →': 'step, ten with Shift',
  'Home End': 'first and last frame',
  '[ ]': 'orbit',
  '+ −': 'zoom',
  R: 'reset view',
  B: 'skeleton',
  S: 'seam',
  G: 'ghost',
  'N P': 'next and previous clip',
  Esc: 'list',
};

function keyList(): HTMLElement {
  const item = ([keys, action]: string[]): HTMLElement =>
    h(
      'span',
      {},
      keys.split(' ').map((key) => h('kbd', {}, key)),
      action,
    );
  return h('p', { class: 'muted keys' }, Object.entries(KEYS).map(item));
}

interface Content {
  title: Child;
  about: Child;
  lanes: Lane[];
  /** Over the plots. */
  beside: Child;
  below?: Child;
}

/** The page of one clip, around its viewer. Its content can be set again while the viewer plays on. */
export class ClipLayout {
  readonly element: HTMLElement;
  readonly #viewer: Viewer;
  readonly #go: (target: Target) => void;
  readonly #nav = h('nav');
  readonly #title = h('h2', { tabindex: -1 });
  readonly #about = h('p', { class: 'muted' });
  readonly #timeline = h('div');
  readonly #beside = h('div');
  readonly #below = h('div');
  #neighbours: Neighbours = { place: '' };
  #dropTimeline?: () => void;

  constructor(viewer: Viewer, go: (target: Target) => void) {
    this.#viewer = viewer;
    this.#go = go;
    const { screen, controls, plots } = viewer;
    const playing = h('div', { class: 'playing' }, screen, controls, this.#timeline, keyList());
    const columns = h('div', { class: 'columns' }, playing, h('div', {}, this.#beside, plots));
    this.element = h(
      'main',
      { id: 'clip' },
      h('div', { class: 'top' }, h('div', {}, this.#title, this.#about), this.#nav),
      columns,
      this.#below,
    );
  }

  fill({ title, about, lanes, beside, below }: Content): void {
    const timeline = createTimeline(lanes, this.#viewer.playhead);
    this.#dropTimeline?.();
    this.#dropTimeline = timeline.destroy;
    fill(this.#title, title);
    fill(this.#about, about);
    fill(this.#timeline, timeline.element);
    fill(this.#beside, beside);
    fill(this.#below, below);
  }

  setNeighbours(neighbours: Neighbours): void {
    this.#neighbours = neighbours;
    const { previous, next, place } = neighbours;
    const link = (id: string, text: string, target?: Target): HTMLElement =>
      h('a', { id, class: 'button', href: target && hashOf(target), 'aria-disabled': String(!target) }, text);
    fill(
      this.#nav,
      link('all-clips', '← All clips', {}),
      h('span', { class: 'muted', id: 'place' }, place),
      link('previous', 'Previous', previous),
      link('next', 'Next', next),
    );
  }

  /** The keyboard carries on from where the eye is. */
  enter(): void {
    scrollTo(0, 0);
    this.#title.focus({ preventScroll: true });
  }

  /** Returns whether the key was one of the page's. */
  press(event: KeyboardEvent): boolean {
    const targets: Record<string, Target | undefined> = {
      n: this.#neighbours.next,
      p: this.#neighbours.previous,
      escape: {},
    };
    const target = targets[event.key.toLowerCase()];
    if (target) this.#go(target);
    return target !== undefined || this.#viewer.press(event);
  }

  close(): void {
    this.#viewer.close();
    this.element.remove();
  }
}
