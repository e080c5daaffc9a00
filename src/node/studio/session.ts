import { existsSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { MotionQcError } from '../../core/base/errors.js';
import { VERSION } from '../../core/base/version.generated.js';
import type { RepairJob } from '../../core/commands/studio/review.js';
import type { Config } from '../../core/config/config.js';
import type { FileReport, Report } from '../../core/gate/report.js';
import { conclude } from '../../core/gate/verdict.js';
import { blockId, type ClipReview, modelBlockId, pathKey } from '../../core/pictures/review-data.js';
import { NO_MODELS_YET, type RepairPreview, repairedName, type StudioState } from '../../reporters/studio-state.js';
import { type Packed, pack, Versions } from '../../reporters/versions.js';
import type { CheckedRun } from '../check/check-all.js';
import type { Started } from '../check/run.js';
import { writeModel } from '../output.js';
import { forwardSlashes, nodePlatform } from '../platform.js';

/** The config that was read, or where one would be looked for first. */
function configPath({ sources }: Config): string {
  return forwardSlashes(sources.find((path) => existsSync(path)) ?? sources[0]);
}

/** What the studio shows: the latest run, what each file's latest export changed, and the latest repair. */
export class Session {
  readonly #onChange: () => void;
  readonly #versions = new Versions();
  #report?: Report;
  #omitted: string[] = [];
  #blocks = new Map<string, Uint8Array>();
  #started?: Started;
  #isWithdrawn = false;
  #repair?: { path: string; glb: Uint8Array; resources: string[]; model: Packed };

  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  /** As `check` would write it. With no model to check, it has no files, and a notice. */
  get report(): Report | undefined {
    if (this.#isWithdrawn) return undefined;
    if (this.#report || !this.#started) return this.#report;
    const { config, rules } = this.#started;
    const tool = { name: 'motionqc', version: VERSION };
    const notices = [{ code: 'NO_FILES', message: NO_MODELS_YET }];
    return conclude({ tool, ruleSet: config.ruleSet, rules, notices, staleBaseline: [], files: [] });
  }

  get state(): StudioState {
    const { report, exports = [] } = this.#report ? this.#versions.annotate(this.#report) : {};
    const config = this.#started?.config;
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
  accept(run: CheckedRun | undefined, started: Started): void {
    const { blocks = [], omitted = [] } = run?.attachments?.finish() ?? {};
    this.#report = run?.report;
    this.#isWithdrawn = false;
    this.#omitted = omitted;
    // A model's id is a hash of its content, so one that is known need not be decoded again.
    const known = (id: string): Uint8Array | undefined => (id.startsWith('model-') ? this.#blocks.get(id) : undefined);
    this.#blocks = new Map(blocks.map(({ id, data }) => [id, known(id) ?? Buffer.from(data, 'base64')]));
    this.#started = started;
    const comparing = this.#versions.note(
      run?.report.files ?? [],
      (file) => this.#modelOf(file),
      (job) => started.pool.run('compareVersions', { ...job, config: started.config }),
    );
    this.#onChange();
    if (comparing.length > 0) Promise.all(comparing).then(this.#onChange);
  }

  /** The latest check stopped short. The page keeps its view under the error, but a script must get no earlier verdict. */
  withdraw(): void {
    this.#isWithdrawn = true;
  }

  async previewRepair(job: RepairJob): Promise<RepairPreview> {
    if (!this.#started || !this.#report?.files.some(({ path }) => path === job.path))
      throw new MotionQcError('USAGE', `${job.path} is not one of the studio’s files.`, 'Reload the page.');
    const { pool, config: whole, engineLayers = [] } = this.#started;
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
    } = await pool.run('previewRepair', { ...job, engineLayers, config });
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

  #modelOf({ path }: FileReport): Packed | undefined {
    const review = this.#blocks.get(blockId('review', pathKey(path), 0));
    const { model: id = '' }: Partial<ClipReview> = review ? JSON.parse(gunzipSync(review).toString()) : {};
    const bytes = this.#blocks.get(id);
    return bytes && [id, bytes];
  }
}
