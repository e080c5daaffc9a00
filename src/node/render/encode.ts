import type { Preview, Sheet } from '../../core/pictures/sheets.js';
import { loadSharp } from '../platform.js';
import type { Canvas } from './canvas.js';
import { SHEET_HEADER } from './captions.js';

/** The height of a view's label, in pixels. */
const LABEL = 16;

export interface DrawnSheet {
  /** A PNG. */
  sheet: Uint8Array;
  /** JPEGs for the HTML report: the sheet in fewer bytes, and its most telling picture for the overview. */
  small?: { sheet: Uint8Array; thumbnail: Uint8Array };
  /** A GIF. */
  preview?: Uint8Array;
}

export async function encodeSheet(canvas: Canvas, { plan, columns }: Sheet, withSmall: boolean): Promise<DrawnSheet> {
  const sharp = await loadSharp();
  const image = () => sharp(canvas.data, { raw: { width: canvas.width, height: canvas.height, channels: 3 } });
  const sheet = await image().png({ compressionLevel: 2 }).toBuffer();
  if (!withSmall) return { sheet };
  const [width, height] = [plan.tile[0], plan.tile[1] - LABEL];
  const failing = columns.findIndex(({ tone }) => tone === 'error');
  const extreme = columns.findIndex(({ label }) => label === 'extreme');
  const left = width * (failing > 0 ? failing : Math.max(extreme, 0));
  const telling = image().extract({ left, top: SHEET_HEADER + LABEL, width, height });
  const thumbnail = await telling
    .resize({ width: width >> 1, kernel: 'linear' })
    .jpeg({ quality: 80 })
    .toBuffer();
  // JPEG takes a tenth of the time of WebP, for a third more bytes.
  return { sheet, small: { sheet: await image().jpeg({ quality: 62, quantisationTable: 0 }).toBuffer(), thumbnail } };
}

/** Restacks an RGB row of pictures as the pages of a GIF, the one animated format that every pull-request page shows. */
export async function encodePreview({ plan, delay }: Preview, row: Uint8Array): Promise<Uint8Array> {
  const [width, height] = plan.tile;
  const count = plan.shots.length;
  const pages = new Uint8Array(row.length);
  for (let line = 0; line < count * height; line++) {
    const from = ((line % height) * count + Math.floor(line / height)) * width * 3;
    pages.set(row.subarray(from, from + width * 3), line * width * 3);
  }
  return (await loadSharp())(pages, { raw: { width, height: height * count, channels: 3, pageHeight: height } })
    .gif({ loop: 0, delay: Array(count).fill(delay), colours: 64, dither: 0, effort: 2 })
    .toBuffer();
}
