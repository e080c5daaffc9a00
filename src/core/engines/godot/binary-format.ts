import type { Unpack } from '../../base/zstd.js';
import { PROJECT_LIMITS, type ProjectFiles } from '../project-files.js';
import { Call, Packed, type Section, type Table, tableOf, type Value } from './values.js';

// Godot's binary resources (.res, .scn, .anim), of versions 3 and 4, as the sections that their text form would have.
// A header; tables of names, of other files, and of its own resources; then each resource's typed properties.

const NEWEST_FORMAT = 6;
const ZSTD = 2;
/** The header's flags. */
const [NAMED_IDS, UIDS, DOUBLES, SCRIPT_CLASS] = [1, 2, 4, 8];

type Cell = 'real' | 'Float32' | 'Float64' | 'Int32' | 'BigInt64' | 'Uint8';
const BYTES = { Float32: 4, Float64: 8, Int32: 4, BigInt64: 8, Uint8: 1 };

/** By type code: values of so many numbers, and arrays of so many numbers an item. */
const TUPLES: Record<number, [name: string, size: number, cell: Cell] | undefined> = {
  10: ['Vector2', 2, 'real'],
  11: ['Rect2', 4, 'real'],
  12: ['Vector3', 3, 'real'],
  13: ['Plane', 4, 'real'],
  14: ['Quaternion', 4, 'real'],
  15: ['AABB', 6, 'real'],
  16: ['Basis', 9, 'real'],
  17: ['Transform3D', 12, 'real'],
  18: ['Transform2D', 6, 'real'],
  20: ['Color', 4, 'Float32'],
  23: ['RID', 1, 'Int32'],
  45: ['Vector2i', 2, 'Int32'],
  46: ['Rect2i', 4, 'Int32'],
  47: ['Vector3i', 3, 'Int32'],
  50: ['Vector4', 4, 'real'],
  51: ['Vector4i', 4, 'Int32'],
  52: ['Projection', 16, 'real'],
};
const ARRAYS: Record<number, [size: number, cell: Cell] | undefined> = {
  31: [1, 'Uint8'],
  32: [1, 'Int32'],
  33: [1, 'Float32'],
  35: [3, 'real'],
  36: [4, 'Float32'],
  37: [2, 'real'],
  48: [1, 'BigInt64'],
  49: [1, 'Float64'],
  53: [4, 'real'],
};
const NUMBERS: Record<number, Cell | undefined> = { 3: 'Int32', 4: 'real', 40: 'BigInt64', 41: 'Float64' };
const [BOOL, NODE_PATH, OBJECT, DICTIONARY, ARRAY, STRINGS] = [2, 22, 24, 26, 30, 34];
const [NOTHINGS, TEXTS] = [new Set([1, 42, 43]), new Set([5, 44])];

const UTF8 = new TextDecoder('utf-8', { ignoreBOM: true });
const magicOf = (bytes: Uint8Array): string => UTF8.decode(bytes.subarray(0, 4));

export const isBinary = (bytes: Uint8Array): boolean => /^RS[RC]C$/.test(magicOf(bytes));

/** In base 34, of a to y and 0 to 8. */
function uidText(id: bigint): string {
  const digits = [...id.toString(34)].map((digit) => 'abcdefghijklmnopqrstuvwxy012345678'[Number.parseInt(digit, 34)]);
  return id < 0n ? '' : `uid://${digits.join('')}`;
}

/** Little-endian numbers and texts, never past the end. */
class Cursor {
  at: number;
  real: 'Float32' | 'Float64' = 'Float32';
  /** Of all that was taken. It passes the length only if parts of the file are read again and again. */
  #taken = 0;
  readonly #bytes: Uint8Array;
  readonly #view: DataView;
  readonly #damaged: (cause: string) => Error;

  constructor(bytes: Uint8Array, at: number, damaged: (cause: string) => Error) {
    this.at = at;
    this.#bytes = bytes;
    this.#view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    this.#damaged = damaged;
  }

