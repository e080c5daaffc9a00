import { vetOptions } from '../../core/base/options.js';
import { MEASURE_OPTIONS, type MeasureOptions } from '../../core/commands/measure/options.js';
import type { Measurements } from '../../core/commands/measure/result.js';
import { measurementsText } from '../../reporters/measurements.js';
import { configFor } from '../config-for.js';
import { filesRead } from '../dependencies.js';
import { oneFile } from '../discover.js';
import { vetTextOutput, writeOutput } from '../output.js';
import { runAlone } from '../pool.js';

/** The per-frame series of a file's clips. */
export async function measure(input: string, given: MeasureOptions = {}): Promise<Measurements> {
  const options = vetOptions('measure', MEASURE_OPTIONS, given);
  const { out, keep, joints, format = /\.json$/i.test(out ?? '') ? 'json' : 'csv' } = options;
  const config = await configFor(options, [input]);
  const path = oneFile(input, config);
  if (out) await vetTextOutput(out, await filesRead(config, [path]));
  const measurements = await runAlone('measure', { path, config, keep, joints }, options);
  if (out) await writeOutput(out, measurementsText(measurements, format));
  return measurements;
}
