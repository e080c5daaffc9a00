import { parse } from 'node:path';
import pLimit from 'p-limit';
import { MotionQcError } from '../base/errors.js';
import { VERSION } from '../base/package.js';
import { readName } from '../measure/clip-name.js';
import { Studio } from '../render/studio.js';
import { Attachments } from '../report/attachments.js';
import type { FileReport, Report } from '../report/schema.js';
import { DEFAULT_OUT, vetReportOptions, writeReports } from '../report/write.js';
import { Cache, DEFAULT_CACHE } from './cache.js';
import { discover } from './discover.js';
import { finishFile, type Run } from './file-run.js';
import { type Changes, changesSince, isChanged } from './git.js';
import type { CheckOptions } from './options.js';
import { compareWithPast } from './past.js';
import type { Pool } from './pool.js';
import { attach, publishPictures, sheetFolders } from './publish.js';
import { matchesName } from './settings.js';
import { conclude } from './verdict.js';

const DEFAULT_BASELINE = 'motionqc.baseline.json';
const NO_MODELS_NOTE = 'Meshes and motion were left out of this page (--no-models), so clips cannot be played.';

function vetShard({ shard }: CheckOptions): void {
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
}

type Started = Awaited<ReturnType<Pool['configure']>> & { pool: Pool; validators: Pool };

/** The run itself, once its threads have been started and its config read. */
export async function checkAll(
  inputs: string[],
  options: CheckOptions,
  { config, rules, pool, validators }: Started,
): Promise<Report> {
  const { out = DEFAULT_OUT, sheets = true, html = true, models = true, shard, maxWarnings, onProgress } = options;
  vetReportOptions(options);
  vetShard(options);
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

  // A share of the files may well lack the clips that the others have.
  if (paths.length === all.length) noteIdleLoops(options.loops ?? [], files, run.notices);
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

/** A misspelt --loop would otherwise leave its clips unchecked without a word. */
function noteIdleLoops(globs: string[], files: FileReport[], notices: Run['notices']): void {
  const names = files.flatMap(({ path, clips }) =>
    clips.flatMap(({ name }) => [name, readName(name, parse(path).name, clips.length).text]),
  );
  for (const glob of globs.filter((own) => !names.some((name) => matchesName(own, name))))
    notices.set(glob, {
      code: 'NO_SUCH_CLIP',
      message: `--loop ${glob} matches no clip. "motionqc inspect" lists their names.`,
    });
}

async function onlyChanged(paths: string[], changes?: Changes): Promise<string[]> {
  if (!changes) return paths;
  const changed = await pLimit(4).map(paths, (path) => isChanged(path, changes));
  return paths.filter((_, at) => changed[at]);
}
