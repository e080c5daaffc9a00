import { randomUUID } from 'node:crypto';
import { basename, dirname, isAbsolute, resolve } from 'node:path';
import { globOfFile, matchesGlob } from '../../core/base/globs.js';
import { displayPath } from '../../core/base/paths.js';
import { count, listed } from '../../core/base/text.js';
import type { CheckOptions } from '../../core/commands/check/options.js';
import type { Config, Layer } from '../../core/config/config.js';
import { projectFolder } from '../../core/config/places.js';
import { isIgnored, layersFor, mergeLayers, modelsNamedBy, narrowedTo } from '../../core/config/settings.js';
import type { SetOutcomes } from '../../core/gate/judge-sets.js';
import type { FileReport, Notice, Report, SetReport } from '../../core/gate/report.js';
import type { StateSet } from '../../core/states/state-set.js';
import { DependencyList, resourcePaths } from '../dependencies.js';
import type { Past } from '../past-platform.js';
import { forwardSlashes } from '../platform.js';
import type { Against } from '../tasks/all.js';
import type { Base, Status } from './base.js';
import { onlyChanged } from './changed.js';
import { runFile } from './file-run.js';
import { EarlierSets } from './past-sets.js';
import type { Run, Scope, Started } from './run.js';
import { wouldFind } from './scope.js';
import { runSet } from './set-run.js';

/** What a run has found out before it turns to its base. */
interface Present {
  inputs: string[];
  options: CheckOptions;
  started: Started;
  scope: Scope;
  /** Where a baseline is looked for. */
  baselinePlaces: string[];
  fromSets?: SetOutcomes;
}

/** The layers of either list that the other lacks. */
function layersApart(a: Layer[], b: Layer[]): Layer[] {
  const [first, second] = [a, b].map((layers) => new Map(layers.map((layer) => [JSON.stringify(layer), layer])));
  return [...first, ...second].flatMap(([key, layer]) => (first.has(key) && second.has(key) ? [] : layer));
}

/** A run against its base: which files and state sets the change touches, and each one's earlier self. */
export class History {
  /** What is to be judged. Under --against, the deleted files too. */
  paths: string[] = [];
  sets: StateSet[] = [];
  against?: Report['against'];
  readonly notices: Notice[] = [];
  readonly #base: Base;
  readonly #present: Present;
  readonly #past: Past;
  #deleted: string[] = [];
  #formerPaths = new Map<string, string>();
  #unchanged: string[] = [];
  /** With an engine's project, its import settings and state sets as they were. */
  #earlier?: Pick<Scope, 'config' | 'sets'>;
  #earlierSets?: EarlierSets;
  #fromSets?: SetOutcomes;

  static async of(base: Base, present: Present): Promise<History> {
    const history = new History(base, present);
    await history.#keepSettingsOfToday();
    await (base.judges ? history.#chooseAgainst() : history.#chooseChanged());
    return history;
  }

  private constructor(base: Base, present: Present) {
    this.#base = base;
    this.#present = present;
    this.#past = { id: randomUUID(), source: base.source, today: [] };
  }

  get #config(): Config {
    return this.#present.scope.config;
  }

