import type { Command } from 'commander';
import type { PackOptions } from '../node/commands/pack.js';
import { repeated, withExtrasFlag, withReadFlags } from './flags.js';
import { print } from './print.js';

export function addPack(program: Command): void {
  const command = program
    .command('pack')
    .description('put clips that share a skeleton into one GLB')
    .argument('<clips...>', 'files, folders or quoted globs')
    .option('--onto <file>', 'the character that is to hold them (default: a clips-only file)')
    .option('-o, --out <file>', 'the GLB to write', 'packed.glb')
    .option('--keep <glob>', 'only the clips with such a name; may be repeated', repeated)
    .option('--no-additive', 'leave out additive clips');
  withReadFlags(withExtrasFlag(command)).action(async (inputs: string[], flags: PackOptions) => {
    const [{ pack }, { packText }] = await Promise.all([
      import('../node/commands/pack.js'),
      import('../reporters/pack.js'),
    ]);
    const result = await pack(inputs, flags);
    print(packText(result), result.verdict === 'pass');
  });
}
