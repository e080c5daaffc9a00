import { join } from 'node:path';
import { type Command, InvalidArgumentError } from 'commander';
import type { DiffOptions } from '../node/commands/diff.js';
import { numberFromZero, withReadFlags, withSheetFlags } from './flags.js';
import { jsonText, print } from './print.js';

type Pairs = NonNullable<DiffOptions['pairs']>;

interface Flags extends DiffOptions {
  out: string;
  json?: boolean;
  pair?: Pairs;
}

function addPair(text: string, earlier: Pairs = []): Pairs {
  const [, before, after] = /^([^=]+)=(.+)$/s.exec(text) ?? [];
  if (!before) throw new InvalidArgumentError('Write it as OLD=NEW, such as "Take 001=Walk".');
  return [...earlier, [before, after]];
}

export function addDiff(program: Command): void {
  const command = program
    .command('diff')
    .description('show what moved between two exports; exits 1 if motion differs')
    .argument('<before>', 'a model file')
    .argument('<after>', 'a model file, in any format')
    .option('--tolerance <mm>', 'world-space distance that counts as the same (default: 1)', numberFromZero)
    .option('--pair <old=new>', 'compare these two clips whatever their names; may be repeated', addPair)
    .option('-o, --out <folder>', 'folder for diff.json, diff.md, diff.html and the sheets', 'motionqc-diff')
    .option('--no-html', 'write no diff.html')
    .option('--json', 'print diff.json');
  withReadFlags(withSheetFlags(command)).action(
    async (before: string, after: string, { json, pair, ...flags }: Flags) => {
      const [{ diff }, { diffText }] = await Promise.all([
        import('../node/commands/diff.js'),
        import('../reporters/diff.js'),
      ]);
      const { notices, ...result } = await diff(before, after, { ...flags, pairs: pair });
      print(
        json ? jsonText(result) : diffText(result, join(flags.out, flags.html ? 'diff.html' : 'diff.md')),
        !result.differs,
        notices,
      );
    },
  );
}
