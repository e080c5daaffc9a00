import { Accessor, type GLTF } from '@gltf-transform/core';
import type { GlbEditor } from './glb-editor.js';
import { DRACO } from './io.js';

/** New arrays for one primitive, whose vertices keep their number and order. What is left out stays as it was stored. */
export interface MeshEdit {
  /** The index in the glTF file of a node that shows the mesh. */
  sourceNode: number;
  primitive: number;
  normals?: Float32Array;
  /** Per morph target, its normal offsets. */
  morphNormals?: (Float32Array | undefined)[];
  /** Three vertices a triangle. */
  indices?: Uint32Array;
  /** Its tangents do not fit the new normals. Engines compute those that a file lacks. */
  dropsTangents?: boolean;
}

const [ARRAY_BUFFER, ELEMENT_ARRAY_BUFFER, TRIANGLES] = [34962, 34963, 4] as const;

/** Points each edited primitive at new accessors. Those that it had are left in place, for the caller to release. */
export function editMeshes(editor: GlbEditor, edits: MeshEdit[]): void {
  const { nodes = [], meshes = [] } = editor.json;
  const { FLOAT, UNSIGNED_INT, UNSIGNED_SHORT } = Accessor.ComponentType;
  const vectors = (values: Float32Array): number => editor.addInOwnView(values, 'VEC3', FLOAT, ARRAY_BUFFER);
  const byPrimitive = new Map(
    edits.map((edit) => [meshes[nodes[edit.sourceNode].mesh as number].primitives[edit.primitive], edit]),
  );
  for (const [primitive, { normals, morphNormals = [], indices, dropsTangents }] of byPrimitive) {
    const { attributes, targets = [] } = primitive;
    // An attribute that Draco does not list is read from its accessor.
    const packed = (primitive.extensions?.[DRACO] as Pick<GLTF.IMeshPrimitive, 'attributes'> | undefined)?.attributes;
    if (normals) {
      attributes.NORMAL = vectors(normals);
      delete packed?.NORMAL;
    }
    for (const [target, offsets] of morphNormals.entries()) if (offsets) targets[target].NORMAL = vectors(offsets);
    for (const set of dropsTangents ? [attributes, packed, ...targets] : []) delete set?.TANGENT;
    if (!indices || packed) continue;
    primitive.mode &&= TRIANGLES;
    primitive.indices = indices.every((vertex) => vertex < 0xffff)
      ? editor.addInOwnView(Uint16Array.from(indices), 'SCALAR', UNSIGNED_SHORT, ELEMENT_ARRAY_BUFFER)
      : editor.addInOwnView(indices, 'SCALAR', UNSIGNED_INT, ELEMENT_ARRAY_BUFFER);
  }
}
