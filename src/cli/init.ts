import type { Command } from 'commander';

export function addInit(program: Command): void {
  program
    .command('init')
    .description('write a starting config and a GitHub workflow')
    .action(async () => console.log(await (await import('../tools/init.js')).init()));
}
