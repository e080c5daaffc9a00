import { lazy } from '../base/lazy.js';
import type { MorphMesh } from '../edit/bind-morphs.js';
import type { OpenFile } from '../gate/open.js';
import { sceneNodes } from '../motion/extract.js';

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
