import type { Document, Node } from '@gltf-transform/core';
import type { Attached, Keys } from './clip.js';
import { disposeIfUnused, floats } from './gltf/accessors.js';
import { readNotes } from './notes.js';

/** An animation channel as a reader found it. Whatever the file leaves out is undefined. */
export interface StoredChannel extends Pick<Keys, 'attached'> {
  node?: Node;
  path?: string;
  interpolation?: string;
  /** Both may be shared with other channels, and must never be written to. */
  times?: Float32Array;
  values?: Float32Array;
  /** Of the values' accessor. */
  type?: string;
  integerType?: number;
}

export interface StoredAnimation {
  name?: string;
  fps?: number;
  channels: StoredChannel[];
  attached?: Attached;
}

/** The animations of a document that another library made. */
export function animationsOf(document: Document): StoredAnimation[] {
  return document
    .getRoot()
    .listAnimations()
    .map((animation) => ({
      name: animation.getName(),
      fps: readNotes(animation).fps,
      channels: animation.listChannels().map((channel) => {
        const sampler = channel.getSampler();
        const [input, output] = [sampler?.getInput(), sampler?.getOutput()];
        return {
          node: channel.getTargetNode() ?? undefined,
          path: channel.getTargetPath() ?? undefined,
          interpolation: sampler?.getInterpolation(),
          times: input ? floats(input) : undefined,
          values: output ? floats(output) : undefined,
        };
      }),
    }));
}

/** Removes a document's animations, together with the keys that only they used. */
export function removeAnimations(document: Document, animations = document.getRoot().listAnimations()): void {
  for (const animation of animations) {
    const samplers = animation.listSamplers();
    const accessors = new Set(samplers.flatMap((sampler) => [sampler.getInput(), sampler.getOutput()]));
    for (const property of [...animation.listChannels(), ...samplers, animation]) property.dispose();
    for (const accessor of accessors) disposeIfUnused(accessor);
  }
}
