import type { Preview, Sheet } from '../../core/pictures/sheets.js';
import { loadSharp } from '../platform.js';
import { layOutSheet } from './captions.js';
import { type DrawnSheet, encodePreview, encodeSheet } from './encode.js';
import { Stage } from './stage.js';

export interface Picture {
  sheet: Sheet;
  preview?: Preview;
}

export interface DrawingJob {
  /** Jobs with one id have the same models, which a thread loads once. */
  id: string;
  models: Uint8Array[];
  pictures: Picture[];
  /** Whether to make the HTML report's copies. */
  withSmall: boolean;
}

const stage = new Stage();
let loaded: string | undefined;

/** A worker's task. */
export async function draw({ id, models, pictures, withSmall }: DrawingJob): Promise<DrawnSheet[]> {
  const sharp = await loadSharp();
  // Pictures are many and small, so sharp's cache and per-image threads only cost memory.
  sharp.cache(false);
  sharp.concurrency(1);
  if (loaded !== id) {
    loaded = undefined;
    await stage.load(models);
    loaded = id;
  }
  const drawn: DrawnSheet[] = [];
  for (const { sheet, preview } of pictures) {
    const encoded = await encodeSheet(await layOutSheet(sheet, stage.draw(sheet.plan)), sheet, withSmall);
    drawn.push({ ...encoded, preview: preview && (await encodePreview(preview, stage.draw(preview.plan))) });
  }
  return drawn;
}
