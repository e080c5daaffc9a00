import { type Document, parseDocument } from 'yaml';
import { lineAt, type Place, PROJECT_LIMITS, type ProjectFiles } from '../project-files.js';

/** Every scalar is kept as text, since ids overflow a number and a GUID may look like one. */
export type Fields = Record<string, unknown>;

export interface UnityObject extends Place {
  type: string;
  fields: Fields;
}

/** An object of the file that holds the reference, or of the asset with that GUID. */
export interface Reference {
  id: string;
  guid?: string;
}

export const fieldsIn = (value: unknown): Fields => (typeof value === 'object' && value ? (value as Fields) : {});
export const listIn = (value: unknown): Fields[] => (Array.isArray(value) ? value.map(fieldsIn) : []);
export const textIn = (value: unknown): string => (typeof value === 'string' ? value : '');
export const isOn = (value: unknown): boolean => value === '1' || value === 'true';

export function numberIn(value: unknown, fallback = 0): number {
  return textIn(value) !== '' && Number.isFinite(Number(value)) ? Number(value) : fallback;
}

export function referenceIn(value: unknown): Reference | undefined {
  const { fileID, guid } = fieldsIn(value);
  return /^0?$/.test(textIn(fileID))
    ? undefined
    : { id: textIn(fileID), guid: textIn(guid).toLowerCase() || undefined };
}

/** AnimationClip's. */
export const CLIP_CLASS = 74;

export const isBinary = (text: string): boolean => text.slice(0, 64).includes('\0');

/** Blocks of a model's settings that run to thousands of lines, and say nothing that is needed. */
const BULK = /^( +)(?:human|skeleton|transformMask|curves|events|externalObjects):\n(?:\1[ -].*\n)+/gm;
/** A clip's mask is needed only if it leaves something out. */
const LEAVES_OUT = /^ +weight: 0$/m;
/** The recorded name of anything but a clip, in either form. */
const OTHER_NAME = /^(?: {4}(?!74)\d+: .*| {2}- first:\n +(?!74:)\d+: -?\d+\n +second:.*)$/gm;

/** Unity's text as valid YAML that is quick to parse, with every line where it was. */
function prepare(text: string): string {
  const blank = (block: string): string => block.replace(/[^\n]+/g, '');
  return (
    text
      .replace(BULK, (block) => (LEAVES_OUT.test(block) ? block : blank(block)))
      .replace(OTHER_NAME, blank)
      // A text that ends in a line break is closed by a quote in the first column.
      .replace(/^'$/gm, `${' '.repeat(32)}'`)
      // Unity 5 writes the items of a map under one repeated key.
      .replace(/^( +) {2}data:$/gm, '$1-')
  );
}

/** One YAML document, which starts on the given line of its file. */
export function parseYaml(files: ProjectFiles, { file, line = 1 }: Place, text: string): Fields {
  const placeAt = (offset: number): Place => ({ file, line: line + lineAt(text, offset) - 1 });
  const deep = new RegExp(`^ {${4 * PROJECT_LIMITS.nesting}}|(?:[[{] *|- ){${PROJECT_LIMITS.nesting}}`, 'm').exec(text);
  const tooDeep = (): Error => files.pastLimit(placeAt(deep?.index ?? 0), 'nesting', 'nested values');
  if (deep) throw tooDeep();
  const prepared = prepare(text);
  let document: Document;
  try {
    document = parseDocument(prepared, {
      schema: 'failsafe',
      uniqueKeys: false,
      prettyErrors: false,
      logLevel: 'error',
    });
  } catch {
    // The library lists a document's faults, and throws only when a rarer way of nesting has used up its stack.
    throw tooDeep();
  }
  const [error] = document.errors;
  if (error) {
    const offset = Math.min(error.pos[0], prepared.trimEnd().length);
    throw files.invalid({ file, line: line + lineAt(prepared, offset) - 1 }, `it is not valid YAML (${error.message})`);
  }
  try {
    return fieldsIn(document.toJS({ maxAliasCount: 0 }));
  } catch {
    throw files.invalid(placeAt(text.indexOf('*')), 'it holds a YAML alias, which Unity never writes');
  }
}

/** The text under a key that is indented by `indent`. Only one that is quoted, or runs over lines, needs the parser. */
export function scalarIn(files: ProjectFiles, place: () => Place, text: string, key: string, indent: number): string {
  const [entry, first = '', more] =
    new RegExp(`^ {${indent}}${key}:(.*)((?:\\n {${indent + 1}}.*)*)`, 'm').exec(text) ?? [];
  return entry && (more || /^ *["']/.test(first)) ? textIn(parseYaml(files, place(), entry)[key]) : first.trim();
}

interface ObjectText {
  id: string;
  classId: number;
  /** Where its header is in the file, and all that follows the header. */
  offset: number;
  text: string;
}

export function splitObjects(text: string): ObjectText[] {
  const headers = [...text.matchAll(/^--- !u!(\d+) &(-?\d+).*$/gm)];
  return headers.map(({ 0: header, 1: classId, 2: id, index }, at) => ({
    id,
    classId: Number(classId),
    offset: index,
    text: text.slice(index + header.length, headers[at + 1]?.index),
  }));
}

/** The objects of an asset; undefined, and listed as unread, if it is not stored as text. */
export function objectTextsOf(files: ProjectFiles, file: string): (ObjectText & Place)[] | undefined {
  const text = files.text(file);
  if (text === undefined) return undefined;
  if (isBinary(text)) {
    files.skip({ file }, 'it is in Unity’s binary format; set Asset Serialization to Force Text');
    return undefined;
  }
  const objects = splitObjects(text);
  const stray = /^(?![%#]|[^\S\n]*$)/m.exec(text.slice(0, objects[0]?.offset));
  if (stray || objects.length === 0)
    throw files.invalid({ file, line: lineAt(text, stray?.index ?? 0) }, 'an object’s "--- !u!" header was expected');
  let line = lineAt(text, objects[0].offset);
  return objects.map((object, at) => {
    if (at > 0) line += lineAt(objects[at - 1].text, Infinity) - 1;
    return { ...object, file, line };
  });
}

/** The same, parsed, by their file ids. Clips are left out: their curves are read apart. */
export function readObjects(files: ProjectFiles, file: string): Map<string, UnityObject> | undefined {
  const objects = objectTextsOf(files, file)?.filter(({ classId }) => classId !== CLIP_CLASS);
  const parsed = objects?.map(({ id, line, text }): [string, UnityObject] => {
    const [type, fields] = Object.entries(parseYaml(files, { file, line }, text))[0] ?? [];
    if (!type || typeof fields !== 'object') throw files.invalid({ file, line }, 'this object is cut short');
    return [id, { file, line, type, fields: fieldsIn(fields) }];
  });
  return parsed && new Map(parsed);
}
