import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { createCharacter } from '../../../fixtures/character.js';
import { applyPolicy } from '../../../src/core/gate/policy.js';
import { sized } from '../../../src/core/rules/api/fault.js';
import { findingOf, judge, SEEDED } from '../../support/helpers.js';

const RANK = { info: 0, warning: 1, error: 2 };
const WAIVERS = ['hidden', 'fast-action', 'accessory', 'held-pose', 'pushed-pose', 'shared-by-all-clips'];

const judged = (size, chance = 1, waivers = []) =>
  applyPolicy({
    size,
    message: 'it is off',
    hint: 'Mend it.',
    assumes: [{ that: 'it loops', chance, evidence: 'it closes', setting: 'kind', confirms: 'loop' }],
    waivers: () => waivers.map((id) => ({ id, evidence: 'so it is' })),
  });

describe('the policy', () => {
  // The tables of docs/judging.md. A fault is visible from 1, and large from 2.
  it.each([
    [3, 0.9, 'error'],
    [3, 0.89, 'warning'],
    [3, 0.45, 'warning'],
    [3, 0.44, 'info'],
    [1.5, 1, 'warning'],
    [1.5, 0.7, 'warning'],
    [1.5, 0.69, 'info'],
    [0.9, 1, 'info'],
  ])('makes a fault of size %d on facts of chance %d %s', (size, chance, severity) => {
    expect(judged(size, chance).severity).toBe(severity);
  });

  it.each([
    ['hidden', ['info', 'info', 'info', 'info']],
    ['fast-action', ['info', 'info', 'warning', 'warning']],
    ['held-pose', ['info', 'info', 'warning', 'warning']],
    ['pushed-pose', ['info', 'warning', 'warning', 'error']],
    ['accessory', ['info', 'warning', 'error', 'error']],
  ])('lets %s reach so far and no further', (id, severities) => {
    expect([1.5, 3, 4.5, 100].map((size) => judged(size, 1, [id]).severity)).toEqual(severities);
  });

  const cases = [fc.double({ min: 0, max: 8, noNaN: true }), fc.double({ min: 0, max: 1, noNaN: true })];

  it('says why whenever it lowers a finding, and never raises one', () => {
    fc.assert(
      fc.property(...cases, fc.subarray(WAIVERS), (size, chance, waivers) => {
        const from = size >= 2 ? 'error' : size >= 1 ? 'warning' : 'info';
        const { severity, waived } = judged(size, chance, waivers);
        expect(RANK[severity]).toBeLessThanOrEqual(RANK[from]);
        expect(waived).toEqual(severity === from ? undefined : expect.objectContaining({ from }));
      }),
      SEEDED,
    );
  });

  it('is never milder on a larger or a surer fault', () => {
    fc.assert(
      fc.property(...cases, ...cases, fc.subarray(WAIVERS), (size, chance, more, surer, waivers) => {
        const worse = judged(size + more, Math.max(chance, surer), waivers);
        expect(RANK[worse.severity]).toBeGreaterThanOrEqual(RANK[judged(size, chance, waivers).severity]);
      }),
      SEEDED,
    );
  });

  it('sizes a fault as large only if it breaks the clip, however much it shows', () => {
    expect([sized(0.9), sized(1e6), sized(0, 1.01)].map((size) => judged(size).severity)).toEqual([
      'info',
      'warning',
      'error',
    ]);
  });

  it('leaves a plugin’s severity alone', () => {
    expect(applyPolicy({ severity: 'error', message: 'too long' })).toEqual({ severity: 'error', message: 'too long' });
  });

  it('gives an unsure finding the line of config that makes it block', async () => {
    const hovering = () => createCharacter([{ act: 'Idle', defect: 'hovering', name: 'Idle_Hover' }]);
    const unsure = findingOf((await judge(hovering())).clips[0], 'floating');
    expect(unsure).toMatchObject({ severity: 'warning', waived: { id: 'unsure', from: 'error' } });
    const overrides = [JSON.parse(/\{.*\}/.exec(unsure.hint)[0])];
    expect(findingOf((await judge(hovering(), { overrides })).clips[0], 'floating').severity).toBe('error');
  });
});
