import { type Command, Option } from 'commander';
import { plain } from '../core/base/escape.js';
import type { MeasureOptions } from '../node/commands/measure.js';
import { repeated, withReadFlags } from './flags.js';
import { jsonText } from './print.js';

export function addMeasure(program: Command): void {
  const command = program
    .command('measure')
    .description('export the per-frame series of a file’s clips')
    .argument('<input>', 'a model file')
    .option('-o, --out <file>', 'where to write them (default: stdout)')
    .addOption(
      new Option('--format <format>', 'default: json if --out ends in .json, else csv').choices(['csv', 'json']),
    )
    .option('--json', 'short for --format json')
    .option('--keep <glob>', 'only the clips with such a name; may be repeated', repeated)
    .option('--joints <glob>', 'add the world positions of these joints; may be repeated', repeated)
    .option('--mesh <file>', 'model that lends its mesh to clips that have none');
  withReadFlags(command).action(async (input: string, { json, ...flags }: MeasureOptions & { json?: boolean }) => {
    const [{ measure }, { measurementsText }] = await Promise.all([
      import('../node/commands/measure.js'),
      import('../reporters/measurements.js'),
    ]);
    const format = flags.format ?? (json ? 'json' : undefined);
    const measurements = await measure(input, { ...flags, format });
    if (!flags.out)
      process.stdout.write(
        format === 'json' ? `${jsonText(measurements, 0)}\n` : measurementsText(measurements).replace(/[^\n]+/g, plain),
      );
  });
}
