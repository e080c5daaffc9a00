import type { Command } from 'commander';
import type { DiffOptions } from '../tools/diff.js';
import { numberFromZero, withReadFlags, withSheetFlags } from './flags.js';

export function addDiff(program: Command): void {
  const command = program
    .command('diff')
    .description('show what moved between two exports; exits 1 if motion differs')
    .argument('<before>', 'a model file')
    .argument('<after>', 'a model file, in any format')
    .option('--tolerance <mm>', 'world-space distance that counts as the same (default: 1)', numberFromZero)
    .option('-o, --out <folder>', 'folder for diff.json, diff.md and the sheets', 'motionqc-diff')
    .option('--json', 'print diff.json');
  withReadFlags(withSheetFlags(command)).action(async (before: string, after: string, flags: DiffOptions) => {
    const { diff } = await import('../tools/diff.js');
    const { text, differs } = await diff(before, after, flags);
    console.log(text);
    process.exitCode = differs ? 1 : 0;
  });
}
