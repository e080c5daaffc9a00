import { lazy } from '../base/lazy.js';
import type { MorphMesh } from '../edit/bind-morphs.js';
import { restValue } from '../edit/keys.js';
import type { Track } from '../formats/clip.js';
import type { OpenFile } from '../judge/open.js';
import { sceneNodes } from '../motion/extract.js';
import type { Rig } from '../motion/model.js';

/** A file's own content, without what the settings lend it or say of it. */
export type ModelFile = Pick<OpenFile, 'asset' | 'model'>;

/** By node, every mesh that has morph targets. A model's parts leave out those that are hidden, or a lower level of detail. */
export const morphMeshesOf = lazy(
  ({ asset }: ModelFile): Map<number, MorphMesh> =>
    new Map(
      sceneNodes(asset.document).flatMap((own, node): [number, MorphMesh][] => {
        const mesh = own.getMesh();
        const length = mesh?.listPrimitives()[0]?.listTargets().length;
        if (!mesh || !length) return [];
        const restWeights = own.getWeights().length > 0 ? own.getWeights() : mesh.getWeights();
        const targetNames = [mesh.getExtras()?.targetNames ?? []].flat().map(String);
        return [[node, { node, morphs: { length }, restWeights, targetNames }]];
      }),
    ),
);

/** Exporters key a node at rest with noise of up to this share. */
const NOISE = 1e-4;

/** Whether any key of one component differs from `value`. */
export function departsFrom({ values, size, interpolation }: Track, component: number, value: number): boolean {
  const [first, step] = interpolation === 'CUBICSPLINE' ? [size, 3 * size] : [0, size];
  const limit = NOISE * Math.max(Math.abs(value), 1);
  for (let at = first + component; at < values.length; at += step)
    if (!(Math.abs(values[at] - value) <= limit)) return true;
  return false;
}

/** Whether a track of a node's transform ever leaves the rest pose. One that does not can go without loss. */
export function leavesRest(rig: Rig, track: Track): boolean {
  if (track.path === 'weights') return false;
  const rest = restValue(rig, track.node, track.path);
  const differs = (sign: number): boolean => rest.some((value, k) => departsFrom(track, k, sign * value));
  return differs(1) && (track.path !== 'rotation' || differs(-1));
}
