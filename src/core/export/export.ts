import type { Platform } from '../base/platform.js';
import type { ReadOptions } from '../formats/asset.js';
import { parseAsset } from '../formats/read.js';
import { extractModel } from '../motion/extract.js';
import { writeBvh } from './bvh.js';
import { nameClipLosses } from './clip-losses.js';
import type { Draft, Source } from './draft.js';
import { writeFbx } from './fbx/write.js';
import { measureReadBack } from './read-back.js';
import type { Exported, ExportFormat } from './result.js';

// The last step of every command that writes FBX or BVH: its GLB in that format, read back and measured.

export interface ExportJob {
  glb: Uint8Array;
  format: ExportFormat;
  /** The file whose nodes and meshes the GLB has, and how it was read. */
  origin: { path: string; reading: ReadOptions };
}

export interface ExportedModel {
  bytes: Uint8Array<ArrayBuffer>;
  exported: Exported;
}

export async function exportModel(platform: Platform, { glb, format, origin }: ExportJob): Promise<ExportedModel> {
  const open = async (bytes: Uint8Array, reading?: ReadOptions): Promise<Source> => {
    const options = { ...reading, root: origin.reading.root };
    const asset = await parseAsset(platform, bytes as Uint8Array<ArrayBuffer>, origin.path, options);
    return { asset, model: extractModel(asset) };
  };
  const source = await open(glb);
  const draft: Draft = format === 'bvh' ? writeBvh(source) : await writeFbx(source, platform.images);
  const name = format.toUpperCase();
  nameClipLosses(draft, name, source.model.clips);
  const { bytes, reading, notes, warnings } = draft;
  const metres = measureReadBack(name, source, await open(bytes, reading), draft);
  const errorMillimetres = Number((metres * 1000).toFixed(3));
  return { bytes, exported: { format, isRewritten: false, errorMillimetres, notes, warnings } };
}
