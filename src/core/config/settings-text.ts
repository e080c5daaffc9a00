import { findNodeAtLocation, type JSONPath, type Node, parseTree, stripComments } from 'jsonc-parser';
import { readJsonFile } from '../base/json.js';
import type { Platform } from '../base/platform.js';

// Changes a file that people also write by hand. jsonc-parser's own `modify` lays out anew the lines around a change,
// and moves a comment at the end of a line onto whatever is added after it. Here no other character is touched.

/** A line of a change as it is shown. "…" stands for the unchanged lines between two changes. */
export interface DiffLine {
  mark: '+' | '-' | ' ' | '…';
  text: string;
}

/** A change to a file that has not been made yet. */
export interface FileEdit {
  /** Absolute. */
  path: string;
  /** Absent for a new file. */
  before?: Uint8Array;
  after: Uint8Array;
  diff: DiffLine[];
}

/** Unchanged lines that are shown on each side of a change. */
const CONTEXT = 2;
const BYTE_ORDER_MARK = '\ufeff';

const oneLine = (value: unknown): string =>
  JSON.stringify(value, null, 1)
    .replace(/\[\n */g, '[')
    .replace(/\n *\](?=,?$)/gm, ']')
    .replace(/\n */g, ' ');

const endOf = ({ offset, length }: Node): number => offset + length;

/** The text of a config or a baseline, which keeps its comments and its layout as values are set in it. */
export class SettingsText {
  /** What the file held. */
  readonly value: unknown;
  readonly #path: string;
  readonly #before?: Uint8Array;
  readonly #mark: string;
  readonly #newline: string;
  /** One step of indentation. */
  readonly #step: string;
  readonly #oldLines: string[];
  /** For each line, its place among the old lines, unless it is new. */
  #places: (number | undefined)[];
  #text: string;

  /** A file that is not there starts as an empty object. One that is not valid JSON is refused. */
  constructor(platform: Platform, path: string) {
    this.#path = path;
    this.#before = platform.stat(path) && platform.read(path);
    this.value = this.#before ? readJsonFile(platform, path) : {};
    const text = this.#before ? new TextDecoder('utf-8', { ignoreBOM: true }).decode(this.#before) : '{}\n';
    this.#mark = text.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : '';
    this.#text = text.slice(this.#mark.length);
    this.#newline = /\r?\n/.exec(text)?.[0] ?? '\n';
    this.#step = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
    this.#oldLines = this.#before ? this.#text.split('\n') : [];
    this.#places = this.#text.split('\n').map((_, at) => (this.#before ? at : undefined));
  }

  get edit(): FileEdit {
    const after = new TextEncoder().encode(this.#mark + this.#text);
    return { path: this.#path, before: this.#before, after, diff: this.#diff() };
  }

  /** Objects on the way that are missing are made. */
  set(path: JSONPath, value: unknown): void {
    const [node, parent] = [path, path.slice(0, -1)].map((own) => this.#find(own));
    if (node) this.#replace(node.offset, endOf(node), oneLine(value));
    else if (parent) this.#insert(parent, `${JSON.stringify(path.at(-1))}: ${oneLine(value)}`);
    else this.set(path.slice(0, -1), { [String(path.at(-1))]: value });
  }

  /** Adds to the end of a list, which is made if it is missing. */
  append(path: JSONPath, item: unknown): void {
    if (!this.#find(path)) this.set(path, []);
    this.#insert(this.#find(path) as Node, oneLine(item));
  }

  #find(path: JSONPath): Node | undefined {
    return findNodeAtLocation(parseTree(this.#text, [], { allowTrailingComma: true }) as Node, path);
  }

  #indentAt(offset: number): string {
    return /^[ \t]*/.exec(this.#text.slice(this.#text.lastIndexOf('\n', offset) + 1))?.[0] ?? '';
  }

  /** After all that the list or object holds, comments too: on a line of its own, unless the rest shares one. */
  #insert(container: Node, member: string): void {
    const last = container.children?.at(-1);
    const close = endOf(container) - 1;
    const end = this.#text.slice(0, close).trimEnd().length;
    const closesOnOwnLine = this.#text.slice(end, close).includes('\n');
    if (last && !closesOnOwnLine) {
      this.#replace(endOf(last), endOf(last), `, ${member}`);
      return;
    }
    const outer = this.#indentAt(closesOnOwnLine ? close : container.offset);
    const line = `${this.#newline}${outer}${this.#step}${member}`;
    const endsInComma = last !== undefined && stripComments(this.#text.slice(endOf(last), close)).includes(',');
    const lineEnd = closesOnOwnLine ? end + this.#text.slice(end).search(/\r?\n/) : close;
    this.#replace(
      lineEnd,
      lineEnd,
      closesOnOwnLine ? `${line}${endsInComma ? ',' : ''}` : `${line}${this.#newline}${outer}`,
    );
    // The comma is not shown as a change of its line.
    if (last && !endsInComma) this.#text = `${this.#text.slice(0, endOf(last))},${this.#text.slice(endOf(last))}`;
  }

  #replace(from: number, to: number, text: string): void {
    const old = this.#text.split('\n');
    this.#text = this.#text.slice(0, from) + text + this.#text.slice(to);
    const now = this.#text.split('\n');
    const shortest = Math.min(old.length, now.length);
    let [head, tail] = [0, 0];
    while (head < shortest && old[head] === now[head]) head++;
    while (head + tail < shortest && old.at(-1 - tail) === now.at(-1 - tail)) tail++;
    this.#places = now.map((_, at) =>
      at < head ? this.#places[at] : at >= now.length - tail ? this.#places[at - now.length + old.length] : undefined,
    );
  }

  #diff(): DiffLine[] {
    const lines = this.#text.split('\n');
    const all: DiffLine[] = [];
    let next = 0;
    for (const [at, text] of lines.entries()) {
      const kept =
        this.#places[at] ?? this.#places.slice(at).find((place) => place !== undefined) ?? this.#oldLines.length;
      for (; next < kept; next++) all.push({ mark: '-', text: this.#oldLines[next] });
      const isOld = this.#places[at] !== undefined;
      if (text !== '' || at < lines.length - 1) all.push({ mark: isOld ? ' ' : '+', text });
      if (isOld) next++;
    }
    const shown = [...all.keys()].filter((at) =>
      all.slice(Math.max(at - CONTEXT, 0), at + CONTEXT + 1).some(({ mark }) => mark !== ' '),
    );
    return shown.flatMap((at, order): DiffLine[] => [
      ...(order > 0 && shown[order - 1] < at - 1 ? [{ mark: '…' as const, text: '' }] : []),
      { ...all[at], text: all[at].text.trimEnd() },
    ]);
  }
}
