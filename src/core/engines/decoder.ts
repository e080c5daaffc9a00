import type { Asset } from '../formats/asset.js';
import type { Clip } from '../formats/clip.js';
import type { Model, Rig } from '../motion/model.js';
import type { ProjectFiles } from './project-files.js';

/** Nodes, parents first. */
export type Nodes = Pick<Rig, 'names' | 'parents' | 'rest' | 'joints'>;

/** Triangles, counter-clockwise. Each vertex has a multiple of four slots in its mesh's joints, and their weights. */
export interface Surface {
  positions: Float32Array<ArrayBuffer>;
  triangles: Uint32Array<ArrayBuffer>;
  slots: Uint16Array<ArrayBuffer>;
  weights: Float32Array<ArrayBuffer>;
}

export interface SkinnedMesh {
  name: string;
  /** Nodes, each with a column-major matrix in `inverseBinds`. */
  joints: number[];
  inverseBinds: Float32Array<ArrayBuffer>;
  surfaces: Surface[];
}

export interface Decoded {
  /** Their tracks count the nodes of the model, or else `nodes`. Each has at least one. */
  clips: Clip[];
  /** Due if there is no model. */
  nodes?: Nodes;
  /** Those that the file itself holds on `nodes`. */
  meshes?: SkinnedMesh[];
  warnings?: Asset['warnings'];
}

/** `files` holds only `file`. `body` is the store's model, at its size in the game. */
export type Decoder = (files: ProjectFiles, file: string, details: unknown, body?: Model) => Decoded | Promise<Decoded>;
