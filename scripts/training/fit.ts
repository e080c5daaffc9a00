import { seededRandom } from '../../fixtures/random.js';
import { mean } from '../../src/core/base/series.js';
import type { Classifier } from '../../src/core/profile/classifier.js';
import { forward, standardised } from '../../src/core/profile/classifier.js';

export interface Sample<Value> {
  features: number[];
  label: Value;
  weight: number;
}

const [UNITS, EPOCHS, BATCH, RATE, DECAY] = [16, 40, 32, 0.01, 0.003];
/** Standard deviations of noise on each feature, which keeps the model from leaning on any one. */
const NOISE = 0.25;

/** Minimises cross-entropy with weight decay, by Adam on seeded mini-batches. The same samples give the same weights. */
export function fit<Value extends string>(samples: Sample<Value>[]): Classifier<Value> {
  const random = seededRandom(1);
  const normal = (): number => (random() + random() + random() - 1.5) * 2;
  const classes = [...new Set(samples.map(({ label }) => label))].sort();
  const columns = samples[0].features.map((_, at) => samples.map(({ features }) => features[at]));
  const means = columns.map(mean);
  const deviations = columns.map((column, at) => Math.sqrt(mean(column.map((value) => (value - means[at]) ** 2))) || 1);
  const matrix = (rows: number, width: number, scale: number): number[][] =>
    Array.from({ length: rows }, () => Array.from({ length: width + 1 }, () => scale * normal()));
  const model = {
    classes,
    means,
    deviations,
    hidden: matrix(UNITS, means.length, 0.1),
    output: matrix(classes.length, UNITS, 0.1),
  };
  const inputs = samples.map(({ features }) => standardised(model, features));
  const usualWeight = mean(samples.map(({ weight }) => weight));
  const rows = [...model.hidden, ...model.output];
  const [gradients, firsts, seconds] = [0, 1, 2].map(() => rows.map((row) => new Float64Array(row.length)));
  const accumulate = (gradient: Float64Array, input: number[], error: number): void => {
    for (let at = 0; at < input.length; at++) gradient[at] += error * input[at];
    gradient[input.length] += error;
  };

  const steps = Math.ceil((EPOCHS * samples.length) / BATCH);
  for (let step = 1; step <= steps; step++) {
    for (let drawn = 0; drawn < BATCH; drawn++) {
      const index = Math.floor(random() * samples.length);
      const input = inputs[index].map((value) => value + NOISE * normal());
      const { units, chances } = forward(model, input);
      const { label, weight } = samples[index];
      const errors = chances.map(
        (chance, at) => ((chance - Number(classes[at] === label)) * weight) / usualWeight / BATCH,
      );
      for (const [at, error] of errors.entries()) accumulate(gradients[UNITS + at], units, error);
      for (const [at, unit] of units.entries())
        accumulate(
          gradients[at],
          input,
          (1 - unit * unit) * errors.reduce((sum, error, k) => sum + error * model.output[k][at], 0),
        );
    }
    const rate = RATE * (1 - step / steps);
    for (const [r, row] of rows.entries()) {
      for (let at = 0; at < row.length; at++) {
        const gradient = gradients[r][at] + (at < row.length - 1 ? DECAY * row[at] : 0);
        firsts[r][at] += 0.1 * (gradient - firsts[r][at]);
        seconds[r][at] += 0.001 * (gradient ** 2 - seconds[r][at]);
        row[at] -=
          (rate * firsts[r][at]) / (1 - 0.9 ** step) / (Math.sqrt(seconds[r][at] / (1 - 0.999 ** step)) + 1e-8);
      }
      gradients[r].fill(0);
    }
  }
  return model;
}
