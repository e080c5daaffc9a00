import { messageOf } from '../../core/base/errors.js';
import type { Declaration } from '../../core/commands/studio/declaration.js';
import type { Change } from '../../reporters/studio-state.js';
import { type Child, h } from '../report/dom.js';
import type { Declaring } from '../report/source.js';
import { editView } from './edit-view.js';

export interface Choice {
  meaning: string;
  declaration: Declaration;
}

/** The one form that is open. It outlasts the exports of other files, but not the version of its own. */
interface OpenForm {
  key: string;
  version?: string;
  /** The place of the choice. */
  chosen: number;
  /** Absent until the studio has answered. */
  change?: Change;
  isSent?: boolean;
  error?: string;
}

let open: OpenForm | undefined;

function show(form: OpenForm | undefined): void {
  open = form;
  dispatchEvent(new Event('redraw'));
}

/** Shows `form` while `work` runs, and then what that resolves to, unless the user has gone on. */
async function showWhile(form: OpenForm, work: Promise<OpenForm | undefined>): Promise<void> {
  show(form);
  const next = await work.catch((error) => ({ ...form, change: undefined, error: messageOf(error) }));
  if (open === form) show(next);
}

/** A button that opens the ways to declare something, and the change that the chosen one makes, which can then be written. */
export function declaringForm(declaring: Declaring, choices: Choice[], key: string, version?: string): HTMLElement[] {
  const form = open?.key === key && open.version === version ? open : undefined;
  const propose = (chosen: number): Promise<void> => {
    const asked = { key, version, chosen };
    const answer = declaring.propose(choices[chosen].declaration);
    return showWhile(
      asked,
      answer.then((change) => ({ ...asked, change })),
    );
  };
  const close = (): void => {
    button.focus();
    show(undefined);
  };
  const opener = { type: 'button', class: 'intended', 'data-key': key, 'aria-expanded': String(form !== undefined) };
  const button = h('button', { ...opener, onclick: () => (form ? close() : propose(0)) }, 'It is intended…');
  if (!form) return [button];

  const { chosen, change, isSent = false, error } = form;
  const write = (): void => {
    if (!change || isSent) return;
    const written = declaring.declare(choices[chosen].declaration, change.id);
    showWhile(
      { ...form, isSent: true },
      written.then(() => undefined),
    );
  };
  const option = ({ meaning, declaration }: Choice, at: number): HTMLElement => {
    const value = 'way' in declaration && declaration.way;
    const radio = { type: 'radio', value, 'data-key': `${key} ${value}`, checked: at === chosen };
    return h(
      'label',
      {},
      choices.length > 1 && h('input', { ...radio, name: 'way', onchange: () => propose(at) }),
      meaning,
    );
  };
  const writer = {
    type: 'button',
    class: 'primary write',
    'data-key': `${key} write`,
    'aria-disabled': String(isSent),
  };
  const offer: Child = [
    change?.edits.map(editView),
    error && h('p', { class: 'notice error', role: 'alert' }, error),
    h(
      'div',
      { class: 'buttons' },
      change && h('button', { ...writer, onclick: write }, 'Write it'),
      h('button', { type: 'button', 'data-key': `${key} cancel`, onclick: close }, 'Cancel'),
    ),
  ];
  return [
    button,
    h('form', { class: 'declaring', 'aria-label': 'How it is intended' }, choices.map(option), h('div', {}, offer)),
  ];
}
