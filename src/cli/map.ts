import type { Command } from 'commander';
import { plain } from '../core/base/escape.js';
import { MAP_OPTIONS, type MapOptions } from '../core/commands/map/options.js';
import { withFlags } from './flags.js';
import { jsonText, print } from './print.js';

export function addMap(program: Command): void {
  const command = program
    .command('map')
    .description('draft a rig map from a skeleton’s names and shape')
    .argument('<input>', 'a model file');
  withFlags(command, MAP_OPTIONS).action(async (input: string, flags: MapOptions) => {
    const { map, evidence, missing } = await (await import('../node/commands/map.js')).map(input, flags);
    if (!flags.out) print(jsonText(map));
    console.error(
      `Drafted from: ${plain(evidence)}.${missing.length > 0 ? ` Still to be filled in: ${missing.join(', ')}.` : ''}`,
    );
  });
}