  /** Moves on, and returns where it was. */
  #take(length: number): number {
    if (this.at < 0 || length > this.#bytes.length - this.at) throw this.#damaged('it ends in the middle of a value');
    this.#taken += length;
    if (this.#taken > this.#bytes.length) throw this.#damaged('its resources overlap');
    this.at += length;
    return this.at - length;
  }

  bytes(length: number): Uint8Array {
    return this.#bytes.subarray(this.#take(length), this.at);
  }

  word(): number {
    return this.#view.getUint32(this.#take(4), true);
  }

  long(): bigint {
    return this.#view.getBigInt64(this.#take(8), true);
  }

  text(length = this.word()): string {
    return UTF8.decode(this.bytes(length)).replace(/\0.*/s, '');
  }

  packed(count: number, cell: Cell): Packed {
    const type = cell === 'real' ? this.real : cell;
    const start = this.#take(Math.ceil((count * BYTES[type]) / 4) * 4);
    return new Packed(() =>
      Array.from({ length: count }, (_, at) => Number(this.#view[`get${type}`](start + at * BYTES[type], true))),
    );
  }

  /** Each item takes some bytes, so a false count soon meets the end. */
  list<Item>(count: number, item: (index: number) => Item): Item[] {
    const items: Item[] = [];
    while (items.length < count) items.push(item(items.length));
    return items;
  }
}

class Parser {
  #names: string[] = [];
  readonly #cursor: Cursor;
  readonly #files: ProjectFiles;
  readonly #file: string;

  constructor(files: ProjectFiles, file: string, cursor: Cursor) {
    this.#files = files;
    this.#file = file;
    this.#cursor = cursor;
  }

  sections(): Section[] | string {
    const cursor = this.#cursor;
    const [isBigEndian, , major, , format] = cursor.list(5, () => cursor.word());
    if (isBigEndian) return 'is stored big-endian';
    if (major < 3 || format > NEWEST_FORMAT) return `is in a binary format of Godot ${major} that is not known`;
    const type = cursor.text();
    cursor.long();
    // Godot 3 leaves these at 0.
    const [flags, uid] = [cursor.word(), cursor.long()];
    if (flags & DOUBLES) cursor.real = 'Float64';
    if (flags & SCRIPT_CLASS) cursor.text();
    cursor.bytes(11 * 4);
    const header = { type, format: major < 4 ? 2 : 3, uid: flags & UIDS ? uidText(uid) : '' };

    this.#names = cursor.list(cursor.word(), () => cursor.text());
    const external = cursor.list(cursor.word(), (id) => {
      const named = { id, type: cursor.text(), path: cursor.text() };
      return this.#section('ext_resource', { ...named, uid: flags & UIDS ? uidText(cursor.long()) : '' });
    });
    const places = cursor.list(cursor.word(), () => ({ path: cursor.text(), offset: Number(cursor.long()) }));
    const internal = places.map(({ path, offset }, index) => {
      cursor.at = offset;
      const attributes = { type: cursor.text(), id: flags & NAMED_IDS ? index : path.replace('local://', '') };
      const properties = tableOf(cursor.list(2 * cursor.word(), (at) => (at % 2 ? this.#value(0) : this.#name())));
      return this.#section(index < places.length - 1 ? 'sub_resource' : 'resource', attributes, properties);
    });
    return [this.#section(type === 'PackedScene' ? 'gd_scene' : 'gd_resource', header), ...external, ...internal];
  }

  #section(tag: string, attributes: Record<string, Value>, properties: Table = new Map()): Section {
    return { file: this.#file, tag, attributes: new Map(Object.entries(attributes)), properties };
  }

  /** From the table of names, or spelled out if the top bit is set. */
  #name(): string {
    const id = this.#cursor.word();
    const name = id >= 2 ** 31 ? this.#cursor.text(id - 2 ** 31) : this.#names[id];
    if (name === undefined) throw damaged(this.#files, this.#file, 'it uses a name that its table lacks');
    return name;
  }

  #nodePath(): Call {
    const counts = this.#cursor.word();
    const [names, subnames] = [counts & 0xffff, (counts >>> 16) & 0x7fff].map((count) =>
      this.#cursor.list(count, () => this.#name()),
    );
    return new Call('NodePath', [[`${counts >= 2 ** 31 ? '/' : ''}${names.join('/')}`, ...subnames].join(':')]);
  }

  #object(): Value {
    const kind = this.#cursor.word();
    if (kind === 0) return null;
    if (kind === 1) return new Call('Resource', this.#cursor.list(2, () => this.#cursor.text()).slice(1));
    return new Call(kind === 2 ? 'SubResource' : 'ExtResource', [this.#cursor.word()]);
  }

  #value(depth: number): Value {
    if (depth > PROJECT_LIMITS.nesting) throw this.#files.pastLimit({ file: this.#file }, 'nesting', 'nested values');
    const cursor = this.#cursor;
    const code = cursor.word();
    const [number, tuple, array] = [NUMBERS[code], TUPLES[code], ARRAYS[code]];
    if (number) return cursor.packed(1, number).numbers()[0];
    if (tuple) return new Call(tuple[0], cursor.packed(tuple[1], tuple[2]).numbers());
    if (array) return cursor.packed(cursor.word() * array[0], array[1]);
    if (NOTHINGS.has(code)) return null;
    if (TEXTS.has(code)) return cursor.text();
    if (code === BOOL) return cursor.word() !== 0;
    if (code === NODE_PATH) return this.#nodePath();
    if (code === OBJECT) return this.#object();
    if (code === STRINGS) return cursor.list(cursor.word(), () => cursor.text());
    if (code !== ARRAY && code !== DICTIONARY) throw damaged(this.#files, this.#file, `${code} is no type of value`);
    // The top bit once said whether it is shared.
    const items = cursor.list((cursor.word() % 2 ** 31) * (code === ARRAY ? 1 : 2), () => this.#value(depth + 1));
    return code === ARRAY ? items : tableOf(items);
  }
}

export function damaged(files: ProjectFiles, file: string, cause: string): Error {
  const hint = 'Restore the file or save it again from the editor, and check that Git treats it as binary.';
  return files.invalid({ file }, cause, hint);
}

/** The sections of a file that `isBinary`; or, as the rest of a sentence about the file, why it is not read. */
export function parseBinary(files: ProjectFiles, file: string, bytes: Uint8Array, unpack: Unpack): Section[] | string {
  const fail = (cause: string): Error => damaged(files, file, cause);
  const cursor = new Cursor(bytes, 4, fail);
  if (magicOf(bytes) === 'RSRC') return new Parser(files, file, cursor).sections();

  // Blocks of one size, each compressed by itself. They hold all that follows the first four bytes of a plain file.
  const [mode, blockSize, total] = cursor.list(3, () => cursor.word());
  if (mode !== ZSTD) return 'is compressed by another method than Zstandard';
  if (total > PROJECT_LIMITS.fileBytes) throw files.pastLimit({ file }, 'fileBytes', 'bytes once unpacked');
  const sizes = cursor.list(Math.floor(total / (blockSize || 1)) + 1, () => cursor.word());
  const plain = new Uint8Array(total);
  for (const [index, size] of sizes.entries()) {
    const [frame, due] = [cursor.bytes(size), Math.min(blockSize, total - index * blockSize)];
    const block = due > 0 ? unpack(frame, due) : new Uint8Array();
    if (block.length !== due) throw fail('a compressed block cannot be unpacked');
    plain.set(block, index * blockSize);
  }
  return new Parser(files, file, new Cursor(plain, 0, fail)).sections();
}
