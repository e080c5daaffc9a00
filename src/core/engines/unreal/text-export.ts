import { type Place, PROJECT_LIMITS, type ProjectFiles } from '../project-files.js';

// The text that Unreal's editor writes for an exported asset or for copied nodes. It lists each object twice, first with
// its class and then with its properties, and leaves out every property that has its default value.

export interface Pin {
  name: string;
  isOutput: boolean;
  fields: Map<string, string>;
  /** The nodes that it is linked to, by name, each with the id of its pin. */
  links: [node: string, pin: string][];
}

export interface UnrealObject extends Place {
  name: string;
  /** Without its package, as "AnimStateNode". */
  type: string;
  /** The asset's path, where the export gives it. */
  path?: string;
  parent?: UnrealObject;
  children: Map<string, UnrealObject>;
  /** As they are written. An element of an array is "Key(0)". */
  properties: Map<string, string>;
  pins: Pin[];
}

/** The compiler's copies of the graphs. */
const COMPILED = /^(ExecuteUbergraph|EvaluateGraphExposedInputs)_|_MERGED(_\d+)?$/;

export function unquote(text = ''): string {
  return text.startsWith('"') ? text.slice(1, -1).replace(/\\(.)/g, '$1') : text;
}

/** The items of "(a,b,c)"; undefined if its brackets or quotes do not close. */
function split(text: string): string[] | undefined {
  const items: string[] = [];
  let [depth, start, isQuoted] = [0, 1, false];
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    if (isQuoted && character === '\\') at++;
    else if (character === '"') isQuoted = !isQuoted;
    else if (!isQuoted) {
      if (character === '(') depth++;
      if (depth === 1 && (character === ',' || character === ')')) {
        items.push(text.slice(start, at).trim());
        start = at + 1;
      }
      if (character === ')') depth--;
    }
  }
  return depth === 0 && !isQuoted ? items.filter(Boolean) : undefined;
}

export const itemsOf = (text = ''): string[] => (text.startsWith('(') && split(text)) || [];

/** The fields of "(A=1,B=2)". */
export function fieldsOf(text?: string): Map<string, string> {
  return new Map(
    itemsOf(text).map((item) => [item.slice(0, Math.max(item.indexOf('='), 0)), item.slice(item.indexOf('=') + 1)]),
  );
}

/** The elements of an array property, in order. */
export function elementsOf({ properties }: UnrealObject, key: string): string[] {
  return [...properties].filter(([name]) => name.startsWith(`${key}(`)).map(([, value]) => value);
}

/** The path in a reference, which is Class'"path"' before Unreal 5.1 and "Class'path'" since. */
export function pathIn(reference?: string): string | undefined {
  const text = unquote(reference);
  const path = (/'(.*)'$/.exec(text)?.[1] ?? text).replaceAll('"', '');
  return path === '' || path === 'None' ? undefined : path;
}

export const lastName = (path = ''): string =>
  path.slice(Math.max(...[...'./:'].map((sign) => path.lastIndexOf(sign))) + 1);

export function numberIn(text: string | undefined, fallback: number): number {
  const value = Number.parseFloat(unquote(text));
  return Number.isFinite(value) ? value : fallback;
}

export const isTrue = (text?: string): boolean => unquote(text).toLowerCase() === 'true';

function pinOf(text: string): Pin {
  const fields = fieldsOf(text);
  const links = itemsOf(fields.get('LinkedTo')).map((link): [string, string] => {
    const [, node = link, pin = ''] = /^(.*) (\w+)$/.exec(link) ?? [];
    return [unquote(node), pin];
  });
  return {
    name: unquote(fields.get('PinName')),
    isOutput: unquote(fields.get('Direction')) === 'EGPD_Output',
    fields,
    links,
  };
}

/** An object that holds those at the top of the file. */
export function parseExport(files: ProjectFiles, file: string, text: string): UnrealObject {
  const create = (name: string, line: number, parent?: UnrealObject): UnrealObject => ({
    file,
    line,
    name,
    type: '',
    parent,
    children: new Map(),
    properties: new Map(),
    pins: [],
  });
  const top = create('', 1);
  const open = [{ object: top, line: 1, isCompiled: false }];
  for (const [index, written] of text.split('\n').entries()) {
    const [row, line] = [written.trim(), index + 1];
    const { object, isCompiled } = open[open.length - 1];
    const invalid = (cause: string): Error =>
      files.invalid({ file, line }, cause, 'Export the asset again, and copy the file whole.');
    if (row.startsWith('Begin Object')) {
      const attribute = (key: string): string => unquote(new RegExp(` ${key}=("[^"]*"|\\S+)`).exec(row)?.[1]);
      const name = attribute('Name');
      if (!name) throw invalid('this object has no name');
      const child = object.children.get(name) ?? create(name, line, object);
      child.type ||= lastName(attribute('Class'));
      child.path ??= pathIn(attribute('ExportPath'));
      child.line = line;
      const isCopy = isCompiled || COMPILED.test(name);
      if (!isCopy) object.children.set(name, child);
      if (open.push({ object: child, line, isCompiled: isCopy }) > PROJECT_LIMITS.nesting)
        throw files.pastLimit({ file, line }, 'nesting', 'nested objects');
    } else if (row === 'End Object') {
      if (open.length === 1) throw invalid('this "End Object" ends nothing');
      open.pop();
    } else if (/^(<{7}|={7}|>{7})/.test(row)) throw invalid('a merge has left a conflict marker here');
    else if (!isCompiled && !row.startsWith('ShowPinForProperties')) {
      const [, key, value] = /^(CustomProperties Pin) *(.*)/s.exec(row) ?? /^([^=\s]+)=(.*)/s.exec(row) ?? [];
      if (key === undefined) continue;
      if (value.startsWith('(') && !split(value)) throw invalid('a bracket or a quote on this line is not closed');
      if (key === 'CustomProperties Pin') object.pins.push(pinOf(value));
      else object.properties.set(key, value);
    }
  }
  const { object, line } = open[open.length - 1];
  if (open.length > 1)
    throw files.invalid(
      { file, line },
      `the file ends inside "${object.name}", which begins here`,
      'Export the asset again, and copy the file whole.',
    );
  return top;
}
