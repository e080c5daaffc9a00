import type { Asset } from '../formats/asset.js';
import type { Clip } from '../formats/clip.js';
import type { Model, Rig } from '../motion/model.js';
import type { ProjectFiles } from './project-files.js';

/** Nodes, parents first. */
export type Nodes = Pick<Rig, 'names' | 'parents' | 'rest' | 'joints'>;

export interface Decoded {
  /** Their tracks count the nodes of the model, or else `nodes`. Each has at least one. */
  clips: Clip[];
  /** Due if there is no model. */
  nodes?: Nodes;
  warnings?: Asset['warnings'];
}

/** `files` holds only `file`. `body` is the store's model, at its size in the game. */
export type Decoder = (files: ProjectFiles, file: string, details: unknown, body?: Model) => Decoded | Promise<Decoded>;
