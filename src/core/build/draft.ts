import type { Asset } from '../formats/asset.js';
import type { Clip } from '../formats/clip.js';
import { splitContainer } from '../formats/gltf/container.js';
import { packGlb } from '../formats/gltf/glb-editor.js';
import { writeGlb } from '../formats/gltf/io.js';
import { type WriteOptions, writeAsset } from '../formats/write.js';
import { extractModel } from '../motion/extract.js';
import type { Model } from '../motion/model.js';
import { type Foreign, liftForeign, restoreForeign } from './foreign.js';
import { shareAccessors } from './vertices.js';
import { describeNewMaterials } from './vrm.js';

/** A character that is being built. Steps change its document in place, and replace its clips. */
export interface Draft {
  asset: Asset;
  clips: Clip[];
  /** The body's first, then each part's. */
  foreign: Foreign[];
}

export function draftOf(asset: Asset): Draft {
  return { asset, clips: extractModel(asset).clips, foreign: [liftForeign(asset)] };
}

/** The draft as it now stands. Later steps do not change what this returns. */
export function modelOf({ asset, clips }: Draft): Model {
  return { ...extractModel(asset), clips };
}

export async function writeDraft(draft: Draft, options: WriteOptions = {}): Promise<Uint8Array<ArrayBuffer>> {
  const { asset, foreign } = draft;
  shareAccessors(asset.document);
  let bytes = await writeGlb(asset.document);
  if (foreign.some(({ owners }) => owners.size > 0)) {
    const { json, bin = new Uint8Array() } = splitContainer(bytes);
    restoreForeign(json, asset.document, foreign);
    describeNewMaterials(json);
    bytes = packGlb(json, bin);
  }
  // Parts and clips have been fitted to the body at the size that a "scale" setting gave it, so that size stays.
  return writeAsset({ ...asset, bytes, keyAccessors: undefined, scale: undefined }, modelOf(draft), {
    ...options,
    compact: true,
  });
}
