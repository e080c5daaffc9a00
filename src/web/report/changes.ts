import { changedName, describeChange, fileLines } from '../../core/compare/describe.js';
import type { FileReport } from '../../core/gate/report.js';
import { clipTargets, hashOf } from './address.js';
import { badge, type Child, h } from './dom.js';
import { pictureLink } from './pictures.js';

export const changeLine = (tone: string, label: string, ...content: Child[]): HTMLElement =>
  h('li', {}, badge(tone, label), h('span', {}, content));

/** How a file differs from its earlier self; with `only`, how the clip at that place does. */
export function changeLines({ path, clips, changes }: FileReport, only?: number): HTMLElement[] {
  if (!changes) return [];
  const targets = clipTargets(clips);
  const lines = changes.clips.flatMap((change, at) => {
    if (change.status === 'same' || (only ?? at) !== at) return [];
    const name = changedName(change);
    const isLinked = only === undefined && change.status !== 'removed';
    const named = isLinked ? h('a', { href: hashOf({ file: path, ...targets[at] }) }, name) : h('b', {}, name);
    const words = change.worst && `: ${describeChange(change)} `;
    return changeLine('info', change.status, named, words, pictureLink(change.sheet, 'old against new'));
  });
  return [
    ...fileLines(changes).map(({ topic, text, sheet }) =>
      changeLine('info', topic, `${text} `, pictureLink(sheet, 'old against new')),
    ),
    ...lines,
  ];
}

export function changeList(file: FileReport, only?: number): HTMLElement | false {
  const lines = changeLines(file, only);
  return lines.length > 0 && h('ul', { class: 'changes' }, lines);
}
