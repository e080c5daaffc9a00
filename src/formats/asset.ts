import type { Document } from '@gltf-transform/core';
import type { StoredAnimation } from './animations.js';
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
  fbxReader?: 'babylon' | 'ufbx';
  /** The document will not be written, so a glTF file's animations may be kept out of it, which is much faster. */
  measureOnly?: boolean;
}

/** What a reader returns. */
export interface Reading {
  document: Document;
  /** The animations, if `measureOnly` has kept them out of the document. */
  animations?: StoredAnimation[];
  warnings: ReadWarning[];
  /** The length unit of a format that states none. */
  unit?: { metres: number; evidence: string };
  /** The file holds Draco or meshopt data, which the validator cannot look into. */
  compressed?: boolean;
}

/** A model file, read. */
export interface Asset extends Reading {
  path: string;
  format: Format;
  /** Bytes on disk. */
  size: number;
  /** The file as stored, for glTF. Other formats are judged by their conversion. */
  bytes?: Uint8Array<ArrayBuffer>;
  resources: Resources;
}
