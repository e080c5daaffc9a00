import { GLB_BUFFER, type GLTF, type JSONDocument } from '@gltf-transform/core';
import { fileTruncated, MotionQcError, messageOf } from '../../base/errors.js';
import { enforceLimit } from '../../base/limits.js';
import type { ReadWarning } from '../asset.js';
import type { Resources } from '../resources.js';

const GLB_MAGIC = 0x46546c67;
const BIN_CHUNK = 0x004e4942;

/** The JSON of a .gltf or GLB, and the GLB's binary chunk. */
export function splitContainer(bytes: Uint8Array<ArrayBuffer>): { json: GLTF.IGLTF; bin?: Uint8Array<ArrayBuffer> } {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  if (bytes.length < 4 || view.getUint32(0, true) !== GLB_MAGIC) return { json: parseJson(bytes) };
  if (bytes.length < 20) throw fileTruncated('it ends inside the GLB header');
  const version = view.getUint32(4, true);
  if (version !== 2) throw unsupportedVersion(String(version));
  const length = view.getUint32(8, true);
  if (length > bytes.length) throw fileTruncated(`its header promises ${length} bytes and it has ${bytes.length}`);

  const chunk = (offset: number): Uint8Array<ArrayBuffer> => {
    const end = offset + 8 + view.getUint32(offset, true);
    if (end > bytes.length) throw fileTruncated(`a chunk ends at byte ${end} of ${bytes.length}`);
    return bytes.subarray(offset + 8, end);
  };
  const text = chunk(12);
  const next = 20 + text.length;
  const hasBin = next + 8 <= bytes.length && view.getUint32(next + 4, true) === BIN_CHUNK;
  return { json: parseJson(text), bin: hasBin ? chunk(next) : undefined };
}

function unsupportedVersion(version: string): MotionQcError {
  return new MotionQcError('GLTF_INVALID', `The file is glTF ${version}, not glTF 2.`, 'Export it as glTF 2.0.');
}

/** Whatever walks the JSON later does so by recursion. */
function guardNesting(text: string): void {
  let depth = 0;
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    if (character === '{' || character === '[') enforceLimit('jsonNesting', ++depth);
    else if (character === '}' || character === ']') depth--;
    else if (character === '"') for (at++; at < text.length && text[at] !== '"'; at++) if (text[at] === '\\') at++;
  }
}

function parseJson(bytes: Uint8Array): GLTF.IGLTF {
  const text = new TextDecoder().decode(bytes);
  guardNesting(text);
  let json: Partial<GLTF.IGLTF> | null;
  try {
    json = JSON.parse(text);
  } catch (error) {
    if (!text.trimEnd().endsWith('}')) throw fileTruncated('its JSON does not end');
    throw new MotionQcError(
      'GLTF_INVALID',
      `The file's JSON is malformed: ${messageOf(error)}`,
      'Export it again. If it was merged by hand, look for conflict markers.',
    );
  }
  if (!json?.asset?.version) {
    throw new MotionQcError(
      'NOT_A_MODEL',
      'The file is JSON, but not glTF: it has no asset version.',
      'Export it as glTF 2.0.',
    );
  }
  if (!String(json.asset.version).startsWith('2.')) throw unsupportedVersion(json.asset.version);
  // A list that is null is read as absent. The validator, which is given the bytes, still reports it.
  return Object.fromEntries(Object.entries(json).filter(([, value]) => value !== null)) as unknown as GLTF.IGLTF;
}

/** Gathers the buffers and images. A missing buffer is fatal; a missing image only costs the model its colours. */
export function openContainer(
  bytes: Uint8Array<ArrayBuffer>,
  files: Resources,
): { container: JSONDocument; warnings: ReadWarning[] } {
  const { json, bin } = splitContainer(bytes);
  const resources: JSONDocument['resources'] = Object.create(null);
  const warnings: ReadWarning[] = [];
  if (bin) resources[GLB_BUFFER] = bin;

  for (const { uri, byteLength } of json.buffers ?? []) {
    if (!uri || uri.startsWith('data:')) continue;
    const data = files.readUri(uri);
    if (new TextDecoder().decode(data.subarray(0, 23)) === 'version https://git-lfs') {
      throw new MotionQcError('GIT_LFS_POINTER', `The buffer ${uri} is a Git LFS pointer.`, 'Run "git lfs pull".');
    }
    if (data.length < byteLength) throw fileTruncated(`${uri} has ${data.length} of its ${byteLength} bytes`);
    resources[uri] = data;
  }
  for (const { uri } of json.images ?? []) {
    if (!uri || uri.startsWith('data:')) continue;
    try {
      resources[uri] = files.readUri(uri);
    } catch (error) {
      if (!(error instanceof MotionQcError)) throw error;
      warnings.push({ code: 'TEXTURE_MISSING', message: error.message });
    }
  }
  return { container: { json, resources }, warnings };
}
