import type { Command } from 'commander';
import { INIT_OPTIONS, MOST_MODELS } from '../core/commands/init/options.js';
import { withFlags } from './flags.js';
import { print } from './print.js';

export function addInit(program: Command): void {
  const command = program
    .command('init')
    .description('write a starting config, with state sets drafted from clip names, and a GitHub workflow')
    .argument(
      '[inputs...]',
      `the models to draft state sets from (default: those here, if there are at most ${MOST_MODELS})`,
    );
  withFlags(command, INIT_OPTIONS).action(
    async (inputs: string[], flags: { sets: boolean; recipe?: string | true }) => {
      const [{ init }, { initText, recipeText }] = await Promise.all([
        import('../node/commands/init.js'),
        import('../reporters/init.js'),
      ]);
      const recipe = flags.recipe === true ? (inputs[0] ?? '.') : flags.recipe;
      const files = await init({ inputs, sets: flags.sets, recipe });
      print(recipe === undefined ? initText(files) : recipeText(files[0]));
    },
  );
}
