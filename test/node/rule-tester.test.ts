import { expect, it } from 'vitest';
import { defineRule } from '../../src/index.js';
import { testRule } from '../../src/testing.js';
import { hero, scratch } from '../support/helpers.js';

const tooLong = defineRule({
  id: 'too-long',
  summary: 'A one-shot outlasts its time.',
  defaults: { most: 50 },
  check({ clip, options }) {
    if (clip.kind === 'loop') return { skipped: 'it loops' };
    return clip.frames > options.most
      ? [{ severity: 'error', value: clip.frames, message: 'too long', hint: '', fixable: true }]
      : [];
  },
  repair: { apply: ({ edit, options }) => edit.trim(0, options.most - 1) },
});
const [short, long, loop, empty] = [await hero('Jump'), await hero('Wave'), await hero('Walk'), await hero()];
const config = { builtInRules: 'off' };

function run(kind, item, rule = tooLong) {
  const tests = [];
  testRule(rule, { [kind]: [{ name: 'a case', config, ...item }] }, (_, test) => tests.push(test));
  return tests[0]();
}

it.each([
  ['valid', { input: short }],
  ['valid', { input: long, options: { most: 61 } }],
  ['valid', { input: long, config: { ...config, rules: { 'too-long': { most: 61 } } } }],
  ['valid', { input: () => scratch().write('short.glb', short) }],
  [
    'invalid',
    { input: long, findings: [{ severity: 'error', message: /long/, value: (frames) => frames > 60 }], repaired: true },
  ],
  ['skipped', { input: loop, reason: expect.stringContaining('loops') }],
])('testRule passes a true %s case (%#)', (kind, item) => expect(run(kind, item)).resolves.toBeUndefined());

it.each([
  ['valid', { input: long }, 'found something'],
  ['valid', { input: loop }, 'did not run'],
  ['valid', { input: empty }, 'did not run'],
  ['valid', { input: long, options: { severity: 'off' } }, 'did not run'],
  ['valid', { input: new Uint8Array() }, 'empty'],
  ['invalid', { input: short, findings: [{}] }, 'findings differ'],
  ['invalid', { input: long, findings: [] }, 'must list its findings'],
  ['invalid', { input: long, findings: [{}, {}] }, 'findings differ'],
  ['invalid', { input: long, findings: [{ value: 60 }] }, 'findings differ'],
  ['invalid', { input: long, findings: [{ message: /short/ }] }, 'findings differ'],
  ['invalid', { input: long, findings: [{ value: expect.closeTo(60) }] }, 'findings differ'],
  ['invalid', { input: long, findings: [{}], repaired: false }, 'after the repair'],
  ['skipped', { input: short, reason: /./ }, 'reasons differ'],
  ['skipped', { input: loop, reason: 'it is short' }, 'reasons differ'],
])('testRule fails a false %s case (%#)', (kind, item, message) => expect(run(kind, item)).rejects.toThrow(message));

it('testRule fails a repair that does nothing, and a rule that there is not', async () => {
  const idle = { ...tooLong, repair: { apply: () => undefined } };
  await expect(run('invalid', { input: long, findings: [{}], repaired: true }, idle)).rejects.toThrow(
    'after the repair',
  );
  await expect(run('valid', { input: short }, 'loop-seem')).rejects.toThrow('unknown rule');
});
