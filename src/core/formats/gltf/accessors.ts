import { type Accessor, ComponentTypeToTypedArray, PropertyType, type TypedArray } from '@gltf-transform/core';

const NORMALIZED_MAX: Record<number, number> = { 5120: 127, 5121: 255, 5122: 32767, 5123: 65535 };

/** The accessor's values as floats. Float data is shared with the document, so it must never be written to. */
export function floats(accessor: Accessor): Float32Array {
  const array = accessor.getArray() ?? new Float32Array();
  if (array instanceof Float32Array) return array;
  if (!accessor.getNormalized()) return new Float32Array(array);
  const max = NORMALIZED_MAX[accessor.getComponentType()];
  return new Float32Array(array).map((value) => Math.max(value / max, -1));
}

/** The values in an integer component type. Undefined if it cannot hold them all exactly. */
export function asIntegers(values: Float32Array, componentType: number): TypedArray | undefined {
  const integers = ComponentTypeToTypedArray[componentType]?.from(values);
  return integers && values.every((value, at) => value === integers[at]) ? integers : undefined;
}

/** Drops an accessor that nothing but the document's root refers to any more. */
export function disposeIfUnused(accessor: Accessor | null): void {
  if (accessor?.listParents().every((parent) => parent.propertyType === PropertyType.ROOT)) accessor.dispose();
}
