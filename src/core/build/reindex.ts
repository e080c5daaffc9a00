import { type Document, Primitive, type TypedArray } from '@gltf-transform/core';
import { weldPrimitive } from '@gltf-transform/functions';
import { MeshoptEncoder } from 'meshoptimizer/encoder';
import { MeshoptSimplifier } from 'meshoptimizer/simplifier';
import { disposeIfUnused } from '../formats/gltf/accessors.js';
import { createAccessor } from '../formats/gltf/build.js';
import { attributesOf, primitivesOf, setValues } from './vertices.js';

/** Gives a primitive these triangles and only the vertices that they use, in the order that draws and compresses best. */
export async function setTriangles(
  document: Document,
  primitive: Primitive,
  triangles: ArrayLike<number>,
): Promise<void> {
  await Promise.all([MeshoptEncoder.ready, MeshoptSimplifier.ready]);
  const indices = Uint32Array.from(triangles);
  // Blended triangles are drawn in the order stored, which the artist may have chosen.
  const isBlended = primitive.getMaterial()?.getAlphaMode() === 'BLEND';
  const [places, vertices] = isBlended
    ? MeshoptSimplifier.compactMesh(indices)
    : MeshoptEncoder.reorderMesh(indices, true, true);

  for (const holder of [primitive, ...primitive.listTargets()]) {
    for (const [semantic, accessor] of attributesOf(holder)) {
      const [old, size, normalized] = [
        accessor.getArray() as TypedArray,
        accessor.getElementSize(),
        accessor.getNormalized(),
      ];
      const values = new (old.constructor as new (length: number) => TypedArray)(vertices * size);
      for (let vertex = 0; vertex < places.length; vertex++)
        for (let k = 0; k < size && places[vertex] < vertices; k++)
          values[places[vertex] * size + k] = old[vertex * size + k];
      setValues(document, holder, semantic, values).setNormalized(normalized);
    }
  }
  const old = primitive.getIndices();
  // 65535 is reserved, for restarting a strip.
  const stored = vertices < 65535 ? Uint16Array.from(indices) : indices;
  primitive.setMode(Primitive.Mode.TRIANGLES).setIndices(createAccessor(document, 'SCALAR', stored));
  disposeIfUnused(old);
}

/** Merges vertices that are the same in every attribute, and orders the rest. The surface stays as it is. */
export async function weldAndOrder(document: Document): Promise<void> {
  for (const primitive of primitivesOf(document)) {
    if (primitive.getMode() !== Primitive.Mode.TRIANGLES || !primitive.getAttribute('POSITION')?.getCount()) continue;
    weldPrimitive(primitive);
    const indices = primitive.getIndices()?.getArray();
    if (indices && indices.length >= 3)
      await setTriangles(document, primitive, indices.subarray(0, indices.length - (indices.length % 3)));
  }
}
