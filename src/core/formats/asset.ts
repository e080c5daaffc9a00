import type { Document } from '@gltf-transform/core';
import type { StoredAnimation } from './animations.js';
import type { Clip } from './clip.js';
import type { ClipStore } from './clip-store.js';
import type { Resources } from './resources.js';

export type Format = 'glb' | 'gltf' | 'fbx' | 'bvh';

/** Something that reading could not carry over, or had to assume. */
export interface ReadWarning {
  code: string;
  message: string;
}

export interface ReadOptions {
  /** Files that a model names are read only from under this folder. Default: the model's project folder. */
  root?: string;
  /** Metres in one BVH unit. Default: inferred from the skeleton's size. */
  unit?: number;
  /** Of the names in FBX and BVH files, as a label that TextDecoder knows. Default: utf-8. */
  encoding?: string;
  fbxReader?: 'babylon' | 'ufbx';
  /** The factor by which the game scales the model on import. */
  scale?: number;
  /** Frames at which an engine cuts an FBX. A take is read as far as those, where its keys outrun its declared range. */
  importedFrames?: number[];
}

/** What a reader returns. */
export interface Reading {
  /** All that does not move: nodes, skins, meshes and materials. It holds no animation. */
  document: Document;
  animations: StoredAnimation[];
  /** For glTF, the accessor in the file that each array of keys came from. */
  keyAccessors?: Map<Float32Array, number>;
  warnings: ReadWarning[];
  /** The length unit of a format that states none. */
  unit?: { metres: number; evidence: string };
  /** The file holds Draco or meshopt data, which the validator cannot look into. */
  compressed?: boolean;
  /** The file is a VRM animation. */
  isVrma?: boolean;
  /** The factor by which the document and its keys are larger than the file. */
  scale?: number;
  /** For FBX, one for each animation. */
  timelines?: Clip['timeline'][];
}

/** A model file, read. */
export interface Asset extends Reading {
  path: string;
  /** An engine's name for clips in a file of that engine's own. */
  format: Format | ClipStore['engine'];
  /** It is Blender's export of the file, and so depends on which Blender is installed. */
  isExported?: boolean;
  /** Bytes on disk. */
  size: number;
  /** The file as stored, for glTF. Other formats are judged by their conversion. */
  bytes?: Uint8Array<ArrayBuffer>;
  resources: Resources;
}
