import type { Document } from '@gltf-transform/core';
import { disposeIfUnused, floats } from '../formats/gltf/accessors.js';
import { createAccessor } from '../formats/gltf/build.js';

/** Makes each vertex's skin weights sum to one, as runtimes do on loading and the validator requires. */
export function normalizeWeights(document: Document): void {
  for (const primitive of document
    .getRoot()
    .listMeshes()
    .flatMap((mesh) => mesh.listPrimitives())) {
    const semantics = primitive.listSemantics().filter((semantic) => semantic.startsWith('WEIGHTS_'));
    const accessors = semantics.flatMap((semantic) => primitive.getAttribute(semantic) ?? []);
    const sets = accessors.map((accessor) => floats(accessor).slice());
    let changed = false;
    for (let at = 0; at < (sets[0]?.length ?? 0); at += 4) {
      const sum = sets.reduce((total, set) => total + set[at] + set[at + 1] + set[at + 2] + set[at + 3], 0);
      if (Math.abs(sum - 1) <= 2e-7) continue;
      for (const set of sets)
        for (let k = at; k < at + 4; k++) set[k] = sum > 0 ? set[k] / sum : Number(k === at && set === sets[0]);
      changed = true;
    }
    for (const [set, semantic] of changed ? semantics.entries() : []) {
      primitive.setAttribute(semantic, createAccessor(document, 'VEC4', sets[set]));
      disposeIfUnused(accessors[set]);
    }
  }
}
