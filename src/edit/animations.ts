import { type Accessor, type Animation, PropertyType } from '@gltf-transform/core';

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
