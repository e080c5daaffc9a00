import * as z from 'zod';
import { FROM_ZERO, type OptionsOf, option, switchOff } from '../../base/options.js';
import { output, READING, SHEETS } from '../option-groups.js';

export const DEFAULT_DIFF_OUT = 'motionqc-diff';
/** Millimetres. */
export const DEFAULT_TOLERANCE = 1;

const PAIRS = {
  schema: z.array(
    z.tuple(
      [z.string(), z.string()],
      'it must be OLD=NEW, such as "Take 001=Walk", which a program gives as [OLD, NEW]',
    ),
  ),
  read: (text: string, earlier: unknown[] = []) => [...earlier, /^([^=]+)=(.+)$/s.exec(text)?.slice(1)],
};

export const DIFF_OPTIONS = {
  tolerance: option(FROM_ZERO, '<mm>', `world-space distance that counts as the same (default: ${DEFAULT_TOLERANCE})`),
  /** Each is the earlier clip's name, then the later one's. */
  pairs: option(PAIRS, '<old=new>', 'compare these two clips whatever their names; may be repeated', { name: 'pair' }),
  out: output('<folder>', `folder for diff.json, diff.md, diff.html and the sheets (default: ${DEFAULT_DIFF_OUT})`),
  html: switchOff('write no diff.html'),
  ...SHEETS,
  ...READING,
};

export type DiffOptions = OptionsOf<typeof DIFF_OPTIONS>;
