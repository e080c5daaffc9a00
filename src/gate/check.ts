import pLimit from 'p-limit';
import { MotionQcError } from '../base/errors.js';
import { VERSION } from '../base/package.js';
import { Studio } from '../render/studio.js';
import { Attachments } from '../report/attachments.js';
import type { FileReport, Report } from '../report/schema.js';
import { DEFAULT_OUT, type ReportOptions, vetReportOptions, writeReports } from '../report/write.js';
import { Cache, DEFAULT_CACHE } from './cache.js';
import type { ConfigOptions } from './config.js';
import { discover } from './discover.js';
import { finishFile, type Run } from './file-run.js';
import { type Changes, changesSince, isChanged } from './git.js';
import { compareWithPast } from './past.js';
import { Pool, type PoolOptions } from './pool.js';
import { attach, publishPictures, sheetFolders } from './publish.js';
import { conclude } from './verdict.js';

export interface CheckOptions extends ConfigOptions, ReportOptions, PoolOptions {
  /** Whether to render contact sheets. Default: true. */
  sheets?: boolean;
  /** Whether report.html may hold meshes and motion. Default: true. */
  models?: boolean;
  /** The Chrome, Chromium or Edge executable. */
  browser?: string;
  /** Whether to reuse the results of unchanged files. Default: true. */
  cache?: boolean;
  /** Default: .motionqc-cache. */
  cacheDir?: string;
  /** A file of accepted findings. */
  baseline?: string;
  /** Accept all of today's findings into the baseline, and prune it. */
  updateBaseline?: boolean;
  /** A git revision. Only the files changed since are checked, each compared with its old self. */
  changed?: string;
  /** Check only this share of the files; `index` counts from 1. */
  shard?: { index: number; count: number };
  /** More warnings than this fail the run. */
  maxWarnings?: number;
  /** Called at the start and as each file is finished. */
  onProgress?: (progress: { done: number; total: number; path?: string }) => void;
}

const DEFAULT_BASELINE = 'motionqc.baseline.json';
const NO_MODELS_NOTE = 'Meshes and motion were left out of this page (--no-models), so clips cannot be played.';

/**
 * Checks files, folders and globs, writes the reports and returns the report. A file that cannot be read fails in
 * the report; only a fault of the run itself, such as a bad config, throws a MotionQcError.
 */
export async function check(inputs: string | readonly string[], options: CheckOptions = {}): Promise<Report> {
  const { shard } = options;
  vetReportOptions(options);
  if (
    shard &&
    !(Number.isInteger(shard.index) && Number.isInteger(shard.count) && shard.index >= 1 && shard.index <= shard.count)
  ) {
    throw new MotionQcError(
      'USAGE',
      `There is no shard ${shard.index} of ${shard.count}.`,
      'Write it as I/N, with I from 1 to N.',
    );
  }
  const pool = new Pool(options);
  const named = [inputs].flat();
  // With fewer files than threads, validation runs beside the measuring.
  const validators = new Pool({ ...options, jobs: pool.size >> 1 || 1 });
  try {
    if (named.length < pool.size && named.some((path) => /\.(gl|vrm)\w*$/i.test(path))) validators.warmUp('validate');
    return await checkWith(pool, validators, named, options);
  } finally {
    await Promise.all([pool.close(), validators.close()]);
  }
}

async function checkWith(pool: Pool, validators: Pool, inputs: string[], options: CheckOptions): Promise<Report> {
  const { out = DEFAULT_OUT, sheets = true, html = true, models = true, shard, maxWarnings, onProgress } = options;
  const { config, rules } = await pool.configure(options);
  const all = await discover(inputs, config.ignore);
  const baselinePath = options.baseline ?? (options.updateBaseline ? DEFAULT_BASELINE : undefined);
  const baseline =
    baselinePath === undefined
      ? undefined
      : new (await import('./baseline.js')).Baseline(baselinePath, options.updateBaseline === true);
  const changes = options.changed === undefined ? undefined : await changesSince(options.changed);
  const paths = (await onlyChanged(all, changes)).filter((_, at) => !shard || at % shard.count === shard.index - 1);

  const run: Run = {
    config,
    wants: { sheets, reviews: html, model: html && models },
    pool,
    studio: new Studio(options.browser ?? config.browser, pool.timeout),
    cache: options.cache === false ? undefined : new Cache(options.cacheDir ?? DEFAULT_CACHE),
    validators: paths.length < pool.size ? validators : undefined,
    notices: new Map(),
    hashes: new Map(),
  };
  const attachments = html ? new Attachments(options.maxHtmlSize) : undefined;
  const folders = sheetFolders(all);
  // A few more files than threads are under way, so that measuring and drawing overlap and memory stays flat.
  const inTurn = pLimit(pool.size + 2);
  let done = 0;
  let files: FileReport[];
  try {
    onProgress?.({ done, total: paths.length });
    if (config.layers.some(({ skeleton, mesh }) => skeleton ?? mesh)) await pool.run('vet', config);
    files = await inTurn.map(paths, async (path) => {
      const finished = await finishFile(path, run);
      await publishPictures(finished, out, folders.get(path) as string);
      if (changes) await compareWithPast(finished.report, changes, run, out, folders.get(path) as string);
      if (attachments) attach(finished, attachments);
      onProgress?.({ done: ++done, total: paths.length, path });
      return finished.report;
    });
  } finally {
    inTurn.clearQueue();
    await run.studio.close();
  }

  if (options.updateBaseline) await baseline?.update(files);
  const staleBaseline = baseline?.apply(files) ?? [];

  const tool = { name: 'motionqc', version: VERSION };
  const report = conclude({
    tool,
    ruleSet: config.ruleSet,
    rules,
    maxWarnings,
    shard,
    notices: [...run.notices.values()],
    staleBaseline,
    files,
  });
  await writeReports(report, options, attachments, models ? [] : [NO_MODELS_NOTE]);
  return report;
}

async function onlyChanged(paths: string[], changes?: Changes): Promise<string[]> {
  if (!changes) return paths;
  const changed = await pLimit(4).map(paths, (path) => isChanged(path, changes));
  return paths.filter((_, at) => changed[at]);
}
