import { type Command, Option } from 'commander';
import type { RetargetOptions } from '../node/commands/retarget.js';
import { repeated, toOptions, withExtrasFlag, withReadFlags, withRuleFlags, withSheetFlags } from './flags.js';
import { print } from './print.js';

export function addRetarget(program: Command): void {
  const command = program
    .command('retarget')
    .description('move clips onto another humanoid rig, and measure the result')
    .argument('<sources...>', 'files, folders or quoted globs of clips')
    .requiredOption('--to <file>', 'the character that is to play them')
    .option('-o, --out <path>', 'a .glb path, or a folder (default: <target>-animated.glb)')
    .option(
      '--source-map <[glob=]name-or-file>',
      'rig map for the sources that it fits; may be repeated (default: detected)',
      repeated,
    )
    .option('--target-map <name-or-file>', 'rig map of the target (default: detected)')
    .addOption(
      new Option('--min-quality <quality>', 'refuse a poorer pairing of joints')
        .choices(['poor', 'fair', 'good', 'excellent'])
        .default('good'),
    )
    .option('--keep <glob>', 'only the clips with such a name; may be repeated', repeated)
    .option('--in-place', 'remove root travel')
    .option('--no-target-clips', 'leave out the target’s own clips')
    .option('--verbose', 'also print the alignment of the rigs, and each clip’s angles');
  withReadFlags(withRuleFlags(withSheetFlags(withExtrasFlag(command)))).action(
    async (inputs: string[], { verbose, ...flags }: RetargetOptions & { verbose?: boolean }) => {
      const [{ retarget }, { retargetText }] = await Promise.all([
        import('../node/commands/retarget.js'),
        import('../reporters/retarget.js'),
      ]);
      const result = await retarget(inputs, toOptions(flags));
      print(retargetText(result, verbose), result.verdict === 'pass', result.notices);
    },
  );
}
