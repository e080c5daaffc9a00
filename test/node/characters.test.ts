import { rmSync } from 'node:fs';
import { expect, it } from 'vitest';
import { bodyOnly, clipsOnly, deepSoled } from '../support/characters.js';
import { godotGame, sceneOf } from '../support/games.js';
import { QUICK } from '../support/helpers.js';

const [WALK, BODY, BOOTED] = await Promise.all([clipsOnly('Walk'), bodyOnly(), bodyOnly(deepSoled)]);
const CACHED = ['--no-sheets', '--no-html', '--jobs', '1'];

/** Left to itself, the gate would put the floor under the character's soles. */
const gameOf = (files) => godotGame({ ...files, 'motionqc.config.json': { floor: 0 } });
const walkIn = (folder) => folder.json().files.find(({ path }) => path === 'walk.glb');

it('a shard that lacks the character judges its clips as the whole run does', async () => {
  const folder = gameOf({ 'boots.glb': BOOTED, 'walk.glb': WALK });
  await folder.run(['check', 'walk.glb', 'boots.glb', ...QUICK]);
  const whole = walkIn(folder);
  await folder.run(['check', '.', '--shard', '2/2', ...QUICK]);
  expect([whole.verdict, folder.json().files]).toEqual(['fail', [whole]]);
});

it('a new export of the character reaches its clips through the cache, --changed and --against', async () => {
  const folder = gameOf({ 'hero.glb': BODY, 'walk.glb': WALK });
  await folder.commit();
  expect((await folder.run(['check', '.', ...CACHED])).code).toBe(0);
  folder.write('hero.glb', BOOTED);
  for (const flags of [[], ['--changed', 'HEAD'], ['--against', 'HEAD']]) {
    await folder.run(['check', '.', ...flags, ...CACHED]);
    expect(walkIn(folder).verdict).toBe('fail');
  }
});

it('--changed checks a clip whose guess a deleted character has made sure', async () => {
  const folder = gameOf({ 'boots.glb': BOOTED, 'hero.glb': BODY, 'walk.glb': WALK });
  await folder.commit();
  rmSync(folder.path('hero.glb'));
  await folder.run(['check', '.', '--changed', 'HEAD', ...QUICK]);
  expect(walkIn(folder).verdict).toBe('fail');
});

it('a project says which of two characters plays a clip, though only the clip is given', async () => {
  const library = '[node name="AnimationPlayer" parent="Hero"]\nlibraries = { "": ExtResource("2") }\n';
  const scene = sceneOf('boots.glb', ['Walk'], library).replace(
    '\n',
    '\n[ext_resource type="AnimationLibrary" path="res://walk.glb" id="2"]\n',
  );
  const game = gameOf({
    'a.glb': BODY,
    'boots.glb': BOOTED,
    'walk.glb': WALK,
    'hero.tscn': scene,
    'a.gd': 'load("a.glb")',
  });
  await game.check('walk.glb');
  expect(walkIn(game)).toMatchObject({
    verdict: 'fail',
    character: 'boots.glb',
    inferences: { mesh: { source: 'engine' } },
  });
});
