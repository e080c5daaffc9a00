import { count } from '../../core/base/text.js';
import { fill, h } from '../report/dom.js';
import { keepingState } from '../report/keep-state.js';
import type { Held } from './holding.js';

/** A longer list starts folded. */
const MOST_OPEN = 6;
const MOST_LISTED = 500;
const ORDER: Held['role'][] = ['config', 'baseline', 'model', 'other', 'side'];

function useOf({ role, isUsed, waits }: Held): string {
  if (role === 'other') return 'not checked';
  if (role === 'model' && isUsed === false) return 'ignored by the config';
  if (role !== 'side') return role;
  return isUsed ? 'used' : waits ? 'waits for a model that needs it' : 'not used';
}

function summaryOf(held: Held[]): string {
  const withRole = (wanted: Held['role']): Held[] => held.filter(({ role }) => role === wanted);
  const settings = [...withRole('config'), ...withRole('baseline')].map(({ name }) => name);
  const others = withRole('side').length + withRole('other').length;
  return `This page holds ${[count(withRole('model').length, 'model'), ...settings, ...(others > 0 ? [count(others, 'other file')] : [])].join(', ')}`;
}

/** Lists what the page holds, under the drop area. `keep` is called with what is left when the user removes some. */
export function createHeldList(keep: (left: Held[]) => void): (held: Held[]) => void {
  const element = h('div', { id: 'held' });
  document.getElementById('drop')?.append(element);
  const draw = (held: Held[]): HTMLElement => {
    const item = (own: Held, at: number): HTMLElement =>
      h(
        'li',
        { class: own.role === 'other' && 'warning' },
        h('b', {}, own.name),
        h('span', { class: 'muted' }, useOf(own)),
        h(
          'button',
          {
            type: 'button',
            'aria-label': `Remove ${own.name}`,
            title: 'Remove',
            // By its place, so that the focus passes to the next.
            'data-key': `remove ${at}`,
            onclick: () => keep(held.filter((other) => other !== own)),
          },
          '×',
        ),
      );
    const listed = held.toSorted((a, b) => ORDER.indexOf(a.role) - ORDER.indexOf(b.role)).slice(0, MOST_LISTED);
    return h(
      'details',
      { 'data-key': 'held', open: held.length <= MOST_OPEN },
      h('summary', { class: 'muted' }, summaryOf(held)),
      h(
        'ul',
        {},
        listed.map(item),
        held.length > listed.length && h('li', {}, `and ${held.length - listed.length} more`),
        held.length > 1 &&
          h('li', {}, h('button', { type: 'button', id: 'remove-all', onclick: () => keep([]) }, 'Remove all')),
      ),
    );
  };
  return (held) => keepingState(element, () => fill(element, held.length > 0 && draw(held)));
}
