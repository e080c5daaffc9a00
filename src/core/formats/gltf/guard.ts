import { Accessor, type GLTF } from '@gltf-transform/core';
import { MotionQcError } from '../../base/errors.js';
import { enforceLimit } from '../../base/limits.js';
import { MESHOPT } from './io.js';

function invalid(message: string): MotionQcError {
  return new MotionQcError('GLTF_INVALID', message, 'Export the file again; it breaks the glTF specification.');
}

const TRANSFORMS = [
  ['translation', 3],
  ['rotation', 4],
  ['scale', 3],
  ['matrix', 16],
] as const;

const isCount = (value: number): boolean => Number.isSafeInteger(value) && value >= 0;

/** Refuses what glTF-Transform would allocate for, loop on, or read from the wrong bytes without a word. */
export function guardGltf(json: GLTF.IGLTF): void {
  guardHierarchy(json.nodes ?? []);
  let decoded = 0;
  for (const [index, view] of (json.bufferViews ?? []).entries()) {
    const end = (view.byteOffset ?? 0) + view.byteLength;
    if (!isCount(end) || !(end <= (json.buffers?.[view.buffer]?.byteLength ?? -1))) {
      throw invalid(`Buffer view ${index} lies outside its buffer.`);
    }
    for (const name of MESHOPT) {
      const packed = view.extensions?.[name] as { count: number; byteStride: number } | undefined;
      if (packed) decoded += Math.abs(packed.count * packed.byteStride);
    }
  }
  for (const [index, accessor] of (json.accessors ?? []).entries()) {
    const size = Accessor.getElementSize(accessor.type) * Accessor.getComponentSize(accessor.componentType);
    const sparse = accessor.sparse?.count ?? 0;
    if (!isCount(accessor.count) || !isCount(sparse) || sparse > accessor.count) {
      throw invalid(`Accessor ${index} has an impossible count.`);
    }
    decoded += accessor.count * size;
    enforceLimit('decodedBytes', decoded);
    if (accessor.bufferView === undefined || accessor.count === 0) continue;
    const view = json.bufferViews?.[accessor.bufferView];
    const end = (accessor.byteOffset ?? 0) + (accessor.count - 1) * (view?.byteStride ?? size) + size;
    if (!view || !isCount(end) || end > view.byteLength)
      throw invalid(`Accessor ${index} lies outside its buffer view.`);
  }
  enforceLimit('decodedBytes', decoded);
}

function guardHierarchy(nodes: GLTF.INode[]): void {
  enforceLimit('nodes', nodes.length);
  const label = (index: number): string => `Node "${nodes[index].name ?? index}"`;
  const parents = new Int32Array(nodes.length).fill(-1);
  for (const [index, node] of nodes.entries()) {
    for (const [key, length] of TRANSFORMS) {
      const value = node[key];
      if (value !== undefined && !(Array.isArray(value) && value.length === length))
        throw invalid(`${label(index)} has a ${key} that is not ${length} numbers.`);
    }
    for (const child of node.children ?? []) {
      if (!nodes[child]) throw invalid(`${label(index)} has a child that does not exist.`);
      if (parents[child] >= 0 && parents[child] !== index) throw invalid(`${label(child)} has two parents.`);
      parents[child] = index;
    }
  }
  for (let index = 0; index < nodes.length; index++) {
    let depth = 0;
    for (let above = parents[index]; above >= 0; above = parents[above]) {
      if (above === index) throw invalid(`${label(index)} is its own ancestor.`);
      enforceLimit('depth', ++depth);
    }
  }
}
