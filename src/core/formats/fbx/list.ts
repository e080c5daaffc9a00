import type { TakeList } from '../take-list.js';
import { parseFbx } from './parse/index.js';
import { kindOf } from './records.js';
import { readScene } from './scene.js';
import { declaredTakes } from './takes.js';

export function listFbxTakes(bytes: Uint8Array<ArrayBuffer>): TakeList {
  const scene = readScene(parseFbx(bytes));
  const takes = declaredTakes(scene)
    .filter(({ isPlaceholder }) => !isPlaceholder)
    .map(({ name, span }, at) => ({ name: name || `animation_${at}`, seconds: span && span[1] - span[0] }));
  const { models, unit, bakedUnit } = scene;
  // Some exporters write a skin's joints as plain nodes.
  const isSkinned = scene.file.nodes.some(
    ({ name, children }) => name === 'Objects' && children.some((own) => kindOf(own) === 'Skin'),
  );
  const hasJoints = isSkinned || models.some(({ isBone }) => isBone);
  const hasMesh = models.some(({ record }) => kindOf(record) === 'Mesh');
  return {
    takes,
    unit,
    hasJoints,
    hasMesh,
    hasSkin: hasJoints && hasMesh,
    nodes: models.map(({ name }) => name),
    topScale: unit / bakedUnit,
  };
}
