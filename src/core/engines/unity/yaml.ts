import { parseDocument } from 'yaml';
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

/** Blocks of a model's settings that run to thousands of lines, and say nothing that is needed. */
const BULK = /^( +)(?:humanDescription|transformMask|curves|events|externalObjects):\n(?:\1[ -].*\n)+/gm;
/** The recorded name of anything but a clip, in either form. */
const OTHER_NAME = /^(?: +(?!74)\d+: .*| {2}- first:\n +(?!74:)\d+: -?\d+\n +second:.*)$/gm;

/** Unity's text as valid YAML that is quick to parse, with every line where it was. */
function prepare(text: string): string {
  const blank = (block: string): string => block.replace(/[^\n]+/g, '');
  return (
    text
      .replace(BULK, blank)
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
  // The library recurses, and would run out of stack first.
  const deep = new RegExp(`^ {${4 * PROJECT_LIMITS.nesting}}|(?:[[{] *|- ){${PROJECT_LIMITS.nesting}}`, 'm').exec(text);
  if (deep) throw files.pastLimit(placeAt(deep.index), 'nesting', 'nested values');
  const prepared = prepare(text);
  const document = parseDocument(prepared, {
    schema: 'failsafe',
    uniqueKeys: false,
    prettyErrors: false,
    logLevel: 'error',
  });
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

/** The objects of an asset by their file ids; undefined, and listed as unread, if it is not stored as text. */
export function readObjects(files: ProjectFiles, file: string): Map<string, UnityObject> | undefined {
  const text = files.text(file);
  if (text === undefined) return undefined;
  if (text.slice(0, 64).includes('\0')) {
    files.skip({ file }, 'it is in Unity’s binary format; set Asset Serialization to Force Text');
    return undefined;
  }
  const objects = new Map<string, UnityObject>();
  const headers = [...text.matchAll(/^--- !u!\d+ &(-?\d+).*$/gm)];
  const stray = /^(?![%#]|\s*$)/m.exec(text.slice(0, headers[0]?.index));
  if (stray || headers.length === 0)
    throw files.invalid({ file, line: lineAt(text, stray?.index ?? 0) }, 'an object’s "--- !u!" header was expected');
  let line = lineAt(text, headers[0].index);
  for (const [at, header] of headers.entries()) {
    const body = text.slice(header.index + header[0].length, headers[at + 1]?.index);
    const [type, fields] = Object.entries(parseYaml(files, { file, line }, body))[0] ?? [];
    if (!type || typeof fields !== 'object') throw files.invalid({ file, line }, 'this object is cut short');
    objects.set(header[1], { file, line, type, fields: fieldsIn(fields) });
    line += lineAt(body, Infinity) - 1;
  }
  return objects;
}
