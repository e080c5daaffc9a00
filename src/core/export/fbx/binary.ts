import { zlibSync } from 'fflate';
import { bytesOf } from '../../base/bytes.js';
import type { FBXNode } from '../../formats/fbx/babylon/index.js';
import { HEADER_BYTES, WIDE_VERSION } from '../../formats/fbx/parse/binary.js';
import { type Entry, isNew, type NewRecord, type Patch, placeOf, type Value } from './records.js';

// The layout is described in formats/fbx/parse/binary.ts.

/** Autodesk's SDK refuses a file whose id, time of creation and footer do not agree. These three do. */
export const CREATION_TIME = '1970-01-01 10:00:00:000';
const hex = (text: string): Uint8Array => Uint8Array.from(text.match(/../g) ?? [], (pair) => Number.parseInt(pair, 16));
export const FILE_ID = hex('28b32aebb624ccc2bfc8b02aa92bfcf1');
const FOOTER_ID = hex('fabcab09d0c8d466b176fb831cf7267e');
const FOOTER_END = hex('f85a8c6adef5d97eece90ce3758f290b');

/** Bytes. A shorter array gains nothing from being compressed. */
const LEAST_PACKED = 1024;

const encoder = new TextEncoder();

class BinaryWriter {
  readonly #version: number;
  /** Bytes in an offset or a count. */
  readonly #word: number;
  readonly #patch?: Patch;
  #bytes = new Uint8Array(1 << 16);
  #size = 0;

  constructor(version: number, patch?: Patch) {
    this.#version = version;
    this.#word = version >= WIDE_VERSION ? 8 : 4;
    this.#patch = patch;
    this.#put(encoder.encode('Kaydara FBX Binary  \0\x1a\0'));
    this.#count(version);
  }

  /** Passes over so many zeros, and returns where they start. */
  #skip(length: number): number {
    const start = this.#size;
    this.#size += length;
    if (this.#size > this.#bytes.length) {
      const grown = new Uint8Array(2 * this.#size);
      grown.set(this.#bytes);
      this.#bytes = grown;
    }
    return start;
  }

  #put(bytes: Uint8Array): void {
    const at = this.#skip(bytes.length);
    this.#bytes.set(bytes, at);
  }

  #count(value: number, at = this.#skip(4)): void {
    for (let k = 0; k < 4; k++) this.#bytes[at + k] = value >> (8 * k);
  }

  #tagged(letter: string, counts: number[], bytes?: Uint8Array): void {
    const at = this.#skip(1);
    this.#bytes[at] = letter.charCodeAt(0);
    for (const count of counts) this.#count(count);
    if (bytes) this.#put(bytes);
  }

  #value(value: Value): void {
    if (typeof value === 'string') {
      const text = encoder.encode(value);
      this.#tagged('S', [text.length], text);
    } else if (typeof value === 'number') this.#tagged('D', [], bytesOf(Float64Array.of(value)));
    else if (typeof value === 'bigint') this.#tagged('L', [], bytesOf(BigInt64Array.of(value)));
    else if (value instanceof Uint8Array) this.#tagged('R', [value.length], value);
    else if ('int' in value) this.#tagged('I', [value.int]);
    else if ('letter' in value) this.#tagged('C', [], encoder.encode(value.letter));
    else if ('objectClass' in value) this.#value(`${value.name}\0\x01${value.objectClass}`);
    else {
      const isFloat = value instanceof Float32Array || value instanceof Float64Array;
      const letter = (isFloat ? 'fd' : 'il')[Number(value.BYTES_PER_ELEMENT === 8)];
      const isPacked = value.byteLength >= LEAST_PACKED;
      const bytes = isPacked ? zlibSync(bytesOf(value), { level: 3 }) : bytesOf(value);
      this.#tagged(letter, [value.length, Number(isPacked), bytes.length], bytes);
    }
  }

  /** Records, and the record of zeros that ends them. */
  list(entries: Entry[]): void {
    for (const entry of entries) {
      if (isNew(entry)) this.#record(entry);
      else if (this.#patch?.replaced.has(entry))
        for (const own of this.#patch.replaced.get(entry) ?? []) this.#record(own);
      else this.#copy(entry, this.#patch as Patch);
    }
    this.#skip(3 * this.#word + 1);
  }

  #record({ name, values, children }: NewRecord): void {
    const start = this.#skip(3 * this.#word);
    this.#put(Uint8Array.of(name.length));
    this.#put(encoder.encode(name));
    const first = this.#size;
    for (const value of values) this.#value(value);
    this.#count(values.length, start + this.#word);
    this.#count(this.#size - first, start + 2 * this.#word);
    if (children) this.list(children);
    this.#count(this.#size, start);
  }

  /** Only a record's offset changes, since that counts from the start of the file. */
  #copy(record: FBXNode, patch: Patch): void {
    const { start, inner, end } = placeOf(patch, record);
    const children = [...record.children, ...(patch.appended.get(record) ?? [])];
    const at = this.#size;
    this.#put(patch.bytes.subarray(start, children.length > 0 ? inner : end));
    if (children.length > 0) this.list(children);
    this.#count(this.#size, at);
  }

  finish(id: Uint8Array): Uint8Array<ArrayBuffer> {
    this.#put(id);
    this.#skip(4);
    this.#skip(16 - (this.#size % 16));
    this.#count(this.#version);
    this.#skip(120);
    this.#put(FOOTER_END);
    return this.#bytes.slice(0, this.#size);
  }
}

export function encodeBinary(records: NewRecord[], version: number): Uint8Array<ArrayBuffer> {
  const writer = new BinaryWriter(version);
  writer.list(records);
  return writer.finish(FOOTER_ID);
}

/** The file keeps its version, and the id in its footer. */
export function patchBinary(patch: Patch): Uint8Array<ArrayBuffer> {
  const { bytes, file, appended } = patch;
  const writer = new BinaryWriter(file.version, patch);
  writer.list([...file.nodes, ...(appended.get(file) ?? [])]);
  const last = file.nodes.at(-1);
  const footer = (last ? placeOf(patch, last).end : HEADER_BYTES) + (file.version >= WIDE_VERSION ? 25 : 13);
  return writer.finish(footer + 16 <= bytes.length ? bytes.subarray(footer, footer + 16) : FOOTER_ID);
}
