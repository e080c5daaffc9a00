import { expect, it } from 'vitest';
import { seededRandom } from '../../fixtures/random.js';
import { fit } from '../../scripts/training/fit.js';
import { classify } from '../../src/core/profile/classifier.js';

/** Exclusive or, which no linear model can learn, with one feature in another unit. */
function samples(seed) {
  const random = seededRandom(seed);
  return Array.from({ length: 400 }, (_, at) => {
    const [a, b] = [at & 1, (at >> 1) & 1];
    return { features: [a + 0.2 * random(), 100 * (b + 0.2 * random())], label: a ^ b ? 'odd' : 'even', weight: 1 };
  });
}

it('learns what it was not shown, and the same each time', () => {
  const model = fit(samples(1));
  expect(samples(2).filter(({ features, label }) => classify(model, features)[label] < 0.8)).toEqual([]);
  expect(fit(samples(1))).toEqual(model);
});

it('gives chances that sum to one, however far out a feature is', () => {
  const { odd, even } = classify(fit(samples(1)), [1e30, -1e30]);
  expect(odd + even).toBeCloseTo(1, 9);
});
