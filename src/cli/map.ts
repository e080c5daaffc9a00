import type { Command } from 'commander';
import type { SingleFileOptions } from '../tools/common.js';
import { withReadFlags } from './flags.js';

export function addMap(program: Command): void {
  const command = program
    .command('map')
    .description('draft a rig map from a skeleton’s names and shape')
    .argument('<input>', 'a model file')
    .option('-o, --out <file>', 'where to write it (default: stdout)');
  withReadFlags(command).action(async (input: string, flags: SingleFileOptions) => {
    const { emit, prepare } = await import('../tools/common.js');
    const { runAlone } = await import('../gate/pool.js');
    const job = await prepare(input, flags);
    const { map, evidence, missing } = await runAlone('map', job, flags);
    await emit(`${JSON.stringify(map, null, 2)}\n`, flags.out);
    console.error(
      `Drafted from: ${evidence}.${missing.length > 0 ? ` Still to be filled in: ${missing.join(', ')}.` : ''}`,
    );
  });
}
