import type { Command } from 'commander';

export function addStudio(program: Command): void {
  program.command('studio');
}
