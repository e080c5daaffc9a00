import { count, rounded } from '../../core/base/text.js';
import type { Diff } from '../../core/commands/diff/result.js';
import type { ClipChange } from '../../core/compare/comparison.js';
import { changedName, describeChange, diffHeadline, fileLines } from '../../core/compare/describe.js';
import { blockId, type DiffReview } from '../../core/pictures/review-data.js';
import {
  amendPlace,
  clipTargets,
  currentPlace,
  followAddress,
  followKeys,
  frameOf,
  hashOf,
  isAt,
  type Target,
} from '../report/address.js';
import { ClipLayout, neighboursOf } from '../report/clip-layout.js';
import { badge, fill, h } from '../report/dom.js';
import { createHeader } from '../report/header.js';
import { pictureLink } from '../report/pictures.js';
import { type Blocks, embeddedBlocks, embeddedJson, readJson } from '../report/source.js';
import { Viewer } from '../report/viewer.js';

interface Row {
  change: ClipChange;
  /** Its place in the comparison. */
  index: number;
  target: Target;
}

const TONES: Record<ClipChange['status'], string> = {
  same: 'muted',
  moved: 'info',
  retimed: 'info',
  added: 'pass',
  removed: 'error',
};
const WORDS: Partial<Record<ClipChange['status'], string>> = {
  same: 'It is the same, within the tolerance.',
  added: 'Only the later file has this clip.',
  removed: 'Only the earlier file has this clip.',
};

/** The order of the list. */
const STATUSES: ClipChange['status'][] = ['retimed', 'moved', 'added', 'removed', 'same'];

const phrasesOf = (change: ClipChange): string[] => (WORDS[change.status] ?? describeChange(change)).split('; ');
const isEdited = ({ status }: ClipChange): boolean => status === 'moved' || status === 'retimed';

function createList(rows: Row[]): HTMLElement {
  const item = ({ change, target }: Row): HTMLElement => {
    const heading = h(
      'span',
      { class: 'heading' },
      badge(TONES[change.status], change.status),
      h('b', {}, changedName(change)),
    );
    return h(
      'li',
      {},
      h(
        'a',
        { class: 'finding', href: hashOf(target) },
        heading,
        isEdited(change) && h('span', { class: 'muted' }, phrasesOf(change)[0]),
      ),
    );
  };
  const section = (title: string, own: Row[]): HTMLElement | false =>
    own.length > 0 &&
    h('section', {}, h('h2', {}, `${title} (${own.length})`), h('ul', { class: 'findings' }, own.map(item)));
  return h(
    'aside',
    { 'aria-label': 'Clips' },
    section(
      'Changed clips',
      rows.filter(({ change }) => change.status !== 'same'),
    ),
    section(
      'Unchanged clips',
      rows.filter(({ change }) => change.status === 'same'),
    ),
  );
}

/** The later clip under the ghost of the earlier, on the frame where they are furthest apart. */
function createView({ change, index, target }: Row, blocks: Blocks, go: (target: Target) => void): ClipLayout {
  const { duration = 0, fps = 30 } = change.after ?? change.before ?? {};
  const frames = Math.round(duration * fps) + 1;
  const viewer = new Viewer({ duration, fps, frames, numbering: change.numbering });
  const layout = new ClipLayout(viewer, go);
  const furthest = change.status === 'same' ? undefined : (change.skin ?? change.worst);
  layout.fill({
    title: [badge(TONES[change.status], change.status), changedName(change)],
    about: `${duration.toFixed(2)} s · ${rounded(fps)} fps · ${count(frames, 'frame')}`,
    lanes: furthest
      ? [{ label: 'furthest', tone: 'info', ranges: [], pin: { frame: furthest.frame, href: hashOf(target) } }]
      : [],
    beside: h(
      'section',
      { class: 'news' },
      h(
        'ul',
        {},
        phrasesOf(change).map((words) => h('li', {}, words)),
      ),
      pictureLink(change.sheet, 'Contact sheet'),
    ),
  });
  viewer.playhead.home = furthest?.frame ?? 0;
  viewer.playhead.seek(frameOf(currentPlace()) ?? viewer.playhead.home);
  const scene = readJson<DiffReview>(blocks, blockId('review', 'diff', index)).then((review) => {
    if (!review) return undefined;
    const { marked: node, clip, ghost } = review;
    if (furthest && node !== undefined)
      viewer.mark({ label: furthest.joint, markerIn: () => ({ node, severity: 'info' }) }, true);
    return { key: String(index), review, clip, ghost, travels: true };
  });
  viewer.show(blocks, scene, 'before');
  return layout;
}

/** diff.html, which opens on the first clip that changed. */
export function startDiff(): void {
  const diff = embeddedJson<Diff>('diff');
  const blocks = embeddedBlocks();
  const targets = clipTargets(diff.clips);
  const rows = diff.clips
    .map((change, index): Row => ({ change, index, target: targets[index] }))
    .sort((a, b) => STATUSES.indexOf(a.change.status) - STATUSES.indexOf(b.change.status));
  const list = createList(rows);
  const notices = [
    ...blocks.omitted,
    ...fileLines(diff).map(({ text, sheet }) => [`${text} `, pictureLink(sheet, 'Before and after')]),
  ];
  const missing = h('p', { class: 'notice', id: 'missing', role: 'alert', hidden: true });
  const columns = h('div', { id: 'comparison' }, list);
  fill(
    document.getElementById('app') as HTMLElement,
    notices.map((text) => h('p', { class: 'notice' }, text)),
    missing,
    columns,
  );
  let layout: ClipLayout | undefined;

  const route = (): void => {
    const place = currentPlace();
    const row = place.clip === undefined ? rows.at(0) : rows.find(({ target }) => isAt(place, target));
    missing.hidden = row !== undefined || place.clip === undefined;
    missing.textContent = `Neither file has a clip "${place.clip}".`;
    layout?.close();
    layout = undefined;
    for (const [at, link] of list.querySelectorAll('a').entries()) link.ariaCurrent = String(rows[at] === row);
    if (!row) return;
    amendPlace(row.target);
    layout = createView(row, blocks, go);
    layout.setNeighbours(neighboursOf(rows, row));
    columns.append(layout.element);
    layout.enter();
  };
  const go = followAddress(route);
  followKeys((event) => {
    if (event.key !== 'Escape') return layout?.press(event) === true;
    list.querySelector<HTMLElement>('[aria-current=true]')?.focus();
    return true;
  });
  createHeader()({
    badge: diff.differs ? { text: 'CHANGED', tone: 'info' } : { text: 'SAME', tone: 'pass' },
    title: diffHeadline(diff),
    note: `${diff.before} → ${diff.after}`,
  });
  route();
}
