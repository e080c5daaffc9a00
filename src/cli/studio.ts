import type { Command } from 'commander';
import { STUDIO_OPTIONS, type StudioOptions } from '../core/commands/studio/options.js';
import { withFlags } from './flags.js';

export function addStudio(program: Command): void {
  const command = program
    .command('studio')
    .description('watch files, and show each export’s verdict in a live page')
    .argument('[inputs...]', 'files, folders or quoted globs (default: the project’s models, or the working folder)');
  withFlags(command, STUDIO_OPTIONS)
    .option('--no-open', 'print the address, and open no browser')
    .action(async (inputs: string[], { open, ...flags }: StudioOptions & { open: boolean }) => {
      const { serveStudio } = await import('./watch.js');
      await serveStudio(inputs, flags, open);
    });
}
