import fc from 'fast-check';
import { Vector3 } from 'three';
import { describe, expect, it } from 'vitest';
import { asciiFbx, binaryFbx, record } from '../../../fixtures/fbx-records.js';
import { gatherInfluences } from '../../../src/core/formats/fbx/influences.js';
import { parseRecords } from '../../../src/core/formats/fbx/parse/index.js';
import { readPolygons, triangulate } from '../../../src/core/formats/fbx/polygons.js';
import { SEEDED } from '../../support/helpers.js';

const double = fc.double({ noNaN: true, noDefaultInfinity: true }).map((value) => Number(value.toPrecision(14)) + 0);
const ticks = fc.bigInt(-(2n ** 52n), 2n ** 52n);
const text = fc.string({ unit: fc.constantFrom(...'ab {};,:*\\é左') }).filter((own) => !own.includes('::'));
const values = fc.oneof(
  fc.array(fc.oneof(double, text, ticks), { maxLength: 6 }),
  fc
    .float64Array({ min: -9, max: 9, noNaN: true })
    .map((array) => [array.map((value) => Number(value.toFixed(9)) + 0)]),
  fc.int32Array().map((array) => [array]),
  fc.array(ticks).map((array) => [BigInt64Array.from(array)]),
);
const name = fc.constantFrom('Model', 'Pre-Extrapolation', 'a', 'Inf');
const leaf = fc.tuple(name, values).map(([own, given]) => record(own, given));
const branch = fc.tuple(name, fc.array(text), fc.array(leaf)).map((parts) => record(...parts));

const plain = (value) =>
  ArrayBuffer.isView(value) ? Array.from(value, Number) : typeof value === 'bigint' ? Number(value) : value;
const written = ({ name, values, children }) => [name, values.map(plain), children.map(written)];
const read = ({ name, properties, children }) => [
  name,
  properties.map(({ value }) => plain(value)),
  children.map(read),
];
const parsed = (source) => parseRecords(Buffer.from(source)).nodes.map(read);

describe.each([
  ['binary', binaryFbx],
  ['ASCII', asciiFbx],
])('%s records', (_, write) => {
  it('are read as they were written', () =>
    fc.assert(
      fc.property(fc.array(fc.oneof(leaf, branch)), (records) => {
        expect(parsed(write(records))).toEqual(records.map(written));
      }),
      SEEDED,
    ));

  it('tell apart ids that a double cannot', () => {
    const ids = [2n ** 60n + 1n, -(2n ** 60n) - 2n];
    expect(parseRecords(write([record('C', ids)])).nodes[0].properties.map(({ raw }) => raw)).toEqual(ids.map(String));
  });

  it('are refused wherever a block is cut short', () => {
    const bytes = write([record('Objects', [], [record('Mesh', ['a'], [record('V', [Int32Array.of(1, 22, 333)])])])]);
    for (let length = 36; length < bytes.length - 1; length++)
      expect(() => parsed(bytes.subarray(0, length)), `${length} bytes`).toThrow(/cut short/);
  });
});

it('reads ASCII with a byte-order mark, CRLF, comments, bare letters and the C runtimes’ numbers', () => {
  const source = '\ufeff; FBX 6.1.0\r\nKey: 1,\r\n -.5e1,L ; "a {\r\nN : *4 {\r\n a: -1.#INF,nan(ind),\r\n+2,1E2 }';
  expect(parsed(source)).toEqual([
    ['Key', [1, -5, 'L'], []],
    ['N', [[-Infinity, NaN, 2, 100]], []],
  ]);
});

it.each(['*3 { a: 1000,2000 }', '*1 { a: 1,2 }', '*9999999999 { a: 1 }'])('refuses the array %s', (array) =>
  expect(() => parsed(`V: ${array}`)).toThrow(/values/),
);

it('covers any star-shaped polygon, concave or not, with triangles that face its way', () =>
  fc.assert(
    fc.property(fc.array(fc.integer({ min: 1, max: 20 }), { minLength: 3, maxLength: 7 }), fc.nat(9), (radii, skew) => {
      // Uneven angles make concave quads too.
      const angleAt = (at) => (2 * Math.PI * (at + (at % 2) * skew * 0.05)) / radii.length;
      const points = radii.map((radius, at) =>
        new Vector3(Math.cos(angleAt(at)), Math.sin(angleAt(at))).setLength(radius),
      );
      const polygons = readPolygons(radii.map((_, at) => (at === radii.length - 1 ? ~at : at)));
      const { corners } = triangulate(
        points.flatMap((point) => point.toArray()),
        polygons,
      );
      const areaOf = (own) =>
        own.reduce((sum, point, at) => sum + point.clone().cross(own[(at + 1) % own.length]).z, 0);
      const areas = radii
        .slice(2)
        .map((_, at) => areaOf([...corners.subarray(3 * at, 3 * at + 3)].map((k) => points[k])));
      expect(areas.reduce((sum, area) => sum + Math.abs(area), 0)).toBeCloseTo(areaOf(points), 6);
    }),
    { ...SEEDED, numRuns: 300 },
  ));

it('gives each point its clusters once each, strongest first, and summing to one', () => {
  const { starts, counts, clusters, weights } = gatherInfluences(2, [
    { cluster: 0, points: [1, 7, 0], weights: [2, 1, 0] },
    { cluster: 1, points: [1], weights: [3] },
    { cluster: 0, points: [1], weights: [3] },
  ]);
  const own = (list) => [...list.subarray(starts[1], starts[1] + counts[1])];
  expect([counts[0], own(clusters), own(weights)]).toEqual([0, [0, 1], [5 / 8, 3 / 8]]);
});
