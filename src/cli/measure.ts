import type { Command } from 'commander';
import { plain } from '../core/base/escape.js';
import { MEASURE_OPTIONS, type MeasureOptions } from '../core/commands/measure/options.js';
import { withFlags } from './flags.js';
import { jsonText } from './print.js';

export function addMeasure(program: Command): void {
  const command = program
    .command('measure')
    .description('export the per-frame series of a file’s clips')
    .argument('<input>', 'a model file');
  withFlags(command, MEASURE_OPTIONS)
    .option('--json', 'short for --format json')
    .action(async (input: string, { json, ...flags }: MeasureOptions & { json?: boolean }) => {
      const [{ measure }, { measurementsText }] = await Promise.all([
        import('../node/commands/measure.js'),
        import('../reporters/measurements.js'),
      ]);
      const format = flags.format ?? (json ? 'json' : undefined);
      const measurements = await measure(input, { ...flags, format });
      if (!flags.out)
        process.stdout.write(
          format === 'json'
            ? `${jsonText(measurements, 0)}\n`
            : measurementsText(measurements).replace(/[^\n]+/g, plain),
        );
    });
}
