import { loadConfig } from '../src/core/config/config.js';
import { Fingerprints } from '../src/node/build/fingerprints.js';
import { type BuildRun, type Made, makeOutputs } from '../src/node/build/make.js';
import { planBuild } from '../src/node/build/plan.js';
import { nodePlatform } from '../src/node/platform.js';
import { buildTasks } from '../src/node/tasks/build.js';

const runTask = async (name: keyof typeof buildTasks, input: never): Promise<unknown> =>
  (await buildTasks[name]())(input);

/** Makes a recipe's outputs in memory and in this thread, which spares the start of workers. Nothing is judged or written. */
export async function makeInThread(recipe: string): Promise<Made> {
  const config = await loadConfig(nodePlatform, { rules: 'recommended' });
  const plan = await planBuild(recipe, config);
  const pool = { run: runTask } as BuildRun['pool'];
  return makeOutputs({ plan, config, pool, fingerprints: new Fingerprints(plan, config), advance: () => {} });
}
