import type { WebGLRenderer } from 'three';
import type { ClipReview } from '../../core/pictures/review-data.js';
import { frameCamera } from '../cameras.js';
import { Viewport } from '../viewport.js';
import { blockOf, type Entry } from './entries.js';
import { Models, markerOf } from './models.js';
import { createRenderer } from './renderer.js';
import { readJson, type Source } from './source.js';

/** Pixels. */
const [WIDTH, HEIGHT] = [270, 300];
/** Milliseconds before a drawing starts, so that a new verdict is on the screen first. */
const PAUSE = 30;
/** Milliseconds after which scrolling is taken to have stopped. */
const SCROLL_REST = 150;

const models = new Models();
/** The latest drawing of each clip, and what it was of. */
const drawn = new Map<string, { of: string; address: string }>();
let drawing: { renderer: WebGLRenderer; viewport: Viewport } | undefined;
let queue = Promise.resolve();
let lastScrolled = -Infinity;

addEventListener('scroll', ({ timeStamp }) => {
  lastScrolled = timeStamp;
});

async function quietMoment(): Promise<void> {
  do await new Promise((resolve) => setTimeout(resolve, PAUSE));
  while (performance.now() - lastScrolled < SCROLL_REST);
}

function startDrawing(): NonNullable<typeof drawing> {
  const renderer = createRenderer();
  renderer.setSize(WIDTH, HEIGHT, false);
  return { renderer, viewport: new Viewport(renderer) };
}

/** The frame of the leading error or warning, with its mark; else a frame a third of the way in. */
async function draw(entry: Entry, source: Source): Promise<string | undefined> {
  const review = await readJson<ClipReview>(source, blockOf('review', entry));
  if (!review?.model) return undefined;
  const { clip, index, key } = entry;
  const finding = clip.findings.find(({ severity }) => severity !== 'info');
  const frame = finding?.frame ?? Math.round((clip.frames - 1) / 3);
  const marker = markerOf(finding, review);
  const of = JSON.stringify([review.model, index, frame, marker]);
  if (drawn.get(key)?.of === of) return drawn.get(key)?.address;

  const posed = await models.load(source, review.model);
  if (!posed || (!posed.hasMesh && review.skeleton.bones.length === 0)) return undefined;
  models.keepOnly([review.model]);
  drawing ??= startDrawing();
  posed.showBones(review.skeleton);
  posed.pose(index, frame / clip.fps);
  const { camera, target } = frameCamera(
    'quarter',
    review.framing,
    WIDTH / HEIGHT,
    posed.position(review.skeleton.hips),
  );
  drawing.viewport.draw([posed], review.framing, camera, target, marker);
  const address = drawing.renderer.domElement.toDataURL('image/jpeg', 0.9);
  drawn.set(key, { of, address });
  return address;
}

/** Drawings take turns, and wait while the page scrolls. Until its own is done, an image shows the last one of its clip. */
export function drawThumbnail(
  image: HTMLImageElement,
  entry: Entry,
  source: Source,
  isWanted: () => boolean,
): Promise<void> {
  const earlier = drawn.get(entry.key);
  if (earlier) image.src = earlier.address;
  queue = queue.then(async () => {
    if (isWanted()) await quietMoment();
    if (!isWanted()) return;
    // The clip's own view says why it cannot be drawn.
    const address = await draw(entry, source).catch(() => undefined);
    if (address) image.src = address;
    else image.remove();
  });
  return queue;
}
