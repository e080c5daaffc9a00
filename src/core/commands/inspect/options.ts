import type { OptionsOf } from '../../base/options.js';
import { jobs, onProgress, READING } from '../option-groups.js';

export const INSPECT_OPTIONS = { ...READING, jobs, onProgress };

export type InspectOptions = OptionsOf<typeof INSPECT_OPTIONS>;
