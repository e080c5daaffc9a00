import type { Config, Layer } from '../../core/config/config.js';
import type { EngineProject } from '../../core/engines/engine-project.js';
import type { Listing } from '../../core/engines/project-files.js';
import type { FileReport, Notice, Report } from '../../core/gate/report.js';
import type { PictureOptions } from '../../core/pictures/file-pictures.js';
import type { StateSet } from '../../core/states/state-set.js';
import type { Attachments } from '../../reporters/attachments.js';
import type { Cache } from '../cache.js';
import type { DependencyList } from '../dependencies.js';
import type { Changes } from '../git.js';
import type { Past } from '../past-platform.js';
import type { Pool } from '../pool.js';
import type { ReportFolder } from '../report-folder.js';
import type { Backlog } from './backlog.js';

/** A run's threads, and the config that they have read. */
export type Started = Awaited<ReturnType<Pool['configure']>> & {
  pool: Pool;
  validators: Pool;
};

/** All that a run is about, before `--changed` and `--shard` take their share. */
export interface Scope {
  /** With an engine project's import settings under its own. */
  config: Config;
  paths: string[];
  sets: StateSet[];
  /** Of every set that is declared, in this run or not. */
  setNames: string[];
  unknown: NonNullable<Report['unknown']>;
  /** The project's models that were left out, since nothing in it uses them. */
  unused: string[];
  /** The project's own files that could not be read. */
  unreadable: FileReport[];
  notices: Notice[];
  /** With a project: its models, in this run or not, and how it uses them. */
  inGame?: Pick<EngineProject, 'models' | 'playedOn' | 'unused'> & { listings: Map<string, Listing> };
  /** The layers of `config` that give files of clips their characters. */
  cast?: Layer[];
  /** The files of clips that a model which has been deleted may have fitted. */
  recastBy?(changes: Changes): Promise<Set<string>>;
  /** With a project: the models and sets of which it says otherwise than it did before these changes. */
  changedInProject?(changes: Changes): Promise<Set<string | StateSet>>;
  /** With a project: as it was at the base. */
  earlierProject?(past: Past, isSame: (model: string) => Promise<boolean>): Promise<EngineProject>;
}

/** What all the files and state sets of one run share. */
export interface Run {
  /** Tells it from the other runs of its threads. */
  id: string;
  config: Config;
  wants: PictureOptions;
  out: ReportFolder;
  pool: Pool;
  /** Threads for the validator, if cores would stand idle without them. */
  validators?: Pool;
  backlog: Backlog;
  cache?: Cache;
  attachments?: Attachments;
  notices: Map<string, Notice>;
  dependencies: DependencyList;
}
