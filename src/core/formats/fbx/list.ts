import type { TakeList } from '../take-list.js';
import { parseFbx } from './parse/index.js';
import { readScene } from './scene.js';
import { declaredTakes } from './takes.js';

export function listFbxTakes(bytes: Uint8Array<ArrayBuffer>): TakeList {
  const scene = readScene(parseFbx(bytes));
  const takes = declaredTakes(scene)
    .filter(({ isPlaceholder }) => !isPlaceholder)
    .map(({ name, span }, at) => ({ name: name || `animation_${at}`, seconds: span && span[1] - span[0] }));
  return { takes, unit: scene.unit, hasJoints: scene.models.some(({ isBone }) => isBone) };
}
