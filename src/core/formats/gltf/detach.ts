import { Accessor, type Document, GLB_BUFFER, type GLTF, type JSONDocument } from '@gltf-transform/core';
import type { StoredChannel } from '../animations.js';
import type { Reading } from '../asset.js';
import type { Attached } from '../clip.js';
import { notesIn } from '../notes.js';
import { disposeIfUnused, floats } from './accessors.js';
import { plainTarget } from './extensions.js';

const { FLOAT } = Accessor.ComponentType;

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

export function accessorsOfMeshes({ meshes = [], skins = [] }: GLTF.IGLTF): Set<number | undefined> {
  const primitives = meshes.flatMap((mesh) => mesh.primitives ?? []);
  return new Set([
    ...skins.map(({ inverseBindMatrices }) => inverseBindMatrices),
    ...primitives.flatMap(({ indices, attributes, targets }) => [
      indices,
      ...[attributes, ...(targets ?? [])].flatMap((set) => Object.values(set ?? {})),
    ]),
  ]);
}

function attachedTo({ extras, extensions }: Attached = {}): Attached | undefined {
  return extras === undefined && extensions === undefined ? undefined : { extras, extensions };
}

/**
 * Takes the animations out of a container, since a document spends most of its time on the thousands of small objects
 * that they become, and drops what it does not know. Returns a function that gives them once the rest has been read.
 * Plain float keys are read in place; if any are stored otherwise, the document decodes them all.
 */
export function detachAnimations(
  container: JSONDocument,
): (document: Document) => Pick<Reading, 'animations' | 'keyAccessors'> {
  const { json } = container;
  const { animations = [], accessors = [] } = json;
  const indices = new Set(
    animations.flatMap(({ samplers = [] }) => samplers.flatMap(({ input, output }) => [input, output])),
  );
  const keys = new Map([...indices].map((index) => [index, viewOf(container, index)]));
  const types = accessors.map(({ type, componentType, normalized }) => ({
    type,
    integerType: componentType === FLOAT || normalized ? undefined : componentType,
  }));
  const arePlain = ![...keys.values()].includes(undefined);
  const kept = accessorsOfMeshes(json);
  // glTF-Transform steps over holes, so every other accessor keeps its index.
  for (const index of arePlain ? indices : []) if (!kept.has(index)) delete accessors[index];
  json.animations = undefined;

  return (document) => {
    const [nodes, decoded] = [document.getRoot().listNodes(), document.getRoot().listAccessors()];
    for (const index of arePlain ? [] : indices) {
      keys.set(index, decoded[index] && floats(decoded[index]));
      disposeIfUnused(decoded[index]);
    }
    const toChannel = (channel: GLTF.IAnimationChannel, sampler?: GLTF.IAnimationSampler): StoredChannel => ({
      node: nodes[channel.target.node ?? -1],
      path: channel.target.path,
      interpolation: sampler?.interpolation,
      times: keys.get(sampler?.input ?? -1),
      values: keys.get(sampler?.output ?? -1),
      ...types[sampler?.output ?? -1],
      attached: [channel, channel.target, sampler].some(attachedTo)
        ? { channel: attachedTo(channel), target: attachedTo(channel.target), sampler: attachedTo(sampler) }
        : undefined,
    });
    return {
      keyAccessors: new Map([...keys].flatMap(([index, array]) => (array ? [[array, index]] : []))),
      animations: animations.map((animation) => ({
        name: animation.name,
        fps: notesIn(animation.extras).fps,
        attached: attachedTo(animation),
        channels: (animation.channels ?? []).map((channel) =>
          toChannel({ ...channel, target: plainTarget(channel.target) }, animation.samplers?.[channel.sampler]),
        ),
      })),
    };
  };
}
