import type { Command } from 'commander';
import type { ReportOptions } from '../node/commands/options.js';
import { toOptions, withReportFlags } from './flags.js';

export function addMerge(program: Command): void {
  withReportFlags(
    program
      .command('merge')
      .description('join the reports of shards into one')
      .argument('<folders...>', 'report folders'),
  ).action(async (folders: string[], flags: ReportOptions) => {
    const [{ merge }, { printReport }] = await Promise.all([
      import('../node/commands/merge.js'),
      import('./print-report.js'),
    ]);
    const options = toOptions(flags);
    await printReport(await merge(folders, options), options);
  });
}
