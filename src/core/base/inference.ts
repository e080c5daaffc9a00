import { highest } from './series.js';

/** In order of rank. "motion" is whatever is measured in the file, the body's shape included. */
export const SOURCES = ['declared', 'engine', 'motion', 'name'] as const;
export type Source = (typeof SOURCES)[number];

/** Something worked out about a clip or character, and why. */
export interface Inference<Value> {
  value: Value;
  evidence: string;
  /** The chance that it is right, from 0 to 1. */
  confidence: number;
  source: Source;
}

/** A fact of this confidence may block a clip. */
export const SURE = 0.9;

export type Chances<Value extends string> = Partial<Record<Value, number>>;

/** The likeliest of several values, with the chance of each. */
export interface Choice<Value extends string> extends Inference<Value> {
  chances: Chances<Value>;
}

export const declared = <Value>(value: Value): Inference<Value> => ({
  value,
  evidence: 'declared',
  confidence: 1,
  source: 'declared',
});

export const measured = <Value>(value: Value, evidence: string, confidence = 1): Inference<Value> => ({
  value,
  evidence,
  confidence,
  source: 'motion',
});

/** The weights need not sum to 1. */
export function choose<Value extends string>(weights: Chances<Value>, evidence: string, source: Source): Choice<Value> {
  const entries = Object.entries(weights) as [Value, number][];
  const total = entries.reduce((sum, [, weight]) => sum + weight, 0);
  const chances = Object.fromEntries(entries.map(([value, weight]) => [value, weight / total])) as Chances<Value>;
  const [value, weight] = highest(entries, (entry) => entry[1]) ?? entries[0];
  return { value, evidence, confidence: weight / total, source, chances };
}

export function certain<Value extends string>(value: Value, evidence = 'declared', source: Source = 'declared') {
  return choose({ [value]: 1 } as Chances<Value>, evidence, source);
}

/** The chance that it is one of `values`. */
export function chanceOf<Value extends string>({ chances }: Choice<Value>, ...values: NoInfer<Value>[]): number {
  return values.reduce((sum, value) => sum + (chances[value] ?? 0), 0);
}

/** Bayes' rule, for evidence that is `ratio` times as likely under one of `values` as under any other. */
export function favour<Value extends string>(chances: Chances<Value>, values: Value[], ratio: number): Chances<Value> {
  const entries = Object.entries(chances) as [Value, number][];
  return Object.fromEntries(
    entries.map(([value, chance]) => [value, values.includes(value) ? chance * ratio : chance]),
  ) as Chances<Value>;
}
