import { unzlibSync } from 'fflate';
import { fileTruncated } from '../../../base/errors.js';
import { enforceLimit } from '../../../base/limits.js';
import type { FBXDocument, FBXNode, FBXProperty } from '../babylon/index.js';
import { type Places, StoredArray, stringReader } from './values.js';

// A record is its end offset, the count and length of its values, its name, the values, and then its own records.
// A record of zeros ends a list. Each value starts with a letter that gives its type.

export const HEADER_BYTES = 27;
/** From this version on, offsets and counts take eight bytes. */
export const WIDE_VERSION = 7500;

interface ArrayKind {
  type: FBXProperty['type'];
  bytes: number;
  view: (buffer: ArrayBuffer, count: number) => FBXProperty['value'];
}

/** 64-bit integers become doubles, which hold any time of under two days exactly. */
function longsOf(buffer: ArrayBuffer, count: number): Float64Array {
  const [halves, longs] = [new Int32Array(buffer, 0, 2 * count), new Float64Array(buffer, 0, count)];
  for (let at = 0; at < count; at++) longs[at] = halves[2 * at + 1] * 2 ** 32 + (halves[2 * at] >>> 0);
  return longs;
}

const BYTES: ArrayKind = { type: 'boolean[]', bytes: 1, view: (buffer, count) => new Uint8Array(buffer, 0, count) };
const ARRAYS: Record<string, ArrayKind | undefined> = {
  b: BYTES,
  c: BYTES,
  i: { type: 'int32[]', bytes: 4, view: (buffer, count) => new Int32Array(buffer, 0, count) },
  f: { type: 'float32[]', bytes: 4, view: (buffer, count) => new Float32Array(buffer, 0, count) },
  d: { type: 'float64[]', bytes: 8, view: (buffer, count) => new Float64Array(buffer, 0, count) },
  l: { type: 'int64[]', bytes: 8, view: longsOf },
};

function unpack(stored: Uint8Array, isCompressed: boolean, length: number): Uint8Array<ArrayBuffer> {
  // One spare byte shows a stream that is too long.
  const bytes = isCompressed ? unzlibSync(stored, { out: new Uint8Array(length + 1) }) : new Uint8Array(stored);
  if (bytes.length !== length) throw new Error(`an array holds ${bytes.length} of its ${length} bytes`);
  return bytes as Uint8Array<ArrayBuffer>;
}

class BinaryParser {
  readonly version: number;
  readonly #bytes: Uint8Array;
  readonly #view: DataView;
  readonly #isLittleEndian: boolean;
  readonly #word: number;
  readonly #text: (from: number, to: number) => string;
  readonly #places?: Places;
  #at = HEADER_BYTES;
  /** Where the values of the current record end. */
  #limit = 0;
  #decodedBytes = 0;

  constructor(bytes: Uint8Array, encoding?: string, places?: Places) {
    this.#bytes = bytes;
    this.#places = places;
    this.#view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
    this.#isLittleEndian = bytes[22] === 0;
    this.version = this.#view.getUint32(23, this.#isLittleEndian);
    this.#word = this.version >= WIDE_VERSION ? 8 : 4;
    this.#text = stringReader(bytes, encoding);
  }

