import { messageOf } from '../../core/base/errors.js';
import { count } from '../../core/base/text.js';
import type { Change } from '../../reporters/studio-state.js';
import { hashOf } from '../report/address.js';
import { fill, h } from '../report/dom.js';
import { editView } from './edit-view.js';

/** The last thing that the studio wrote, at the foot of the window, with its undo. Undoing it brings up the one before. */
export class ChangesBar {
  /** For the header: it opens the bar again. */
  readonly button = h('button', {
    type: 'button',
    id: 'written',
    hidden: true,
    onclick: () => this.#open(this.#bar.hidden === true),
  });
  readonly #bar = h('section', { id: 'changes-bar', hidden: true, role: 'status', 'aria-label': 'What was written' });
  readonly #undo: (id: string) => Promise<unknown>;
  /** The ids that this page has been told of; undefined before its first state. */
  #known?: Set<string>;
  #shown?: string;

  constructor(undo: (id: string) => Promise<unknown>) {
    this.#undo = undo;
    document.body.append(this.#bar);
    // It would lie over the next clip.
    addEventListener('hashchange', () => this.#open(false));
  }

  show(changes: Change[]): void {
    const [latest] = changes;
    const isNews = latest !== undefined && this.#known?.has(latest.id) === false;
    this.#known = new Set(changes.map(({ id }) => id));
    Object.assign(this.button, { hidden: !latest, textContent: count(changes.length, 'change') });
    if (latest?.id === this.#shown) return;
    if (latest) this.#fill(latest);
    this.#shown = latest?.id;
    // After an undo it shuts, so that a second click cannot take back another change unseen.
    this.#open(isNews);
  }

  #open(isOpen: boolean): void {
    this.#bar.hidden = !isOpen;
    this.button.ariaExpanded = String(isOpen);
  }

  #fill({ id, summary, edits, saved }: Change): void {
    const refusal = h('p', { class: 'notice error', hidden: true });
    const undo = (): Promise<unknown> =>
      this.#undo(id).catch((error) => Object.assign(refusal, { hidden: false, textContent: messageOf(error) }));
    fill(
      this.#bar,
      h(
        'div',
        { class: 'line' },
        h('b', {}, summary, saved !== undefined && [' as ', h('a', { href: hashOf({ file: saved }) }, saved)]),
        h('button', { type: 'button', id: 'undo', onclick: undo }, 'Undo'),
        h('button', { type: 'button', 'aria-label': 'Close', onclick: () => this.#open(false) }, '×'),
      ),
      edits.map(editView),
      refusal,
    );
  }
}
