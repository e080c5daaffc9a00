import type { Command } from 'commander';
import type { InspectOptions } from '../tools/inspect.js';
import { withJobsFlag, withReadFlags } from './flags.js';
import { showProgress } from './progress.js';

export function addInspect(program: Command): void {
  const command = program
    .command('inspect')
    .description('list skeletons, clips and meshes, and what repeats across files')
    .argument('<inputs...>', 'files, folders or quoted globs')
    .option('--json', 'print the manifest');
  withJobsFlag(withReadFlags(command)).action(async (inputs: string[], flags: InspectOptions) => {
    const { describeManifest, inspect } = await import('../tools/inspect.js');
    const manifest = await inspect(inputs, { ...flags, onProgress: showProgress });
    console.log(flags.json ? JSON.stringify(manifest, null, 2) : describeManifest(manifest));
    process.exitCode = manifest.files.some(({ error }) => error) ? 1 : 0;
  });
}
