import { type Accessor, type Animation, type Document, PropertyType } from '@gltf-transform/core';
import { addChannel, createAccessor } from '../formats/gltf/build.js';
import { addNotes } from '../formats/notes.js';
import { sceneNodes } from '../motion/extract.js';
import type { Clip } from '../motion/model.js';

/** Drops an accessor that nothing but the document's root refers to any more. */
export function disposeIfUnused(accessor: Accessor | null): void {
  if (accessor?.listParents().every((parent) => parent.propertyType === PropertyType.ROOT)) accessor.dispose();
}

/** Removes a clip together with the keys that only it used. */
export function removeAnimation(animation: Animation): void {
  const samplers = animation.listSamplers();
  const accessors = new Set(samplers.flatMap((sampler) => [sampler.getInput(), sampler.getOutput()]));
  for (const property of [...animation.listChannels(), ...samplers, animation]) property.dispose();
  for (const accessor of accessors) disposeIfUnused(accessor);
}

/** Adds a clip whose tracks number nodes as `extractModel` does for this document. */
export function writeClip(
  document: Document,
  { name, tracks, declaredFps }: Pick<Clip, 'name' | 'tracks' | 'declaredFps'>,
): Animation {
  const nodes = sceneNodes(document);
  const animation = document.createAnimation(name);
  const inputs = new Map<string, Accessor>();
  for (const { node, path, times, values, interpolation } of tracks) {
    const key = Buffer.from(times.buffer, times.byteOffset, times.byteLength).toString('latin1');
    const input = inputs.get(key) ?? createAccessor(document, 'SCALAR', times.slice());
    inputs.set(key, input);
    addChannel(document, animation, nodes[node], path, input, values.slice(), interpolation);
  }
  return declaredFps ? addNotes(animation, { fps: declaredFps }) : animation;
}
