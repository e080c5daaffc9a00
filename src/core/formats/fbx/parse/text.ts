import { fileTruncated } from '../../../base/errors.js';
import { enforceLimit } from '../../../base/limits.js';
import type { FBXDocument, FBXNode, FBXProperty } from '../babylon/index.js';
import { CLOSE, COLON, OPEN, QUOTE, Scanner, STAR } from './scanner.js';
import { type Places, StoredArray } from './values.js';

// A record is `Name: value, value { records }`, and an array is `Name: *COUNT { a: 1,2,3 }`. Lines mean nothing.

/** From this version on, the floats of `KeyAttrDataFloat` are written as the integers of the same bits. */
export const BITS_VERSION = 7200;
/** Before FBX 7 an array is a plain list of values. So many numbers in a row are taken for one. */
const SHORTEST_LIST = 64;
const NUMBER = /^[+-]?([\d.]|(inf|infinity|nan|ind)\b)/i;

function versionOf(bytes: Uint8Array): number {
  const head = new TextDecoder().decode(bytes.subarray(0, 65536));
  const [, major, minor, patch] = /;\s*FBX\s+(\d+)\.(\d+)\.(\d+)/.exec(head) ?? [];
  if (major) return 1000 * Number(major) + 100 * Number(minor) + Number(patch);
  return Number(/FBXVersion:\s*(\d+)/.exec(head)?.[1] ?? (head.includes('Properties70') ? 7000 : 6000));
}

/** Whether a record's name is next: a word, and then a colon. */
function isAtName(scanner: Scanner): boolean {
  const start = scanner.at;
  scanner.at = scanner.wordEnd();
  const isName = scanner.peek() === COLON;
  scanner.at = start;
  return isName;
}

function isAtValue(scanner: Scanner): boolean {
  const byte = scanner.peek();
  return byte === QUOTE || (byte >= 0 && byte !== OPEN && byte !== CLOSE && !isAtName(scanner));
}

function readValue(scanner: Scanner): FBXProperty {
  if (scanner.accept(QUOTE)) {
    const [from, to] = [scanner.at, scanner.bytes.indexOf(QUOTE, scanner.at)];
    if (to < 0) throw fileTruncated('a string is never closed');
    scanner.at = to + 1;
    return { type: 'string', value: scanner.text(from, to).replaceAll('&quot;', '"') };
  }
  const start = scanner.at;
  const word = scanner.word();
  if (!NUMBER.test(word)) return { type: 'string', value: word };
  scanner.at = start;
  const value = scanner.number();
  // An id that a double cannot hold is told from its neighbours by its digits.
  if (!Number.isSafeInteger(value) && /^-?\d{1,20}$/.test(word)) return { type: 'int64', value, raw: word };
  return { type: Number.isInteger(value) ? 'int64' : 'float64', value };
}

function readValues(scanner: Scanner): FBXProperty[] {
  const properties: FBXProperty[] = [];
  while (isAtValue(scanner)) {
    properties.push(readValue(scanner));
    if (properties.length !== SHORTEST_LIST || properties.some(({ type }) => type === 'string')) continue;
    const numbers = properties.map(({ value }) => Number(value));
    while (isAtValue(scanner)) numbers.push(scanner.number());
    return [{ type: 'float64[]', value: Float64Array.from(numbers) }];
  }
  return properties;
}

function decodeArray(scanner: Scanner, from: number, count: number): Float64Array {
  const values = new Float64Array(count);
  let found = 0;
  for (scanner.at = from; scanner.peek() !== CLOSE; found++) values[found] = scanner.number();
  if (found !== count) throw new Error(`the array at byte ${from} holds ${found} of its ${count} values`);
  return values;
}

function readArray(scanner: Scanner, holdsBits: boolean): FBXProperty[] {
  const end = scanner.bytes.indexOf(CLOSE, scanner.at);
  if (end < 0) throw fileTruncated('an array is never closed');
  scanner.peek();
  const count = scanner.number();
  if (!scanner.accept(OPEN)) throw new Error(`the array at byte ${scanner.at} has no opening brace`);
  if (scanner.accept(CLOSE)) return [];
  if (scanner.word() !== 'a' || !scanner.accept(COLON))
    throw new Error(`the array at byte ${scanner.at} has no values`);
  const from = scanner.at;
  // Each value takes a digit and a comma at least.
  if (!(Number.isInteger(count) && count >= 0 && 2 * count <= end - from + 1))
    throw new Error(`the array at byte ${from} cannot hold its ${count} values`);
  scanner.at = end + 1;
  const decode = (): Float64Array => decodeArray(scanner, from, count);
  return [
    holdsBits
      ? new StoredArray('float32[]', () => new Float32Array(new Int32Array(decode()).buffer))
      : new StoredArray('float64[]', decode),
  ];
}

/** The records up to the brace that closes them, or at depth 1 up to the file's end. */
function readList(scanner: Scanner, version: number, depth: number, places?: Places): FBXNode[] {
  enforceLimit('nesting', depth);
  const records: FBXNode[] = [];
  while (depth === 1 ? scanner.peek() >= 0 : !scanner.accept(CLOSE)) {
    const start = scanner.at;
    const name = scanner.peek() < 0 ? '' : scanner.word();
    if (scanner.peek() < 0) throw fileTruncated('a block is never closed');
    if (!scanner.accept(COLON)) throw new Error(`the name before byte ${scanner.at} has no colon`);
    const isArray = scanner.accept(STAR);
    const holdsBits = name === 'KeyAttrDataFloat' && version >= BITS_VERSION;
    const properties = isArray ? readArray(scanner, holdsBits) : readValues(scanner);
    const hasBlock = !isArray && scanner.accept(OPEN);
    const inner = scanner.at;
    const record = { name, properties, children: hasBlock ? readList(scanner, version, depth + 1, places) : [] };
    records.push(record);
    places?.set(record, { start, inner, end: scanner.at });
  }
  return records;
}

export function parseText(bytes: Uint8Array, encoding?: string, places?: Places): FBXDocument {
  const scanner = new Scanner(bytes, encoding);
  if ([0xef, 0xbb, 0xbf].every((byte, at) => bytes[at] === byte)) scanner.at = 3;
  const version = versionOf(bytes);
  return { version, nodes: readList(scanner, version, 1, places) };
}
