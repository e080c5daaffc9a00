import { existsSync } from 'node:fs';
import { MotionQcError } from '../../core/base/errors.js';
import { sha256 } from '../../core/base/hash.js';
import { VERSION } from '../../core/base/version.generated.js';
import type { ComparedExports, ExportsJob } from '../../core/commands/studio/compare-exports.js';
import type { StudioOptions } from '../../core/commands/studio/options.js';
import type { RepairJob } from '../../core/commands/studio/review.js';
import type { Config } from '../../core/config/config.js';
import { projectFolder } from '../../core/config/places.js';
import type { Report } from '../../core/gate/report.js';
import { conclude } from '../../core/gate/verdict.js';
import { modelBlockId } from '../../core/pictures/review-data.js';
import { NO_MODELS_YET, type RepairPreview, repairedName, type StudioState } from '../../reporters/studio-state.js';
import { type Packed, pack, Versions } from '../../reporters/versions.js';
import { findBaseline } from '../baseline-file.js';
import type { CheckedRun } from '../check/check-all.js';
import { writeModel } from '../output.js';
import { forwardSlashes, nodePlatform } from '../platform.js';
import type { Pool } from '../pool.js';
import type { Basis } from './live-check.js';
import { Snapshots } from './snapshots.js';

/** The config that was read, or where one would be looked for first. */
function configPath({ sources }: Config): string {
  return forwardSlashes(sources.find((path) => existsSync(path)) ?? sources[0]);
}

/** What the studio shows: the latest run, what each file's latest export changed, and the latest repair. */
export class Session {
  readonly #onChange: () => void;
  readonly #options: StudioOptions;
  readonly #run: Pool['run'];
  readonly #versions = new Versions();
  readonly #snapshots = new Snapshots();
  #report?: Report;
  #omitted: string[] = [];
  #blocks = new Map<string, Uint8Array>();
  #basis?: Basis;
  #isWithdrawn = false;
  #repair?: { path: string; glb: Uint8Array; resources: string[]; model: Packed };

  constructor(options: StudioOptions, run: Pool['run'], onChange: () => void) {
    this.#options = options;
    this.#run = run;
    this.#onChange = onChange;
  }

  /** As `check` would write it. With no model to check, it has no files, and a notice. */
  get report(): Report | undefined {
    if (this.#isWithdrawn) return undefined;
    if (this.#report || !this.#basis) return this.#report;
    const { config, rules } = this.#basis;
    const tool = { name: 'motionqc', version: VERSION };
    const notices = [{ code: 'NO_FILES', message: NO_MODELS_YET }];
    return conclude({ tool, ruleSet: config.ruleSet, rules, notices, staleBaseline: [], files: [] });
  }

  get state(): StudioState {
    const { report, exports = [] } = this.#report ? this.#versions.annotate(this.#report) : {};
    const config = this.#basis?.config;
    return {
      report,
      omitted: this.#omitted,
      blocks: [...this.#blocks.keys(), ...this.#versions.blocks.map(([id]) => id)],
      exports,
      place: config && { cwd: config.cwd, config: configPath(config) },
    };
  }

  /** A block's gzipped bytes. */
  block(id: string): Uint8Array | undefined {
    const others = [this.#repair?.model, ...this.#versions.blocks];
    return this.#blocks.get(id) ?? others.find((block) => block?.[0] === id)?.[1];
  }

  /** The verdict is shown at once. Comparisons with the previous exports follow as they are made. */
  accept(run: CheckedRun | undefined, basis: Basis): void {
    const { blocks = [], omitted = [] } = run?.attachments?.finish() ?? {};
    this.#report = run?.report;
    this.#isWithdrawn = false;
    this.#omitted = omitted;
    // A model's id is a hash of its content, so one that is known need not be decoded again.
    const known = (id: string): Uint8Array | undefined => (id.startsWith('model-') ? this.#blocks.get(id) : undefined);
    this.#blocks = new Map(blocks.map(({ id, data }) => [id, known(id) ?? Buffer.from(data, 'base64')]));
    this.#basis = basis;
    const snapshots = this.#snapshots.take(basis.written);
    const { config, engineLayers = [] } = basis;
    // The layers of an engine and of the characters change with other files, and show in the verdict if they matter.
    const settings = sha256(JSON.stringify([config.layers.slice(engineLayers.length), config.accepted]));
    this.#versions.note(run?.report.files ?? [], ({ path }) => snapshots.get(path), settings);
    this.#onChange();
    this.#versions.compare((job) => this.#compare(job), this.#onChange);
  }

  #compare(job: ExportsJob): Promise<ComparedExports> {
    const { config, written } = this.#basis as Basis;
    const context = {
      baseline: findBaseline(this.#options, config).path,
      engineFolder: projectFolder(config, this.#options.project),
      unchanged: [...written.keys()].filter((path) => path !== job.path),
    };
    return this.#run('compareExports', { ...job, ...context, config }, [], 2);
  }

  /** The latest check stopped short. The page keeps its view under the error, but a script must get no earlier verdict. */
  withdraw(): void {
    this.#isWithdrawn = true;
  }

  async previewRepair(job: RepairJob): Promise<RepairPreview> {
    if (!this.#basis || !this.#report?.files.some(({ path }) => path === job.path))
      throw new MotionQcError('USAGE', `${job.path} is not one of the studio’s files.`, 'Reload the page.');
    const { config: whole, engineLayers = [] } = this.#basis;
    const config = { ...whole, layers: whole.layers.slice(engineLayers.length) };
    const {
      glb,
      resources,
      model = glb,
      report,
      clips,
      meshes,
      leftOut,
      reviews,
    } = await this.#run('previewRepair', { ...job, engineLayers, config });
    const id = modelBlockId(nodePlatform.sha256(glb));
    this.#repair = { path: job.path, glb, resources, model: pack(id, model) };
    return { report, clips, meshes, leftOut, reviews, model: id };
  }

  /** Writes the previewed repair beside its file, under a name that nothing has. Resolves to that path. */
  async saveRepair(id: string): Promise<string> {
    if (this.#repair?.model[0] !== id)
      throw new MotionQcError('USAGE', 'That repair is no longer the latest.', 'Preview it again, then save it.');
    const { path, glb, resources } = this.#repair;
    let copy = 1;
    while (existsSync(repairedName(path, copy))) copy++;
    await writeModel(repairedName(path, copy), glb, path, resources);
    return repairedName(path, copy);
  }
}
