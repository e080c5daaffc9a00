import { type Command, Option } from 'commander';
import type { EditOptions } from '../node/commands/edit.js';
import {
  commaList,
  positiveNumber,
  repeated,
  toOptions,
  withExtrasFlag,
  withReadFlags,
  withRuleFlags,
} from './flags.js';
import { print } from './print.js';

export function addEdit(program: Command): void {
  const command = program
    .command('edit')
    .description('trim, loop, mirror and retime clips, author their root motion, and check the result')
    .argument('<input>', 'a model file; it is never changed')
    .requiredOption('-o, --out <file>', 'the GLB to write');
  withExtrasFlag(command)
    .optionsGroup('Operations, in the order in which they are applied:')
    .option('--keep <glob>', 'only the clips with such a name; may be repeated', repeated)
    .option('--frames <A:B>', 'cut to these frames, both kept, counted from 0')
    .option('--find-loop', 'cut the best whole cycle, and make it a loop')
    .option('--smooth', 'take out jitter')
    .option('--mirror', 'exchange left and right')
    .option('--speed <factor>', 'play this many times as fast', positiveNumber)
    .option('--fps <rate>', 'key anew at this frame rate', positiveNumber)
    .addOption(
      new Option(
        '--root-motion <action>',
        'play in place, move travel to a root joint, or add the travel that the feet imply',
      ).choices(['remove', 'extract', 'add']),
    )
    .option('--axes <axes>', 'of root motion: any of x, y, z and yaw; comma-separated (default: x,z)', commaList)
    .option('--additive <pose>', 'store differences from a frame number, from rest, or from CLIP:FRAME')
    .option('--rename <OLD=NEW>', 'rename a clip; may be repeated', repeated);
  withReadFlags(withRuleFlags(command)).action(async (input: string, flags: EditOptions) => {
    const [{ edit }, { editText }] = await Promise.all([
      import('../node/commands/edit.js'),
      import('../reporters/edit.js'),
    ]);
    const result = await edit(input, toOptions(flags));
    print(editText(result), result.verdict === 'pass');
  });
}
