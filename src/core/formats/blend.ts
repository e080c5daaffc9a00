import { MotionQcError } from '../base/errors.js';
import type { Platform } from '../base/platform.js';
import type { ReadWarning } from './asset.js';
import type { Resources } from './resources.js';

/** A .blend starts with "BLENDER", unless it is compressed by gzip or, since Blender 3.0, by Zstandard. */
const STARTS = ['BLENDER', '\x1f\x8b', '\x28\xb5\x2f\xfd'];

/** No model's name: a search of a folder passes over it, since it mostly lies beside its own export. */
export const isBlendName = (path: string): boolean => /\.blend$/i.test(path);

/** The GLB that Blender makes of a .blend. Undefined for any other file. */
export async function exportIfBlend(
  platform: Platform,
  bytes: Uint8Array,
  path: string,
  resources: Resources,
): Promise<{ glb: Uint8Array<ArrayBuffer>; warnings: ReadWarning[] } | undefined> {
  const head = String.fromCharCode(...bytes.subarray(0, 7));
  if (!isBlendName(path) || !STARTS.some((start) => head.startsWith(start))) return undefined;
  if (platform.exportBlend) return platform.exportBlend(bytes, path, resources);
  throw new MotionQcError('NOT_A_MODEL', 'A .blend can be read only by Blender.', 'Export it as a GLB or an FBX.');
}
