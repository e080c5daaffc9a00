import { type Command, Option } from 'commander';
import type { SingleFileOptions } from '../tools/common.js';
import type { MeasureJob } from '../tools/measure-file.js';
import { repeated, withReadFlags } from './flags.js';

type Flags = SingleFileOptions & Partial<Pick<MeasureJob, 'format' | 'keep' | 'joints'>> & { json?: boolean };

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
  withReadFlags(command).action(async (input: string, flags: Flags) => {
    const { emit, prepare } = await import('../tools/common.js');
    const { runAlone } = await import('../gate/pool.js');
    const format = flags.format ?? (flags.json || /\.json$/i.test(flags.out ?? '') ? 'json' : 'csv');
    await emit(
      await runAlone(
        'measure',
        { ...(await prepare(input, flags)), format, keep: flags.keep, joints: flags.joints },
        flags,
      ),
      flags.out,
    );
  });
}
