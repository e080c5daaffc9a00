import type { Command } from 'commander';
import type { FixOptions } from '../node/commands/fix.js';
import { commaList, toOptions, withExtrasFlag, withReadFlags, withRuleFlags } from './flags.js';
import { print } from './print.js';

export function addFix(program: Command): void {
  const command = program
    .command('fix')
    .description('repair what can safely be repaired, and check the result')
    .argument('<input>', 'a model file; it is never changed')
    .option('-o, --out <file>', 'the repaired GLB (default: <name>.fixed.glb beside the input)')
    .option('--dry-run', 'say what would be repaired, and write nothing')
    .option('--only <repairs>', 'names of repairs, or ids of rules; comma-separated', commaList)
    .option('--lock-feet', 'also pin planted feet, with two-bone IK')
    .option('--in-place', 'also remove root travel, and report its speed')
    .option('--project <folder>', 'also judge it by a Godot, Unity or Unreal project’s loop flags and state machines');
  withReadFlags(withRuleFlags(withExtrasFlag(command))).action(async (input: string, flags: FixOptions) => {
    const [{ fix }, { fixText }] = await Promise.all([
      import('../node/commands/fix.js'),
      import('../reporters/fix.js'),
    ]);
    const result = await fix(input, toOptions(flags));
    print(fixText(result), result.verdict === 'pass');
  });
}
