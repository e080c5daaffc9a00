import { dirname, resolve } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { MotionQcError } from '../core/base/errors.js';
import { enforceLimit, LIMITS } from '../core/base/limits.js';
import { loadZstd } from '../core/base/zstd.js';

// Finds the files that a .blend links without starting Blender, so that a run can tell which ones a change touches.

const [GZIP, ZSTD] = [0x8b1f, 0xb528];
/** In a library's block: a path from the file's folder, which starts with "//", or an absolute one. */
const LINK = /(?:\/|\\\\|[a-z]:[\\/])[^\0]*\.blend\d*(?=\0)/i;

/** Blender ends its frames with a table of their packed and plain sizes, their count, and five more bytes. */
async function unzstd(packed: Buffer): Promise<Buffer> {
  const [unpack, end] = [await loadZstd(), packed.length - 9];
  const frames: Uint8Array[] = [];
  for (let entry = end - 8 * packed.readUInt32LE(end), at = 0, total = 0; entry < end; entry += 8) {
    const [size, plainSize] = [packed.readUInt32LE(entry), packed.readUInt32LE(entry + 4)];
    total += plainSize;
    enforceLimit('decodedBytes', total);
    frames.push(unpack(packed.subarray(at, at + size), plainSize));
    at += size;
  }
  return Buffer.concat(frames);
}

async function unpacked(bytes: Uint8Array): Promise<Buffer> {
  const file = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  if (file.readUInt16LE() === GZIP) return gunzipSync(file, { maxOutputLength: LIMITS.decodedBytes.max });
  return file.readUInt16LE() === ZSTD ? unzstd(file) : file;
}

/** Bytes in the file's header, in each block's, and before the length in that. Blender 5.0 changed all three. */
function layoutOf(file: Buffer): [header: number, blockHeader: number, length: number] {
  const mark = file.toString('latin1', 7, 8);
  return mark === '-' ? [12, 24, 4] : mark === '_' ? [12, 20, 4] : [17, 32, 16];
}

async function linksIn(bytes: Uint8Array): Promise<string[]> {
  const file = await unpacked(bytes);
  const [header, blockHeader, length] = layoutOf(file);
  const links: string[] = [];
  for (let at = header; at + blockHeader <= file.length; ) {
    const end = at + blockHeader + file.readUInt32LE(at + length);
    const isLibrary = file.toString('latin1', at, at + 4) === 'LI\0\0';
    const link = isLibrary && LINK.exec(file.toString('utf8', at + blockHeader, Math.min(end, at + 4096)))?.[0];
    if (link) links.push(link.replace(/^\/\//, '').replaceAll('\\', '/'));
    at = end;
  }
  return links;
}

/**
 * A .blend and all that it links, at any remove, by absolute path. One that is missing has no bytes. One that `read`
 * refuses is left out, and a damaged one links nothing: the export says why.
 */
export async function withLinks(
  path: string,
  bytes: Uint8Array,
  read: (path: string) => Uint8Array,
): Promise<Map<string, Uint8Array | undefined>> {
  const files = new Map<string, Uint8Array | undefined>([[resolve(path), bytes]]);
  for (const [own, content] of files)
    for (const link of content ? await linksIn(content).catch(() => []) : []) {
      const linked = resolve(dirname(own), link);
      try {
        if (!files.has(linked)) files.set(linked, read(linked));
      } catch (error) {
        if (!(error instanceof MotionQcError && error.code === 'RESOURCE_REFUSED')) files.set(linked, undefined);
      }
    }
  return files;
}
