import fc from 'fast-check';
import { expect, it } from 'vitest';
import { quantile } from '../../../src/core/base/series.js';
import { SEEDED } from '../../support/helpers.js';

it('a quantile is the value of that rank in the sorted series, which stays as it was', () => {
  const series = fc.array(
    fc.oneof(
      fc.integer({ min: -3, max: 3 }),
      fc.double({ noNaN: true }).map((value) => value + 0),
    ),
    { minLength: 1, maxLength: 80 },
  );
  fc.assert(
    fc.property(series, fc.double({ min: 0, max: 1, noNaN: true }), (values, share) => {
      const given = Float64Array.from(values);
      expect(quantile(given, share)).toBe(values.toSorted((a, b) => a - b)[Math.round((values.length - 1) * share)]);
      expect([...given]).toEqual(values);
    }),
    { ...SEEDED, numRuns: 500 },
  );
  expect([quantile([], 0.5), quantile([2, Number.NaN, 1], 0.5)]).toEqual([Number.NaN, 2]);
});
