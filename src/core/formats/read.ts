import { MotionQcError, messageOf } from '../base/errors.js';
import { enforceLimit } from '../base/limits.js';
import type { Platform } from '../base/platform.js';
import { count, listed } from '../base/text.js';
import type { Asset, Format, Reading, ReadOptions, ReadWarning } from './asset.js';
import { exportIfBlend } from './blend.js';
import { asDamage } from './damage.js';
import { Resources } from './resources.js';
import { scaleReading } from './scale.js';

export const MODEL_EXTENSIONS = ['glb', 'gltf', 'fbx', 'bvh', 'vrm', 'vrma'];

const MODEL_NAME = new RegExp(`\\.(${MODEL_EXTENSIONS.join('|')})$`, 'i');

export function isModelName(path: string): boolean {
  return MODEL_NAME.test(path);
}

/** Reads any supported model into a glTF document. Every failure is a MotionQcError. */
export async function readAsset(platform: Platform, path: string, options: ReadOptions = {}): Promise<Asset> {
  return parseAsset(platform, readBytes(platform, path), path, options);
}

/** The same from bytes in hand. `path` names the model and locates the files that it refers to. */
export async function parseAsset(
  platform: Platform,
  bytes: Uint8Array<ArrayBuffer>,
  path: string,
  options: ReadOptions = {},
): Promise<Asset> {
  const resources = new Resources(platform, path, options.root);
  const exported = await exportIfBlend(platform, bytes, path, resources);
  if (exported) {
    const asset = await parseAsset(platform, exported.glb, path, options);
    return { ...asset, warnings: [...exported.warnings, ...asset.warnings], isExported: true };
  }
  const format = detectFormat(bytes);
  try {
    const reading = scaleReading(await readAs(platform, format, bytes, path, resources, options), options.scale);
    return {
      ...reading,
      warnings: [...reading.warnings, ...warnOfEncoding(reading, format, options.encoding)],
      path,
      format,
      resources,
      size: bytes.length,
      bytes: format.startsWith('gl') ? bytes : undefined,
    };
  } catch (error) {
    throw asDamage(format, error);
  }
}

/** Bytes that are not text in the encoding used all become U+FFFD, so names that differ can collide. */
function warnOfEncoding({ document, animations }: Reading, format: Format, encoding = 'UTF-8'): ReadWarning[] {
  const names = [
    ...document
      .getRoot()
      .listNodes()
      .map((node) => node.getName()),
    ...animations.map(({ name }) => name),
  ];
  const damaged = names.map(String).filter((name) => name.includes('\ufffd'));
  const [expected, remedy] = format.startsWith('gl')
    ? ['UTF-8', 'glTF allows no other encoding, so export it again']
    : [encoding, 'Set "encoding" or --encoding, such as shift_jis or latin1'];
  const message = `${count(damaged.length, 'name is', 'names are')} not ${expected} text: ${listed(damaged, 3)}. ${remedy}.`;
  return damaged.length > 0 ? [{ code: 'NAME_ENCODING', message }] : [];
}

export function readBytes(platform: Platform, path: string): Uint8Array<ArrayBuffer> {
  try {
    const stats = platform.stat(path);
    if (!stats?.isFile) throw new Error(stats ? 'it is not a regular file' : 'there is no such file');
    enforceLimit('fileBytes', stats.size);
    return platform.read(path);
  } catch (error) {
    if (error instanceof MotionQcError) throw error;
    throw new MotionQcError(
      'FILE_UNREADABLE',
      `Could not read ${path}: ${messageOf(error)}`,
      'Check the path and its permissions.',
    );
  }
}

async function readAs(
  platform: Platform,
  format: Format,
  bytes: Uint8Array<ArrayBuffer>,
  path: string,
  resources: Resources,
  options: ReadOptions,
): Promise<Reading> {
  if (format === 'bvh') return (await import('./bvh/read.js')).readBvh(bytes, path, options.unit, options.encoding);
  if (format !== 'fbx') return (await import('./gltf/read.js')).readGltf(bytes, resources);
  if (options.fbxReader === 'ufbx') return (await import('./fbx/ufbx.js')).readFbxWithUfbx(bytes, platform);
  return (await import('./fbx/read.js')).readFbx(bytes, path, resources, platform.images, options);
}

/** By content, because extensions are often wrong (.vrm is a GLB; a GLB gets saved as .gltf). */
export function detectFormat(bytes: Uint8Array): Format {
  const head = new TextDecoder().decode(bytes.subarray(0, 4096)).trimStart();
  if (bytes.length < 4096 && head === '') {
    throw new MotionQcError('FILE_EMPTY', 'The file is empty.', 'Export or download it again.');
  }
  if (head.startsWith('version https://git-lfs')) {
    throw new MotionQcError(
      'GIT_LFS_POINTER',
      'The file is a Git LFS pointer, not the model that it stands for.',
      'Run "git lfs pull", or check out with "lfs: true" in CI.',
    );
  }
  if (head.startsWith('\ufffd\ufffd') && head.slice(2, 4).includes('\0'))
    throw new MotionQcError(
      'NOT_A_MODEL',
      'The file is text in UTF-16, which no reader of glTF, FBX or BVH accepts.',
      'Save it as UTF-8. Windows PowerShell and Notepad’s "Unicode" write UTF-16.',
    );
  if (head.startsWith('glTF')) return 'glb';
  if (head.startsWith('{')) return 'gltf';
  if (head.startsWith('Kaydara FBX Binary') || /^(;\s*FBX|FBXHeaderExtension\s*:)/m.test(head)) return 'fbx';
  if (/^\s*HIERARCHY\b/im.test(head)) return 'bvh';
  throw new MotionQcError(
    'NOT_A_MODEL',
    'The file is not glTF, GLB, FBX or BVH, whatever its name says.',
    'Export it in one of those formats. A failed download often leaves a web page in its place.',
  );
}
