import { lineAt, type Place, PROJECT_LIMITS, type ProjectFiles } from '../project-files.js';
import { Call, Packed, type Section, type Table, tableOf, type Value } from './values.js';

// The text in which Godot stores scenes, resources and import settings: [sections] of `key = value`.

const SPACE = /\s*/y;
const WORD = /[\w#+.-]+/y;
const KEY = /[^=\n]*/y;
const WORDS = new Map<string, Value>([
  ['true', true],
  ['false', false],
  ['null', null],
  ['nil', null],
  ...['inf', '-inf', 'inf_neg', 'nan'].map((word): [string, Value] => [word, Number.NaN]),
]);
/** Meshes and keys, which are most of a scene. */
const BULK = /^(Packed|Pool)(?!String)\w+Array$/;
const ESCAPES: Record<string, string | undefined> = { n: '\n', t: '\t', r: '\r', b: '\b', f: '\f' };

/** Since Godot 4.3, bytes are in Base64. Damaged ones give no numbers. */
function numbersOf(bulk: string): number[] {
  if (!bulk.startsWith('("')) return bulk.match(/[^\s,()]+/g)?.map(Number) ?? [];
  try {
    return Array.from(atob(bulk.slice(2, -2)), (byte) => byte.charCodeAt(0));
  } catch {
    return [];
  }
}

class Parser {
  #at = 0;
  readonly #text: string;
  readonly #file: string;
  readonly #files: ProjectFiles;

  constructor(files: ProjectFiles, file: string, text: string) {
    this.#files = files;
    this.#file = file;
    this.#text = text;
  }

  sections(): Section[] {
    const file = this.#file;
    const sections: Section[] = [];
    let [line, counted] = [1, 0];
    while (this.#next() !== undefined) {
      if (this.#text[this.#at] === '[') {
        line += lineAt(this.#text.slice(counted, this.#at), Infinity) - 1;
        counted = this.#at++;
        sections.push({ file, line, tag: this.#word(), attributes: this.#attributes(), properties: new Map() });
        continue;
      }
      const section = sections.at(-1) ?? this.#fail('a [section] was expected');
      const key = this.#text[this.#at] === '"' ? this.#string() : this.#match(KEY).trim();
      if (this.#match(/[ \t]*=/y) === '') this.#fail('"key = value" was expected');
      section.properties.set(key, this.#value(0));
    }
    return sections;
  }

  #place(offset: number): Place {
    return { file: this.#file, line: lineAt(this.#text, Math.min(offset, this.#text.trimEnd().length)) };
  }

  #fail(cause: string, offset = this.#at): never {
    throw this.#files.invalid(this.#place(offset), cause);
  }

  #match(pattern: RegExp): string {
    pattern.lastIndex = this.#at;
    const text = pattern.exec(this.#text)?.[0] ?? '';
    this.#at += text.length;
    return text;
  }

  /** The next character that is neither space nor comment. */
  #next(): string | undefined {
    for (this.#match(SPACE); this.#text[this.#at] === ';'; this.#match(SPACE)) this.#match(/[^\n]*/y);
    return this.#text[this.#at];
  }

  #takes(character: string): boolean {
    const isNext = this.#next() === character;
    if (isNext) this.#at++;
    return isNext;
  }

  #word(): string {
    const next = this.#next();
    return (
      this.#match(WORD) || this.#fail(next ? `"${next}" was not expected` : 'the file ends in the middle of a value')
    );
  }

  #attributes(): Table {
    const [start, attributes] = [this.#at, new Map<string, Value>()];
    while (!this.#takes(']')) {
      const key = this.#match(WORD);
      // A key that starts a line is a property, so the header's "]" is missing.
      if (!key || this.#match(/\s*=/y) === '' || this.#text.slice(start, this.#at).endsWith(`\n${key} =`))
        this.#fail('this [section] is not closed', start);
      attributes.set(key, this.#value(0));
    }
    return attributes;
  }

  #string(): string {
    const start = this.#at;
    let end = start + 1;
    while (end < this.#text.length && this.#text[end] !== '"') end += this.#text[end] === '\\' ? 2 : 1;
    if (end >= this.#text.length) this.#fail('this text is not closed', start);
    this.#at = end + 1;
    return this.#text
      .slice(start + 1, end)
      .replace(/\\(u[\da-f]{4}|.)/gs, (_, code: string) =>
        code.length > 1 ? String.fromCharCode(Number.parseInt(code.slice(1), 16)) : (ESCAPES[code] ?? code),
      );
  }

  /** Values up to a closing bracket. Keys and their values follow each other. */
  #list(close: string, depth: number): Value[] {
    const [start, values] = [this.#at++, [] as Value[]];
    while (!this.#takes(close)) {
      if (this.#next() === undefined) this.#fail(`this "${this.#text[start]}" is not closed`, start);
      values.push(this.#value(depth + 1));
      if (!this.#takes(',') && !this.#takes(':') && this.#next() !== close)
        this.#fail(
          `the "${this.#text[start]}" here lacks a "," or its "${close}" by line ${this.#place(this.#at).line}`,
          start,
        );
    }
    return values;
  }

  #value(depth: number): Value {
    if (depth > PROJECT_LIMITS.nesting) throw this.#files.pastLimit(this.#place(this.#at), 'nesting', 'nested values');
    const next = this.#next();
    if (this.#match(/[&^@]?(?=")/y) || next === '"') return this.#string();
    if (next === '[') return this.#list(']', depth);
    if (next === '{') return tableOf(this.#list('}', depth));
    const word = this.#word();
    // The element types of Array[...] and Dictionary[...].
    if (this.#text[this.#at] === '[') this.#list(']', depth);
    const bulk = BULK.test(word) && this.#match(/\([^()[=]*=*"?\)/y);
    if (bulk) return new Packed(() => numbersOf(bulk));
    if (this.#text[this.#at] === '(') return new Call(word, this.#list(')', depth));
    if (WORDS.has(word)) return WORDS.get(word) as Value;
    if (!Number.isNaN(Number(word))) return Number(word);
    // Class names stand bare within Object(...) and Array[...].
    return depth > 0 || word.startsWith('#') ? word : this.#fail(`"${word}" is no value`);
  }
}

export function parseSections(files: ProjectFiles, file: string, text: string): Section[] {
  return new Parser(files, file, text).sections();
}
