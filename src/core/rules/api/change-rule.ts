import type { Compared } from '../../compare/compare.js';
import type { Item } from '../../compare/comparison.js';
import type { Model } from '../../motion/model.js';
import type { RuleBase } from './define.js';
import type { Fault } from './fault.js';

// Rules about a change are the engine's own: a plugin cannot be one. They run only with --against.

/** A line of the game's project that names a thing. */
export interface Mention {
  name: string;
  file: string;
  line: number;
}

/** A model of the run that the change left as it was. */
export interface Neighbour {
  path: string;
  model: Model;
  isGltf: boolean;
}

/** A body that would be taken for another kind, for the joints that it has lost. */
export interface Reclassified {
  was: string;
  now: string;
  /** The humanoid roles that no joint has any more. */
  roles: string[];
  /** The rules that ran on the earlier version and cannot on this. */
  unchecked: string[];
}

export interface ChangeContext<Options> {
  /** Absent if the file was deleted. */
  compared?: Compared;
  /** Present if the file was deleted or moved. */
  file?: Item;
  reclassified?: Reclassified;
  /** Where the game names each of the things, if it does. Absent if no engine's project was read. */
  mentionsOf?(items: Item[]): Map<Item, Mention>;
  /** Nearby models that have joints of these names. */
  neighbours(joints: string[]): Promise<Neighbour[]>;
  options: Options;
}

export interface ChangeFault extends Fault {
  /** What it is about, exactly. To accept it is to accept these and no others. */
  names: string[];
  namedIn?: Mention[];
  /** What its picture shows: a clip, by its place in the comparison, and a node or a morph of the earlier version. */
  shown?: { clip?: number; frame?: number; node?: string; morph?: string };
}

export interface ChangeRuleDefinition<Options> extends RuleBase<Options> {
  scope: 'change';
  check(context: ChangeContext<Options>): Promise<ChangeFault[]>;
}
