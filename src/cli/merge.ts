import type { Command } from 'commander';
import { REPORTING, type ReportOptions } from '../core/commands/option-groups.js';
import { withFlags } from './flags.js';

export function addMerge(program: Command): void {
  const command = program
    .command('merge')
    .description('join the reports of shards into one')
    .argument('<folders...>', 'report folders');
  withFlags(command, REPORTING).action(async (folders: string[], options: ReportOptions) => {
    const [{ merge }, { printReport }] = await Promise.all([
      import('../node/commands/merge.js'),
      import('./print-report.js'),
    ]);
    await printReport(await merge(folders, options), options);
  });
}
