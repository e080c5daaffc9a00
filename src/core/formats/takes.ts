import { parse } from 'pathe';
import type { Platform } from '../base/platform.js';
import { splitContainer } from './gltf/container.js';
import { detectFormat, readBytes } from './read.js';
import type { TakeList } from './take-list.js';

const BVH = { unit: 1, hasJoints: true, hasMesh: false, hasSkin: false, nodes: [], topScale: 1 };

/** What a model file says of its takes, at a small part of the cost of reading it. */
export async function listTakes(platform: Platform, path: string): Promise<TakeList> {
  const bytes = readBytes(platform, path);
  const format = detectFormat(bytes);
  if (format === 'bvh') return { takes: [{ name: parse(path).name }], ...BVH };
  if (format === 'fbx') return (await import('./fbx/list.js')).listFbxTakes(bytes);
  const { animations = [], accessors = [], skins = [], meshes = [], nodes = [] } = splitContainer(bytes).json;
  const takes = animations.map(({ name, samplers }, at) => ({
    name: String(name || `animation_${at}`),
    seconds: samplers.reduce((last, { input }) => Math.max(last, accessors[input]?.max?.[0] ?? 0), 0) || undefined,
  }));
  return {
    takes,
    unit: 1,
    hasJoints: skins.length > 0,
    hasMesh: meshes.length > 0,
    hasSkin: skins.length > 0 && meshes.length > 0,
    nodes: nodes.map(({ name }) => String(name ?? '')),
    topScale: 1,
  };
}
