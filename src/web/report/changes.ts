import { listed } from '../../core/base/text.js';
import { changedName, describeChange, fileLines } from '../../core/compare/describe.js';
import type { FileReport } from '../../core/gate/report.js';
import type { Export } from '../../reporters/studio-state.js';
import { clipTargets, hashOf } from './address.js';
import { badge, type Child, h } from './dom.js';
import { pictureLink } from './pictures.js';

const MOST_LISTED = 6;

const line = (tone: string, label: string, ...content: Child[]): HTMLElement =>
  h('li', {}, badge(tone, label), h('span', {}, content));

/** How a file differs from its earlier self; with `only`, how the clip at that place does. */
function changeLines({ path, clips, changes }: FileReport, only?: number): HTMLElement[] {
  if (!changes) return [];
  const targets = clipTargets(clips);
  const lines = changes.clips.flatMap((change, at) => {
    if (change.status === 'same' || (only ?? at) !== at) return [];
    const name = changedName(change);
    const isLinked = only === undefined && change.status !== 'removed';
    const named = isLinked ? h('a', { href: hashOf({ file: path, ...targets[at] }) }, name) : h('b', {}, name);
    const words = change.worst && `: ${describeChange(change)} `;
    return line('info', change.status, named, words, pictureLink(change.sheet, 'old against new'));
  });
  return [
    ...fileLines(changes).map(({ topic, text, sheet }) =>
      line('info', topic, `${text} `, pictureLink(sheet, 'old against new')),
    ),
    ...lines,
  ];
}

export function changeList(file: FileReport, only?: number): HTMLElement | false {
  const lines = changeLines(file, only);
  return lines.length > 0 && h('ul', { class: 'changes' }, lines);
}

/** What a file's latest export changed. With `only`, of its motion just that clip's is told. */
export function exportNews(
  { time, isNew, mended, brought, notCompared }: Export,
  file: FileReport,
  only?: number,
): HTMLElement {
  const moved = changeLines(file, only);
  const rest = moved.length - MOST_LISTED;
  const unmoved = `No motion changed${only === undefined ? '' : ' in this clip'}.`;
  return h(
    'section',
    { class: 'news', 'aria-label': 'The last export' },
    h(
      'p',
      { class: 'heading' },
      h('b', {}, isNew ? 'New file' : 'Last export'),
      only === undefined && [badge(file.verdict), h('span', {}, file.path)],
      h('span', { class: 'muted' }, new Date(time).toLocaleTimeString()),
    ),
    h(
      'ul',
      { class: 'changes' },
      mended.length > 0 && line('pass', 'mended', listed(mended, MOST_LISTED)),
      brought.length > 0 && line('error', isNew ? 'found' : 'new', listed(brought, MOST_LISTED)),
      moved.slice(0, MOST_LISTED),
      rest > 0 && h('li', { class: 'muted' }, `And ${rest} more, which are listed under the file.`),
      file.changes && moved.length === 0 && h('li', { class: 'muted' }, unmoved),
      notCompared && h('li', { class: 'muted' }, `It could not be compared with the export before. ${notCompared}`),
    ),
  );
}
