import { vetOptions } from '../../core/base/options.js';
import type { BuildResult } from '../../core/build/results.js';
import { BUILD_OPTIONS, type BuildOptions } from '../../core/commands/build/options.js';
import { findBaseline } from '../baseline-file.js';
import { Fingerprints } from '../build/fingerprints.js';
import { describeOutputs } from '../build/outputs.js';
import { type Plan, planBuild } from '../build/plan.js';
import { hasPassed } from '../build/stamp.js';
import { configForRecipe } from '../config-for.js';
import { vetPaths } from '../discover.js';
import { buildFolderOf, ReportFolder } from '../report-folder.js';

/** The result of the last build, if building again would write the same outputs and the same report. */
async function unchangedResult(
  { outputs }: Plan,
  fingerprints: Fingerprints,
  options: BuildOptions,
  folder: ReportFolder,
): Promise<BuildResult | undefined> {
  const receipts = await Promise.all(outputs.map((output) => fingerprints.currentReceipt(output)));
  if (!receipts.every((receipt) => receipt !== undefined) || !(await hasPassed(fingerprints, options, folder)))
    return undefined;
  const described = describeOutputs(
    outputs,
    receipts.map((measured) => ({ verdict: 'pass', status: 'current', measured })),
  );
  return { verdict: 'pass', inputs: receipts[0].inputs, ...described, folder: folder.path, notices: [] };
}

/**
 * Builds each tier of a recipe, and judges it. The outputs are replaced only if all of them pass. A fault in the recipe
 * or in a file that it names throws a MotionQcError.
 */
export async function build(recipe: string, given: BuildOptions = {}): Promise<BuildResult> {
  vetPaths([recipe]);
  const vetted = vetOptions('build', BUILD_OPTIONS, given);
  const folder = new ReportFolder(vetted.out ?? buildFolderOf(recipe), 'check');
  return folder.fill(async () => {
    const config = await configForRecipe(vetted, recipe);
    const plan = await planBuild(recipe, config);
    const options = { ...vetted, baseline: findBaseline(vetted, config).path };
    const fingerprints = new Fingerprints(plan, config);
    const unchanged = options.force ? undefined : await unchangedResult(plan, fingerprints, options, folder);
    // A build with nothing to do never loads the code that does it.
    return unchanged ?? (await import('../build/run.js')).runBuild(plan, config, fingerprints, options, folder);
  });
}
