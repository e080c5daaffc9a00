// Accessors are shared between primitives, and their arrays with models that were measured, so none is written to.

import type { Accessor, Document, GLTF, Mesh, Primitive, PrimitiveTarget, TypedArray } from '@gltf-transform/core';
import { Matrix3, type Matrix4, Vector3 } from '../base/algebra.js';
import { disposeIfUnused, floats } from '../formats/gltf/accessors.js';
import { createAccessor } from '../formats/gltf/build.js';

type Holder = Primitive | PrimitiveTarget;

export function primitivesOf(document: Document): Primitive[] {
  return document
    .getRoot()
    .listMeshes()
    .flatMap((mesh) => mesh.listPrimitives());
}

export function attributesOf(holder: Holder): [semantic: string, accessor: Accessor][] {
  return holder.listSemantics().map((semantic) => [semantic, holder.getAttribute(semantic) as Accessor]);
}

/** Gives an attribute new values, of the type that it had unless `type` says otherwise. */
export function setValues(
  document: Document,
  holder: Holder,
  semantic: string,
  values: TypedArray,
  type?: GLTF.AccessorType,
): Accessor {
  const old = holder.getAttribute(semantic);
  const accessor = createAccessor(document, type ?? old?.getType() ?? 'VEC3', values);
  accessor.setSparse(old?.getSparse() ?? false);
  holder.setAttribute(semantic, accessor);
  disposeIfUnused(old);
  return accessor;
}

export function removeAttribute(holder: Holder, semantic: string): void {
  const old = holder.getAttribute(semantic);
  holder.setAttribute(semantic, null);
  disposeIfUnused(old);
}

/** Applies `edit` to the xyz of each element of an attribute, if there is one. */
export function mapVectors(
  document: Document,
  holder: Holder,
  semantic: string,
  edit: (vector: Vector3, vertex: number) => Vector3,
): void {
  const accessor = holder.getAttribute(semantic);
  if (!accessor) return;
  const [values, size, vector] = [floats(accessor).slice(), accessor.getElementSize(), new Vector3()];
  for (let at = 0; at < values.length; at += size) edit(vector.fromArray(values, at), at / size).toArray(values, at);
  setValues(document, holder, semantic, values);
}

/** Moves a mesh into another space. Morph targets hold offsets, which only turn and scale. */
export function transformMesh(document: Document, mesh: Mesh, matrix: Matrix4): void {
  const linear = new Matrix3().setFromMatrix4(matrix);
  const scale = Math.cbrt(Math.abs(linear.determinant()));
  const directions = {
    NORMAL: new Matrix3().getNormalMatrix(matrix).multiplyScalar(scale),
    TANGENT: linear.clone().multiplyScalar(1 / scale),
  };
  for (const primitive of mesh.listPrimitives()) {
    mapVectors(document, primitive, 'POSITION', (position) => position.applyMatrix4(matrix));
    for (const target of primitive.listTargets())
      mapVectors(document, target, 'POSITION', (offset) => offset.applyMatrix3(linear));
    for (const [semantic, turn] of Object.entries(directions)) {
      mapVectors(document, primitive, semantic, (direction) => direction.applyMatrix3(turn).normalize());
      for (const target of primitive.listTargets())
        mapVectors(document, target, semantic, (offset) => offset.applyMatrix3(turn));
    }
  }
}

/** A joint slot that a vertex follows, and how much. */
export type Influence = [slot: number, weight: number];

/** Each vertex's influences, strongest first. Empty for a primitive that has none. */
export function readInfluences(primitive: Primitive): Influence[][] {
  const vertices: Influence[][] = [];
  for (let set = 0; ; set++) {
    const [slots, weights] = ['JOINTS', 'WEIGHTS'].map((kind) => primitive.getAttribute(`${kind}_${set}`));
    if (!slots || !weights) break;
    const slotValues = floats(slots);
    for (const [at, weight] of floats(weights).entries()) {
      vertices[at >> 2] ??= [];
      if (weight > 0) vertices[at >> 2].push([slotValues[at], weight]);
    }
  }
  // As in three.js, a vertex with no weight follows the first joint.
  return vertices.map((own) => (own.length > 0 ? own.sort((a, b) => b[1] - a[1]) : [[0, 1]]));
}

/** Stores influences in as few sets of four as they need, with each vertex's weights summing to one. */
export function writeInfluences(document: Document, primitive: Primitive, vertices: Influence[][]): void {
  if (vertices.length === 0) return;
  const sets = Math.ceil(vertices.reduce((most, { length }) => Math.max(most, length), 1) / 4);
  const Slots = vertices.some((own) => own.some(([slot]) => slot > 255)) ? Uint16Array : Uint8Array;
  for (const semantic of primitive.listSemantics())
    if (/^(JOINTS|WEIGHTS)_/.test(semantic)) removeAttribute(primitive, semantic);
  for (let set = 0; set < sets; set++) {
    const [slots, weights] = [new Slots(vertices.length * 4), new Float32Array(vertices.length * 4)];
    for (const [vertex, own] of vertices.entries()) {
      const sum = own.reduce((total, [, weight]) => total + weight, 0);
      for (const [k, [slot, weight]] of own.slice(set * 4, set * 4 + 4).entries()) {
        slots[vertex * 4 + k] = slot;
        weights[vertex * 4 + k] = weight / sum;
      }
    }
    setValues(document, primitive, `JOINTS_${set}`, slots, 'VEC4');
    setValues(document, primitive, `WEIGHTS_${set}`, weights, 'VEC4');
  }
}

/** Renumbers a mesh's joint slots. Influences that land on one slot are added together. */
export function renumberSlots(document: Document, mesh: Mesh, slotOf: (slot: number) => number): void {
  const renumbered = (influences: Influence[]): Influence[] => {
    const sums = new Map<number, number>();
    for (const [slot, weight] of influences) sums.set(slotOf(slot), (sums.get(slotOf(slot)) ?? 0) + weight);
    return [...sums].sort((a, b) => b[1] - a[1]);
  };
  for (const primitive of mesh.listPrimitives())
    writeInfluences(document, primitive, readInfluences(primitive).map(renumbered));
}

/** Primitives often share one list of vertices, and a step gives each its own copy. This makes equal copies one again. */
export function shareAccessors(document: Document): void {
  const byShape = new Map<string, Accessor[]>();
  for (const holder of primitivesOf(document).flatMap((primitive) => [primitive, ...primitive.listTargets()])) {
    for (const [semantic, accessor] of attributesOf(holder)) {
      const values = accessor.getArray() ?? [];
      const shape = [
        holder.propertyType,
        semantic,
        accessor.getComponentType(),
        accessor.getNormalized(),
        values.length,
      ].join();
      const alike = byShape.get(shape) ?? [];
      const first = alike.find(
        (other) => other === accessor || other.getArray()?.every((value: number, at: number) => value === values[at]),
      );
      if (!first) byShape.set(shape, [...alike, accessor]);
      else if (first !== accessor) holder.setAttribute(semantic, first);
    }
  }
  document.getRoot().listAccessors().forEach(disposeIfUnused);
}
