import type { OptionsOf } from '../../base/options.js';
import { output, READING } from '../option-groups.js';

export const MAP_OPTIONS = { out: output('<file>', 'where to write it (default: stdout)'), ...READING };

export type MapOptions = OptionsOf<typeof MAP_OPTIONS>;
