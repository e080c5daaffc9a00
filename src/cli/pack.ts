import type { Command } from 'commander';
import { PACK_OPTIONS, type PackOptions } from '../core/commands/pack/options.js';
import { withFlags } from './flags.js';
import { print } from './print.js';

export function addPack(program: Command): void {
  const command = program
    .command('pack')
    .description('put clips that share a skeleton into one file')
    .argument('<clips...>', 'files, folders or quoted globs');
  withFlags(command, PACK_OPTIONS).action(async (inputs: string[], flags: PackOptions) => {
    const [{ pack }, { packText }] = await Promise.all([
      import('../node/commands/pack.js'),
      import('../reporters/pack.js'),
    ]);
    const result = await pack(inputs, flags);
    print(packText(result), result.verdict === 'pass');
  });
}
