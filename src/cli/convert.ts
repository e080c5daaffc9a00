import type { Command } from 'commander';
import { CONVERT_OPTIONS, type ConvertOptions } from '../core/commands/convert/options.js';
import { withFlags } from './flags.js';
import { print } from './print.js';
import { showProgress } from './progress.js';

const ONLY_OUTPUTS =
  'Nothing was converted: every model found is an earlier output, by its receipt. Name one to convert it again.';

export function addConvert(program: Command): void {
  const command = program
    .command('convert')
    .description('convert FBX, BVH, VRM or glTF to GLB, FBX or BVH, and measure the error')
    .argument('<inputs...>', 'files, folders or quoted globs');
  withFlags(command, CONVERT_OPTIONS).action(async (inputs: string[], flags: ConvertOptions) => {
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
