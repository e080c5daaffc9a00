import { readFileSync } from 'node:fs';
import Ajv from 'ajv';
import { describe, expect, it } from 'vitest';
import { createCharacter } from '../../../fixtures/character.js';
import { loadConfig } from '../../../src/core/config/config.js';
import { layersFor, mergeLayers } from '../../../src/core/config/settings.js';
import { packagePath } from '../../../src/node/package.js';
import { nodePlatform } from '../../../src/node/platform.js';
import { findingOf, hero, judge, QUICK, scratch } from '../../support/helpers.js';

const load = (content, files = {}) =>
  loadConfig(nodePlatform, { config: scratch(files).write('motionqc.config.json', content) });

describe('configuration', () => {
  it.each([
    [{ extend: 'strict' }, /unknown key "extend"/, 'Did you mean "extends"?'],
    [{ extends: 'strikt' }, /no rule set/, 'Did you mean "strict"?'],
    [{ rules: { 'loop-seem': 'off' } }, /unknown rule "loop-seem"/, 'Did you mean "loop-seam"?'],
    [{ rules: { jitter: 'warn' } }, /rule jitter/, 'The nearest is "warning"'],
    [{ rules: { floating: { maxgap: 1 } } }, /unknown key "maxgap"/, 'Did you mean "maxGap"?'],
    [{ overrides: [{ clips: 'a', flor: 1 }] }, /"flor" at overrides.0/, 'Did you mean "floor"?'],
    [{ overrides: [{ clips: 'a', mesh: 'b.glb' }] }, /whole files/, 'without "clips"'],
    [{ rigMap: 'mixamoo' }, /no rig map/, 'Did you mean "mixamo"?'],
    [{ budgets: { hero: {} }, budget: 'heros' }, /no budget tier/, 'Did you mean "hero"?'],
    [{ version: 2 }, /version/, 'newer motionqc'],
    [{ extends: './motionqc.config.json' }, /extends itself/, 'cycle'],
    ['{\n"rules": {,}\n}', /line 2/, 'Correct that line'],
  ])('refuses %j', async (content, message, hint) => {
    await expect(load(content)).rejects.toMatchObject({
      code: 'CONFIG_INVALID',
      message: expect.stringMatching(message),
      hint: expect.stringContaining(hint),
    });
  });

  it('reads a BOM, CRLF, comments and trailing commas', async () => {
    expect(mergeLayers((await load('\ufeff{\r\n// ours\r\n"floor": 2, /* m */\r\n}\r\n')).layers).floor).toBe(2);
  });

  it('lays overrides over a base, by file and clip glob, later ones winning', async () => {
    const folder = scratch({ 'base.json': { extends: 'strict', rules: { floating: { maxGap: 1 } } } });
    const overrides = [
      { files: 'npc/**', rules: { floating: 'warning' } },
      { files: 'npc\\bird.*', clips: ['Rig|Fly*', 'Attack(1h)'], rules: { floating: 'off' } },
    ];
    const config = await loadConfig(nodePlatform, {
      config: folder.write('motionqc.config.json', { extends: './base.json', overrides }),
    });
    const setting = (file, clip) => mergeLayers(layersFor(config, folder.path(file)), [clip]).rules.floating;
    expect(setting('hero.glb', 'Rig|Fly')).toEqual({ severity: 'error', maxGap: 1 });
    expect(['Rig|Walk', 'rig|fly_fast', 'Attack(1h)'].map((clip) => setting('npc/Bird.GLB', clip).severity)).toEqual([
      'warning',
      'off',
      'off',
    ]);
  });

  it('keeps an override for all clips but some away from the rules about the file', async () => {
    const { layers } = await load({ overrides: [{ clips: '!Hero*', builtInRules: 'off' }] });
    const severityFor = (names) => mergeLayers(layers, names).rules['gltf-validator'].severity;
    expect([['Walk'], ['HeroWalk'], []].map(severityFor)).toEqual(['off', 'auto', 'auto']);
  });

  it('holds a file to its last budget tier alone, and to limits that are set on the rule', async () => {
    const { layers } = await load({
      budgets: { crowd: { triangles: 4000, textureSize: 256 }, hero: { triangles: 50_000 } },
      budget: 'crowd',
      rules: { budget: { bytes: 1e6 } },
      overrides: [{ budget: 'hero' }],
    });
    expect(mergeLayers(layers).rules.budget).toEqual({ severity: 'auto', triangles: 50_000, bytes: 1e6 });
  });

  it('declares loops and the floor', async () => {
    const [cut] = (
      await judge(createCharacter([{ act: 'Walk', name: 'Thing', defect: 'cutShort', amount: 0.3 }]), { loops: 'Th*' })
    ).clips;
    expect(findingOf(cut, 'loop-seam').severity).toBe('error');
    expect(
      (await judge(createCharacter([{ act: 'Walk', defect: 'sunk', amount: 0.2 }]), { floor: -0.35 })).clips[0]
        .findings,
    ).toEqual([]);
  });

  it('blocks under strict what recommended only warns of', async () => {
    const verdict = async (set) =>
      (await judge(createCharacter([{ act: 'Walk', defect: 'negatedKeys' }]), { extends: set })).verdict;
    expect([await verdict('recommended'), await verdict('strict'), await verdict('mocap')]).toEqual([
      'pass',
      'fail',
      'pass',
    ]);
  });

  it('has an editor schema that takes the rule sets and catches a misspelt option', () => {
    const read = (path) => JSON.parse(readFileSync(packagePath(path), 'utf8'));
    const valid = new Ajv({ strict: false }).compile(read('schemas/config.schema.json'));
    expect(
      ['qc-rules/mocap.json', 'qc-rules/strict.json', 'templates/motionqc.config.json'].map((path) =>
        valid(read(path)),
      ),
    ).toEqual([true, true, true]);
    expect(valid({ rules: { floating: { maxgap: 1 } } })).toBe(false);
  });
});

