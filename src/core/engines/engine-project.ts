import type { Layer } from '../config/config.js';
import type { StateSet, Unread } from '../states/state-set.js';

/** A model whose clips the game plays on another model. */
export interface PlayedOn {
  /** The model that holds the clips. */
  clips: string;
  /** The model that has the mesh. */
  character: string;
  /** The engine moves the clips onto it, so their skeletons need not match. Default: as in the sets that play them. */
  retargets?: boolean;
  /** The game never shows a mesh that the file of clips has. */
  replacesMesh?: boolean;
}

/** What a team has told its engine about its models, in motionqc's own terms. Paths are absolute. */
export interface EngineProject {
  /** Import settings, as overrides that the config's own may in turn override. */
  layers: Layer[];
  sets: StateSet[];
  /** The models that the project imports, and its `stores`. */
  models: string[];
  /** The engine's own files that hold clips. */
  stores: string[];
  /** Those that have neither a take nor a joint. They are looked for only where no inputs are given. */
  scenery: string[];
  /**
   * Those that no scene, prefab, controller or script uses. A model is listed only if that is sure: one that a script
   * may load by its path or name, or that lies in one of Unity's Resources folders, is not.
   */
  unused: string[];
  /** A file of clips is listed once for each model that plays it, the surest first. */
  playedOn: PlayedOn[];
  /** The project files that were read. */
  sources: string[];
  /** Those among them that are Git LFS pointers, so that what they hold is not known. */
  pointers: string[];
  /** What was not read, and belongs to no set. */
  unread: Unread[];
}

/** What one engine's reader finds; undefined if the folder holds nothing of that engine. */
export type EngineReading =
  (Pick<EngineProject, 'layers' | 'sets'> & Partial<Pick<EngineProject, 'stores' | 'unused' | 'playedOn'>>) | undefined;
