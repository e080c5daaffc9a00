import { FROM_ZERO, type OptionsOf, option, POSITIVE, switchOn } from '../../base/options.js';
import { jobs, onProgress, output, READING } from '../option-groups.js';

/** Millimetres. */
export const DEFAULT_TOLERANCE = 0.1;

export const CONVERT_OPTIONS = {
  out: output('<path>', 'a .glb, .fbx or .bvh path for one input, else a folder for GLBs (default: beside each input)'),
  tolerance: option(
    FROM_ZERO,
    '<mm>',
    `world-space error allowed for dropping redundant keys (default: ${DEFAULT_TOLERANCE})`,
  ),
  reduce: option(POSITIVE, '<mm>', 'spend this error budget on a stronger reduction; hands and feet get half'),
  meshopt: switchOn('compress, losslessly, with EXT_meshopt_compression'),
  status: switchOn('only say whether each input is not converted, current or stale'),
  force: switchOn('convert even what is current, and replace files that convert did not write'),
  ...READING,
  jobs,
  onProgress,
};

export type ConvertOptions = OptionsOf<typeof CONVERT_OPTIONS>;
