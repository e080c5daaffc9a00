import { count } from '../../../core/base/text.js';
import { statesJudged } from '../../../core/gate/occurrences.js';
import type { SetReport } from '../../../core/gate/report.js';
import { countStates } from '../../../core/gate/verdict.js';
import { amendPlace, currentPlace, hashOf } from '../address.js';
import { badge, breakable, fill, h } from '../dom.js';
import { knownAs, type SetEntry } from '../entries.js';
import type { Blocks } from '../source.js';
import { SetPlayer } from './set-player.js';
import { createSetView, type SetView } from './set-view.js';
import { nameOf, type Part, partsOf } from './status.js';

const MOST_UNKNOWN = 200;
/** So many sets with errors or warnings are open at first. Laying out a large graph takes a few tenths of a second. */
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

/** The states and transitions that were not played, each with its reason. */
export function unplayedList(entries: SetEntry[]): HTMLElement | false {
  const unplayed = entries.flatMap(({ set, id }) =>
    partsOf(set).flatMap((part) => {
      const { verdict, unknown } = (part.kind === 'state' ? set.states : set.transitions)[part.index];
      return verdict === 'unknown' ? { set: id, part: nameOf(set, part), kind: part.kind, unknown } : [];
    }),
  );
  const counted = ['state', 'transition'].flatMap((wanted) => {
    const { length } = unplayed.filter(({ kind }) => kind === wanted);
    return length > 0 ? count(length, wanted) : [];
  });
  const items = unplayed
    .slice(0, MOST_UNKNOWN)
    .map(({ set, part, unknown }) =>
      h('li', {}, h('a', { href: hashOf({ set, part }) }, `${set}: ${part}`), `, because ${unknown}`),
    );
  const summary = h('summary', {}, `${counted.join(' and ')} ${unplayed.length > 1 ? 'were' : 'was'} not judged`);
  return unplayed.length > 0 && h('details', { class: 'aside', 'data-key': 'unplayed' }, summary, h('ul', {}, items));
}

function summaryOf({ set, status }: SetEntry): HTMLElement {
  const { name, verdict, source, states, transitions, findings } = set;
  const counted = countStates([set]);
  const [errors, warnings] = ['error', 'warning'].map((level) => findings.filter(({ severity }) => severity === level));
  const known = findings.filter(knownAs).length;
  const facts = [
    source,
    counted.judgedStates < states.length ? statesJudged(counted) : count(states.length, 'state'),
    count(transitions.length, 'transition'),
    errors.length > 0 && count(errors.length, 'error'),
    warnings.length > 0 && count(warnings.length, 'warning'),
    known > 0 && count(known, 'known fault'),
  ];
  return h(
    'summary',
    { class: 'line' },
    status === 'unknown' ? badge('muted', 'not judged') : badge(verdict),
    h('b', {}, h('wbr'), breakable(name)),
    ' ',
    h('span', { class: 'muted' }, facts.filter(Boolean).join(' · ')),
    errors.length > 0 && h('span', { class: 'leading' }, `${errors[0].rule}: ${errors[0].message}`),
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
    this.element = h('details', { class: 'set', 'data-key': entry.key, ontoggle }, summaryOf(entry), this.#body);
    if (rank === 0 || (rank < MOST_OPEN && ['fail', 'warning'].includes(entry.status))) this.open();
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
