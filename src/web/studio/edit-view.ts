import type { DiffLine } from '../../core/config/settings-text.js';
import type { ShownEdit } from '../../reporters/studio-state.js';
import { h } from '../report/dom.js';

const TAGS = { '+': 'ins', '-': 'del', ' ': 'span', '…': 'span' } as const;

const line = ({ mark, text }: DiffLine): HTMLElement => h(TAGS[mark], { 'data-mark': mark }, text);

/** A change to the config or the baseline, as a diff. */
export function editView({ path, isNew, diff }: ShownEdit): HTMLElement {
  return h(
    'figure',
    { class: 'edit' },
    h('figcaption', {}, h('code', {}, path), isNew && h('span', { class: 'tag' }, 'new file')),
    h('pre', {}, diff.map(line)),
  );
}
