import type { Place } from '../project-files.js';

// What Godot's text and binary files both come down to: sections of properties.

/** A typed value, such as Vector2(0, 1) or SubResource("a"). */
export class Call {
  readonly name: string;
  readonly values: Value[];

  constructor(name: string, values: Value[]) {
    this.name = name;
    this.values = values;
  }
}

/** An array of numbers. Most are meshes, so each is decoded only when it is asked for. */
export class Packed {
  readonly numbers: () => number[];

  constructor(numbers: () => number[]) {
    this.numbers = numbers;
  }
}

export type Table = Map<string, Value>;
export type Value = string | number | boolean | null | Call | Packed | Value[] | Table;

export interface Section extends Place {
  tag: string;
  attributes: Table;
  properties: Table;
}

export const textIn = (value?: Value): string | undefined =>
  typeof value === 'string' ? value : value instanceof Call ? textIn(value.values[0]) : undefined;
export const numberIn = (value?: Value): number | undefined =>
  typeof value === 'number' && Number.isFinite(value) ? value : undefined;
export const tableIn = (value?: Value): Table =>
  value instanceof Map ? value : value instanceof Call ? tableIn(value.values[0]) : new Map();

/** The items of a plain array, of a typed one, or of one of strings. */
export function listIn(value?: Value): Value[] {
  if (value instanceof Call) return value.name === 'Array' ? listIn(value.values[0]) : value.values;
  return Array.isArray(value) ? value : [];
}

/** The numbers of an array, a vector or a matrix; NaN for what is none. */
export function numbersIn(value?: Value): number[] {
  if (value instanceof Packed) return value.numbers();
  return (typeof value === 'number' ? [value] : listIn(value)).map((own) => (typeof own === 'number' ? own : NaN));
}

/** Keys and their values follow each other in `items`. */
export const tableOf = (items: Value[]): Table =>
  new Map(items.flatMap((key, at) => (at % 2 === 0 ? [[textIn(key) ?? String(key), items[at + 1]]] : [])));

export const typeOf = ({ attributes }: Section): string => textIn(attributes.get('type')) ?? '';

/** The part that a pattern captures of each key that it matches, with the key's value. */
export function keyed(properties: Table, pattern: RegExp): [string, Value][] {
  return [...properties].flatMap(([key, value]): [string, Value][] => {
    const part = pattern.exec(key)?.[1];
    return part === undefined ? [] : [[part, value]];
  });
}