  async #keepSettingsOfToday(): Promise<void> {
    const { today } = this.#past;
    today.push(...this.#present.started.config.sources.map((path) => resolve(path)));
    for (const layer of this.#config.layers) {
      const { rigMap } = layer;
      if (rigMap && isAbsolute(rigMap)) today.push(resolve(rigMap));
      for (const model of modelsNamedBy(layer, layer.only?.file ?? ''))
        if (!today.includes(resolve(model)) && (await this.#base.statusOf(model)) === 'added')
          today.push(resolve(model), ...(await resourcePaths(model)));
    }
  }

  #shown(path: string): string {
    return displayPath(this.#config.cwd, forwardSlashes(path));
  }

  /** The deleted models that the inputs would have found. */
  #deletedInputs(): string[] {
    const { inputs } = this.#present;
    const sought = inputs.length > 0 ? inputs : [this.#engineFolder ?? '.'];
    const found = this.#base.deleted.filter((path) => sought.some((input) => wouldFind(input, path)));
    return found.map((path) => this.#shown(path)).filter((path) => !isIgnored(this.#config, path));
  }

  async #chooseChanged(): Promise<void> {
    const { scope, started, baselinePlaces, fromSets } = this.#present;
    const dependencies = new DependencyList({ ...scope.config, sources: started.config.sources }, baselinePlaces);
    if (this.#base.changes) Object.assign(this, await onlyChanged(scope, this.#base.changes, dependencies, fromSets));
    const deleted = this.#deletedInputs();
    const message = `${count(deleted.length, 'model was', 'models were')} deleted: ${listed(deleted, 20)}. --against judges such losses.`;
    if (deleted.length > 0) this.notices.push({ code: 'FILE_DELETED', message });
  }

  async #chooseAgainst(): Promise<void> {
    const { scope, fromSets, started } = this.#present;
    const statuses: Status[] = [];
    for (const path of scope.paths) statuses.push(await this.#base.statusOf(path));
    const added = scope.paths.filter((_, at) => statuses[at] === 'added');
    const gone = this.#base.deleted.map((path) => this.#shown(path));
    if (added.length > 0 && gone.length > 0) {
      const job = { config: this.#config, base: this.#past, added, deleted: gone };
      // If a file hangs or crashes the search, each is judged as added or deleted.
      this.#formerPaths = await started.pool
        .run('pairFiles', job, [], added.length + gone.length)
        .catch(() => new Map());
    }
    const moved = new Set(this.#formerPaths.values());
    this.#deleted = this.#deletedInputs().filter((path) => !moved.has(path));
    await this.#readEarlierProject();

    const touched = { ...this.#config, layers: await this.#touchedLayers() };
    const isChanged = (path: string, at: number): boolean =>
      statuses[at] !== 'same' || layersFor(touched, path).length > 0 || this.#mayHaveOtherTextures(path);
    const changed = new Set(scope.paths.filter(isChanged));
    const hasChanges = changed.size + gone.length > 0;
    if (fromSets && hasChanges) {
      const paths = [...scope.paths.filter((_, at) => statuses[at] !== 'added'), ...moved, ...this.#deleted];
      const job = { config: this.#earlier?.config ?? this.#config, paths, past: this.#past };
      this.#fromSets = await started.pool.run('sets', job, [], paths.length);
      // A change to one file of a set can put another at fault.
      for (const [path, { findings }] of fromSets)
        if (findings.length > 0 && JSON.stringify(findings) !== JSON.stringify(this.#fromSets.get(path)?.findings))
          changed.add(path);
    }
    this.#unchanged = scope.paths.filter((path) => !changed.has(path));
    this.paths = [...changed, ...this.#deleted].sort();
    const { config = this.#config, sets: ofEngine = [] } = this.#earlier ?? {};
    const setting = { base: this.#base, past: this.#past, started, config, ofEngine, formerPaths: this.#formerPaths };
    this.#earlierSets = await EarlierSets.read(setting, hasChanges);
    if (this.#base.changes?.paths.size !== 0) this.sets = await this.#earlierSets.touched(scope.sets, [...changed]);
    this.against = { base: this.#base.name, commit: this.#base.changes?.commit, unchanged: this.#unchanged.length };
  }

  /** An engine's import settings belong to the export, so each version is read with its own. */
  async #readEarlierProject(): Promise<void> {
    const { scope, started } = this.#present;
    if (this.#base.changes?.paths.size === 0) return;
    const isSame = async (model: string): Promise<boolean> => (await this.#base.statusOf(model)) === 'same';
    // A project that was not there, or could not be read, has no past.
    const engine = await scope.earlierProject?.(this.#past, isSame).catch(() => undefined);
    if (!engine) return;
    const imported = { ...started.config, layers: engine.layers };
    const carried = [...this.#formerPaths].flatMap(([path, former]) => {
      const file = forwardSlashes(resolve(path));
      const place = { folder: forwardSlashes(dirname(file)), files: globOfFile(basename(file)) };
      return layersFor(imported, former).map((layer) => ({
        ...layer,
        ...place,
        only: layer.only && { ...layer.only, file },
      }));
    });
    const layers = [...(scope.cast ?? []), ...carried, ...engine.layers, ...started.config.layers];
    this.#earlier = { config: { ...this.#config, layers }, sets: engine.sets };
  }

  get #engineFolder(): string | undefined {
    return projectFolder(this.#config, this.#present.options.project);
  }

  /** The layers that give their files another verdict: they name a model that changed, or were imported otherwise. */
  async #touchedLayers(): Promise<Layer[]> {
    const { layers } = this.#config;
    const touched = this.#earlier ? layersApart(layers, this.#earlier.config.layers) : [];
    for (const layer of layers)
      for (const model of modelsNamedBy(layer, layer.only?.file ?? ''))
        if ((await this.#base.statusOf(model)) === 'modified') touched.push(layer);
    return touched;
  }

  #mayHaveOtherTextures(path: string): boolean {
    const isBudgeted = ({ rules, tierLimits }: Layer): boolean =>
      (rules.budget?.textureSize ?? tierLimits?.textureSize) !== undefined;
    return (
      this.#base.mayHaveOtherImages &&
      /\.fbx$/i.test(path) &&
      this.#config.layers.some(isBudgeted) &&
      mergeLayers(layersFor(this.#config, path)).rules.budget?.textureSize !== undefined
    );
  }

  /**
   * Of the files that the config requires and that are not there, those which this change took away. One that has an
   * entry among the `checked`, as deleted, fails there instead.
   */
  newlyMissing(missing: FileReport[], checked: FileReport[]): FileReport[] {
    if (!this.#base.judges) return missing;
    for (const { path, verdict, error } of missing)
      Object.assign(checked.find((file) => file.path === path) ?? {}, { verdict, error });
    const gone = [...this.#deleted, ...this.#formerPaths.values()];
    return missing.filter(({ path }) => !this.#deleted.includes(path) && gone.some((own) => matchesGlob(path, own)));
  }

  readonly runFile: typeof runFile = async (path, folder, run, { fromSets } = {}) => {
    const { judges } = this.#base;
    const formerPath = this.#formerPaths.get(path);
    const own = this.#deleted.includes(path) ? 'deleted' : formerPath ? 'moved' : await this.#base.statusOf(path);
    if (!judges && own === 'added') return runFile(path, folder, run, { fromSets });
    const status = own === 'same' ? 'modified' : own;
    const change: Against['change'] = {
      status,
      formerPath,
      judges,
      fromSets: [fromSets, this.#fromSets?.get(formerPath ?? path)],
      engineFolder: this.#engineFolder,
      unchanged: [],
    };
    const { content } = await run.dependencies.of(path);
    const config = this.#earlier && narrowedTo(this.#earlier.config, content);
    const earlier = run.cache && (await this.#base.fingerprint([formerPath ?? path, ...content]));
    const key = JSON.stringify([change, earlier, config?.layers, run.config.accepted]);
    const attempt = (unread?: string): Promise<FileReport> =>
      runFile(path, folder, run, {
        against: { change: { ...change, unread, unchanged: this.#unchanged }, past: this.#past, config, key },
      });
    let report = await attempt();
    // It may have been the earlier version that hung or crashed.
    if (status !== 'added' && (report.error?.code === 'TIMED_OUT' || report.error?.code === 'WORKER_CRASHED'))
      report = await attempt(report.error.message);
    return judges ? Object.assign(report, { status, formerPath }) : report;
  };

  readonly runSet = async (set: StateSet, folder: string, run: Run): Promise<SetReport> => {
    const report = await runSet(set, folder, run);
    if (!this.#base.judges) return report;
    (await import('../../core/gate/history.js')).markSet(report, await this.#earlierSets?.judge(set));
    return report;
  };
}
