import type { Layer } from '../config/config.js';
import type { StateSet, Unread } from '../states/state-set.js';

/** What a team has told its engine about its models, in motionqc's own terms. Paths are absolute. */
export interface EngineProject {
  /** Import settings, as overrides that the config's own may in turn override. */
  layers: Layer[];
  sets: StateSet[];
  /** The models that the project imports. */
  models: string[];
  /** Those that have neither a take nor a joint. They are looked for only where no inputs are given. */
  scenery: string[];
  /** The project files that were read. */
  sources: string[];
  /** What was not read, and belongs to no set. */
  unread: Unread[];
}

/** What one engine's reader finds; undefined if the folder holds nothing of that engine. */
export type EngineReading = Pick<EngineProject, 'layers' | 'sets'> | undefined;
