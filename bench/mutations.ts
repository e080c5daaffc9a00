import type { FbxRecord, Value } from '../fixtures/fbx-records.js';
import { splitContainer } from '../src/core/formats/gltf/container.js';
import { packGlb } from '../src/core/formats/gltf/glb-editor.js';

// Ways to damage a file, each by a seeded source of numbers.

export type Random = () => number;

const NUMBERS = [0, -1, 1, 2, 0.5, 255, 65536, 2 ** 31 - 1, 2 ** 32, 1e9, 1e30, -1e30, 1e-30];
const ODD_VALUES = [...NUMBERS, null, '', 'x', '__proto__', '[', true, [], {}, [[]]];

export const pick = <Item>(items: readonly Item[], random: Random): Item => items[Math.floor(random() * items.length)];

/** Flips, overwrites, cuts, drops or repeats bytes. */
export function mutateBytes(source: Uint8Array, random: Random): Buffer {
  const bytes = Buffer.from(source);
  const at = Math.floor(random() * (bytes.length - 8));
  const span = 1 + Math.floor(random() * 64);
  const kind = Math.floor(random() * 6);
  if (kind === 0) bytes[at] ^= 1 << Math.floor(random() * 8);
  if (kind === 1) bytes.writeUInt32LE(pick(NUMBERS, random) >>> 0, at);
  if (kind === 2) bytes.writeFloatLE(pick([...NUMBERS, Number.NaN, Infinity], random), at & ~3);
  if (kind === 3) return bytes.subarray(0, at);
  if (kind === 4) return Buffer.concat([bytes.subarray(0, at), bytes.subarray(at + span)]);
  return kind === 5 ? Buffer.concat([bytes.subarray(0, at + span), bytes.subarray(at)]) : bytes;
}

export function mutateNumber(text: string, random: Random): Buffer {
  const { index, 0: old } = pick([...text.matchAll(/-?\d[\d.]*/g)].slice(0, random() < 0.5 ? 150 : undefined), random);
  return Buffer.from(text.slice(0, index) + pick([...NUMBERS, 'nan', ''], random) + text.slice(index + old.length));
}

/** Replaces or deletes one value anywhere in a JSON tree. */
export function mutateJson(source: object, random: Random): Buffer {
  const copy: Record<string, unknown> = JSON.parse(JSON.stringify(source));
  let holder = copy;
  let key = pick(Object.keys(holder), random);
  while (typeof holder[key] === 'object' && Object.keys(holder[key] ?? {}).length > 0 && random() < 0.9) {
    holder = holder[key] as Record<string, unknown>;
    key = pick(Object.keys(holder), random);
  }
  holder[key] = random() < 0.2 ? undefined : pick(ODD_VALUES, random);
  return Buffer.from(JSON.stringify(copy));
}

export function mutateGlb(glb: Uint8Array<ArrayBuffer>, random: Random): Uint8Array {
  const { json, bin = new Uint8Array() } = splitContainer(glb);
  return packGlb(JSON.parse(mutateJson(json, random).toString()), bin);
}

/** Changes one record and keeps the container sound, which reaches the code behind the parser. */
export function mutateRecords(source: FbxRecord[], random: Random): FbxRecord[] {
  const copy = structuredClone(source);
  let record = pick(copy.slice(1), random);
  while (record.children.length > 0 && random() < 0.85) record = pick(record.children, random);
  const at = Math.floor(random() * record.values.length);
  const old: Value | undefined = record.values[at];
  if (old instanceof Float64Array || old instanceof Float32Array || old instanceof Int32Array)
    old[Math.floor(random() * old.length)] = pick([...NUMBERS, Number.NaN], random);
  else if (old === undefined) record.children.pop();
  else
    record.values[at] = pick<Value>(
      [...NUMBERS, 'x', BigInt(1000 + Math.floor(random() * 60)), 2n ** 62n, new Float64Array(1)],
      random,
    );
  return copy;
}

/** Drops a line, or copies it to another place, as a bad merge does. */
function mutateLines(text: string, random: Random): Buffer {
  const lines = text.split('\n');
  const [from, to] = [random(), random()].map((share) => Math.floor(share * lines.length));
  return Buffer.from((random() < 0.5 ? lines.toSpliced(from, 1) : lines.toSpliced(to, 0, lines[from])).join('\n'));
}

/** Puts one word in place of another that looks like it, which keeps the syntax and crosses the references. */
function mutateWord(text: string, random: Random): Buffer {
  const words = [...text.matchAll(/\w+/g)];
  const { index, 0: old } = pick(words, random);
  const alike = words.filter(([word]) => word[0] === old[0]);
  return Buffer.from(text.slice(0, index) + pick(alike, random)[0] + text.slice(index + old.length));
}

/** Characters that a stretch grows to. A search whose time goes with the square of that takes many seconds. */
const STRETCH = 200_000;

/** Repeats a letter, a few letters or a line. */
function stretchText(text: string, random: Random): Buffer {
  const { index, 0: part } = pick([...text.matchAll(pick([/./gs, /.{1,5}/gs, /.*\n/g], random))], random);
  return Buffer.from(text.slice(0, index) + part.repeat(STRETCH / part.length) + text.slice(index));
}

/** Puts a count, an offset or a type in place of a small whole number, of which binary formats are made. */
function mutateCount(source: Uint8Array, random: Random): Buffer {
  const bytes = Buffer.from(source);
  const places = [...bytes.keys()].filter(
    (at) => at + 4 <= bytes.length && bytes[at] && bytes.readUInt32LE(at) < 2 ** 16,
  );
  const at = pick(places, random) ?? 0;
  const near = bytes.readUInt32LE(at) + pick([-1, 1], random);
  bytes.writeUInt32LE(pick([near, Math.floor(random() * 54), pick(NUMBERS, random)], random) >>> 0, at);
  return bytes;
}

/** One of all the mutations that suit text, or bytes. */
export function mutateFile(content: string | Uint8Array, random: Random): Buffer {
  if (typeof content !== 'string') return pick([mutateBytes, mutateCount], random)(content, random);
  if (random() < 0.05) return stretchText(content, random);
  const mutations = [mutateLines, mutateWord, ...(/\d/.test(content) ? [mutateNumber, mutateNumber] : [])];
  const mutate = pick([...mutations, undefined], random);
  return mutate ? mutate(content, random) : mutateBytes(Buffer.from(content), random);
}
