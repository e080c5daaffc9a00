import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { resourcePaths } from '../dependencies.js';

// Looks at the files that did not change, of which there are thousands, without loading them.

const CHUNK = 1 << 17;
const [first, second] = [Buffer.allocUnsafe(CHUNK), Buffer.allocUnsafe(CHUNK)];
/** Bytes before a GLB's JSON, and where its length stands. */
const [GLB_HEADER, JSON_LENGTH] = [20, 12];

/** What `look` makes of a file; undefined if it cannot be read. */
function withFile<Value>(path: string, look: (file: number, size: number) => Value): Value | undefined {
  let file: number | undefined;
  try {
    file = openSync(path, 'r');
    return look(file, fstatSync(file).size);
  } catch {
    return undefined;
  } finally {
    if (file !== undefined) closeSync(file);
  }
}

export function haveSameBytes(a: string, b: string): boolean {
  const compare = (own: number, other: number, size: number): boolean => {
    for (let at = 0; at < size; at += CHUNK) {
      const [read, otherRead] = [readSync(own, first, 0, CHUNK, at), readSync(other, second, 0, CHUNK, at)];
      if (first.compare(second, 0, otherRead, 0, read) !== 0) return false;
    }
    return true;
  };
  return (
    withFile(a, (own, size) => withFile(b, (other, otherSize) => size === otherSize && compare(own, other, size))) ===
    true
  );
}

/** Whether a GLB's JSON holds a text; undefined for any other file. */
function glbHolds(path: string, text: string): boolean | undefined {
  return withFile(path, (file, size) => {
    if (readSync(file, first, 0, GLB_HEADER, 0) < GLB_HEADER || first.toString('latin1', 0, 4) !== 'glTF')
      return undefined;
    const length = Math.min(first.readUInt32LE(JSON_LENGTH), size);
    const json = length <= CHUNK ? first : Buffer.allocUnsafe(length);
    return json.subarray(0, readSync(file, json, 0, length, GLB_HEADER)).includes(text);
  });
}

function holds(path: string, text: string): boolean | undefined {
  return withFile(path, (file, size) => {
    for (let at = 0; at < size; at += CHUNK - text.length)
      if (first.subarray(0, readSync(file, first, 0, CHUNK, at)).includes(text)) return true;
    return false;
  });
}

/** As `resourcePaths`, but a GLB is read whole only if its JSON names a file. */
export async function sideFilesOf(path: string): Promise<string[]> {
  return glbHolds(path, '"uri"') === false ? [] : resourcePaths(path);
}

/** Whether a model has a mesh, by the key that glTF or FBX stores one under. */
export function hasMesh(path: string): boolean {
  const key = /\.fbx$/i.test(path) ? 'PolygonVertexIndex' : '"primitives"';
  return !/\.bvh$/i.test(path) && (glbHolds(path, key) ?? holds(path, key)) === true;
}
