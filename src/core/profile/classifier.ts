import type { Chances } from '../base/inference.js';

/** A network with one hidden layer, as scripts/train-profile.ts writes it. Each row of weights ends in its bias. */
export interface Classifier<Value extends string> {
  classes: Value[];
  /** Of each feature over the training clips. */
  means: number[];
  deviations: number[];
  hidden: number[][];
  output: number[][];
}

/** Standard deviations. A feature further out than any training clip's says no more than one this far out. */
const FURTHEST = 4;

export function standardised(
  { means, deviations }: Pick<Classifier<string>, 'means' | 'deviations'>,
  features: number[],
): number[] {
  return features.map((value, at) => Math.min(Math.max((value - means[at]) / deviations[at], -FURTHEST), FURTHEST));
}

const layer = (rows: number[][], input: number[]): number[] =>
  rows.map((row) => input.reduce((sum, value, at) => sum + value * row[at], row[input.length]));

/** The hidden layer's values, and the chance of each class by softmax, for standardised features. */
export function forward(
  { hidden, output }: Pick<Classifier<string>, 'hidden' | 'output'>,
  input: number[],
): { units: number[]; chances: number[] } {
  const units = layer(hidden, input).map(Math.tanh);
  const odds = layer(output, units).map(Math.exp);
  const total = odds.reduce((sum, value) => sum + value);
  return { units, chances: odds.map((value) => value / total) };
}

export function classify<Value extends string>(model: Classifier<Value>, features: number[]): Chances<Value> {
  const { chances } = forward(model, standardised(model, features));
  return Object.fromEntries(model.classes.map((value, at) => [value, chances[at]])) as Chances<Value>;
}
