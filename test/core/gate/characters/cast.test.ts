import { describe, expect, it } from 'vitest';
import { SKIN_DEFECTS } from '../../../../fixtures/skin-defects.js';
import { findingsOf } from '../../../../src/core/gate/verdict.js';
import { checkBytes } from '../../../../src/core/index.js';
import { bodyOnly, clipsOnly, deepSoled, faultyBody } from '../../../support/characters.js';

const [WALK, IDLE, BODY, BOOTED] = await Promise.all([
  clipsOnly('Walk'),
  clipsOnly('Idle'),
  bodyOnly(),
  bodyOnly(deepSoled),
]);

async function check(files, options = {}) {
  const report = await checkBytes(
    Object.entries(files).map(([name, bytes]) => ({ name, bytes })),
    { ...options, config: { floor: 0, ...options.config } },
  );
  return { ...report, file: (path) => report.files.find((file) => file.path === path) };
}

const rulesAt = (file, wanted) => findingsOf(file).flatMap(({ rule, severity }) => (severity === wanted ? rule : []));

describe('a file of clips beside its character', () => {
  it('names it, and is judged for skin and skeleton', async () => {
    const { verdict, file } = await check({ 'walk.glb': WALK, 'hero.glb': BODY });
    const { character, inferences, skipped, clips } = file('walk.glb');
    expect([verdict, character, inferences.mesh.confidence]).toEqual(['pass', 'hero.glb', 0.95]);
    expect([...skipped, ...clips[0].skipped].filter(({ rule }) => /skin-tear|skeleton-match/.test(rule))).toEqual([]);
    expect(file('hero.glb').character).toBeUndefined();
  });

  it('fails for what only the mesh shows', async () => {
    const { file } = await check({ 'walk.glb': WALK, 'boots.glb': BOOTED });
    expect(rulesAt(file('walk.glb'), 'error')).toEqual(['ground-penetration']);
  });

  it('only warns of it where several fit alike, whatever severity the config sets, until one is chosen', async () => {
    const files = { 'walk.glb': WALK, 'boots.glb': BOOTED, 'hero.glb': BODY };
    const { verdict, notices, file } = await check(files, { config: { rules: { 'ground-penetration': 'error' } } });
    expect([verdict, rulesAt(file('walk.glb'), 'warning')]).toEqual(['pass', ['ground-penetration']]);
    expect(notices).toMatchObject([
      { code: 'CHARACTER_UNSURE', message: expect.stringMatching(/boots.glb, hero.glb.*"mesh"/) },
    ]);
    const chosen = await check(files, { mesh: 'boots.glb' });
    expect([chosen.verdict, chosen.notices, chosen.file('walk.glb').character]).toEqual(['fail', [], 'boots.glb']);
  });

  it('still fails, on a guess, for what its skeleton shows', async () => {
    const popping = await clipsOnly({ act: 'Walk', defect: 'limbSpin', amount: 110 });
    const { file } = await check({ 'walk.glb': popping, 'a.glb': BODY, 'b.glb': BODY });
    expect(rulesAt(file('walk.glb'), 'error')).toContain('pose-pop');
  });

  it('only warns of a joint that the character names otherwise', async () => {
    const names = (model) => model.rig.names.map((name) => name.replace('hand_l', 'paw_l'));
    const renamed = await bodyOnly((model) => ({ ...model, rig: { ...model.rig, names: names(model) } }));
    const { verdict, file } = await check({ 'walk.glb': WALK, 'hero.glb': renamed });
    expect([verdict, rulesAt(file('walk.glb'), 'warning')]).toEqual(['pass', ['skeleton-match']]);
    const tied = await check({ 'walk.glb': WALK, 'a.glb': renamed, 'b.glb': renamed });
    expect(rulesAt(tied.file('walk.glb'), 'warning')).toEqual([]);
  });
});

it.each([
  ['leftBehind', 0.5, {}],
  ['strayWeight', 0.8, {}],
  ['bindsShifted', 1, { mesh: 'hero.glb' }],
])('a fault of the skin, %s, is reported once, on the character', async (defect, amount, options) => {
  const files = { 'walk.glb': WALK, 'stroll.glb': WALK, 'idle.glb': IDLE };
  const { files: all } = await check({ ...files, 'hero.glb': await faultyBody(SKIN_DEFECTS[defect], amount) }, options);
  expect(all.flatMap((file) => rulesAt(file, 'error').map((rule) => [file.path, rule]))).toEqual([
    ['hero.glb', 'skin-tear'],
  ]);
});
