import type { Document } from '@gltf-transform/core';
import { primitivesOf, readInfluences, writeInfluences } from './vertices.js';

/** Leaves each vertex its `most` strongest joints, with their weights scaled to sum to one. */
export function limitInfluences(document: Document, most: number): void {
  for (const primitive of primitivesOf(document))
    writeInfluences(
      document,
      primitive,
      readInfluences(primitive).map((influences) => influences.slice(0, most)),
    );
}
