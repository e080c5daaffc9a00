import type { Command } from 'commander';
import { FIX_OPTIONS, type FixOptions } from '../core/commands/fix/options.js';
import { withFlags } from './flags.js';
import { print } from './print.js';

export function addFix(program: Command): void {
  const command = program
    .command('fix')
    .description('repair what can safely be repaired, and check the result')
    .argument('<input>', 'a model file; it is never changed');
  withFlags(command, FIX_OPTIONS).action(async (input: string, flags: FixOptions) => {
    const [{ fix }, { fixText }] = await Promise.all([
      import('../node/commands/fix.js'),
      import('../reporters/fix.js'),
    ]);
    const result = await fix(input, flags);
    print(fixText(result), result.verdict === 'pass');
  });
}
