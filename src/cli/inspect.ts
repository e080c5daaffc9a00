import type { Command } from 'commander';
import { INSPECT_OPTIONS, type InspectOptions } from '../core/commands/inspect/options.js';
import { withFlags } from './flags.js';
import { jsonText, print } from './print.js';
import { showProgress } from './progress.js';

export function addInspect(program: Command): void {
  const command = program
    .command('inspect')
    .description('list skeletons, clips and meshes, and what repeats across files')
    .argument('<inputs...>', 'files, folders or quoted globs')
    .option('--json', 'print the manifest');
  withFlags(command, INSPECT_OPTIONS).action(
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
