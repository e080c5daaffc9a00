import { basename } from 'node:path';
import type { Command } from 'commander';
import { INIT_OPTIONS, MOST_MODELS } from '../core/commands/init/options.js';
import { withFlags } from './flags.js';
import { print } from './print.js';

/** How to start this copy again. Where none is installed, npx would ask the registry for a stranger's package. */
function commandHere(isInstalled: boolean): string[] {
  const [, script] = process.argv;
  if (isInstalled) return ['npx', 'motionqc'];
  return basename(script) === 'motionqc' && !script.includes('node_modules') ? ['motionqc'] : ['node', script];
}

export function addInit(program: Command): void {
  const command = program
    .command('init')
    .description('write a starting config, for a game’s project or with draft state sets, and a GitHub workflow')
    .argument(
      '[inputs...]',
      `the models to draft state sets from (default: those here, if there are at most ${MOST_MODELS})`,
    );
  withFlags(command, INIT_OPTIONS).action(
    async (inputs: string[], flags: { sets: boolean; recipe?: string | true; blender?: boolean }) => {
      const [{ init }, { addOnText, initText, recipeText }, { isInstalledFor }] = await Promise.all([
        import('../node/commands/init.js'),
        import('../reporters/init.js'),
        import('../node/workflow.js'),
      ]);
      const recipe = flags.recipe === true ? (inputs[0] ?? '.') : flags.recipe;
      const files = await init({ inputs, sets: flags.sets, recipe, blender: flags.blender });
      if (flags.blender) return print(addOnText(files[0]));
      print(recipe === undefined ? initText(files, commandHere(isInstalledFor(process.cwd()))) : recipeText(files[0]));
    },
  );
}
