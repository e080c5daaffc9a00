import { type Command, InvalidArgumentError } from 'commander';
import type { Report } from '../core/gate/report.js';
import type { CheckOptions } from '../node/commands/options.js';
import {
  toOptions,
  wholeNumber,
  withBaselineFlags,
  withJobsFlag,
  withReadFlags,
  withReportFlags,
  withRuleFlags,
  withSheetFlags,
} from './flags.js';
import { showProgress } from './progress.js';

function shard(text: string): CheckOptions['shard'] {
  const [, index, count] = /^(\d+)\/(\d+)$/.exec(text) ?? [];
  if (!index) throw new InvalidArgumentError('Write it as I/N, such as 1/4.');
  return { index: Number(index), count: Number(count) };
}

export function addCheck(program: Command): void {
  const command = program
    .command('check')
    .description('judge clips, and write the reports and contact sheets')
    .argument('[inputs...]', 'files, folders or quoted globs (with --project, by default all its models)');
  withBaselineFlags(withRuleFlags(command))
    .option('--project <folder>', 'also read a Godot, Unity or Unreal project’s import settings and state machines')
    .option('--skeleton <file>', 'model whose skeleton every file must match')
    .option('--update-baseline', 'write today’s findings to the baseline, and prune it')
    .option('--max-warnings <n>', 'fail on more warnings than this', wholeNumber);
  withSheetFlags(withReportFlags(command)).option('--no-models', 'keep meshes and motion out of report.html');
  withJobsFlag(withReadFlags(command))
    .option('--changed <ref>', 'check only what git says changed since this revision')
    .option('--shard <i/n>', 'check the i-th of n shares of the files', shard)
    .option('--no-cache', 'neither read nor write the cache')
    .option('--cache-dir <folder>', 'cache folder (default: .motionqc-cache)')
    .option('--watch', 'check again whenever a file changes, until Ctrl+C')
    .action(async (inputs: string[], { watch, ...flags }: CheckOptions & { watch?: boolean }) => {
      if (inputs.length === 0 && flags.project === undefined)
        command.error("error: missing required argument 'inputs'");
      if (watch) return (await import('./watch.js')).watchCheck(inputs, toOptions(flags));
      const { check } = await import('../node/commands/check.js');
      const printing = import('./print-report.js');
      const options = { ...toOptions(flags), onProgress: showProgress };
      let printed: Report | undefined;
      const onVerdict = async (early: Report): Promise<void> => {
        printed = early;
        (await printing).printVerdict(early, options);
      };
      const report = await check(inputs, { ...options, onVerdict });
      await (await printing).printReport(report, options, printed);
    });
}
