import { MotionQcError } from '../../base/errors.js';
import { enforceLimit } from '../../base/limits.js';
import {
  type FBXDocument,
  type FBXNode,
  isLegacyDocument,
  parseAsciiFBX,
  parseBinaryFBX,
  upgradeLegacyDocument,
} from './babylon/index.js';
import { useUsualClock } from './clock.js';

const HEADER_BYTES = 27;
const SCALAR_BYTES: Record<string, number | undefined> = { C: 1, Z: 1, Y: 2, I: 4, F: 4, D: 8, L: 8 };
const ELEMENT_BYTES: Record<string, number | undefined> = { b: 1, c: 1, i: 4, f: 4, d: 8, l: 8 };

function truncated(detail: string): MotionQcError {
  return new MotionQcError('FILE_TRUNCATED', `The file is cut short: ${detail}.`, 'Export or download it again.');
}

function isBinary(bytes: Uint8Array): boolean {
  return new TextDecoder().decode(bytes.subarray(0, 18)) === 'Kaydara FBX Binary';
}

/** Refuses a file that is cut short, nests too deeply or claims too much data, before a parser trusts it. */
export function guardFbx(bytes: Uint8Array, onString?: (text: Uint8Array) => void): void {
  if (isBinary(bytes)) guardBinary(bytes, onString);
  else guardText(bytes);
}

export function parseFbx(bytes: Uint8Array<ArrayBuffer>, encoding?: string): FBXDocument {
  const decoder = new TextDecoder(encoding);
  const strings: string[] = [];
  guardFbx(bytes, encoding ? (text) => strings.push(decoder.decode(text)) : undefined);
  const whole = bytes.byteLength === bytes.buffer.byteLength ? bytes : new Uint8Array(bytes);
  const parsed = isBinary(bytes)
    ? parseBinaryFBX(whole.buffer)
    : // FBX strings have no escapes, but the parser reads a backslash as one and would eat those of Windows paths.
      parseAsciiFBX(decoder.decode(bytes).replaceAll('\\', '\\\\'));
  if (strings.length > 0) replaceStrings(parsed.nodes, strings.values());
  useUsualClock(parsed);
  if (isLegacyDocument(parsed)) return upgradeLegacyDocument(parsed);
  const missing = ['Objects', 'Connections'].find((name) => !parsed.nodes.some((node) => node.name === name));
  if (missing) throw truncated(`it has no ${missing} section`);
  return parsed;
}

/** Babylon decodes a binary file's strings as UTF-8. These are the same strings, in file order, decoded as was asked. */
function replaceStrings(records: FBXNode[], strings: Iterator<string, undefined>): void {
  for (const { properties, children } of records) {
    for (const property of properties)
      if (property.type === 'string') property.value = strings.next().value ?? property.value;
    replaceStrings(children, strings);
  }
}

/** A copy whose arrays, if it is binary, are restated as raw bytes, which the parser does not inflate. */
export function withoutArrays(bytes: Uint8Array<ArrayBuffer>): Uint8Array<ArrayBuffer> {
  if (!isBinary(bytes)) return bytes;
  const copy = new Uint8Array(bytes);
  const view = new DataView(copy.buffer);
  guardBinary(bytes, undefined, (at, length, isLittleEndian) => {
    copy[at] = 'R'.charCodeAt(0);
    view.setUint32(at + 1, length - 5, isLittleEndian);
  });
  return copy;
}

function guardBinary(
  bytes: Uint8Array,
  onString?: (text: Uint8Array) => void,
  onArray?: (at: number, length: number, isLittleEndian: boolean) => void,
): void {
  if (bytes.length < HEADER_BYTES) throw truncated('it ends inside the header');
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  const little = bytes[22] === 0;
  const word = view.getUint32(23, little) >= 7500 ? 8 : 4;
  const readWord = (at: number): number =>
    word === 8 ? Number(view.getBigUint64(at, little)) : view.getUint32(at, little);
  const open: number[] = [];
  let decoded = 0;
  for (let at = HEADER_BYTES; ; ) {
    while (open.length > 0 && at >= open[open.length - 1]) at = open.pop() as number;
    if (at + 3 * word + 1 > bytes.length) throw truncated('its records do not end');
    const end = readWord(at);
    if (end === 0 && open.length === 0) return;
    if (end === 0) {
      at = open.pop() as number;
      continue;
    }
    if (end > bytes.length) throw truncated(`a record ends at byte ${end} of ${bytes.length}`);
    let cursor = at + 3 * word + 1 + bytes[at + 3 * word];
    const children = cursor + readWord(at + 2 * word);
    if (children > end || end > (open.at(-1) ?? end)) throw new Error(`the record at byte ${at} overlaps another`);
    while (cursor < children) {
      const type = String.fromCharCode(bytes[cursor++]);
      const element = ELEMENT_BYTES[type];
      if (type === 'S') onString?.(bytes.subarray(cursor + 4, cursor + 4 + view.getUint32(cursor, little)));
      if (element) {
        decoded += view.getUint32(cursor, little) * element;
        const length = 12 + view.getUint32(cursor + 8, little);
        onArray?.(cursor - 1, length + 1, little);
        cursor += length;
      } else cursor += SCALAR_BYTES[type] ?? 4 + view.getUint32(cursor, little);
    }
    enforceLimit('decodedBytes', decoded);
    enforceLimit('nesting', open.push(end));
    at = children;
  }
}

function guardText(bytes: Uint8Array): void {
  const [quote, semicolon, newline, opening, closing] = new TextEncoder().encode('";\n{}');
  let depth = 0;
  for (let at = 0; at < bytes.length; at++) {
    const byte = bytes[at];
    if (byte === quote || byte === semicolon) {
      at = bytes.indexOf(byte === quote ? quote : newline, at + 1);
      if (at < 0) break;
    } else if (byte === opening) enforceLimit('nesting', ++depth);
    // The parser never gets past a closing brace at the top level.
    else if (byte === closing && --depth < 0) throw new Error(`the brace at byte ${at} closes nothing`);
  }
  if (depth > 0) throw truncated('a block is never closed');
}
