import type { Filter } from './address.js';
import { fill, h } from './dom.js';

const RESULTS = { fail: 'Failing', warning: 'With warnings', known: 'With known faults', pass: 'Clean' };

const option = (value: string, text = value): HTMLElement => h('option', { value }, text);

/** The search box and the two choices beside it. */
export class Filters {
  readonly element: HTMLElement;
  readonly search: HTMLInputElement;
  readonly #status: HTMLSelectElement;
  readonly #rule: HTMLSelectElement;

  /** `onEnter` is called when a search is ended with the Enter key. */
  constructor(onChange: (filter: Filter) => void, onEnter: () => void) {
    const oninput = (): void => onChange({ q: this.search.value, status: this.#status.value, rule: this.#rule.value });
    const onkeydown = (event: Event): void => {
      if ((event as KeyboardEvent).key !== 'Enter') return;
      // Or the link that takes the focus would be followed too.
      event.preventDefault();
      onEnter();
    };
    const placeholder = 'Search names, rules, codes, messages';
    this.search = h('input', {
      type: 'search',
      id: 'search',
      placeholder,
      title: 'Search ( / )',
      'aria-label': 'Search',
      oninput,
      onkeydown,
    });
    const results = Object.entries(RESULTS).map(([value, text]) => option(value, text));
    this.#status = h(
      'select',
      { id: 'status', 'aria-label': 'Result', onchange: oninput },
      option('', 'Any result'),
      results,
    );
    this.#rule = h('select', { id: 'rule', 'aria-label': 'Rule', onchange: oninput });
    this.element = h('div', { class: 'filters', role: 'search' }, this.search, this.#status, this.#rule);
  }

  /** A rule that is chosen stays on offer when nothing has a finding of it any more. */
  show({ q = '', status = '', rule = '' }: Filter, rules: string[]): void {
    const offered = [...new Set([...rules, rule])].filter(Boolean).sort();
    fill(
      this.#rule,
      option('', 'Any rule'),
      offered.map((id) => option(id)),
    );
    if (this.search.value !== q) this.search.value = q;
    this.#status.value = status;
    this.#rule.value = rule;
  }
}
