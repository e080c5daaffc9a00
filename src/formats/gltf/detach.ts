import { Accessor, type Document, GLB_BUFFER, type GLTF, type JSONDocument } from '@gltf-transform/core';
import type { StoredAnimation } from '../animations.js';
import { notesIn } from '../notes.js';

const FLOAT = 5126;

/** An accessor's floats in place, if they are stored plainly. */
function viewOf({ json, resources }: JSONDocument, index: number): Float32Array | undefined {
  const accessor = json.accessors?.[index];
  const view = json.bufferViews?.[accessor?.bufferView ?? -1];
  if (!accessor || !view || accessor.componentType !== FLOAT || accessor.sparse || view.byteStride || view.extensions)
    return undefined;
  const bytes = resources[json.buffers?.[view.buffer].uri ?? GLB_BUFFER];
  const [start, length] = [
    (view.byteOffset ?? 0) + (accessor.byteOffset ?? 0),
    accessor.count * Accessor.getElementSize(accessor.type),
  ];
  const fits = bytes && start >= 0 && start + length * 4 <= bytes.length && (bytes.byteOffset + start) % 4 === 0;
  return fits ? new Float32Array(bytes.buffer, bytes.byteOffset + start, length) : undefined;
}

function accessorsOfMeshes({ meshes = [], skins = [] }: GLTF.IGLTF): Set<number | undefined> {
  const primitives = meshes.flatMap((mesh) => mesh.primitives ?? []);
  return new Set([
    ...skins.map(({ inverseBindMatrices }) => inverseBindMatrices),
    ...primitives.flatMap(({ indices, attributes, targets }) => [
      indices,
      ...[attributes, ...(targets ?? [])].flatMap((set) => Object.values(set ?? {})),
    ]),
  ]);
}

/**
 * Takes the animations out of a container, since a document spends most of its time on the thousands of small objects
 * that they become. Returns a function that gives them once the rest has been read, or nothing if any key is not a
 * plain float, in which case the container is left whole.
 */
export function detachAnimations(container: JSONDocument): ((document: Document) => StoredAnimation[]) | undefined {
  const { json } = container;
  const { animations = [], accessors = [] } = json;
  const views = new Map<number, Float32Array | undefined>();
  for (const { samplers = [] } of animations)
    for (const { input, output } of samplers)
      for (const index of [input, output]) if (!views.has(index)) views.set(index, viewOf(container, index));
  if ([...views.values()].includes(undefined)) return undefined;

  const kept = accessorsOfMeshes(json);
  // glTF-Transform steps over holes, so every other accessor keeps its index.
  for (const index of views.keys()) if (!kept.has(index)) delete accessors[index];
  json.animations = undefined;
  return (document) => {
    const nodes = document.getRoot().listNodes();
    return animations.map(({ name, extras, channels = [], samplers = [] }) => ({
      name,
      fps: notesIn(extras).fps,
      channels: channels.map(({ sampler, target }) => ({
        node: nodes[target.node ?? -1],
        path: target.path,
        interpolation: samplers[sampler]?.interpolation,
        times: views.get(samplers[sampler]?.input),
        values: views.get(samplers[sampler]?.output),
      })),
    }));
  };
}
