import type { Command } from 'commander';
import { BUILD_OPTIONS, type BuildOptions } from '../core/commands/build/options.js';
import { withFlags } from './flags.js';
import { print } from './print.js';
import { showOrLogProgress } from './progress.js';

export function addBuild(program: Command): void {
  const command = program
    .command('build')
    .description('assemble a body, parts and clips into a gated character for each tier of a recipe')
    .argument('<recipe>', 'a JSON file; "motionqc init --recipe FOLDER" drafts one');
  withFlags(command, BUILD_OPTIONS).action(async (recipe: string, flags: BuildOptions) => {
    const [{ build }, { buildText }] = await Promise.all([
      import('../node/commands/build.js'),
      import('../reporters/build.js'),
    ]);
    const result = await build(recipe, {
      ...flags,
      onProgress: flags.quiet ? undefined : showOrLogProgress(),
    });
    print(buildText(result, flags.quiet), result.verdict === 'pass');
  });
}
