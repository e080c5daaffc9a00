import { randomUUID } from 'node:crypto';
import { resolve } from 'node:path';
import { toErrorRecord } from '../../core/base/errors.js';
import type { CheckOptions } from '../../core/commands/check/options.js';
import { DEFAULT_OUT } from '../../core/commands/option-groups.js';
import type { Config } from '../../core/config/config.js';
import { projectFolder } from '../../core/config/places.js';
import { isIgnored } from '../../core/config/settings.js';
import { isModelName } from '../../core/formats/read.js';
import type { Report } from '../../core/gate/report.js';
import type { StateSet } from '../../core/states/state-set.js';
import type { Activity } from '../../reporters/studio-state.js';
import { findBaseline } from '../baseline-file.js';
import { type CheckedRun, checkAll } from '../check/check-all.js';
import type { Started } from '../check/run.js';
import { findScope } from '../check/scope.js';
import { filesRead } from '../dependencies.js';
import { discover, expand } from '../discover.js';
import { isDirectory } from '../platform.js';
import { Pool } from '../pool.js';
import { ReportFolder } from '../report-folder.js';
import { findUnfinished, withoutUnfinished } from './unfinished.js';
import { Watcher } from './watcher.js';
import { isOnDisk, Writes, type Written } from './writes.js';

/** Milliseconds. A thread that stood idle for a minute would end, and the next export would wait for a new one. */
const KEEP_WARM = 20_000;
/** Milliseconds between looks at a file that is unfinished. */
const RETRY = 1000;

/** What a run was judged by. */
export interface Basis extends Pick<Started, 'rules'> {
  /** The team's own settings; and those over an engine's import settings and the characters that were found. */
  own: Config;
  config: Config;
  /** Each model that it judged, as it was then. One that is waited for is not among them. */
  written: Map<string, Written>;
}

export interface Listener {
  /** Called first, if there are sheets still to draw. */
  onVerdict?(report: Report): void;
  /** `run` is undefined while there is no model to check. */
  onRun(run: CheckedRun | undefined, basis: Basis): void | Promise<void>;
  onActivity(activity: Activity): void;
  /** A check stopped short of a verdict. `onActivity` is told why. */
  onStopped?(): void;
}

/** Checks the inputs, and again whenever something that a verdict depends on changes. The cache skips the rest. */
export class LiveCheck {
  /** Where the sheets go, if the options ask for any. */
  readonly folder: ReportFolder;
  readonly #inputs: string[];
  readonly #options: CheckOptions;
  readonly #listener: Listener;
  readonly #startTime = Date.now();
  /** The config, its plugins and the models that it names. Threads hold these, so a change needs new threads. */
  #settings = new Set<string>();
  readonly #writes = new Writes();
  /** The tasks that others have given the threads. */
  readonly #errands = new Set<Promise<unknown>>();
  #pool: Pool;
  #watcher?: Watcher;
  #last?: CheckedRun;
  #activity: Activity = { waiting: [] };
  #areThreadsStale = false;
  #isDue = false;
  #running?: Promise<void>;
  #retry?: NodeJS.Timeout;
  #warming?: NodeJS.Timeout;

  constructor(inputs: string[], options: CheckOptions, listener: Listener) {
    this.folder = new ReportFolder(options.out ?? DEFAULT_OUT, 'check');
    this.#inputs = inputs;
    this.#options = options;
    this.#listener = listener;
    this.#pool = new Pool(options);
  }

