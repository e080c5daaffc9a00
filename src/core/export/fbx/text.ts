import { concatBytes } from '../../base/bytes.js';
import type { FBXNode } from '../../formats/fbx/babylon/index.js';
import { OPEN } from '../../formats/fbx/parse/scanner.js';
import { BITS_VERSION } from '../../formats/fbx/parse/text.js';
import { type Entry, isNew, type NewRecord, type Patch, placeOf, type Value } from './records.js';

// New records are laid out as Autodesk's SDK does it, since some readers go by lines and tabs.

const [NEWLINE, RETURN, SPACE, SEMICOLON] = [...'\n\r ;'].map((letter) => letter.charCodeAt(0));
/** Values. Autodesk's SDK reads no longer line than its buffer holds. */
const MOST_ON_LINE = 100;

const encoder = new TextEncoder();
const quoted = (text: string): string => `"${text.replaceAll('"', '&quot;')}"`;

class TextWriter {
  readonly #patch: Patch;
  readonly #newline: string;
  /** New text, and stretches of the file. */
  readonly #parts: (string | [from: number, to: number])[] = [];

  constructor(patch: Patch) {
    this.#patch = patch;
    this.#newline = patch.bytes[patch.bytes.indexOf(NEWLINE) - 1] === RETURN ? '\r\n' : '\n';
  }

  #line(depth: number): string {
    return this.#newline + '\t'.repeat(depth);
  }

  #keep(from: number, to: number): void {
    const last = this.#parts.at(-1);
    if (Array.isArray(last) && last[1] === from) last[1] = to;
    else this.#parts.push([from, to]);
  }

  /** Where a record's own text ends. The parser has read on through the spaces and comments that lead to the next. */
  #endOf(record: FBXNode): number {
    const { bytes } = this.#patch;
    const { start, end } = placeOf(this.#patch, record);
    for (let at = end; ; ) {
      while (at > start && bytes[at - 1] <= SPACE) at--;
      let line = at;
      while (line > start && bytes[line - 1] !== NEWLINE) line--;
      while (bytes[line] <= SPACE) line++;
      if (bytes[line] !== SEMICOLON) return at;
      at = line;
    }
  }

  /** Stored records from byte `from`, and then new ones. Returns the byte that was reached. */
  list(records: FBXNode[], added: NewRecord[], from: number, depth: number): number {
    let at = from;
    for (const record of records) {
      const others = this.#patch.replaced.get(record);
      // A record that goes takes the comment above it along.
      if (others?.length !== 0) this.#keep(at, placeOf(this.#patch, record).start);
      if (!others) this.#copy(record, depth);
      for (const [index, own] of others?.entries() ?? []) this.#entry(own, depth, index > 0);
      at = this.#endOf(record);
    }
    for (const record of added) this.#entry(record, depth, true);
    return at;
  }

  #copy(record: FBXNode, depth: number): void {
    const { start, inner, end } = placeOf(this.#patch, record);
    const added = this.#patch.appended.get(record) ?? [];
    if (inner < end || this.#patch.bytes[inner - 1] === OPEN) {
      this.#keep(start, inner);
      this.#keep(this.list(record.children, added, inner, depth + 1), end);
      return;
    }
    this.#keep(start, this.#endOf(record));
    if (added.length > 0) this.#block(added, depth);
  }

  #block(entries: Entry[], depth: number): void {
    this.#parts.push(' {');
    for (const entry of entries)
      for (const own of (!isNew(entry) && this.#patch.replaced.get(entry)) || [entry])
        this.#entry(own, depth + 1, true);
    this.#parts.push(`${this.#line(depth)}}`);
  }

  #entry(entry: Entry, depth: number, startsLine: boolean): void {
    if (startsLine) this.#parts.push(this.#line(depth));
    if (!isNew(entry)) {
      this.#copy(entry, depth);
      return;
    }
    const spelt = entry.values.map((value) => this.#spell(entry.name, value, depth));
    const before = (text: string, at: number): string =>
      at === 0 ? '' : at % MOST_ON_LINE === 0 ? this.#newline : text[0] === '"' ? ' ' : '';
    this.#parts.push(`${entry.name}: ${spelt.map((text, at) => before(text, at) + text).join()}`);
    if (entry.children) this.#block(entry.children, depth);
  }

  #spell(name: string, value: Value, depth: number): string {
    if (typeof value === 'string') return quoted(value);
    if (typeof value !== 'object') return String(value);
    if ('int' in value) return String(value.int);
    if ('letter' in value) return value.letter;
    if ('objectClass' in value) return quoted(`${value.objectClass}::${value.name}`);
    const asBits = name === 'KeyAttrDataFloat' && this.#patch.file.version >= BITS_VERSION;
    const numbers: (number | bigint)[] =
      value instanceof Float32Array && !asBits
        ? Array.from(value, (own) => Number(own.toPrecision(9)))
        : [...(asBits ? new Int32Array(value.buffer) : value)];
    const lines = Array.from({ length: Math.ceil(numbers.length / MOST_ON_LINE) }, (_, line) =>
      numbers.slice(line * MOST_ON_LINE, (line + 1) * MOST_ON_LINE).join(),
    );
    return `*${numbers.length} {${this.#line(depth + 1)}a: ${lines.join(`,${this.#newline}`)}${this.#line(depth)}} `;
  }

  finish(from: number): Uint8Array<ArrayBuffer> {
    const { bytes } = this.#patch;
    this.#keep(from, bytes.length);
    return concatBytes(
      this.#parts.map((part) => (Array.isArray(part) ? bytes.subarray(...part) : encoder.encode(part))),
    );
  }
}

/** An ASCII file, whose other lines and comments stay as they are. */
export function patchText(patch: Patch): Uint8Array<ArrayBuffer> {
  const writer = new TextWriter(patch);
  return writer.finish(writer.list(patch.file.nodes, patch.appended.get(patch.file) ?? [], 0, 0));
}
