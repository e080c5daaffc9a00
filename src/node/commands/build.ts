import { existsSync } from 'node:fs';
import { readFile, rm } from 'node:fs/promises';
import { dirname, join, parse, resolve } from 'pathe';
import * as z from 'zod';
import { fileName } from '../../core/base/escape.js';
import { anyFunction, anyNumber, type OptionShape, strings, vetOptions } from '../../core/base/options.js';
import type { BuildResult, BuiltOutput, Measured } from '../../core/build/results.js';
import { type Config, loadConfig } from '../../core/judge/config.js';
import { loadRules } from '../../core/judge/plugins.js';
import { Fingerprints } from '../build/fingerprints.js';
import { type Output, type Plan, planBuild } from '../build/plan.js';
import { Cache, DEFAULT_CACHE } from '../cache.js';
import { filesRead } from '../dependencies.js';
import { vetPaths } from '../discover.js';
import { refuseOverwrite, writeOutput } from '../output.js';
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

/** In the report's folder: the fingerprint of the build that passed, of which that report and its sheets tell. */
const STAMP = '.passed';

/** The config of the working folder, as for every command. If it has none, the one beside the recipe. */
async function configFor({ path }: Plan, options: BuildOptions): Promise<Config> {
  const config = await loadConfig(nodePlatform, options);
  const beside = join(dirname(resolve(path)), 'motionqc.config.json');
  const hasOwn =
    options.config || config.sources.some((source) => parse(source).base === parse(beside).base && existsSync(source));
  return hasOwn || !existsSync(beside) ? config : loadConfig(nodePlatform, { ...options, config: beside });
}

function byKind(
  outputs: Output[],
  describe: (output: Output, at: number) => Omit<BuiltOutput, 'name' | 'output'>,
): Pick<BuildResult, 'tiers' | 'clipFile'> {
  const all = outputs.map((output, at) => ({ name: output.name, output: output.path, ...describe(output, at) }));
  return { tiers: all.filter((_, at) => outputs[at].isTier), clipFile: all.find((_, at) => !outputs[at].isTier) };
}

const measuredIn = (own?: Measured): Partial<Measured> => ({
  costs: own?.costs,
  steps: own?.steps,
  movedMillimetres: own?.movedMillimetres,
});

/**
 * Builds each tier of a recipe, and judges it. The outputs are replaced only if all of them pass. A fault in the recipe
 * or in a file that it names throws a MotionQcError.
 */
export async function build(recipe: string, given: BuildOptions = {}): Promise<BuildResult> {
  vetPaths([recipe]);
  const options = vetOptions('build', SHAPE, given);
  const { out = `motionqc-report/build-${fileName(parse(recipe).name)}`, force, onProgress } = options;
  const plan = await planBuild(recipe);
  const config = await configFor(plan, options);
  const fingerprints = new Fingerprints(plan, config);
  const { sheets = true, html = true, reporters, assetUrl, maxWarnings, baseline } = options;
  const stamp = (): Promise<string> =>
    fingerprints.ofGate({ sheets, html, reporters, assetUrl, maxWarnings }, baseline);

  const receipts = force ? [] : await Promise.all(plan.outputs.map((output) => fingerprints.currentReceipt(output)));
  const [first] = receipts;
  if (
    first &&
    !receipts.includes(undefined) &&
    (await readFile(join(out, STAMP), 'utf8').catch(() => '')) === (await stamp())
  ) {
    const outputs = byKind(plan.outputs, (_, at) => ({
      verdict: 'pass',
      status: 'current',
      ...measuredIn(receipts[at]),
    }));
    return { verdict: 'pass', inputs: first.inputs, ...outputs, folder: out, notices: [] };
  }

  // A build with nothing to do never loads these.
  const [{ Pool }, { makeOutputs, stagesOf }, { gateBuild }, { publishBuild }, { vetReportOptions }] =
    await Promise.all([
      import('../pool.js'),
      import('../build/make.js'),
      import('../build/gate.js'),
      import('../build/publish.js'),
      import('../write-reports.js'),
    ]);
  vetReportOptions(options);
  // A setting may name a tier as the skeleton or the mesh for other files, and that does not make it an input.
  const layers = config.layers.map(({ skeleton: _, mesh: __, ...layer }) => layer);
  const read = await filesRead(
    { ...config, layers },
    plan.inputs.map(({ path }) => path),
  );
  await refuseOverwrite(
    plan.outputs.map(({ path }) => path),
    read,
  );

  const pool = new Pool(options);
  const progress = { done: 0, total: stagesOf(plan) + 2 };
  const advance = (path: string): void => onProgress?.({ done: ++progress.done, total: progress.total, path });
  const cache = options.cache === false ? undefined : new Cache(options.cacheDir ?? DEFAULT_CACHE);
  const run = { plan, config, pool, fingerprints, cache, force, advance };
  try {
    onProgress?.({ ...progress });
    const made = await makeOutputs(run);
    await rm(join(out, STAMP), { force: true }).catch(() => {});
    const rules = (await loadRules(nodePlatform, config.plugins)).map(({ id, summary }) => ({ id, summary }));
    const report = await gateBuild(run, made, { ...options, out }, rules);
    const written = report.verdict === 'pass' ? await publishBuild(run, made) : undefined;
    if (written) await writeOutput(join(out, STAMP), await stamp());

    const outputs = byKind(plan.outputs, ({ path }, at) => ({
      verdict: report.sets?.some((set) => set.verdict === 'fail') ? 'fail' : report.files[at].verdict,
      status: !written ? 'not written' : written.includes(path) ? 'written' : 'current',
      ...measuredIn(made.outputs[at].made),
      error: made.outputs[at].error,
    }));
    return { verdict: report.verdict, inputs: made.inputs, ...outputs, report, folder: out, notices: report.notices };
  } finally {
    await pool.close();
  }
}
