import type { GLTF } from '@gltf-transform/core';
import { splitContainer } from '../formats/gltf/container.js';
import { plainTarget } from '../formats/gltf/extensions.js';
import { namedPointer, pointerOf } from '../formats/gltf/pointers.js';
import { notesIn } from '../formats/notes.js';
import { eventNames, fieldsOf, nodeName } from './due.js';

// What an output holds, read from its bytes and not from the clips that it was meant to be written from.

export interface WrittenClip {
  /** As `trackKey` gives them. */
  tracks: string[];
  /** By the name of each mesh whose weights are keyed, the names of its targets, or nothing if it has none. */
  morphs: Map<string, string[]>;
  events: string[];
  /** Of the animation, and of its channels, targets and samplers. */
  fields: Set<string>;
  loops: boolean;
}

export const trackKey = (node: string, path: string): string => `${path} ${node}`;

function readClip(json: GLTF.IGLTF, animation: GLTF.IAnimation): WrittenClip {
  const { nodes = [], meshes = [] } = json;
  const [channels, samplers, extras] = [animation.channels ?? [], animation.samplers ?? [], animation.extras];
  const targets = channels.map(({ target }) => plainTarget(target));
  const morphs: WrittenClip['morphs'] = new Map();
  const tracks = targets.map((target) => {
    const { node = -1, path = '' } = target;
    const pointer = pointerOf(target);
    const name = pointer ? namedPointer(json, pointer) : nodeName(nodes[node]?.name, node);
    const names: unknown = meshes[nodes[node]?.mesh ?? -1]?.extras?.targetNames;
    if (path === 'weights') morphs.set(name, [...(morphs.get(name) ?? []), ...[names ?? []].flat().map(String)]);
    return trackKey(name, path);
  });
  const fields = new Set([animation, ...channels, ...targets, ...samplers].flatMap((own) => fieldsOf(own)));
  return { tracks, morphs, events: eventNames(extras), fields, loops: notesIn(extras).loop === true };
}

/** Gives the GLBs' clips by name, each once and in order, since names may repeat. */
export function clipTaker(glbs: Uint8Array[]): (name: string) => WrittenClip | undefined {
  const named = new Map<string, [GLTF.IGLTF, GLTF.IAnimation][]>();
  for (const glb of glbs) {
    const { json } = splitContainer(glb as Uint8Array<ArrayBuffer>);
    for (const [at, animation] of (json.animations ?? []).entries()) {
      const name = String(animation.name || `animation_${at}`);
      if (!named.get(name)?.push([json, animation])) named.set(name, [[json, animation]]);
    }
  }
  return (name) => {
    const found = named.get(name)?.shift();
    return found && readClip(...found);
  };
}
