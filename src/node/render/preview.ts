import sharp from 'sharp';
import type { Preview } from '../../core/pictures/sheets.js';

// Previews are many and small, so sharp's cache and per-image threads only cost memory.
sharp.cache(false);
sharp.concurrency(1);

/** Restacks a row of pictures as the pages of a GIF, the one animated format that every pull-request page shows. */
export async function encodePreview({ plan, delay }: Preview, row: Buffer): Promise<Buffer> {
  const [width, height] = plan.tile;
  const count = plan.shots.length;
  const pixels = await sharp(row).removeAlpha().raw().toBuffer();
  const pages = Buffer.alloc(pixels.length);
  for (let line = 0; line < count * height; line++) {
    const from = ((line % height) * count + Math.floor(line / height)) * width * 3;
    pixels.copy(pages, line * width * 3, from, from + width * 3);
  }
  return sharp(pages, { raw: { width, height: height * count, channels: 3, pageHeight: height } })
    .gif({ loop: 0, delay: Array(count).fill(delay), colours: 64, dither: 0, effort: 2 })
    .toBuffer();
}
