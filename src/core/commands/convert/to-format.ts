import type { Platform } from '../../base/platform.js';
import { exportModel } from '../../export/export.js';
import type { ExportFormat } from '../../export/result.js';
import type { ReadOptions, ReadWarning } from '../../formats/asset.js';
import { readAsset } from '../../formats/read.js';
import { writeAsset } from '../../formats/write.js';
import { extractModel } from '../../motion/extract.js';
import { type Conversion, keysIn, unitWarnings } from './convert.js';

const coded = (code: string, remarks: string[]): ReadWarning[] =>
  remarks.map((remark) => ({ code, message: `${remark[0].toUpperCase()}${remark.slice(1)}.` }));

/** A file as FBX or BVH. It keeps its own size, since the game will scale the output as it does the input. */
export async function convertToFormat(
  platform: Platform,
  { path, reading, format }: { path: string; reading: ReadOptions; format: ExportFormat },
): Promise<Omit<Conversion, 'glb'> & { bytes: Uint8Array }> {
  const asset = await readAsset(platform, path, { ...reading, scale: undefined });
  const model = extractModel(asset);
  const glb = await writeAsset(asset, model);
  const { bytes, exported } = await exportModel(platform, {
    glb,
    format,
    origin: { path, reading },
    isConversion: true,
  });
  const keys = model.clips.reduce((sum, clip) => sum + keysIn(clip), 0);
  return {
    bytes,
    errorMillimetres: exported.errorMillimetres,
    clips: model.clips.length,
    keysBefore: keys,
    keysAfter: keys,
    warnings: [
      ...(asset.format === format ? [] : asset.warnings),
      ...unitWarnings(asset),
      ...coded('FORMAT_NOTE', exported.notes),
      ...coded('LEFT_OUT', exported.warnings),
    ],
    resources: [...asset.resources.used],
  };
}
