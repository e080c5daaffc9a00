import type { Command } from 'commander';
import { CHECK_OPTIONS, type CheckOptions } from '../core/commands/check/options.js';
import type { Report } from '../core/gate/report.js';
import { withFlags } from './flags.js';
import { showProgress } from './progress.js';

export function addCheck(program: Command): void {
  const command = program
    .command('check')
    .description('judge clips, and write the reports and contact sheets')
    .argument('[inputs...]', 'files, folders or quoted globs (with --project, by default all its models)');
  withFlags(command, CHECK_OPTIONS)
    .optionsGroup('Running:')
    .option('--watch', 'check again whenever a file changes, until Ctrl+C')
    .action(async (inputs: string[], { watch, ...flags }: CheckOptions & { watch?: boolean }) => {
      if (inputs.length === 0 && flags.project === undefined)
        command.error("error: missing required argument 'inputs'");
      if (watch) return (await import('./watch.js')).watchCheck(inputs, flags);
      const { check } = await import('../node/commands/check.js');
      const printing = import('./print-report.js');
      const options = { ...flags, onProgress: showProgress };
      let printed: Report | undefined;
      const onVerdict = async (early: Report): Promise<void> => {
        printed = early;
        (await printing).printVerdict(early, options);
      };
      const report = await check(inputs, { ...options, onVerdict });
      await (await printing).printReport(report, options, printed);
    });
}
