import { MotionQcError } from '../../core/base/errors.js';
import { sha256 } from '../../core/base/hash.js';
import { VERSION } from '../../core/base/version.generated.js';
import type { ComparedExports, ExportsJob } from '../../core/commands/studio/compare-exports.js';
import type { ConfigPlace, Declaration } from '../../core/commands/studio/declaration.js';
import { type Declared, declare, factChoices } from '../../core/commands/studio/declare.js';
import type { StudioOptions } from '../../core/commands/studio/options.js';
import type { RepairJob } from '../../core/commands/studio/repair-job.js';
import { projectFolder } from '../../core/config/places.js';
import type { FileReport, Report } from '../../core/gate/report.js';
import { conclude } from '../../core/gate/verdict.js';
import { type Change, NO_MODELS_YET, type RepairPreview, type StudioState } from '../../reporters/studio-state.js';
import { Versions } from '../../reporters/versions.js';
import { findBaseline } from '../baseline-file.js';
import type { CheckedRun } from '../check/check-all.js';
import { nodePlatform } from '../platform.js';
import type { Pool } from '../pool.js';
import { Journal, showEdit } from './journal.js';
import type { Basis } from './live-check.js';
import { baselineToWrite, configToWrite } from './places.js';
import { Repairs } from './repairs.js';
import { Snapshots } from './snapshots.js';
import { isOnDisk } from './writes.js';

/** What the studio shows and does: the latest run, what each file's last export changed, repairs and declarations. */
export class Session {
  readonly #onChange: () => void;
  readonly #options: StudioOptions;
  readonly #run: Pool['run'];
  readonly #versions = new Versions();
  readonly #snapshots = new Snapshots();
  readonly #journal = new Journal();
  readonly #repairs: Repairs;
  #report?: Report;
  #omitted: string[] = [];
  #blocks = new Map<string, Uint8Array>();
  #basis?: Basis;
  #isWithdrawn = false;

  constructor(options: StudioOptions, run: Pool['run'], onChange: () => void) {
    this.#options = options;
    this.#run = run;
    this.#onChange = onChange;
    this.#repairs = new Repairs(options, run, this.#journal);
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
    return {
      report,
      omitted: this.#omitted,
      blocks: [...this.#blocks.keys(), ...this.#versions.blocks.map(([id]) => id)],
      exports,
      place: this.#basis && this.#placeOf(this.#basis),
      declarable: { choices: factChoices(), takesBaseline: this.#options.baseline !== false },
      changes: this.#journal.changes,
    };
  }

  /** A block's gzipped bytes. */
  block(id: string): Uint8Array | undefined {
    const others = [...this.#repairs.blocks, ...this.#versions.blocks];
    return this.#blocks.get(id) ?? others.find((block) => block[0] === id)?.[1];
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
    // The layers of an engine and of the characters change with other files, and show in the verdict if they matter.
    const settings = sha256(JSON.stringify([basis.own.layers, basis.own.accepted]));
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

  previewRepair(job: RepairJob): Promise<RepairPreview> {
    const { file, basis } = this.#judged(job.path);
    const version = this.#versionOnDisk(job.path);
    if (version === undefined)
      throw new MotionQcError('USAGE', `${job.path} is being exported again.`, 'Wait for its verdict.');
    return this.#repairs.preview(job, file, version, basis);
  }

  saveRepair(id: string): Promise<string> {
    return this.#repairs.save(id, (path) => this.#versionOnDisk(path)).finally(this.#onChange);
  }

  /** The change that a declaration would make. */
  propose(declaration: Declaration): Change {
    const { id, summary, edit } = this.#plan(declaration);
    return { id, summary, edits: [showEdit(edit)] };
  }

  /** With `proposed`, only if the change is still the one that was shown. */
  async declare(declaration: Declaration, proposed?: string): Promise<void> {
    const { id, summary, edit } = this.#plan(declaration);
    if (proposed !== undefined && proposed !== id)
      throw new MotionQcError('USAGE', 'The change is no longer the one that was shown.', 'Ask for it again.');
    if (edit.diff.length > 0) await this.#journal.write(summary, [edit]);
    this.#onChange();
  }

  undo(id: string): Promise<void> {
    return this.#journal.undo(id).then(this.#onChange);
  }

  #plan(declaration: Declaration): Declared & { id: string } {
    const { file, basis } = this.#judged(declaration.path);
    const ground = {
      platform: nodePlatform,
      place: this.#placeOf(basis),
      baseline: baselineToWrite(this.#options, basis.own),
      rules: basis.rules,
      file,
      against: this.#versions.exportOf(file.path)?.against,
    };
    const declared = declare(ground, declaration);
    return { ...declared, id: sha256(declared.edit.path, declared.edit.after) };
  }

  #placeOf({ own }: Basis): ConfigPlace {
    const paths = this.#report?.files.map(({ path }) => path) ?? [];
    return { cwd: own.cwd, config: configToWrite(this.#options, own, paths) };
  }

  /** A request can be only about a file that has a verdict. */
  #judged(path: string): { file: FileReport; basis: Basis } {
    if (this.#isWithdrawn)
      throw new MotionQcError('USAGE', 'The last check could not run.', 'First mend what the top of the page names.');
    const file = this.#report?.files.find((own) => own.path === path);
    if (!file || !this.#basis)
      throw new MotionQcError('USAGE', `${path} is not one of the studio’s files.`, 'Reload the page.');
    return { file, basis: this.#basis };
  }

  /** Undefined if the file has been written since its verdict, of which the page may not know yet. */
  #versionOnDisk(path: string): string | undefined {
    const written = this.#basis?.written.get(path);
    return written && isOnDisk(written) && !this.#isWithdrawn ? this.#versions.exportOf(path)?.version : undefined;
  }
}
