import { h } from './dom.js';
import { blockOf, type Entry } from './entries.js';
import type { Source } from './source.js';
import { drawThumbnail } from './thumbnails.js';

const loaders = new WeakMap<Element, () => void>();

const nearView = new IntersectionObserver(
  (changes) => {
    for (const { target } of changes.filter(({ isIntersecting }) => isIntersecting)) {
      nearView.unobserve(target);
      loaders.get(target)?.();
    }
  },
  { rootMargin: '600px' },
);

/** A clip's picture, loaded only as it comes near the screen. A live page is given none, and draws its own thumbnails. */
export function picture(kind: 'sheet' | 'thumbnail', entry: Entry, source: Source): HTMLImageElement | undefined {
  const id = blockOf(kind, entry);
  const isDrawn = kind === 'thumbnail' && source.repairs !== undefined;
  if (!isDrawn && !source.has(id)) return undefined;
  const image = h('img', { class: kind, alt: kind === 'sheet' ? `Contact sheet of ${entry.clip.name}` : '' });
  loaders.set(image, () =>
    isDrawn ? drawThumbnail(image, entry, source) : image.setAttribute('src', source.addressOf(id)),
  );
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
