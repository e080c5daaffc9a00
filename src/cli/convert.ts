import type { Command } from 'commander';
import type { ConvertOptions } from '../node/commands/convert.js';
import { numberFromZero, positiveNumber, withJobsFlag, withReadFlags } from './flags.js';
import { print } from './print.js';
import { showProgress } from './progress.js';

const ONLY_OUTPUTS =
  'Nothing was converted: every model found is an earlier output, by its receipt. Name one to convert it again.';

export function addConvert(program: Command): void {
  const command = program
    .command('convert')
    .description('convert FBX, BVH, VRM or glTF to GLB, and measure the error')
    .argument('<inputs...>', 'files, folders or quoted globs')
    .option('-o, --out <path>', 'a .glb path for one input, else a folder (default: beside each input)')
    .option('--tolerance <mm>', 'world-space error allowed for dropping redundant keys (default: 0.1)', numberFromZero)
    .option('--reduce <mm>', 'spend this error budget on a stronger reduction; hands and feet get half', positiveNumber)
    .option('--meshopt', 'compress, losslessly, with EXT_meshopt_compression')
    .option('--status', 'only say whether each input is not converted, current or stale')
    .option('--force', 'convert even what is current, and replace files that convert did not write');
  withJobsFlag(withReadFlags(command)).action(async (inputs: string[], flags: ConvertOptions) => {
    const [{ convert }, { conversionLines }] = await Promise.all([
      import('../node/commands/convert.js'),
      import('../reporters/convert.js'),
    ]);
    const results = await convert(inputs, { ...flags, onProgress: showProgress });
    print(
      results.flatMap((result) => conversionLines(result, flags.status)).join('\n') || ONLY_OUTPUTS,
      results.every(({ status }) => status !== 'failed'),
    );
  });
}
