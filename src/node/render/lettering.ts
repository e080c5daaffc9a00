import { escapeXml } from '../../core/base/escape.js';
import { loadSharp } from '../platform.js';
import type { Mask } from './canvas.js';

// Lines of text, set by Pango, which shapes every script and takes what the font lacks from the machine's own.

const FAMILIES = 'DejaVu Sans,Segoe UI,Helvetica,sans-serif';
/** Pango's picture is cut to its ink. An unseen bar at each end holds it to the line's own depth and spaces. */
const STRUT = '<span fgalpha="1">|</span>';
/** In ems: how far the bar reaches under the baseline, and from its outer edge to the text. */
const [DESCENT, INSET] = [0.236, 0.3];
const MOST_KEPT = 2000;

export interface Font {
  /** Pixels to the em. */
  size: number;
  bold?: boolean;
}

export interface Line {
  mask: Mask;
  /** Of the text alone, in pixels. */
  width: number;
  /** Where in the mask the text's baseline begins. */
  origin: [x: number, y: number];
}

/** Most captions recur from sheet to sheet. */
const kept = new Map<string, Promise<Line>>();

async function set(text: string, { size, bold }: Font): Promise<Line> {
  const markup = `${STRUT}${escapeXml(text.replace(/[\p{Cc}\p{Zl}\p{Zp}]/gu, ' '))}${STRUT}`;
  const font = `${FAMILIES} ${bold ? 'Bold ' : ''}${size}`;
  const { data, info } = await (await loadSharp())({ text: { text: markup, font, dpi: 72 } })
    .toColourspace('b-w')
    .raw()
    .toBuffer({ resolveWithObject: true });
  const { width, height } = info;
  const inset = Math.round(INSET * size);
  return {
    mask: { data, width, height },
    width: Math.max(width - 2 * inset, 0),
    origin: [inset, height - Math.round(DESCENT * size)],
  };
}

export function lineOf(text: string, font: Font): Promise<Line> {
  const key = `${font.size} ${font.bold} ${text}`;
  if (kept.size > MOST_KEPT) kept.clear();
  const line = kept.get(key) ?? set(text, font);
  kept.set(key, line);
  return line;
}
