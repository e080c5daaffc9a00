import * as z from 'zod';
import { type OptionShape, strings, vetOptions } from '../../core/base/options.js';
import type { Measurements } from '../../core/commands/measure/result.js';
import type { ConfigOptions } from '../../core/config/config-options.js';
import { measurementsText } from '../../reporters/measurements.js';
import { configFor } from '../config-for.js';
import { filesRead } from '../dependencies.js';
import { oneFile } from '../discover.js';
import { vetTextOutput, writeOutput } from '../output.js';
import { runAlone } from '../pool.js';
import { READING } from './option-shapes.js';
import type { ReadingOptions } from './options.js';

export interface MeasureOptions extends ReadingOptions, Pick<ConfigOptions, 'mesh'> {
  /** Globs of the names of the clips to measure. Default: all. */
  keep?: string[];
  /** Globs of the joints whose world positions are wanted. */
  joints?: string[];
  /** A file to write the series to. */
  out?: string;
  /** Of that file. Default: json if its name ends in .json, else csv. */
  format?: 'csv' | 'json';
}

const SHAPE: OptionShape<MeasureOptions> = {
  ...READING,
  mesh: z.string(),
  keep: strings,
  joints: strings,
  out: z.string(),
  format: z.enum(['csv', 'json']),
};

/** The per-frame series of a file's clips. */
export async function measure(input: string, given: MeasureOptions = {}): Promise<Measurements> {
  const options = vetOptions('measure', SHAPE, given);
  const { out, keep, joints, format = /\.json$/i.test(out ?? '') ? 'json' : 'csv' } = options;
  const config = await configFor(options, [input]);
  const path = oneFile(input, config);
  if (out) await vetTextOutput(out, await filesRead(config, [path]));
  const measurements = await runAlone('measure', { path, config, keep, joints }, options);
  if (out) await writeOutput(out, measurementsText(measurements, format));
  return measurements;
}
