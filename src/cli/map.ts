import type { Command } from 'commander';
import { plain } from '../core/base/escape.js';
import type { MapOptions } from '../node/commands/map.js';
import { withReadFlags } from './flags.js';
import { jsonText, print } from './print.js';

export function addMap(program: Command): void {
  const command = program
    .command('map')
    .description('draft a rig map from a skeleton’s names and shape')
    .argument('<input>', 'a model file')
    .option('-o, --out <file>', 'where to write it (default: stdout)');
  withReadFlags(command).action(async (input: string, flags: MapOptions) => {
    const { map, evidence, missing } = await (await import('../node/commands/map.js')).map(input, flags);
    if (!flags.out) print(jsonText(map));
    console.error(
      `Drafted from: ${plain(evidence)}.${missing.length > 0 ? ` Still to be filled in: ${missing.join(', ')}.` : ''}`,
    );
  });
}
