import type { DrawnSheet } from '../../core/pictures/sheet-page.js';
import type { Sheet } from '../../core/pictures/sheets.js';
import { SHEET_HEADER } from './captions.js';

/** The height of a view's label, in pixels. */
const LABEL = 16;
/** JPEG takes a tenth of the time of WebP, for a third more bytes. */
const QUALITY = 0.62;
const thumbnail = document.createElement('canvas');

/** In base64. */
export function encoded(canvas: HTMLCanvasElement, format: 'png' | 'jpeg', quality?: number): string {
  const address = canvas.toDataURL(`image/${format}`, quality);
  return address.slice(address.indexOf(',') + 1);
}

/** The sheet in fewer bytes, for the HTML report; and its most telling picture, for the overview. */
export function smallCopies(canvas: HTMLCanvasElement, { plan, columns }: Sheet): DrawnSheet<string>['small'] {
  const [width, height] = [plan.tile[0], plan.tile[1] - LABEL];
  const failing = columns.findIndex(({ tone }) => tone === 'error');
  const extreme = columns.findIndex(({ label }) => label === 'extreme');
  const column = failing > 0 ? failing : Math.max(extreme, 0);
  Object.assign(thumbnail, { width: width / 2, height: height / 2 });
  thumbnail
    .getContext('2d', { willReadFrequently: true })
    ?.drawImage(canvas, column * width, SHEET_HEADER + LABEL, width, height, 0, 0, width / 2, height / 2);
  return { sheet: encoded(canvas, 'jpeg', QUALITY), thumbnail: encoded(thumbnail, 'jpeg', 0.8) };
}
