import { count } from '../../../core/base/text.js';
import { statesJudged } from '../../../core/gate/occurrences.js';
import type { SetReport } from '../../../core/gate/report.js';
import { countStates } from '../../../core/gate/verdict.js';
import { amendPlace, currentPlace } from '../address.js';
import { badge, fill, h } from '../dom.js';
import type { SetEntry } from '../entries.js';
import type { Blocks } from '../source.js';
import { SetPlayer } from './set-player.js';
import { createSetView, type SetView } from './set-view.js';
import { nameOf, type Part, partsOf } from './status.js';

const MOST_UNKNOWN = 200;
/** So many sets, the worst, are open at first. Laying out a large graph takes a few tenths of a second. */
const MOST_OPEN = 3;

let sharedPlayer: SetPlayer | undefined;

/** What an engine's project holds that could not be read. */
export function unknownList(unknown: SetReport['unknown'], key: string): HTMLElement | false {
  const items = unknown
    .slice(0, MOST_UNKNOWN)
    .map(({ file, line, message }) => h('li', {}, h('code', {}, line ? `${file}:${line}` : file), ` ${message}`));
  const summary = h('summary', {}, `${count(unknown.length, 'thing')} in the project could not be read`);
  return (
    unknown.length > 0 && h('details', { class: 'aside', 'data-key': `unknown ${key}` }, summary, h('ul', {}, items))
  );
}

function summaryOf(set: SetReport): HTMLElement {
  const { name, verdict, source, states, transitions, findings } = set;
  const counted = countStates([set]);
  const warnings = findings.filter(({ severity }) => severity === 'warning').length;
  const facts = [
    source,
    counted.judgedStates < states.length ? statesJudged(counted) : count(states.length, 'state'),
    count(transitions.length, 'transition'),
    warnings > 0 && count(warnings, 'warning'),
  ];
  return h(
    'summary',
    { class: 'line' },
    verdict === 'pass' && counted.judgedStates === 0 ? badge('muted', 'unknown') : badge(verdict),
    h('b', {}, name),
    h('span', { class: 'muted' }, facts.filter(Boolean).join(' · ')),
  );
}

/** One state set in the list. Its graph is drawn when it is first opened. */
export class SetRow {
  readonly element: HTMLDetailsElement;
  readonly entry: SetEntry;
  readonly #blocks: Blocks;
  readonly #body = h('div');
  #view?: SetView;

  /** `rank` is its place among the sets, the worst first. */
  constructor(entry: SetEntry, blocks: Blocks, rank: number) {
    this.entry = entry;
    this.#blocks = blocks;
    const ontoggle = (): unknown => this.element.open && this.#draw();
    this.element = h('details', { class: 'set', 'data-key': entry.key, ontoggle }, summaryOf(entry.set), this.#body);
    if (rank < MOST_OPEN) this.open();
  }

  open(): void {
    this.element.open = true;
    this.#draw();
  }

  /** Plays the state or transition of that name; else the one with the leading finding. */
  play(name?: string): void {
    const { set } = this.entry;
    const view = this.#draw();
    const part = partsOf(set).find((own) => nameOf(set, own) === name) ?? view.leading;
    if (part) this.#play(part);
  }

  #play(part: Part): void {
    const view = this.#draw();
    view.select(part);
    sharedPlayer ??= new SetPlayer();
    sharedPlayer.play(this.#blocks, this.entry, part, view.stage);
  }

  #draw(): SetView {
    const { set, id, key } = this.entry;
    if (this.#view) return this.#view;
    this.#view = createSetView(set, key, (part) => {
      amendPlace({ set: id, part: nameOf(set, part) });
      this.#play(part);
    });
    fill(this.#body, this.#view.element, unknownList(set.unknown, key));
    return this.#view;
  }
}

/** Plays what the address names, or else the worst set. Returns the row, if the address names one. */
export function playNamedSet(rows: SetRow[]): SetRow | undefined {
  const { set, part } = currentPlace();
  const named = rows.find(({ entry }) => entry.id === set);
  named?.open();
  (named ?? rows.at(0))?.play(named && part);
  return named;
}
