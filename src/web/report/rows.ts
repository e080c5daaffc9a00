import { count } from '../../core/base/text.js';
import type { FileReport, Finding } from '../../core/gate/report.js';
import { intendedAction } from '../studio/intended.js';
import { fileRepair } from '../studio/repair-panel.js';
import { hashOf } from './address.js';
import { changeList } from './changes.js';
import { badge, breakable, type Child, h } from './dom.js';
import { type Entry, type FileEntry, fileFacts, fileFindings, isNote, knownAs, sharedFindings } from './entries.js';
import { foldedFindings } from './findings.js';
import { clipLinks, linkTo, linkToFile } from './links.js';
import { picture } from './pictures.js';
import type { Source } from './source.js';

// How one clip or file looks in the list.

const MOST_RULES = 3;
const MOST_CLIPS = 12;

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
        h('p', {}, h('a', { class: 'muted', href: linkToFile(file) }, file.path)),
      ),
      foldedFindings(clip.findings, entry.key, { linkTo: (finding) => linkTo(entry, finding) }),
    ),
    shown && h('a', { class: 'picture', href: linkTo(entry, clip.findings[0]), tabindex: -1 }, shown),
  );
}

export function card(entry: Entry, source: Source, shortPath = entry.file.path): HTMLElement {
  const { clip, file, status } = entry;
  const notable = [...sharedFindings(file, clip), ...clip.findings].filter((finding) => !isNote(finding));
  const leading = notable.filter(({ rule }, at) => notable.findIndex((own) => own.rule === rule) === at);
  const notes = clip.findings.filter(isNote).length;
  const facts = [`${clip.duration.toFixed(2)} s`, clip.inferences.kind?.value, notes > 0 && count(notes, 'note')];
  const ruleLine = (finding: Finding): HTMLElement => {
    const why = knownAs(finding)?.by ?? finding.status;
    return h(
      'span',
      { class: `rule ${knownAs(finding) ? 'known' : finding.severity}` },
      finding.rule,
      why && ` (${why})`,
    );
  };
  return h(
    'a',
    { class: `card ${status}`, href: linkTo(entry), title: file.path },
    picture('thumbnail', entry, source),
    h(
      'span',
      { class: 'about' },
      h('b', {}, breakable(clip.name)),
      h('span', { class: 'muted' }, breakable(shortPath)),
      h('span', { class: 'muted' }, facts.filter(Boolean).join(' · ')),
      leading.slice(0, MOST_RULES).map(ruleLine),
    ),
  );
}

function failingClips(file: FileReport): Child {
  const links = clipLinks(file);
  const failing = file.clips.flatMap(({ name, verdict }, at) =>
    verdict === 'fail' ? h('a', { href: links[at] }, name) : [],
  );
  const rest = failing.length - MOST_CLIPS;
  return (
    failing.length > 0 &&
    h(
      'p',
      { class: 'failing-clips' },
      h('span', { class: 'muted' }, 'Failing: '),
      failing.slice(0, MOST_CLIPS).map((link, at) => [at > 0 && ', ', link]),
      rest > 0 && [' and ', h('a', { href: hashOf({ q: file.path, status: 'fail' }) }, `${rest} more`)],
    )
  );
}

export function fileRow({ file, key }: FileEntry, source: Source): HTMLElement {
  const changes = changeList(file);
  const actionsFor = (finding: Finding): HTMLElement | false => {
    const actions = intendedAction(source, finding, file);
    return actions.length > 0 && h('div', { class: 'actions' }, actions);
  };
  return h(
    'div',
    { class: 'file' },
    h(
      'div',
      { class: 'line' },
      badge(file.verdict),
      h('b', {}, file.path),
      h('span', { class: 'muted' }, fileFacts(file).join(' · ')),
    ),
    failingClips(file),
    fileRepair(source, file),
    foldedFindings(fileFindings(file), key, { linkTo: (finding) => linkToFile(file, finding), actionsFor }),
    changes &&
      h(
        'details',
        // A live page, and a run against a base, tell of changes at the top.
        { class: 'notes', 'data-key': key, open: !source.repairs && !source.report.against },
        h('summary', { class: 'muted' }, 'What changed'),
        changes,
      ),
  );
}
