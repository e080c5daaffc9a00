import { h } from './dom.js';
import { blockOf, type Entry } from './entries.js';
import type { Source } from './source.js';
import { drawThumbnail } from './thumbnails.js';

/** A saved page draws the thumbnails that it was not given, if it has no more clips than this. */
const MOST_DRAWN = 150;

/** For each picture that is still to come, what fetches it. That is told whether the picture is still near the screen. */
const loaders = new WeakMap<Element, (isWanted: () => boolean) => void>();
const near = new WeakSet<Element>();

const nearView = new IntersectionObserver(
  (changes) => {
    for (const { target, isIntersecting } of changes) {
      near[isIntersecting ? 'add' : 'delete'](target);
      if (isIntersecting) loaders.get(target)?.(() => near.has(target) && target.isConnected);
    }
  },
  { rootMargin: '600px' },
);

/** A clip's picture, loaded or drawn only as it comes near the screen. */
export function picture(kind: 'sheet' | 'thumbnail', entry: Entry, source: Source): HTMLImageElement | undefined {
  const id = blockOf(kind, entry);
  const mayDraw =
    source.repairs !== undefined || (source.report.summary.clips <= MOST_DRAWN && source.omitted.length === 0);
  const isDrawn = kind === 'thumbnail' && !source.has(id) && mayDraw;
  if (!isDrawn && !source.has(id)) return undefined;
  const image = h('img', { class: kind, alt: kind === 'sheet' ? `Contact sheet of ${entry.clip.name}` : '' });
  loaders.set(image, async (isWanted) => {
    if (isDrawn) await drawThumbnail(image, entry, source, isWanted);
    else image.src = source.addressOf(id);
    if (isWanted()) nearView.unobserve(image);
  });
  nearView.observe(image);
  return image;
}

/** Stops waiting for the pictures in an element that is about to go. */
export function dropPictures(within: Element): void {
  for (const image of within.querySelectorAll('img')) nearView.unobserve(image);
}

/** A link to a picture beside the page, for paths that motionqc itself would write. */
export function pictureLink(path: string | null | undefined, text: string): HTMLElement | undefined {
  return path?.startsWith('sheets/')
    ? h('a', { href: path.split('/').map(encodeURIComponent).join('/') }, text)
    : undefined;
}
