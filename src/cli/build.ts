import type { Command } from 'commander';
import type { BuildOptions } from '../node/commands/build.js';
import {
  commaList,
  repeated,
  toOptions,
  wholeNumber,
  withBaselineFlags,
  withJobsFlag,
  withReadFlags,
  withSheetFlags,
} from './flags.js';
import { print } from './print.js';
import { showOrLogProgress } from './progress.js';

export function addBuild(program: Command): void {
  const command = program
    .command('build')
    .description('assemble a body, parts and clips into a gated character for each tier of a recipe')
    .argument('<recipe>', 'a JSON file; "motionqc init --recipe FOLDER" drafts one')
    .option('--force', 'make and judge everything again, and replace files that build did not write')
    .optionsGroup('Judging:')
    .option('--rules <name-or-file>', 'rule set: recommended, strict, mocap, or a file')
    .option('--loop <glob>', 'clips that are loops; may be repeated', repeated);
  withBaselineFlags(command)
    .option('--max-warnings <n>', 'more warnings than this fail the build', wholeNumber)
    .optionsGroup('Reporting:')
    .option('-o, --out <folder>', 'folder for the report and sheets (default: motionqc-report/build-<recipe>)')
    .option('--reporter <names>', 'also write markdown, junit or sarif; comma-separated', commaList)
    .option('--asset-url <url>', 'where the report folder will be published, for pictures in the Markdown')
    .option('--no-html', 'write no report.html')
    .option('-q, --quiet', 'print errors only');
  withJobsFlag(withReadFlags(withSheetFlags(command)))
    .option('--no-cache', 'reuse no stage of an earlier build')
    .option('--cache-dir <folder>', 'folder of the cache (default: .motionqc-cache)')
    .action(async (recipe: string, flags: BuildOptions) => {
      const [{ build }, { buildText }] = await Promise.all([
        import('../node/commands/build.js'),
        import('../reporters/build.js'),
      ]);
      const result = await build(recipe, {
        ...toOptions(flags),
        onProgress: flags.quiet ? undefined : showOrLogProgress(),
      });
      print(buildText(result, flags.quiet), result.verdict === 'pass');
    });
}
