import { count, rounded } from '../../../core/base/text.js';
import type { SetFindingReport, SetReport } from '../../../core/judge/report.js';
import { badge, h } from '../dom.js';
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

/** Plays a part of the set in `place`, or says there why it cannot. */
export type Play = (part: Part, place: HTMLElement) => void;

function sheetLink(path?: string): HTMLElement | false {
  return (
    path?.startsWith('sheets/') === true &&
    h('a', { href: path.split('/').map(encodeURIComponent).join('/') }, 'contact sheet')
  );
}

function findingItem(set: SetReport, finding: SetFindingReport, choose: (part: Part) => void): HTMLElement {
  const { severity, baselined, rule, message, hint, fixable, property, sheet } = finding;
  const part = partOf(set, finding);
  return h(
    'li',
    {},
    h(
      'span',
      { class: 'heading' },
      badge(severity, baselined ? 'baseline' : severity),
      h('b', {}, rule),
      part && h('button', { type: 'button', onclick: () => choose(part) }, nameOf(set, part)),
      h('code', { class: 'muted' }, property),
      fixable && h('span', { class: 'tag' }, 'fixable'),
      sheetLink(sheet),
    ),
    h('span', {}, message),
    h('span', { class: 'muted' }, hint),
  );
}

/** What the set declares of a part. */
function declarationOf(set: SetReport, { kind, index }: Part): string {
  if (kind === 'transition') {
    const { exit, crossfade } = set.transitions[index];
    const when =
      typeof exit === 'number' ? `at ${Math.round(100 * exit)}%` : { any: 'at any moment', end: 'at its end' }[exit];
    return `${crossfade === 0 ? 'A cut' : crossfade ? `A ${rounded(crossfade)} s fade` : 'A fade'}, leaving ${when}`;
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

/** A set's graph, the chosen state or transition, and all its findings. */
export function createSetView(set: SetReport, play: Play): HTMLElement {
  const parts = partsOf(set).map((part) => ({ ...part, status: statusAt(set, part) }));
  const graph = drawGraph(set, choose);
  const options = (kind: Part['kind']): HTMLElement[] =>
    parts.flatMap((part, at) =>
      part.kind === kind
        ? h(
            'option',
            { value: at },
            `${nameOf(set, part)}${part.status === 'pass' ? '' : ` (${STATUS_WORDS[part.status]})`}`,
          )
        : [],
    );
  const list = h(
    'select',
    { 'aria-label': `State or transition of ${set.name}`, onchange: () => choose(parts[Number(list.value)]) },
    h('optgroup', { label: 'States' }, options('state')),
    h('optgroup', { label: 'Transitions' }, options('transition')),
  );
  const [about, place] = [h('div', { class: 'about-part' }), h('div', { class: 'stage' })];

  function choose(part: Part): void {
    list.value = String(parts.findIndex(({ kind, index }) => kind === part.kind && index === part.index));
    graph.highlight(part);
    about.replaceChildren(
      h(
        'p',
        { class: 'muted' },
        `${declarationOf(set, part)}. `,
        part.kind === 'state' && sheetLink(set.states[part.index].sheet),
      ),
      ...findingsAt(set, part).map(({ severity, message }) => h('p', {}, badge(severity), ` ${message}`)),
      ...reasonsAt(set, part).map((reason) => h('p', {}, `Not judged, because ${reason}.`)),
    );
    play(part, place);
  }

  const chooseAndShow = (part: Part): void => {
    choose(part);
    list.focus({ preventScroll: true });
    place.scrollIntoView({ block: 'nearest' });
  };
  const first = set.findings.map((finding) => partOf(set, finding)).find(Boolean) ?? parts[0];
  if (first) choose(first);
  return h(
    'div',
    {},
    first &&
      h(
        'div',
        { class: 'set-body' },
        h(
          'div',
          {},
          h('div', { class: 'graph', tabindex: 0 }, graph.element),
          h(
            'p',
            { class: 'legend muted' },
            STATUSES.map((status) => h('span', { class: `is-${status}` }, STATUS_WORDS[status])),
            h('span', {}, '▸ default'),
            graph.omitted > 0 &&
              `${count(graph.omitted, 'more transition is', 'more transitions are')} only in the list.`,
          ),
        ),
        h('div', {}, list, place, about),
      ),
    h(
      'ul',
      { class: 'set-findings' },
      set.findings.map((finding) => findingItem(set, finding, chooseAndShow)),
    ),
  );
}
