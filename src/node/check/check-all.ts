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
import { changesSince } from '../git.js';
import { nodePlatform } from '../platform.js';
import { Renderer } from '../render/renderer.js';
import type { ReportFolder } from '../report-folder.js';
import { vetReportOptions } from '../write-reports.js';
import { Backlog } from './backlog.js';
import { onlyChanged } from './changed.js';
import { findIdleClipGlobs, findIdleFileGlobs } from './coverage.js';
import { runFile } from './file-run.js';
import { compareWithPast } from './past.js';
import { counter } from './progress.js';
import { sheetFolders } from './publish.js';
import type { Run, Started } from './run.js';
import { findScope } from './scope.js';
import { runSet } from './set-run.js';
import { identifyShard } from './shards.js';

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
  const scope = await findScope(inputs, options, started);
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
  const changes = options.changed === undefined ? undefined : await changesSince(options.changed);
  // A set is judged whole, whatever share of its files this run reports on.
  const fromSets = judgesSets ? await pool.run('sets', { config, paths: all }, [], all.length) : undefined;
  const dependencies = new DependencyList(config, baselinePlaces);
  const { paths: chosen, sets: chosenSets } = changes
    ? await onlyChanged(
        scope,
        changes,
        new DependencyList({ ...config, sources: started.config.sources }, baselinePlaces),
        fromSets,
      )
    : scope;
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
    renderer: new Renderer(options.browser ?? config.browser, pool.timeout, pool.size),
    backlog: new Backlog(),
    cache: cacheFor(options),
    attachments: html ? new Attachments(options.maxHtmlSize) : undefined,
    notices: new Map(),
    dependencies,
  };
  const folders = sheetFolders(all, scope.sets);
  // A few more files than threads are under way, so that no thread waits and memory stays flat.
  const inTurn = pLimit(pool.size + 2);
  try {
    let done = 0;
    const setDone = counter('state sets', ownSets.length, options);
    onProgress?.({ done, total: paths.length });
    if (config.layers.some(({ skeleton, mesh }) => skeleton ?? mesh)) await pool.run('vet', { config });
    const [sets, checked] = await Promise.all([
      inTurn.map(ownSets, (set) => runSet(set, folders.get(set) as string, run).finally(() => setDone(set.name))),
      inTurn.map(paths, async (path) => {
        const report = await runFile(path, folders.get(path) as string, run, fromSets?.get(path));
        if (changes) await compareWithPast(report, changes, folders.get(path) as string, run);
        onProgress?.({ done: ++done, total: paths.length, path });
        return report;
      }),
    ]);

    // A share of the files may well lack the clips that the others have.
    const { loops = [] } = options;
    const idleClips =
      paths.length === all.length
        ? [...idleLoopNotices(loops, checked), ...findIdleClipGlobs(config, checked, loops)]
        : [];
    const files =
      !shard || shard.index === 1
        ? [...checked, ...idleFiles.missing, ...scope.unreadable].sort((a, b) => (a.path < b.path ? -1 : 1))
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
    const reportSoFar = (): Report => {
      const ofDrawing = [...run.notices.values(), ...run.renderer.notices];
      return conclude({
        ...parts,
        files,
        sets,
        notices: [...scope.notices, ...ofDrawing, ...idleFiles.notices, ...idleClips],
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
    await run.renderer.close();
    run.backlog.close();
  }
}
