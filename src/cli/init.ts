import type { Command } from 'commander';
import { print } from './print.js';

export function addInit(program: Command): void {
  program
    .command('init')
    .description('write a starting config and a GitHub workflow')
    .action(async () => {
      const [{ init }, { initText }] = await Promise.all([
        import('../node/commands/init.js'),
        import('../reporters/init.js'),
      ]);
      print(initText(await init()));
    });
}
