import { join } from 'node:path';
import type { Command } from 'commander';
import type { DiffOptions } from '../node/commands/diff.js';
import { numberFromZero, withReadFlags, withSheetFlags } from './flags.js';
import { jsonText, print } from './print.js';

export function addDiff(program: Command): void {
  const command = program
    .command('diff')
    .description('show what moved between two exports; exits 1 if motion differs')
    .argument('<before>', 'a model file')
    .argument('<after>', 'a model file, in any format')
    .option('--tolerance <mm>', 'world-space distance that counts as the same (default: 1)', numberFromZero)
    .option('-o, --out <folder>', 'folder for diff.json, diff.md and the sheets', 'motionqc-diff')
    .option('--json', 'print diff.json');
  withReadFlags(withSheetFlags(command)).action(
    async (before: string, after: string, { json, ...flags }: DiffOptions & { out: string; json?: boolean }) => {
      const [{ diff }, { diffText }] = await Promise.all([
        import('../node/commands/diff.js'),
        import('../reporters/diff.js'),
      ]);
      const { notices, ...result } = await diff(before, after, flags);
      print(json ? jsonText(result) : diffText(result, join(flags.out, 'diff.md')), !result.differs, notices);
    },
  );
}
