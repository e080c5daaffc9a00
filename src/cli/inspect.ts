import type { Command } from 'commander';
import type { InspectOptions } from '../node/commands/inspect.js';
import { withJobsFlag, withReadFlags } from './flags.js';
import { jsonText, print } from './print.js';
import { showProgress } from './progress.js';

export function addInspect(program: Command): void {
  const command = program
    .command('inspect')
    .description('list skeletons, clips and meshes, and what repeats across files')
    .argument('<inputs...>', 'files, folders or quoted globs')
    .option('--json', 'print the manifest');
  withJobsFlag(withReadFlags(command)).action(
    async (inputs: string[], { json, ...flags }: InspectOptions & { json?: boolean }) => {
      const [{ inspect }, { manifestText }] = await Promise.all([
        import('../node/commands/inspect.js'),
        import('../reporters/manifest.js'),
      ]);
      const manifest = await inspect(inputs, { ...flags, onProgress: showProgress });
      print(json ? jsonText(manifest) : manifestText(manifest), !manifest.files.some(({ error }) => error));
    },
  );
}
