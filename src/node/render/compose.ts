import sharp from 'sharp';
import { escapeXml, truncated } from '../../core/base/escape.js';
import type { Tone } from '../../core/pictures/captions.js';
import type { Preview, Sheet } from '../../core/pictures/sheets.js';

// Sheets are many and small, so sharp's cache and per-image threads only cost memory.
sharp.cache(false);
sharp.concurrency(1);

const TONES: Record<Tone, string> = {
  pass: '#1a7f37',
  error: '#cf222e',
  warning: '#9a6700',
  info: '#0969da',
  muted: '#57606a',
};
const HEADER = 62;
const LINE = 19;
const LEAST_WIDTH = 864;

function text(
  content: string,
  x: number,
  y: number,
  room: number,
  style: { size?: number; fill?: string; bold?: boolean; end?: boolean } = {},
): string {
  const { size = 13, fill = '#24292f', bold, end } = style;
  const fitted = escapeXml(truncated(content, Math.floor(room / (size * (bold ? 0.68 : 0.56)))));
  return `<text x="${x}" y="${y}" font-size="${size}" fill="${fill}"${bold ? ' font-weight="bold"' : ''}${end ? ' text-anchor="end"' : ''}>${fitted}</text>`;
}

function svg(width: number, height: number, content: string[]): Buffer {
  return Buffer.from(
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" font-family="DejaVu Sans, Segoe UI, Helvetica, sans-serif">${content.join('')}</svg>`,
  );
}

function header({ plan, badge, title, subtitle, columns }: Sheet, width: number): Buffer {
  const [tile] = plan.tile;
  const badgeWidth = 20 + badge.text.length * 10;
  const titleRoom = Math.min(title.length * 12 + 24, width * 0.45);
  return svg(width, HEADER, [
    `<rect x="10" y="9" width="${badgeWidth}" height="24" rx="4" fill="${TONES[badge.tone]}"/>`,
    text(badge.text, 20, 26, 200, { fill: '#fff', bold: true }),
    text(title, badgeWidth + 20, 27, titleRoom, { size: 17, bold: true }),
    text(subtitle, width - 10, 26, width - titleRoom - badgeWidth - 30, { fill: '#57606a', end: true }),
    ...columns.flatMap(({ heading, label, tone }, at) => [
      `<rect x="${at * tile + 1}" y="${HEADER - 3}" width="${tile - 2}" height="3" fill="${tone ? TONES[tone] : '#d0d7de'}"/>`,
      text(heading, at * tile + 5, HEADER - 9, tile, { size: 11 }),
      text(label, (at + 1) * tile - 5, HEADER - 9, tile - heading.length * 5, {
        size: 11,
        fill: tone ? TONES[tone] : '#57606a',
        end: true,
      }),
    ]),
  ]);
}

/** Each row is labelled in its first picture, and again, behind a rule, in a column that is seen from elsewhere. */
function viewLabels({ plan, rows, columns }: Sheet): { input: Buffer; top: number; left: number }[] {
  const [width, height] = plan.tile;
  const rule = `<rect width="3" height="${height}" fill="#fff"/>`;
  // A close-up fills its picture, so the text needs a ground of its own.
  const ground = (label: string): string => `<rect width="${label.length * 6 + 10}" height="18" fill="#fff"/>`;
  return columns.flatMap((column, at) =>
    (column.rows ?? (at === 0 ? rows : [])).map((label, row) => ({
      input: svg(width, column.rows ? height : 18, [
        column.rows ? rule + ground(label) : '',
        text(label, 5, 13, width, { size: 10, fill: TONES.muted }),
      ]),
      top: HEADER + row * height,
      left: at * width,
    })),
  );
}

/** Puts the captions round a rendered grid. */
export async function composeSheet(sheet: Sheet, grid: Buffer): Promise<Buffer> {
  const { tile, shots, strips } = sheet.plan;
  const [gridWidth, gridHeight] = [tile[0] * shots.length, tile[1] * strips.length];
  const width = Math.max(gridWidth, LEAST_WIDTH);
  const footer = sheet.notes.length * LINE + 10;
  const notes = sheet.notes.map((note, at) =>
    text(note.text, 10, (at + 1) * LINE, width - 20, { fill: TONES[note.tone] }),
  );
  return sharp(grid)
    .removeAlpha()
    .extend({ top: HEADER, bottom: footer, right: width - gridWidth, background: '#fff' })
    .composite([
      { input: header(sheet, width), top: 0, left: 0 },
      { input: svg(width, footer, notes), top: HEADER + gridHeight, left: 0 },
      ...viewLabels(sheet),
    ])
    .png({ compressionLevel: 3 })
    .toBuffer();
}

/** The sheet, smaller, for the HTML report; and one of its pictures, for the overview. */
export async function shrinkSheet(
  { plan, columns }: Sheet,
  sheet: Buffer,
): Promise<{ sheet: Buffer; thumbnail: Buffer }> {
  const [width, height] = plan.tile;
  const column =
    Math.max(
      columns.findIndex(({ tone }) => tone === 'error'),
      0,
    ) ||
    Math.max(
      columns.findIndex(({ label }) => label === 'extreme'),
      0,
    );
  const [whole, thumbnail] = await Promise.all([
    sharp(sheet).webp({ quality: 70, effort: 0 }).toBuffer(),
    sharp(sheet)
      .extract({ left: column * width, top: HEADER + 16, width, height: height - 16 })
      .resize(108)
      .webp({ quality: 70, effort: 0 })
      .toBuffer(),
  ]);
  return { sheet: whole, thumbnail };
}

/** Restacks a row of pictures as the pages of a GIF, the one animated format that every pull-request page shows. */
export async function composePreview({ plan, delay }: Preview, row: Buffer): Promise<Buffer> {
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
