import type { GLTF } from '@gltf-transform/core';
import { lazy } from '../../base/lazy.js';
import type { Asset } from '../asset.js';
import { splitContainer } from './container.js';

/**
 * A glTF file's JSON, parsed once and so never to be changed; undefined for another format. It is without the animations
 * and their accessors, which are most of it in a file of many clips.
 */
export const storedJsonOf = lazy(
  ({ bytes }: Asset): GLTF.IGLTF | undefined =>
    bytes && { ...splitContainer(bytes).json, animations: undefined, accessors: undefined, bufferViews: undefined },
);
