import { randomUUID } from 'node:crypto';
import pLimit from 'p-limit';
import { MotionQcError } from '../../core/base/errors.js';
import { VERSION } from '../../core/base/version.generated.js';
import type { CheckOptions } from '../../core/commands/check/options.js';
import { idleLoopNotices } from '../../core/gate/notices.js';
import type { Report } from '../../core/gate/report.js';
import { conclude } from '../../core/gate/verdict.js';
import { Attachments } from '../../reporters/attachments.js';
import { findBaseline } from '../baseline-file.js';
import { cacheFor } from '../cache.js';
import { DependencyList } from '../dependencies.js';
import { nodePlatform } from '../platform.js';
import type { ReportFolder } from '../report-folder.js';
import { vetReportOptions } from '../write-reports.js';
import { Backlog } from './backlog.js';
import { openBase } from './base.js';
import { findIdleClipGlobs, findIdleFileGlobs } from './coverage.js';
import { runFile } from './file-run.js';
import { History } from './past.js';
import { counter } from './progress.js';
import { sheetFolders } from './publish.js';
import type { Run, Started } from './run.js';
import { findScope } from './scope.js';
import { runSet } from './set-run.js';
import { identifyShard } from './shards.js';
import { unreadProjectNotices } from './unread-project.js';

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

/** A report, and what its page embeds. */
export interface CheckedRun {
  report: Report;
  attachments?: Attachments;
  notes: string[];
  /** The config and project files that it read. */
  sources: string[];
}

/** The run itself, once its threads have been started and its config read. Of its outputs it writes only the pictures. */
export async function checkAll(
  inputs: string[],
  options: CheckOptions,
  started: Started,
  out: ReportFolder,
): Promise<CheckedRun> {
  const { sheets = true, html = true, models = true, shard, maxWarnings, onProgress } = options;
  vetReportOptions(options);
  vetShard(options);
  const { rules, judgesSets, pool, validators } = started;
  const base = await openBase(inputs, options, started);
  const scope = await findScope(inputs, options, started, base);
  const { config, paths: all, setNames, unknown, unused } = scope;
  const { path: baselinePath, places: baselinePlaces } = findBaseline(options, config);
  let baseline =
    baselinePath === undefined
      ? undefined
      : new (await import('../../core/gate/baseline.js')).Baseline(
          nodePlatform,
          baselinePath,
          options.updateBaseline === true,
        );
  // A set is judged whole, whatever share of its files this run reports on.
  const fromSets = judgesSets ? await pool.run('sets', { config, paths: all }, [], all.length) : undefined;
  const dependencies = new DependencyList(config, baselinePlaces);
  const history = base && (await History.of(base, { inputs, options, started, scope, baselinePlaces, fromSets }));
  const { paths: chosen, sets: chosenSets } = history ?? scope;
  const isOwn = (_: unknown, at: number): boolean => !shard || at % shard.count === shard.index - 1;
  const [paths, ownSets] = [chosen.filter(isOwn), chosenSets.filter(isOwn)];
  const idleFiles = findIdleFileGlobs(config, inputs, all);
  // Before the work, so that a file which changes meanwhile makes the shard stale.
  const identified =
    shard &&
    (await identifyShard(shard, { all: chosen, own: paths, allSets: chosenSets, ownSets, dependencies, maxWarnings }));

  const run: Run = {
    id: randomUUID(),
    config,
    wants: { sheets, reviews: html, model: html && models },
    out,
    pool,
    validators: paths.length + ownSets.length < pool.size ? validators : undefined,
    backlog: new Backlog(),
    cache: cacheFor(options),
    attachments: html ? new Attachments(options.maxHtmlSize) : undefined,
    notices: new Map(),
    dependencies,
  };
  const folders = sheetFolders([...new Set([...all, ...chosen])], scope.sets);
  // A few more files than threads are under way, so that no thread waits and memory stays flat.
  const inTurn = pLimit(pool.size + 2);
  try {
    let done = 0;
    const setDone = counter('state sets', ownSets.length, options);
    onProgress?.({ done, total: paths.length });
    if (config.layers.some(({ skeleton, mesh }) => skeleton ?? mesh)) await pool.run('vet', { config });
    const [sets, checked] = await Promise.all([
      inTurn.map(ownSets, (set) =>
        (history?.runSet ?? runSet)(set, folders.get(set) as string, run).finally(() => setDone(set.name)),
      ),
      inTurn.map(paths, async (path) => {
        const report = await (history?.runFile ?? runFile)(path, folders.get(path) as string, run, {
          fromSets: fromSets?.get(path),
        });
        onProgress?.({ done: ++done, total: paths.length, path });
        return report;
      }),
    ]);

    // A share of the files may well lack the clips that the others have.
    const { loops = [] } = options;
    const idleClips = all.every(Set.prototype.has, new Set(paths))
      ? [...idleLoopNotices(loops, checked), ...findIdleClipGlobs(config, checked, loops)]
      : [];
    const missing = history?.newlyMissing(idleFiles.missing, checked) ?? idleFiles.missing;
    const files =
      !shard || shard.index === 1
        ? [...checked, ...missing, ...scope.unreadable].sort((a, b) => (a.path < b.path ? -1 : 1))
        : checked;
    const judged = { files, sets, declared: { sources: config.sources, names: setNames } };
    if (baselinePath && options.updateBaseline)
      baseline = await (await import('./update-baseline.js')).updateBaseline(baselinePath, judged);
    const staleBaseline = baseline?.apply(judged) ?? [];

    const tool = { name: 'motionqc', version: VERSION };
    const parts = {
      tool,
      ruleSet: config.ruleSet,
      rules,
      maxWarnings,
      shard: identified,
      staleBaseline,
      unknown,
      unused,
    };
    const unread = (options.project ?? config.project) === undefined ? unreadProjectNotices(checked, config.cwd) : [];
    const reportSoFar = (): Report => {
      return conclude({
        ...parts,
        against: history?.against,
        files,
        sets,
        notices: [
          ...scope.notices,
          ...(history?.notices ?? []),
          ...run.notices.values(),
          ...idleFiles.notices,
          ...idleClips,
          ...unread,
        ],
      });
    };
    if (run.backlog.size > 0) {
      await options.onVerdict?.(reportSoFar());
      await run.backlog.work(pool.size + 1, counter('drawing', run.backlog.size, options));
    }
    const notes = models ? [] : [NO_MODELS_NOTE];
    return { report: reportSoFar(), attachments: run.attachments, notes, sources: config.sources };
  } finally {
    inTurn.clearQueue();
    run.backlog.close();
  }
}
