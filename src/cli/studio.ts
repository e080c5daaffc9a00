import { type Command, InvalidArgumentError } from 'commander';
import type { StudioOptions } from '../node/commands/studio.js';
import { toOptions, wholeNumber, withBaselineFlags, withJobsFlag, withReadFlags, withRuleFlags } from './flags.js';

function portNumber(text: string): number {
  if (wholeNumber(text) > 65_535) throw new InvalidArgumentError('It must be at most 65535.');
  return Number(text);
}

export function addStudio(program: Command): void {
  const command = program
    .command('studio')
    .description('watch files, and show each export’s verdict in a live page')
    .argument('[inputs...]', 'files, folders or quoted globs (default: the working folder)')
    .option('--port <n>', 'port on 127.0.0.1; 0 picks a free one (default: 4650)', portNumber)
    .option('--no-open', 'print the address, and open no browser');
  withBaselineFlags(withRuleFlags(command))
    .option('--skeleton <file>', 'model whose skeleton every file must match')
    .option('--project <folder>', 'also read a Godot, Unity or Unreal project’s import settings and state machines')
    .option('--max-warnings <n>', 'fail on more warnings than this', wholeNumber);
  withJobsFlag(withReadFlags(command))
    .option('--cache-dir <folder>', 'cache folder (default: .motionqc-cache)')
    .action(async (inputs: string[], { open, ...flags }: StudioOptions & { open: boolean }) => {
      const { serveStudio } = await import('./watch.js');
      await serveStudio(inputs.length > 0 || flags.project !== undefined ? inputs : ['.'], toOptions(flags), open);
    });
}