describe('a plugin', () => {
  const plugin = (body) => `import { defineRule } from ${JSON.stringify(packagePath('dist/index.js'))};
    export default defineRule({ id: 'low-hand', summary: 'A hand is low.', defaults: { least: 0.1 }, check({ clip, options }) { ${body} } });`;
  const lowHand = plugin(`const joint = clip.jointFor('leftHand');
    const [, value] = clip.position(joint, 3);
    return value < options.least ? [{ severity: 'error', frame: 3, joint, value, message: 'too low', hint: 'Raise it.' }] : [];`);

  it('adds a rule with options of its own', async () => {
    const folder = scratch({
      'rule.mjs': lowHand,
      'hero.glb': await hero('Idle'),
      'motionqc.config.json': { plugins: ['./rule.mjs'], rules: { 'low-hand': { least: 1.5 } } },
    });
    expect((await folder.run(['check', '.', ...QUICK])).code).toBe(1);
    expect(folder.json().files[0].clips[0].findings).toMatchObject([
      { rule: 'low-hand', frame: 3, time: 0.1, joint: 'hand_l', value: expect.closeTo(0.86, 1) },
    ]);
    expect((await folder.run(['rules', 'low-hand'])).stdout).toContain('least = 1.5');
  });

  it('that throws, hangs or crashes its thread fails that file alone', async () => {
    const glb = await hero('Idle');
    const trap = plugin(
      `if (clip.path.includes('throws')) throw new Error('oops'); while (clip.path.includes('hangs')); if (clip.path.includes('exits')) queueMicrotask(() => { throw new Error('uncaught'); }); return [];`,
    );
    const folder = scratch({
      'rule.mjs': trap,
      'exits.glb': glb,
      'hangs.glb': glb,
      'sound.glb': glb,
      'throws.glb': glb,
      'motionqc.config.json': { plugins: ['./rule.mjs'] },
    });
    expect((await folder.run(['check', '.', '--timeout', '12', '--jobs', '2', ...QUICK])).code).toBe(1);
    expect(folder.json().files.map(({ error, verdict }) => error?.code ?? verdict)).toEqual([
      'WORKER_CRASHED',
      'TIMED_OUT',
      'pass',
      'RULE_FAILED',
    ]);
  });
});