  /** Throws if the config or the inputs are wrong now; later faults go to the listener. An empty folder is no fault. */
  async start(): Promise<void> {
    const started = await this.#configure();
    const project = projectFolder(started.config, this.#options.project);
    if (project === undefined && this.#inputs.length === 0) this.#inputs.push('.');
    if (project === undefined)
      for (const input of this.#inputs.filter((own) => !isDirectory(own)))
        discover([input], started.config, { asListed: true });
    else await findScope(this.#inputs, this.#options, started);
    this.#watcher = new Watcher(
      this.#inputs.length > 0 ? this.#inputs : [project ?? '.'],
      (path) => this.#noteChange(path),
      (message) => {
        const hint = 'Watch fewer folders, or raise the system’s limit on watched files.';
        this.#tell({ problem: { code: 'FILE_UNREADABLE', message: `Changes may be missed: ${message}`, hint } });
      },
    );
    await this.#watcher.ready;
    this.#warming = setInterval(() => this.#keepWarm(), KEEP_WARM);
    this.#schedule();
  }

  /** Runs a task in the threads of the checks, which are warm. */
  readonly run: Pool['run'] = (task, job, ...rest) => {
    // As a run of its own, so that a thread reads anew the models that it holds for other files.
    const errand = this.#pool
      .run(task, { ...job, run: randomUUID() }, ...rest)
      .finally(() => this.#errands.delete(errand));
    this.#errands.add(errand);
    return errand;
  };

  async close(): Promise<void> {
    await this.#watcher?.close();
    this.#isDue = false;
    await this.#running;
    clearInterval(this.#warming);
    clearTimeout(this.#retry);
    await Promise.all([this.#watcher?.close(), this.#pool.close()]);
  }

  /** Each check reads the config again, since its state sets list the files that there are. */
  async #configure(): Promise<Started> {
    if (this.#areThreadsStale) {
      this.#areThreadsStale = false;
      const stale = this.#pool;
      Promise.allSettled(this.#errands).then(() => stale.close());
      this.#pool = new Pool(this.#options);
    }
    const configured = await this.#pool.configure(this.#inputs, this.#options);
    const { config } = configured;
    this.#settings = new Set([
      ...config.sources.map((path) => resolve(path)),
      ...(await filesRead(config, config.plugins)),
    ]);
    // A file's validation is queued before its check, so one pool can serve both.
    return { ...configured, pool: this.#pool, validators: this.#pool };
  }

  #keepWarm(): void {
    for (let thread = 0; thread < this.#pool.size; thread++) this.#pool.warmUp('check');
  }

  #noteChange(path: string): void {
    this.#areThreadsStale ||= this.#settings.has(path);
    this.#schedule();
  }

  /** Changes that come during a check are taken together in the next. */
  #schedule(): void {
    this.#isDue = true;
    this.#running ??= (async () => {
      while (this.#isDue) {
        this.#isDue = false;
        await this.#check().catch((error) => {
          this.#last = undefined;
          this.#listener.onStopped?.();
          this.#tell({ progress: undefined, problem: toErrorRecord(error) });
        });
      }
      this.#running = undefined;
    })();
  }

  async #check(): Promise<void> {
    clearTimeout(this.#retry);
    const checkTime = Date.now();
    const started = await this.#configure();
    const inputs = this.#presentInputs(started);
    const scope = inputs && (await findScope(inputs, this.#options, started));
    const config = scope?.config ?? started.config;
    const { written, halfWritten } = await this.#writes.look(scope?.paths ?? []);
    const unfinishedIn = async (report?: Report): Promise<string[]> => {
      const rewritten = [...written].flatMap(([path, own]) => (isOnDisk(own) ? [] : path));
      return [...new Set([...rewritten, ...(await findUnfinished(report?.files ?? [], this.#startTime, checkTime))])];
    };
    const options: CheckOptions = {
      ...this.#options,
      onProgress: (progress) => this.#tell({ progress }),
      onVerdict: async (report) => {
        if ((await unfinishedIn(report)).length === 0) this.#listener.onVerdict?.(report);
      },
    };
    // A config that is saved during the check must bring another.
    this.#watcher?.alsoPoll(config.sources.map((path) => resolve(path)));
    try {
      // Half of a pair may well be readable, and would be judged, with all that plays on it.
      if (halfWritten.length > 0) return this.#waitFor(halfWritten);
      const checked = inputs && (await checkAll(inputs, options, started, this.folder));
      const waiting = await unfinishedIn(checked?.report);
      // A model that came with a change of the config must get no verdict under the old one. Another check is due.
      this.#watcher?.look();
      if (this.#areThreadsStale) return;
      for (const path of waiting) written.delete(path);
      for (const [path, own] of written) this.#writes.settle(path, own);
      const run = checked && withoutUnfinished(checked, waiting, this.#last, this.#options.maxHtmlSize);
      const isNews = waiting.length === 0 || JSON.stringify(run?.report) !== JSON.stringify(this.#last?.report);
      if (isNews) await this.#listener.onRun(run, { rules: started.rules, own: started.config, config, written });
      this.#last = run;
      this.#waitFor(waiting);
    } finally {
      await this.#pollDependencies(config, scope?.paths ?? [], scope?.sets ?? []);
    }
  }

  #waitFor(waiting: string[]): void {
    this.#tell({ progress: undefined, problem: undefined, waiting });
    if (waiting.length > 0) this.#retry = setTimeout(() => this.#schedule(), RETRY);
  }

  /** The inputs that stand for a model just now; undefined if there is nothing to check. */
  #presentInputs({ config }: Started): string[] | undefined {
    if (this.#inputs.length === 0) return [];
    const present = this.#inputs.filter((input) => expand(input).paths.some((path) => !isIgnored(config, path)));
    return present.length > 0 ? present : undefined;
  }

  async #pollDependencies(config: Config, paths: string[], sets: StateSet[]): Promise<void> {
    const watched = new Set(paths.filter(isModelName).map((path) => resolve(path)));
    const { places } = findBaseline(this.#options, config);
    const read = await filesRead(config, [...new Set([...paths, ...sets.flatMap(({ files }) => files)])]);
    const needed = [...this.#settings, ...read, ...config.sources, ...places].map((path) => resolve(path));
    this.#watcher?.poll([...new Set(needed)].filter((path) => !watched.has(path)));
  }

  #tell(change: Partial<Activity>): void {
    this.#activity = { ...this.#activity, ...change };
    this.#listener.onActivity(this.#activity);
  }
}
