import type { Command } from 'commander';
import { RETARGET_OPTIONS, type RetargetOptions } from '../core/commands/retarget/options.js';
import { withFlags } from './flags.js';
import { print } from './print.js';

export function addRetarget(program: Command): void {
  const command = program
    .command('retarget')
    .description('move clips onto another humanoid rig, and measure the result')
    .argument('<sources...>', 'files, folders or quoted globs of clips');
  withFlags(command, RETARGET_OPTIONS)
    .option('--verbose', 'also print the alignment of the rigs, and each clip’s angles')
    .action(async (inputs: string[], { verbose, ...flags }: RetargetOptions & { verbose?: boolean }) => {
      const [{ retarget }, { retargetText }] = await Promise.all([
        import('../node/commands/retarget.js'),
        import('../reporters/retarget.js'),
      ]);
      const result = await retarget(inputs, flags);
      print(retargetText(result, verbose), result.verdict === 'pass', result.notices);
    });
}
