import { count } from '../../core/base/text.js';
import type { FileReport, Finding } from '../../core/gate/report.js';
import { changeList } from './changes.js';
import { badge, breakable, h } from './dom.js';
import { type Entry, type FileEntry, failsAsWhole, fileFindings, linkTo, sharedFindings } from './entries.js';
import { findingList } from './findings.js';
import { intendedAction } from './intended.js';
import { picture } from './pictures.js';
import type { Source } from './source.js';

// How one clip or file looks in the list.

const MOST_RULES = 3;

/** For each path, the shortest ending that no other has. */
export function shortPaths(paths: string[]): Map<string, string> {
  const endingsOf = (path: string): string[] => path.split('/').map((_, at, steps) => steps.slice(-at - 1).join('/'));
  const uses = new Map<string, number>();
  for (const ending of paths.flatMap(endingsOf)) uses.set(ending, (uses.get(ending) ?? 0) + 1);
  return new Map(paths.map((path) => [path, endingsOf(path).find((ending) => uses.get(ending) === 1) ?? path]));
}

export function failureRow(entry: Entry, source: Source): HTMLElement {
  const { clip, file } = entry;
  const sheet = picture('sheet', entry, source);
  const shown = sheet ?? picture('thumbnail', entry, source);
  return h(
    'article',
    { class: `failure ${sheet ? 'with-sheet' : ''}` },
    h(
      'div',
      {},
      h(
        'div',
        { class: 'names' },
        h('h3', {}, h('a', { href: linkTo(entry) }, clip.name)),
        h('p', { class: 'muted' }, file.path),
      ),
      findingList(clip.findings, { linkTo: (finding) => linkTo(entry, finding) }),
    ),
    shown && h('a', { class: 'picture', href: linkTo(entry, clip.findings[0]), tabindex: -1 }, shown),
  );
}

export function card(entry: Entry, source: Source, shortPath = entry.file.path): HTMLElement {
  const { clip, file, status } = entry;
  const notable = [...sharedFindings(file, clip), ...clip.findings].filter(
    ({ severity, baselined, waived }) => severity !== 'info' || baselined || waived?.id === 'existing',
  );
  const severities = new Map(notable.toReversed().map(({ rule, severity }) => [rule, severity]));
  const rules = [...new Set(notable.map(({ rule }) => rule))].slice(0, MOST_RULES);
  return h(
    'a',
    { class: `card ${status}`, href: linkTo(entry), title: file.path },
    picture('thumbnail', entry, source),
    h(
      'span',
      { class: 'about' },
      h('b', {}, breakable(clip.name)),
      h('span', { class: 'muted' }, breakable(shortPath)),
      h(
        'span',
        { class: 'muted' },
        [`${clip.duration.toFixed(2)} s`, clip.inferences.kind?.value].filter(Boolean).join(' · '),
      ),
      rules.map((rule) => h('span', { class: `rule ${severities.get(rule)}` }, rule)),
    ),
  );
}

function fileFacts(file: FileReport, findings: Finding[]): string {
  const failing = file.clips.filter(({ verdict }) => verdict === 'fail').length;
  const clips =
    failing > 0 ? `${failing} of ${count(file.clips.length, 'clip')} failed` : count(file.clips.length, 'clip');
  const facts = [
    file.status === 'deleted' ? 'deleted' : file.error ? 'could not be read' : clips,
    file.status === 'added' && 'new',
    file.formerPath && `moved from ${file.formerPath}`,
    file.character && `on ${file.character}`,
    findings.length > 0 && !file.error && `${count(findings.length, 'finding')} about the file`,
    file.changes?.differs && 'changed',
  ];
  return facts.filter(Boolean).join(' · ');
}

export function fileRow({ file, key, status }: FileEntry, source: Source): HTMLElement {
  const findings = fileFindings(file);
  const line = [badge(file.verdict), h('b', {}, file.path), h('span', { class: 'muted' }, fileFacts(file, findings))];
  const changes = changeList(file);
  if (findings.length === 0 && !changes) return h('div', { class: 'file' }, h('div', { class: 'line' }, line));
  const actionsFor = (finding: Finding): HTMLElement | false => {
    const actions = intendedAction(source, finding, file);
    return actions.length > 0 && h('div', { class: 'actions' }, actions);
  };
  // A live page tells of changes at its top.
  const open = failsAsWhole(file) || status === 'warning' || (file.changes?.differs && !source.repairs);
  return h(
    'details',
    { class: 'file', 'data-key': key, open },
    h('summary', { class: 'line' }, line),
    findingList(findings, { actionsFor }),
    changes,
  );
}
