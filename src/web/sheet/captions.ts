import type { Tone } from '../../core/pictures/captions.js';

import type { Sheet } from '../../core/pictures/sheets.js';

const TONES: Record<Tone, string> = {
  pass: '#1a7f37',
  error: '#cf222e',
  warning: '#9a6700',
  info: '#0969da',
  muted: '#57606a',
};
const FONTS = '"DejaVu Sans", "Segoe UI", Helvetica, sans-serif';
/** In pixels: the room above the grid for the title and the columns' headings, and for each note below it. */
export const SHEET_HEADER = 62;
const LINE = 19;
const LEAST_WIDTH = 864;
/** No caption has room for more characters than this, so no more are measured. */
const LONGEST = 600;

interface Style {
  size?: number;
  colour?: string;
  bold?: boolean;
  /** The text ends at x. */
  end?: boolean;
}

function setStyle(canvas: CanvasRenderingContext2D, { size = 13, colour = '#24292f', bold, end }: Style): void {
  canvas.font = `${bold ? 'bold ' : ''}${size}px ${FONTS}`;
  canvas.fillStyle = colour;
  canvas.textAlign = end ? 'right' : 'left';
}

/** Writes as much as fits in `room` pixels, and returns its width. */
function write(
  canvas: CanvasRenderingContext2D,
  text: string,
  x: number,
  y: number,
  room: number,
  style: Style,
): number {
  setStyle(canvas, style);
  let characters = [...text.slice(0, LONGEST).replace(/\p{Cc}/gu, ' ')];
  let fitted = characters.join('');
  let { width } = canvas.measureText(fitted);
  while (width > room && characters.length > 0) {
    characters = characters.slice(0, Math.min(characters.length - 1, Math.max((characters.length * room) / width, 0)));
    fitted = `${characters.join('')}…`;
    ({ width } = canvas.measureText(fitted));
  }
  canvas.fillText(fitted, x, y);
  return width;
}

function fill(canvas: CanvasRenderingContext2D, colour: string, ...box: [number, number, number, number]): void {
  canvas.fillStyle = colour;
  canvas.fillRect(...box);
}

function drawHeader(canvas: CanvasRenderingContext2D, { plan, badge, title, subtitle, columns }: Sheet): void {
  const [{ width }, [tile]] = [canvas.canvas, plan.tile];
  setStyle(canvas, { bold: true, colour: TONES[badge.tone] });
  const badgeWidth = Math.round(canvas.measureText(badge.text).width) + 20;
  canvas.beginPath();
  canvas.roundRect(10, 9, badgeWidth, 24, 4);
  canvas.fill();
  write(canvas, badge.text, 20, 26, badgeWidth, { colour: '#fff', bold: true });
  const titleWidth = write(canvas, title, badgeWidth + 20, 27, width * 0.45, { size: 17, bold: true });
  write(canvas, subtitle, width - 10, 26, width - titleWidth - badgeWidth - 54, { colour: TONES.muted, end: true });
  for (const [at, { heading, label, tone }] of columns.entries()) {
    fill(canvas, tone ? TONES[tone] : '#d0d7de', at * tile + 1, SHEET_HEADER - 3, tile - 2, 3);
    const taken = write(canvas, heading, at * tile + 5, SHEET_HEADER - 9, tile - 10, { size: 11 });
    const style = { size: 11, colour: TONES[tone ?? 'muted'], end: true };
    write(canvas, label, (at + 1) * tile - 5, SHEET_HEADER - 9, tile - taken - 16, style);
  }
}

/** Each row is labelled in its first picture, and again, behind a rule, in a column that is seen from elsewhere. */
function drawViewLabels(canvas: CanvasRenderingContext2D, { plan, rows, columns }: Sheet): void {
  const [width, height] = plan.tile;
  const style = { size: 10, colour: TONES.muted };
  for (const [at, column] of columns.entries())
    for (const [row, label] of (column.rows ?? (at === 0 ? rows : [])).entries()) {
      const [left, top] = [at * width, SHEET_HEADER + row * height];
      if (column.rows) {
        setStyle(canvas, style);
        fill(canvas, '#fff', left, top, 3, height);
        // A close-up fills its picture, so the text needs a ground of its own.
        fill(canvas, '#fff', left, top, Math.min(canvas.measureText(label).width + 10, width), 18);
      }
      write(canvas, label, left + 5, top + 13, width - 10, style);
    }
}

/** Sizes the canvas for a sheet, has `drawGrid` put the pictures on it, and writes the captions round them. */
export function layOutSheet(canvas: CanvasRenderingContext2D, sheet: Sheet, drawGrid: (top: number) => void): void {
  const { tile, shots, strips } = sheet.plan;
  const footer = SHEET_HEADER + tile[1] * strips.length;
  const [width, height] = [Math.max(tile[0] * shots.length, LEAST_WIDTH), footer + sheet.notes.length * LINE + 10];
  Object.assign(canvas.canvas, { width, height });
  fill(canvas, '#fff', 0, 0, width, height);
  drawGrid(SHEET_HEADER);
  drawHeader(canvas, sheet);
  drawViewLabels(canvas, sheet);
  for (const [at, { text, tone }] of sheet.notes.entries())
    write(canvas, text, 10, footer + (at + 1) * LINE, width - 20, { colour: TONES[tone] });
}
