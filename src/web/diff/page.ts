import { count, rounded } from '../../core/base/text.js';
import { changedName, describeChange, diffHeadline, skeletonLines } from '../../core/judge/changes.js';
import type { ClipChange } from '../../core/judge/comparison.js';
import type { Diff } from '../../core/operations/results.js';
import { blockId, type DiffReview } from '../../core/pictures/review-data.js';
import {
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

const wordsFor = (change: ClipChange): string => WORDS[change.status] ?? describeChange(change);

function createList(diff: Diff, rows: Row[], omitted: string[]): HTMLElement {
  const item = ({ change, target }: Row): HTMLElement =>
    h(
      'li',
      {},
      h(
        'a',
        { class: 'finding', href: hashOf(target) },
        h('span', { class: 'heading' }, badge(TONES[change.status], change.status), h('b', {}, changedName(change))),
        change.status !== 'same' && h('span', {}, wordsFor(change)),
      ),
    );
  const section = (title: string, own: Row[]): HTMLElement | false =>
    own.length > 0 &&
    h('section', {}, h('h2', {}, `${title} (${own.length})`), h('ul', { class: 'findings' }, own.map(item)));
  return h(
    'main',
    { id: 'overview' },
    [...omitted, ...skeletonLines(diff).map((line) => `Skeleton: ${line}`)].map((text) =>
      h('p', { class: 'notice' }, text),
    ),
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
  const viewer = new Viewer({ duration, fps, frames });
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
        wordsFor(change)
          .split('; ')
          .map((words) => h('li', {}, words)),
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

export function startDiff(): void {
  const diff = embeddedJson<Diff>('diff');
  const blocks = embeddedBlocks();
  const targets = clipTargets(diff.clips);
  const rows = diff.clips
    .map((change, index): Row => ({ change, index, target: targets[index] }))
    .sort((a, b) => Number(a.change.status === 'same') - Number(b.change.status === 'same'));
  const list = createList(diff, rows, blocks.omitted);
  const root = document.getElementById('app') as HTMLElement;
  let open: { row: Row; layout: ClipLayout } | undefined;

  const route = (): void => {
    const left = open?.row;
    open?.layout.close();
    const row = rows.find(({ target }) => isAt(currentPlace(), target));
    open = row && { row, layout: createView(row, blocks, go) };
    fill(root, open?.layout.element ?? list);
    open?.layout.setNeighbours(neighboursOf(rows, open.row, () => true));
    open?.layout.enter();
    if (!open && left) list.querySelectorAll('a')[rows.indexOf(left)].focus();
  };
  const go = followAddress(route);
  followKeys((event) => open?.layout.press(event) ?? false);
  createHeader()({
    badge: diff.differs ? { text: 'CHANGED', tone: 'info' } : { text: 'SAME', tone: 'pass' },
    title: diffHeadline(diff),
    note: `${diff.before} → ${diff.after}`,
  });
  route();
}
