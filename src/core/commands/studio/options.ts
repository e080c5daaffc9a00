import { type OptionsOf, option, PORT } from '../../base/options.js';
import { GATING } from '../check/options.js';
import { cacheDir, jobs, READING } from '../option-groups.js';

export const DEFAULT_PORT = 4650;

export const STUDIO_OPTIONS = {
  port: option(PORT, '<n>', `port on 127.0.0.1; 0 picks a free one (default: ${DEFAULT_PORT})`),
  ...GATING,
  ...READING,
  jobs,
  cacheDir,
};

export type StudioOptions = OptionsOf<typeof STUDIO_OPTIONS>;
