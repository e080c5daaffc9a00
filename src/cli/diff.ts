import { join } from 'node:path';
import type { Command } from 'commander';
import { DEFAULT_DIFF_OUT, DIFF_OPTIONS, type DiffOptions } from '../core/commands/diff/options.js';
import { withFlags } from './flags.js';
import { jsonText, print } from './print.js';

export function addDiff(program: Command): void {
  const command = program
    .command('diff')
    .description('show what moved between two exports; exits 1 if motion differs')
    .argument('<before>', 'a model file')
    .argument('<after>', 'a model file, in any format');
  withFlags(command, DIFF_OPTIONS)
    .option('--json', 'print diff.json')
    .action(async (before: string, after: string, { json, ...flags }: DiffOptions & { json?: boolean }) => {
      const [{ diff }, { diffText }] = await Promise.all([
        import('../node/commands/diff.js'),
        import('../reporters/diff.js'),
      ]);
      const { notices, ...result } = await diff(before, after, flags);
      print(
        json
          ? jsonText(result)
          : diffText(result, join(flags.out ?? DEFAULT_DIFF_OUT, flags.html ? 'diff.html' : 'diff.md')),
        !result.differs,
        notices,
      );
    });
}
