import { existsSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { globSync } from 'tinyglobby';
import { expect, it } from 'vitest';
import { rawTake, withFingers } from '../fixtures/capture.js';
import { createCharacter } from '../fixtures/character.js';
import { writeGlb } from '../src/core/formats/gltf/io.js';
import { packagePath } from '../src/node/package.js';
import { execute, hero, scratch } from './support/helpers.js';

it('the manual’s rule passes the manual’s test', async () => {
  const examples = readFileSync(packagePath('docs/api.md'), 'utf8').match(/(?<=```js\n).*?(?=```)/gs);
  const folder = scratch({
    'too-long.mjs': examples.find((code) => code.includes('defineRule(')),
    'test.mjs': examples.find((code) => code.includes('testRule(')),
    'wave.glb': await hero('Wave'),
    'walk.glb': await hero('Walk'),
  });
  mkdirSync(folder.path('node_modules'));
  symlinkSync(packagePath(), folder.path('node_modules/motionqc'), 'junction');
  expect(await execute(process.execPath, ['--test-reporter=tap', 'test.mjs'], folder.path())).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('# pass 3'),
  });
});

/**
 * Follows a walk-through. Each command of its `console` blocks is run, and must print the lines under it. A `json` block is
 * the config, or with tiers the recipe. `onHeading` does what a section's prose asks of the reader.
 */
async function follow(page, folder, onHeading = (_) => {}) {
  const steps = readFileSync(packagePath('docs', page), 'utf8').matchAll(
    /^## (.*)|```json\n([^`]*)|^\$ (.*)\n([^$`]*)/gm,
  );
  let commands = 0;
  for (const [, heading, config, command, shown] of steps) {
    if (heading) await onHeading(heading);
    if (config) folder.write(`motionqc.${config.includes('"tiers"') ? 'recipe' : 'config'}.json`, config);
    if (!command) continue;
    const words = command.replace(/^npx /, '').match(/"[^"]*"|\S+/g);
    const [program, ...args] = words.map((word) => word.replaceAll('"', ''));
    const { code, stdout } = await (program === 'git' ? git(folder, ...args) : folder.run(args));
    for (const line of shown.split('\n')) expect(stdout, command).toContain(line);
    expect(code, command).toBe(/^FAIL/m.test(shown) || args[0] === 'diff' ? 1 : 0);
    commands++;
  }
  return commands;
}

const git = (folder, ...args) =>
  execute('git', ['-c', 'user.name=a', '-c', 'user.email=a@example.com', ...args], folder.path());

it('a game’s pull requests are gated as the walk-through says', async () => {
  const folder = scratch({
    'project.godot': 'config_version=5\n',
    'art/hero.glb': await hero('Idle', 'Walk', 'Wave'),
    'player.tscn': `[gd_scene format=3]
[ext_resource type="PackedScene" path="res://art/hero.glb" id="1"]
[node name="Player" type="CharacterBody3D"]
[node name="Hero" parent="." instance=ExtResource("1")]
`,
    'player.gd': 'extends Node\nfunc greet():\n\t$Hero/AnimationPlayer.play("Wave")\n',
  });
  await git(folder, 'init', '--initial-branch', 'main');
  const exportAgain = async (heading) =>
    heading.startsWith('2.') && folder.write('art/hero.glb', await hero('Idle', 'Walk'));
  expect(await follow('pull-requests.md', folder, exportAgain)).toBe(6);
});

it('a first failure is read, declared, fixed and accepted as the walk-through says', async () => {
  const clips = [
    'Wave',
    { act: 'Walk', defect: 'cutShort', amount: 0.3 },
    { act: 'Idle', name: 'Haunt', defect: 'hovering', amount: 0.25 },
  ];
  expect(await follow('first-failure.md', scratch({ 'hero.glb': await hero(...clips) }))).toBe(5);
});

it('a raw take becomes a game clip as the walk-through says', async () => {
  const folder = scratch({ 'take.bvh': rawTake(), 'hero.glb': await writeGlb(withFingers(createCharacter([]))) });
  expect(await follow('mocap.md', folder)).toBe(3);
});

it('every link in the manual leads to a file and a heading that are there', () => {
  const read = (path) => readFileSync(path, 'utf8');
  const anchorOf = (heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .trim()
      .replaceAll(' ', '-');
  const pages = globSync(['README.md', 'CHANGELOG.md', 'docs/*.md'], { cwd: packagePath(), absolute: true });
  const broken = pages.flatMap((page) =>
    [...read(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].flatMap(([link, file, anchor]) => {
      const path = file ? resolve(dirname(page), file) : page;
      const isThere =
        existsSync(path) &&
        (!anchor ||
          read(path)
            .match(/^#+ .*/gm)
            .map(anchorOf)
            .includes(anchor));
      return isThere ? [] : `${page}: ${link}`;
    }),
  );
  expect(pages.length).toBeGreaterThan(20);
  expect(broken).toEqual([]);
});
