import type { Command } from 'commander';
import { CHECK_OPTIONS, type CheckOptions } from '../core/commands/check/options.js';
import type { Report } from '../core/gate/report.js';
import { withFlags } from './flags.js';
import { showOrLogProgress } from './progress.js';

export function addCheck(program: Command): void {
  const command = program
    .command('check')
    .description('judge clips, and write the reports and contact sheets')
    .argument('[inputs...]', 'files, folders or quoted globs (with a project, by default the models that it uses)');
  withFlags(command, CHECK_OPTIONS)
    .optionsGroup('Running:')
    .option('--watch', 'check again whenever a file changes, until Ctrl+C')
    .action(async (inputs: string[], { watch, ...flags }: CheckOptions & { watch?: boolean }) => {
      if (watch) return (await import('./watch.js')).watchCheck(inputs, flags);
      const { check } = await import('../node/commands/check.js');
      const printing = import('./print-report.js');
      const onProgress = showOrLogProgress();
      const onStage: CheckOptions['onStage'] = (stage, { path = '', ...counts }) =>
        onProgress({ ...counts, path: `${stage} ${path}` });
      const options = { ...flags, onProgress, onStage };
      let printed: Report | undefined;
      const onVerdict = async (early: Report): Promise<void> => {
        printed = early;
        (await printing).printVerdict(early, options);
      };
      const report = await check(inputs, { ...options, onVerdict });
      await (await printing).printReport(report, options, printed);
    });
}
