import { type Command, Option } from 'commander';
import { CHECK_OPTIONS, type CheckOptions } from '../core/commands/check/options.js';
import type { Report } from '../core/gate/report.js';
import { withFlags } from './flags.js';
import { reserveStdout } from './print.js';
import { showOrLogProgress } from './progress.js';

export function addCheck(program: Command): void {
  const command = program
    .command('check')
    .description('judge clips, and write the reports and contact sheets')
    .argument('[inputs...]', 'files, folders or quoted globs (with a project, by default the models that it uses)');
  withFlags(command, CHECK_OPTIONS)
    .optionsGroup('Running:')
    .option('--watch', 'check again whenever a file changes, until Ctrl+C')
    .optionsGroup('Reporting:')
    .addOption(new Option('--json', 'print the report, and nothing else, on stdout').conflicts('watch'))
    .action(async (inputs: string[], { watch, json, ...flags }: CheckOptions & { watch?: boolean; json?: boolean }) => {
      const printJson = json && reserveStdout();
      if (watch) return (await import('./watch.js')).watchCheck(inputs, flags);
      const { check } = await import('../node/commands/check.js');
      const printing = import('./print-report.js');
      const onProgress = showOrLogProgress();
      const onStage: CheckOptions['onStage'] = (stage, { path = '', ...counts }) =>
        onProgress({ ...counts, path: `${stage} ${path}` });
      const options = { ...flags, onProgress, onStage };
      if (printJson) {
        const report = await check(inputs, options);
        await (await printing).printForCi(report, options);
        return printJson(report, report.verdict === 'pass');
      }
      let printed: Report | undefined;
      const onVerdict = async (early: Report): Promise<void> => {
        printed = early;
        (await printing).printVerdict(early, options);
      };
      const report = await check(inputs, { ...options, onVerdict });
      await (await printing).printReport(report, options, printed);
    });
}
