// Loaded with this module, so that a thread can be ready before it is given a file.
import 'gltf-validator';
import type { Platform } from '../../base/platform.js';
import { detectFormat, readBytes } from '../read.js';
import { Resources } from '../resources.js';
import { splitContainer } from './container.js';
import { guardGltf } from './guard.js';
import { type ValidatorIssue, validateGltf } from './validate.js';

/** Validates a glTF file without building its document. Undefined for any other format. */
export async function validateStored(
  { path, root }: { path: string; root?: string },
  platform: Platform,
): Promise<ValidatorIssue[] | undefined> {
  const bytes = readBytes(platform, path);
  if (!detectFormat(bytes).startsWith('gl')) return undefined;
  guardGltf(splitContainer(bytes).json);
  return validateGltf(bytes, new Resources(platform, path, root));
}
