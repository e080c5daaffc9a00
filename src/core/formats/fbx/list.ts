import type { TakeList } from '../takes.js';
import { parseFbx, withoutArrays } from './parse.js';
import { readScene } from './scene.js';
import { declaredTakes, PLACEHOLDER } from './takes.js';

export function listFbxTakes(bytes: Uint8Array<ArrayBuffer>): TakeList {
  const scene = readScene(parseFbx(withoutArrays(bytes)));
  const takes = declaredTakes(scene)
    .filter(({ name, keyed }) => keyed || !PLACEHOLDER.test(name))
    .map(({ name, span }, at) => ({ name: name || `animation_${at}`, seconds: span && span[1] - span[0] }));
  return { takes, unit: scene.unit, hasJoints: scene.models.some(({ isBone }) => isBone) };
}
