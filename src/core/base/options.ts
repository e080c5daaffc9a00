// An option is declared once. Its type, the check of a caller's value, and its flag all derive from that.

import * as z from 'zod';
import { MotionQcError, toErrorRecord } from './errors.js';
import { parseWith } from './json.js';

/** How a command line gives an option. */
export interface Flag {
  /** Without dashes. Default: the option's name in kebab case. */
  name?: string;
  short?: string;
  /** As the help shows it, such as "<file>". A switch has none. */
  value?: string;
  help?: string;
  /** The help of `--no-NAME`, which makes the option false. */
  off?: string;
  /** The heading in the help. */
  group?: string;
  /** From text to a value, which the schema then checks. `earlier` is what the same flag has given so far. */
  read?(text: string, earlier: unknown[] | undefined): unknown;
}

export interface Option<Value> {
  schema: z.ZodType<Value>;
  /** Absent if only a program can give it. */
  flag?: Flag;
  required?: true;
}

export type OptionTable = Record<string, Option<unknown>>;

type ValueOf<Declared> = Declared extends Option<infer Value> ? Value : never;

/** The object that a caller passes. */
export type OptionsOf<Table> = { [Name in keyof Table]?: ValueOf<Table[Name]> } & {
  [Name in keyof Table as Table[Name] extends { required: true } ? Name : never]: ValueOf<Table[Name]>;
};

/** A sort of value, and how it is written on a command line. */
export interface Kind<Value> extends Pick<Flag, 'read'> {
  schema: z.ZodType<Value>;
}

/** NaN for what is no finite number, which every schema refuses. */
export const readNumber = (text: string): number =>
  text.trim() && Number.isFinite(Number(text)) ? Number(text) : Number.NaN;
const readWhole = (text: string): number => (/^\d+$/.test(text) ? Number(text) : Number.NaN);

/** A number that `accepts` allows. `what` ends the sentence "It must be". */
function numberThat(what: string, accepts: (value: number) => boolean, read = readNumber): Kind<number> {
  return {
    schema: z.custom<number>((value) => typeof value === 'number' && accepts(value), `it must be ${what}`),
    read,
  };
}

const isPositive = (value: number): boolean => value > 0 && Number.isFinite(value);

export const TEXT: Kind<string> = { schema: z.string() };
export const POSITIVE = numberThat('a positive number', isPositive);
export const POSITIVE_WHOLE = numberThat('a positive whole number', isPositive, readWhole);
export const FROM_ZERO = numberThat('a number, 0 or more', (value) => value === 0 || isPositive(value));
/** A program may lift these two caps with Infinity. */
export const COUNT_CAP = numberThat('a whole number', (value) => value >= 0, readWhole);
export const SIZE_CAP = numberThat('a positive number', (value) => value > 0);
export const PORT = numberThat('a whole number, at most 65535', (value) => value >= 0 && value <= 65_535, readWhole);

/** A list whose flag may be repeated. */
export const REPEATED: Kind<string[]> = {
  schema: z.array(z.string()),
  read: (text, earlier = []) => [...earlier, text],
};
/** A list whose flag may be repeated, or hold several values. */
export const COMMA_LIST: Kind<string[]> = {
  schema: z.array(z.string()),
  read: (text, earlier = []) => [...earlier, ...text.split(',').map((item) => item.trim())],
};

/** An option whose flag takes a value. */
export function option<Value>({ schema, read }: Kind<Value>, value: string, help: string, more?: Flag): Option<Value> {
  return { schema, flag: { value, help, read, ...more } };
}

/** Off unless its flag is given. */
export const switchOn = (help: string, more?: Flag): Option<boolean> => ({
  schema: z.boolean(),
  flag: { help, ...more },
});

/** On unless `--no-NAME` is given. */
export const switchOff = (off: string): Option<boolean> => ({ schema: z.boolean(), flag: { off } });

export const callback = <Signature>(): Option<Signature> => ({
  schema: z.custom<Signature>((value) => typeof value === 'function', 'expected a function'),
});

export const required = <Value>(declared: Option<Value>): Option<Value> & { required: true } => ({
  ...declared,
  required: true,
});

export const withoutFlag = <Value>({ schema }: Option<Value>): Option<Value> => ({ schema });

function mapOptions(table: OptionTable, change: (declared: Option<unknown>) => unknown): object {
  return Object.fromEntries(Object.entries(table).map(([name, declared]) => [name, change(declared)]));
}

/** The same options, under a heading in the help. */
export function grouped<Table extends OptionTable>(group: string, table: Table): Table {
  return mapOptions(table, (own) => ({ ...own, flag: own.flag && { ...own.flag, group } })) as Table;
}

/** Refuses an option that `command` does not have, or one of the wrong type. Null and undefined stand for not given. */
export function vetOptions<Options extends object>(command: string, table: OptionTable, options: Options): Options {
  const given = Object.fromEntries(
    Object.entries(options).filter(([, value]) => value !== undefined && value !== null),
  );
  const shape = mapOptions(table, ({ schema }) => schema) as z.ZodRawShape;
  try {
    parseWith(z.strictObject(shape).partial(), given, `The options of ${command}`);
  } catch (error) {
    const { message, hint } = toErrorRecord(error);
    throw new MotionQcError(
      'USAGE',
      message,
      hint.includes('JSON Schema') ? 'Correct the value, or leave it out.' : hint,
    );
  }
  return given as Options;
}
