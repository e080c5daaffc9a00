import type { Tone } from '../../core/pictures/captions.js';
import type { Sheet } from '../../core/pictures/sheets.js';
import { Canvas } from './canvas.js';
import { type Font, type Line, lineOf } from './lettering.js';

const TONES: Record<Tone, number> = {
  pass: 0x1a7f37,
  error: 0xcf222e,
  warning: 0x9a6700,
  info: 0x0969da,
  muted: 0x57606a,
};
const [INK, RULE, WHITE] = [0x24292f, 0xd0d7de, 0xffffff];
/** In pixels: the room above the grid for the title and the columns' headings, and for each note below it. */
export const SHEET_HEADER = 62;
const LINE = 19;
const LEAST_WIDTH = 864;
/** No caption has room for more characters than this, so no more are measured. */
const LONGEST = 600;

interface Style extends Font {
  colour: number;
  /** The text ends at x. */
  end?: boolean;
}

/** As much of a text as fits in `room` pixels. */
async function fitted(text: string, room: number, font: Font): Promise<Line> {
  let characters = [...text.slice(0, LONGEST)];
  let line = await lineOf(characters.join(''), font);
  while (line.width > room && characters.length > 0) {
    const likely = Math.max((characters.length * room) / line.width, 0);
    characters = characters.slice(0, Math.min(characters.length - 1, likely));
    line = await lineOf(`${characters.join('')}…`, font);
  }
  return line;
}

/** Writes as much as fits in `room` pixels on the baseline `y`, and returns its width. */
async function write(canvas: Canvas, text: string, x: number, y: number, room: number, style: Style): Promise<number> {
  const { mask, width, origin } = await fitted(text, room, style);
  canvas.paint(mask, style.colour, x - origin[0] - (style.end ? width : 0), y - origin[1]);
  return width;
}

async function drawHeader(canvas: Canvas, { plan, badge, title, subtitle, columns }: Sheet): Promise<void> {
  const [{ width }, [tile]] = [canvas, plan.tile];
  const onBadge = { size: 13, colour: WHITE, bold: true };
  const badgeWidth = (await lineOf(badge.text, onBadge)).width + 20;
  canvas.fill(TONES[badge.tone], 10, 9, badgeWidth, 24, 4);
  await write(canvas, badge.text, 20, 26, badgeWidth, onBadge);
  const titleWidth = await write(canvas, title, badgeWidth + 20, 27, width * 0.45, {
    size: 17,
    colour: INK,
    bold: true,
  });
  const room = width - titleWidth - badgeWidth - 54;
  await write(canvas, subtitle, width - 10, 26, room, { size: 13, colour: TONES.muted, end: true });
  for (const [at, { heading, label, tone }] of columns.entries()) {
    canvas.fill(tone ? TONES[tone] : RULE, at * tile + 1, SHEET_HEADER - 3, tile - 2, 3);
    const taken = await write(canvas, heading, at * tile + 5, SHEET_HEADER - 9, tile - 10, { size: 11, colour: INK });
    const style = { size: 11, colour: TONES[tone ?? 'muted'], end: true };
    await write(canvas, label, (at + 1) * tile - 5, SHEET_HEADER - 9, tile - taken - 16, style);
  }
}

/** Each row is labelled in its first picture, and again, behind a rule, in a column that is seen from elsewhere. */
async function drawViewLabels(canvas: Canvas, { plan, rows, columns }: Sheet): Promise<void> {
  const [width, height] = plan.tile;
  const style = { size: 10, colour: TONES.muted };
  for (const [at, column] of columns.entries())
    for (const [row, label] of (column.rows ?? (at === 0 ? rows : [])).entries()) {
      const [left, top] = [at * width, SHEET_HEADER + row * height];
      if (column.rows) {
        canvas.fill(WHITE, left, top, 3, height);
        // A close-up fills its picture, so the text needs a ground of its own.
        canvas.fill(WHITE, left, top, Math.min((await lineOf(label, style)).width + 10, width), 18);
      }
      await write(canvas, label, left + 5, top + 13, width - 10, style);
    }
}

/** A sheet: its `grid` of pictures, in RGB, with the captions round it. The grid is copied before anything is awaited. */
export async function layOutSheet(sheet: Sheet, grid: Uint8Array): Promise<Canvas> {
  const { tile, shots, strips } = sheet.plan;
  const footer = SHEET_HEADER + tile[1] * strips.length;
  const canvas = new Canvas(Math.max(tile[0] * shots.length, LEAST_WIDTH), footer + sheet.notes.length * LINE + 10);
  canvas.put(grid, tile[0] * shots.length, SHEET_HEADER);
  await drawHeader(canvas, sheet);
  await drawViewLabels(canvas, sheet);
  for (const [at, { text, tone }] of sheet.notes.entries())
    await write(canvas, text, 10, footer + (at + 1) * LINE, canvas.width - 20, { size: 13, colour: TONES[tone] });
  return canvas;
}
