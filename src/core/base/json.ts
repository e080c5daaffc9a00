import { closest, distance } from 'fastest-levenshtein';
import { type ParseError, parse, printParseErrorCode, visit } from 'jsonc-parser';
import type { z } from 'zod';
import { MotionQcError, messageOf } from './errors.js';
import { enforceLimit } from './limits.js';
import type { Platform } from './platform.js';

/** "Did you mean ...?" for a near miss, else the choices. */
export function suggest(word: string, choices: readonly string[]): string {
  if (choices.length === 0) return 'Remove it.';
  const nearest = closest(word, [...choices]);
  const near = distance(word, nearest) <= Math.max(2, word.length / 2);
  return near ? `Did you mean "${nearest}"?` : `The nearest is "${nearest}"; the choices are ${choices.join(', ')}.`;
}

/** A sentence to follow a hint, naming the nearest of what may be many choices; empty if there are none. */
export function nearestOf(word: string, choices: readonly string[]): string {
  return choices.length > 0 ? ` ${suggest(word, choices.slice(0, 2000)).replace(/; the choices.*/s, '.')}` : '';
}

/** Reads a file that a user wrote. It must be UTF-8, with or without a byte-order mark: no other encoding is guessed. */
export function readTextFile(platform: Platform, path: string): string {
  let bytes: Uint8Array;
  try {
    bytes = platform.read(path);
  } catch (error) {
    throw new MotionQcError('CONFIG_INVALID', `Could not read ${path}: ${messageOf(error)}`, 'Check the path.');
  }
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new MotionQcError(
      'CONFIG_INVALID',
      `${path} is not UTF-8 text.`,
      'Save it as UTF-8, and not as "ANSI" or UTF-16, which Notepad and Windows PowerShell may write.',
    );
  }
}

const lineAt = (text: string, offset: number): number => text.slice(0, offset).split(/\r\n?|\n/).length;

/** A parser keeps the last of two keys of one name, and what the first says would be lost without a word. */
function refuseRepeatedKeys(text: string, path: string): void {
  const open: Map<string, number>[] = [];
  visit(text, {
    onObjectBegin: () => void open.push(new Map()),
    onObjectEnd: () => void open.pop(),
    onObjectProperty(key, offset) {
      const offsets = open[open.length - 1];
      const first = offsets.get(key);
      offsets.set(key, offset);
      if (first === undefined) return;
      const lines = [...new Set([lineAt(text, first), lineAt(text, offset)])];
      throw new MotionQcError(
        'CONFIG_INVALID',
        `${path}: the key "${key}" is given twice, on line ${lines.join(' and on line ')}.`,
        'Join the two into one, or remove one.',
      );
    },
  });
}

/** Reads a settings file. Comments and trailing commas are allowed, and a repeated key is not. */
export function readJsonFile(platform: Platform, path: string): unknown {
  const text = readTextFile(platform, path);
  const errors: ParseError[] = [];
  let value: unknown;
  try {
    value = parse(text, errors, { allowTrailingComma: true });
    enforceLimit('nesting', depthOf(value));
  } catch {
    throw new MotionQcError(
      'CONFIG_INVALID',
      `${path} is nested too deeply.`,
      'It is not a motionqc file; check the path.',
    );
  }
  if (errors.length === 0) {
    refuseRepeatedKeys(text, path);
    return value;
  }
  const cause = printParseErrorCode(errors[0].error)
    .replace(/\B[A-Z]/g, ' $&')
    .toLowerCase();
  throw new MotionQcError(
    'CONFIG_INVALID',
    `${path} is not valid JSON: ${cause} on line ${lineAt(text, errors[0].offset)}.`,
    'Correct that line, and save the file as UTF-8.',
  );
}

function depthOf(value: unknown): number {
  if (typeof value !== 'object' || value === null) return 0;
  return 1 + Object.values(value).reduce((most: number, item) => Math.max(most, depthOf(item)), 0);
}

/** The keys that a schema allows at `path`. */
function keysAt(schema: z.core.$ZodType, path: PropertyKey[]): string[] {
  const { def } = (schema as z.core.$ZodTypes)._zod;
  if ('innerType' in def) return keysAt(def.innerType, path);
  if (def.type === 'union') return def.options.flatMap((option) => keysAt(option, path));
  if (path.length === 0) return def.type === 'object' ? Object.keys(def.shape) : [];
  const inner =
    def.type === 'object'
      ? def.shape[String(path[0])]
      : def.type === 'array'
        ? def.element
        : def.type === 'record'
          ? def.valueType
          : undefined;
  return inner ? keysAt(inner, path.slice(1)) : [];
}

/** Validates settings, naming the first fault by its place in `source`. */
export function parseWith<Output>(schema: z.ZodType<Output>, value: unknown, source: string): Output {
  // Settings are small and read once, so compiling a parser for them would cost more than it saves.
  const result = schema.safeParse(value, { jitless: true });
  if (result.success) return result.data;
  // A misspelt key also shows up as a missing one, and the misspelling is the better message.
  const { issues } = result.error;
  const issue = issues.find(({ code }) => code === 'unrecognized_keys') ?? issues[0];
  const place = issue.path.length > 0 ? ` at ${issue.path.join('.')}` : '';
  if (issue.code === 'unrecognized_keys') {
    const [key] = issue.keys;
    throw new MotionQcError(
      'CONFIG_INVALID',
      `${source}: unknown key "${key}"${place}.`,
      suggest(key, keysAt(schema, issue.path)),
    );
  }
  const found = issue.path.reduce<unknown>((inner, key) => Object(inner)[key], value);
  const hint =
    issue.path.join() === 'version' && typeof found === 'number' && found > 1
      ? 'It was written for a newer motionqc. Upgrade to read it.'
      : issue.code === 'invalid_value' && typeof found === 'string' && typeof issue.values[0] === 'string'
        ? suggest(found, issue.values.map(String))
        : 'Correct the value; the file’s JSON Schema describes each setting.';
  throw new MotionQcError('CONFIG_INVALID', `${source}: bad value${place}: ${issue.message}.`, hint);
}
