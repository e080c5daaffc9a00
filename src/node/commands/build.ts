import { existsSync } from 'node:fs';
import { dirname, join, parse, resolve } from 'pathe';
import * as z from 'zod';
import { fileName } from '../../core/base/escape.js';
import { anyFunction, anyNumber, type OptionShape, strings, vetOptions } from '../../core/base/options.js';
import type { BuildResult } from '../../core/build/results.js';
import { type Config, loadConfig } from '../../core/judge/config.js';
import { Fingerprints } from '../build/fingerprints.js';
import { describeOutputs } from '../build/outputs.js';
import { type Plan, planBuild } from '../build/plan.js';
import { hasPassed } from '../build/stamp.js';
import { vetPaths } from '../discover.js';
import { nodePlatform } from '../platform.js';
import { DRAWING, READING, REPORTING } from './option-shapes.js';
import type { CheckOptions, ReadingOptions, ReportOptions, SheetOptions } from './options.js';

export interface BuildOptions
  extends ReadingOptions,
    SheetOptions,
    Omit<ReportOptions, 'out'>,
    Pick<CheckOptions, 'rules' | 'loops' | 'jobs' | 'cache' | 'cacheDir' | 'baseline' | 'maxWarnings' | 'onProgress'> {
  /** The folder for the report and the sheets. Default: motionqc-report/build-<recipe>. */
  out?: string;
  /** Make and judge everything again, whatever the receipts and the cache say. */
  force?: boolean;
}

const SHAPE: OptionShape<BuildOptions> = {
  ...READING,
  ...DRAWING,
  ...REPORTING,
  rules: z.string(),
  loops: strings,
  jobs: anyNumber,
  cache: z.boolean(),
  cacheDir: z.string(),
  baseline: z.string(),
  maxWarnings: anyNumber,
  onProgress: anyFunction,
  force: z.boolean(),
};

/** Drafted recipes all have one file name, so such a recipe goes by its folder's. */
function nameOf(recipe: string): string {
  const { dir, name } = parse(resolve(recipe));
  const own = name.replace(/\.recipe$/, '');
  return own === 'motionqc' ? parse(dir).base : own;
}

/** The config of the working folder, as for every command. If it has none, the one beside the recipe. */
async function configFor({ path }: Plan, options: BuildOptions): Promise<Config> {
  const config = await loadConfig(nodePlatform, options);
  const beside = join(dirname(resolve(path)), 'motionqc.config.json');
  const hasOwn =
    options.config || config.sources.some((source) => parse(source).base === parse(beside).base && existsSync(source));
  return hasOwn || !existsSync(beside) ? config : loadConfig(nodePlatform, { ...options, config: beside });
}

/** The result of the last build, if building again would write the same outputs and the same report. */
async function unchangedResult(
  { outputs }: Plan,
  fingerprints: Fingerprints,
  options: BuildOptions & { out: string },
): Promise<BuildResult | undefined> {
  const receipts = await Promise.all(outputs.map((output) => fingerprints.currentReceipt(output)));
  if (!receipts.every((receipt) => receipt !== undefined) || !(await hasPassed(fingerprints, options)))
    return undefined;
  const described = describeOutputs(
    outputs,
    receipts.map((measured) => ({ verdict: 'pass', status: 'current', measured })),
  );
  return { verdict: 'pass', inputs: receipts[0].inputs, ...described, folder: options.out, notices: [] };
}

/**
 * Builds each tier of a recipe, and judges it. The outputs are replaced only if all of them pass. A fault in the recipe
 * or in a file that it names throws a MotionQcError.
 */
export async function build(recipe: string, given: BuildOptions = {}): Promise<BuildResult> {
  vetPaths([recipe]);
  const vetted = vetOptions('build', SHAPE, given);
  const options = { ...vetted, out: vetted.out ?? `motionqc-report/build-${fileName(nameOf(recipe))}` };
  const plan = await planBuild(recipe);
  const config = await configFor(plan, options);
  const fingerprints = new Fingerprints(plan, config);
  const unchanged = options.force ? undefined : await unchangedResult(plan, fingerprints, options);
  // A build with nothing to do never loads the code that does it.
  return unchanged ?? (await import('../build/run.js')).runBuild(plan, config, fingerprints, options);
}
