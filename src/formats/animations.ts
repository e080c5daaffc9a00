import type { Document, Node } from '@gltf-transform/core';
import { floats } from './gltf/accessors.js';
import { readNotes } from './notes.js';

/** A glTF animation channel with its sampler's keys. Whatever the file leaves out is undefined. */
export interface StoredChannel {
  node?: Node;
  path?: string;
  interpolation?: string;
  /** Both may be shared with other channels, and must never be written to. */
  times?: Float32Array;
  values?: Float32Array;
}

export interface StoredAnimation {
  name?: string;
  fps?: number;
  channels: StoredChannel[];
}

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
