import type { Command } from 'commander';

export function addEdit(program: Command): void {
  program.command('edit');
}
