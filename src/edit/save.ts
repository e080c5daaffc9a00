import type { Asset } from '../formats/asset.js';
import { writeGlb } from '../formats/gltf/io.js';
import { type ClipEdit, rewriteClips } from '../formats/gltf/rewrite.js';
import type { Model } from '../motion/model.js';

/** The asset as a GLB that holds these clips. Their tracks number nodes as `model`, the asset's own, does. */
export async function saveWithClips(asset: Asset, model: Model, edits: ClipEdit[]): Promise<Uint8Array<ArrayBuffer>> {
  const renumbered = edits.map((edit) => ({
    ...edit,
    tracks: edit.tracks.map((track) => ({ ...track, node: model.rig.sourceIndices[track.node] })),
  }));
  return rewriteClips(asset.bytes ?? (await writeGlb(asset.document)), asset.resources, renumbered);
}
