import { count, rounded } from '../../../core/base/text.js';
import type { SetFindingReport, SetReport } from '../../../core/gate/report.js';
import { fill, h } from '../dom.js';
import { knownAs } from '../entries.js';
import { findingText } from '../findings.js';
import { pictureLink } from '../pictures.js';
import { drawGraph } from './graph.js';
import {
  findingsAt,
  nameOf,
  type Part,
  partOf,
  partsOf,
  reasonsAt,
  STATUS_WORDS,
  STATUSES,
  statusAt,
} from './status.js';

export interface SetView {
  element: HTMLElement;
  /** Where the player goes. */
  stage: HTMLElement;
  /** The part with the leading finding, or else the first. A set that could not be read has none. */
  leading?: Part;
  /** Marks a part in the graph, the list and the findings. */
  select(part: Part): void;
}

function findingItem(set: SetReport, finding: SetFindingReport, choose: (part: Part) => void): HTMLElement {
  const part = partOf(set, finding);
  const place = [
    part && h('button', { type: 'button', onclick: () => choose(part) }, nameOf(set, part)),
    h('code', { class: 'muted' }, finding.property),
    pictureLink(finding.sheet, 'Contact sheet'),
  ];
  return h(
    'li',
    {},
    h('div', { class: 'finding' }, findingText({ ...finding, code: undefined, frame: undefined }, place)),
  );
}

/** What the set declares of a part. */
function declarationOf(set: SetReport, { kind, index }: Part): string {
  if (kind === 'transition') {
    const { exit, crossfade, wildcard } = set.transitions[index];
    const when =
      typeof exit === 'number' ? `at ${Math.round(100 * exit)}%` : { any: 'at any moment', end: 'at its end' }[exit];
    return `${crossfade === 0 ? 'A cut' : crossfade ? `A ${rounded(crossfade)} s fade` : 'A fade'}, leaving ${when}${wildcard ? '. It is declared once, from any state' : ''}`;
  }
  const members = set.states[index].members.map(({ clip, at, range, loop, speed }) =>
    [
      clip,
      at !== undefined && `at ${at}`,
      range && `frames ${range.join(' to ')}`,
      loop && 'looping',
      speed !== 1 && `speed ${speed}`,
    ]
      .filter(Boolean)
      .join(', '),
  );
  return members.join('; ') || 'It plays no clip';
}

function partOptions(set: SetReport, parts: Part[]): HTMLElement[] {
  const option = (part: Part, at: number): HTMLElement => {
    const status = statusAt(set, part);
    return h('option', { value: at }, nameOf(set, part), status !== 'pass' && ` (${STATUS_WORDS[status]})`);
  };
  const group = (label: string, kind: Part['kind']): HTMLElement =>
    h(
      'optgroup',
      { label },
      parts.map((part, at) => part.kind === kind && option(part, at)),
    );
  return [group('States', 'state'), group('Transitions', 'transition')];
}

function legend(set: SetReport, omitted: number): HTMLElement {
  return h(
    'p',
    { class: 'legend muted' },
    STATUSES.filter((status) => status !== 'known' || set.findings.some(knownAs)).map((status) =>
      h('span', { class: `is-${status}` }, STATUS_WORDS[status]),
    ),
    h('span', {}, '▸ default'),
    omitted > 0 && `${count(omitted, 'more transition is', 'more transitions are')} only in the list.`,
  );
}

/** A set's graph and findings, beside the chosen state or transition. `choose` is called when the user picks one. */
export function createSetView(set: SetReport, key: string, choose: (part: Part) => void): SetView {
  const parts = partsOf(set);
  const chosen = (): void => choose(parts[Number(list.value)]);
  const list = h(
    'select',
    { 'aria-label': `State or transition of ${set.name}`, 'data-key': `parts ${key}`, onchange: chosen },
    partOptions(set, parts),
  );
  const stage = h(
    'div',
    { class: 'stage' },
    h('button', { type: 'button', class: 'load', onclick: chosen }, 'Show in 3D'),
  );
  const about = h('div');
  const chooseAndShow = (part: Part): void => {
    choose(part);
    stage.scrollIntoView({ block: 'nearest' });
  };
  const items = set.findings.map((finding) => findingItem(set, finding, chooseAndShow));
  const findings = h('ul', { class: 'findings' }, items);
  const leading = set.findings.map((finding) => partOf(set, finding)).find(Boolean) ?? parts.at(0);
  if (!leading) return { element: findings, stage, select: () => {} };

  const graph = drawGraph(set, chooseAndShow);
  const select = (part: Part): void => {
    list.value = String(parts.findIndex(({ kind, index }) => kind === part.kind && index === part.index));
    graph.highlight(part);
    const own = findingsAt(set, part);
    for (const [at, item] of items.entries()) item.classList.toggle('current', own.includes(set.findings[at]));
    const sheet = part.kind === 'state' && pictureLink(set.states[part.index].sheet, 'Contact sheet');
    fill(
      about,
      h('p', { class: 'muted' }, `${declarationOf(set, part)}. `, sheet),
      reasonsAt(set, part).map((reason) => h('p', {}, `Not judged, because ${reason}.`)),
    );
  };
  select(leading);
  const element = h(
    'div',
    { class: 'set-body' },
    h('div', {}, h('div', { class: 'graph' }, graph.element), legend(set, graph.omitted)),
    h('div', { class: 'chosen-part' }, list, stage, about),
    findings,
  );
  return { element, stage, leading, select };
}
