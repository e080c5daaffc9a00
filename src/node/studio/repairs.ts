import { randomUUID } from 'node:crypto';
import { lstatSync } from 'node:fs';
import { resolve } from 'pathe';
import { MotionQcError } from '../../core/base/errors.js';
import { onFoundCharacter } from '../../core/commands/studio/on-found-character.js';
import type { StudioOptions } from '../../core/commands/studio/options.js';
import { endingsFor, type RepairJob, repairedName } from '../../core/commands/studio/repair-job.js';
import type { FileEdit } from '../../core/config/settings-text.js';
import type { FileReport } from '../../core/gate/report.js';
import { modelBlockId } from '../../core/pictures/review-data.js';
import type { RepairPreview } from '../../reporters/studio-state.js';
import { type Packed, pack } from '../../reporters/versions.js';
import { findBaseline } from '../baseline-file.js';
import type { Pool } from '../pool.js';
import { repairModel } from '../repair-model.js';
import { type Journal, showEdit } from './journal.js';
import type { Basis } from './live-check.js';

/** So that a page in another tab can still save its own. */
const MOST_HELD = 3;

interface Held {
  id: string;
  path: string;
  version: string;
  copy: string;
  model?: Packed;
  /** The copy comes last, so that it is never judged without its settings. */
  edits: FileEdit[];
}

/** Repairs that have been made in memory. Each is of one version of its file, and is saved only while that stands. */
export class Repairs {
  readonly #options: StudioOptions;
  readonly #run: Pool['run'];
  readonly #journal: Journal;
  #held: Held[] = [];

  constructor(options: StudioOptions, run: Pool['run'], journal: Journal) {
    this.#options = options;
    this.#run = run;
    this.#journal = journal;
  }

  get blocks(): Packed[] {
    return this.#held.flatMap(({ model }) => (model ? [model] : []));
  }

  async preview(job: RepairJob, original: FileReport, version: string, basis: Basis): Promise<RepairPreview> {
    const { path } = original;
    const endings = endingsFor(original);
    const { ending = endings[0], rule } = job;
    if (!endings.includes(ending))
      throw new MotionQcError('USAGE', `${path} cannot be saved as ${ending}.`, `Choose ${endings.join(', ')}.`);
    let number = 1;
    while (lstatSync(repairedName(path, ending, number), { throwIfNoEntry: false })) number++;
    const copy = repairedName(path, ending, number);

    const { project, timeout } = this.#options;
    const choice = { project, timeout, only: rule === undefined ? undefined : [rule] };
    const fixed = await repairModel(path, copy, onFoundCharacter(basis.own, original), choice, this.#run);
    const { bytes, edits, model, ...reviewed } = await this.#run('reviewRepair', {
      original,
      copy,
      glb: fixed.glb,
      config: basis.config,
      sources: basis.own.sources,
      baseline: findBaseline(this.#options, basis.own).path,
    });
    const saving = { path: resolve(basis.own.cwd, copy), after: bytes, diff: [] };
    const id = modelBlockId(randomUUID());
    const held = { id, path, version, copy, model: model && pack(id, model), edits: [...edits, saving] };
    this.#held = [held, ...this.#held].slice(0, MOST_HELD);
    const { clips, meshes, leftOut, sets } = fixed;
    return { ...reviewed, clips, meshes, leftOut, sets, model: id, edits: edits.map(showEdit) };
  }

  /** Writes a repair beside its file, and resolves to that path. `versionOf` tells which version is on disk now. */
  async save(id: string, versionOf: (path: string) => string | undefined): Promise<string> {
    const held = this.#held.find((own) => own.id === id);
    if (!held || held.version !== versionOf(held.path))
      throw new MotionQcError(
        'USAGE',
        'That repair is not of the file as it is now.',
        'Preview it again, then save it.',
      );
    await this.#journal.write(`Saved the repair of ${held.path}`, held.edits, held.copy);
    return held.copy;
  }
}