  /** The records up to byte `limit`. The outermost list has none, and must be ended by its record of zeros. */
  list(limit = Infinity, depth = 1): FBXNode[] {
    const records: FBXNode[] = [];
    const size = this.#bytes.length;
    while (this.#at < limit) {
      const start = this.#at;
      const name = start + 3 * this.#word + 1;
      if (name > size) throw fileTruncated('its records do not end');
      const end = this.#wordAt(start);
      if (end === 0) break;
      if (end > size) throw fileTruncated(`a record ends at byte ${end} of ${size}`);
      enforceLimit('nesting', depth);
      const values = name + this.#bytes[name - 1];
      this.#at = values;
      this.#limit = values + this.#wordAt(start + 2 * this.#word);
      if (this.#limit > end || end > limit) throw new Error(`the record at byte ${start} overlaps another`);
      const properties: FBXProperty[] = [];
      for (let left = this.#wordAt(start + this.#word); left > 0; left--) properties.push(this.#value());
      if (this.#at !== this.#limit) throw new Error(`the record at byte ${start} is longer than its values`);
      const inner = this.#at;
      const record = { name: this.#text(name, values), properties, children: this.list(end, depth + 1) };
      records.push(record);
      this.#places?.set(record, { start, inner, end });
      this.#at = end;
    }
    return records;
  }

  #wordAt(at: number): number {
    return this.#word === 8 ? this.#longAt(at, false) : this.#view.getUint32(at, this.#isLittleEndian);
  }

  #longAt(at: number, isSigned: boolean): number {
    const little = this.#isLittleEndian;
    const high = this.#view.getInt32(little ? at + 4 : at, little);
    return (isSigned ? high : high >>> 0) * 2 ** 32 + this.#view.getUint32(little ? at : at + 4, little);
  }

  /** Passes over so many bytes of the current record, and returns where they start. */
  #take(length: number): number {
    const start = this.#at;
    this.#at += length;
    if (this.#at > this.#limit) throw new Error(`the value at byte ${start} is longer than its record`);
    return start;
  }

  #count(): number {
    return this.#view.getUint32(this.#take(4), this.#isLittleEndian);
  }

  #value(): FBXProperty {
    const view = this.#view;
    const little = this.#isLittleEndian;
    const letter = String.fromCharCode(this.#bytes[this.#take(1)]);
    switch (letter) {
      case 'S':
        return { type: 'string', value: this.#text(this.#take(this.#count()), this.#at) };
      case 'R':
        return { type: 'raw', value: this.#bytes.subarray(this.#take(this.#count()), this.#at) };
      case 'D':
        return { type: 'float64', value: view.getFloat64(this.#take(8), little) };
      case 'F':
        return { type: 'float32', value: view.getFloat32(this.#take(4), little) };
      case 'I':
        return { type: 'int32', value: view.getInt32(this.#take(4), little) };
      case 'Y':
        return { type: 'int16', value: view.getInt16(this.#take(2), little) };
      case 'L': {
        const at = this.#take(8);
        const value = this.#longAt(at, true);
        // An id that a double cannot hold is told from its neighbours by its digits.
        if (Number.isSafeInteger(value)) return { type: 'int64', value };
        return { type: 'int64', value, raw: String(view.getBigInt64(at, little)) };
      }
      case 'C':
      case 'Z': {
        // Before FBX 7 a C may also be a letter, such as the kind of a key.
        const value = this.#bytes[this.#take(1)];
        return letter === 'C' && value < 2 ? { type: 'boolean', value: value === 1 } : { type: 'int32', value };
      }
      default:
        return this.#array(letter);
    }
  }

  #array(letter: string): FBXProperty {
    const kind = ARRAYS[letter];
    if (!kind) throw new Error(`the value at byte ${this.#at - 1} is of no known type`);
    const count = this.#count();
    const packing = this.#count();
    if (packing > 1) throw new Error(`the array at byte ${this.#at} is packed in no known way`);
    const from = this.#take(this.#count());
    const to = this.#at;
    this.#decodedBytes += count * kind.bytes;
    enforceLimit('decodedBytes', this.#decodedBytes);
    return new StoredArray(kind.type, () => {
      const bytes = unpack(this.#bytes.subarray(from, to), packing === 1, count * kind.bytes);
      if (!this.#isLittleEndian)
        for (let at = 0; at < bytes.length; at += kind.bytes) bytes.subarray(at, at + kind.bytes).reverse();
      return kind.view(bytes.buffer, count);
    });
  }
}

export function isBinary(bytes: Uint8Array): boolean {
  return new TextDecoder().decode(bytes.subarray(0, 18)) === 'Kaydara FBX Binary';
}

export function parseBinary(bytes: Uint8Array, encoding?: string, places?: Places): FBXDocument {
  if (bytes.length < HEADER_BYTES) throw fileTruncated('it ends inside the header');
  const parser = new BinaryParser(bytes, encoding, places);
  return { version: parser.version, nodes: parser.list() };
}
