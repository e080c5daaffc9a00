import type { Command } from 'commander';
import { print } from './print.js';

export function addInit(program: Command): void {
  program
    .command('init')
    .description('write a starting config, with state sets drafted from clip names, and a GitHub workflow')
    .argument('[inputs...]', 'the models to draft state sets from (default: those here, if there are at most 60)')
    .option('--no-sets', 'draft no state sets')
    .action(async (inputs: string[], { sets }: { sets: boolean }) => {
      const [{ init }, { initText }] = await Promise.all([
        import('../node/commands/init.js'),
        import('../reporters/init.js'),
      ]);
      print(initText(await init({ inputs, sets })));
    });
}
