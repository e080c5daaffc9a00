import type { Platform } from '../base/platform.js';
import type { ReadOptions } from '../formats/asset.js';
import { detectFormat, isModelName, parseAsset, readBytes } from '../formats/read.js';
import { extractModel } from '../motion/extract.js';
import { styleOf, writeBvh } from './bvh.js';
import { nameClipLosses } from './clip-losses.js';
import { cannotHold, type Draft, type Source } from './draft.js';
import { fitOf } from './fbx/rewrite/fit.js';
import { openOriginal } from './fbx/rewrite/original.js';
import { rewriteFbx } from './fbx/rewrite/rewrite.js';
import { writeFbx } from './fbx/write.js';
import { measureReadBack } from './read-back.js';
import type { Exported, ExportFormat } from './result.js';

// The last step of every command that writes FBX or BVH: its GLB in that format, read back and measured.

export interface ExportJob {
  glb: Uint8Array;
  format: ExportFormat;
  /** The file whose nodes and meshes the GLB has, and how it was read. */
  origin: { path: string; reading: ReadOptions };
  /** Another layout is what was asked for, so an FBX that cannot be rewritten is written anew. */
  isConversion?: boolean;
}

export interface ExportedModel {
  bytes: Uint8Array<ArrayBuffer>;
  exported: Exported;
}

/** The origin's bytes, if it is in this format. An engine's own file of clips is in none. */
function bytesIn(platform: Platform, { format, origin: { path } }: ExportJob): Uint8Array | undefined {
  const bytes = isModelName(path) ? readBytes(platform, path) : undefined;
  return bytes && detectFormat(bytes) === format ? bytes : undefined;
}

/** An FBX is rewritten where the result still is its scene. If not, what that costs is named. */
async function draftOf(platform: Platform, job: ExportJob, source: Source): Promise<Draft> {
  const { path, reading } = job.origin;
  const bytes = bytesIn(platform, job);
  if (job.format === 'bvh') return writeBvh(source, bytes && styleOf(bytes, reading));
  if (!bytes) return writeFbx(source, platform.images);

  const original = await openOriginal(platform, bytes, path, reading);
  const { obstacle } = original;
  const found = fitOf(original, source);
  if (obstacle && typeof found !== 'string' && !job.isConversion)
    throw cannotHold(
      `The result cannot go back into its FBX, since ${obstacle}.`,
      'Save the input as FBX 2011 or later and start from that. "motionqc convert -o new.fbx" does it too, without pivots, polygons and properties.',
    );
  const fit = obstacle ?? found;
  const { encoding, importedFrames } = reading;
  if (typeof fit !== 'string')
    return { ...rewriteFbx(original, fit, source), reading: { encoding, importedFrames }, isRewritten: true };
  const draft = await writeFbx(source, platform.images);
  const anew = `it is a new FBX 7.4 in centimetres with Y up, without the input’s pivots, polygons and properties, since ${fit}`;
  const lost = original.reading.warnings.map(({ message }) => message.replace(/\.$/, ''));
  return { ...draft, warnings: [anew, ...lost, ...draft.warnings] };
}

export async function exportModel(platform: Platform, job: ExportJob): Promise<ExportedModel> {
  const { glb, format, origin } = job;
  const open = async (bytes: Uint8Array, reading?: ReadOptions): Promise<Source> => {
    const options = { ...reading, root: origin.reading.root };
    const asset = await parseAsset(platform, bytes as Uint8Array<ArrayBuffer>, origin.path, options);
    return { asset, model: extractModel(asset) };
  };
  const source = await open(glb);
  const draft = await draftOf(platform, job, source);
  const name = format.toUpperCase();
  nameClipLosses(draft, name, source.model.clips);
  const { bytes, reading, notes, warnings, isRewritten = false } = draft;
  const metres = measureReadBack(name, source, await open(bytes, reading), draft);
  const errorMillimetres = Number((metres * 1000).toFixed(3));
  return { bytes, exported: { format, isRewritten, errorMillimetres, notes, warnings } };
}
