import type { Command } from 'commander';
import { EDIT_OPTIONS, type EditOptions } from '../core/commands/edit/options.js';
import { withFlags } from './flags.js';
import { print } from './print.js';

export function addEdit(program: Command): void {
  const command = program
    .command('edit')
    .description('trim, loop, mirror and retime clips, author their root motion, and check the result')
    .argument('<input>', 'a model file; it is never changed');
  withFlags(command, EDIT_OPTIONS).action(async (input: string, flags: EditOptions) => {
    const [{ edit }, { editText }] = await Promise.all([
      import('../node/commands/edit.js'),
      import('../reporters/edit.js'),
    ]);
    const result = await edit(input, flags);
    print(editText(result), result.verdict === 'pass');
  });
}
