import { zlibSync } from 'fflate';
import { bytesOf, concatBytes } from '../../base/bytes.js';
import { type Entry, isNew, type NewRecord, type Value } from './records.js';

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
const words = (...values: number[]): Uint8Array => bytesOf(Uint32Array.from(values));
const tagged = (letter: string, ...parts: Uint8Array[]): Uint8Array[] => [
  Uint8Array.of(letter.charCodeAt(0)),
  ...parts,
];
const counted = (letter: string, bytes: Uint8Array): Uint8Array[] => tagged(letter, words(bytes.length), bytes);

function encodeValue(value: Value): Uint8Array[] {
  if (typeof value === 'string') return counted('S', encoder.encode(value));
  if (typeof value === 'number') return tagged('D', bytesOf(Float64Array.of(value)));
  if (typeof value === 'bigint') return tagged('L', bytesOf(BigInt64Array.of(value)));
  if (typeof value === 'boolean') return tagged('C', Uint8Array.of(Number(value)));
  if (value instanceof Uint8Array) return counted('R', value);
  if ('int' in value) return tagged('I', words(value.int));
  if ('objectClass' in value) return encodeValue(`${value.name}\0\x01${value.objectClass}`);
  const isWide = value.BYTES_PER_ELEMENT === 8;
  const isFloat = value instanceof Float32Array || value instanceof Float64Array;
  const isPacked = value.byteLength >= LEAST_PACKED;
  const bytes = isPacked ? zlibSync(bytesOf(value), { level: 3 }) : bytesOf(value);
  const letter = isFloat ? (isWide ? 'd' : 'f') : isWide ? 'l' : 'i';
  return tagged(letter, words(value.length, Number(isPacked), bytes.length), bytes);
}

class BinaryWriter {
  readonly #parts: Uint8Array[] = [];
  readonly #version: number;
  readonly #word: number;
  #size = 0;

  constructor(version: number) {
    this.#version = version;
    this.#word = version >= 7500 ? 8 : 4;
    this.#push(encoder.encode('Kaydara FBX Binary  \0\x1a\0'), words(version));
  }

  #push(...parts: Uint8Array[]): void {
    for (const part of parts) {
      this.#parts.push(part);
      this.#size += part.length;
    }
  }

  #words(...values: number[]): Uint8Array {
    return words(...values.flatMap((value) => (this.#word === 8 ? [value, 0] : value)));
  }

  list(entries: Entry[]): void {
    for (const entry of entries) if (isNew(entry)) this.#record(entry);
    this.#push(new Uint8Array(3 * this.#word + 1));
  }

  #record({ name, values, children }: NewRecord): void {
    const end = this.#words(0);
    const own = concatBytes(values.flatMap(encodeValue));
    this.#push(end, this.#words(values.length, own.length), Uint8Array.of(name.length), encoder.encode(name), own);
    if (children) this.list(children);
    end.set(words(this.#size));
  }

  finish(id = FOOTER_ID): Uint8Array<ArrayBuffer> {
    this.#push(id, words(0));
    this.#push(new Uint8Array(16 - (this.#size % 16)), words(this.#version), new Uint8Array(120), FOOTER_END);
    return concatBytes(this.#parts);
  }
}

export function encodeBinary(records: NewRecord[], version: number): Uint8Array<ArrayBuffer> {
  const writer = new BinaryWriter(version);
  writer.list(records);
  return writer.finish();
}
