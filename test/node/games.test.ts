import { existsSync, rmSync } from 'node:fs';
import { XMLParser } from 'fast-xml-parser';
import { describe, expect, it } from 'vitest';
import { byState } from '../support/engines.js';
import { godotGame, sceneOf } from '../support/games.js';
import { execute, hero, QUICK, scratch } from '../support/helpers.js';
import { keyedHero, remade } from '../support/sets.js';

const HERO = await keyedHero('Idle', 'Wave');
const SUNK = await hero({ act: 'Walk', defect: 'sunk', amount: 0.2 });
const SOUND = { 'hero.glb': HERO, 'hero.tscn': sceneOf('hero.glb', ['Idle', 'Wave']) };
const POINTER = 'version https://git-lfs.github.com/spec/v1\noid sha256:abc\nsize 12\n';

const pathsOf = ({ report }) => report.files.map(({ path }) => path);
const imported = (animations) =>
  `[remap]\nimporter="scene"\n[params]\n_subresources=${JSON.stringify({ animations })}\n`;

describe('a state that was not played', () => {
  it('is unknown, as are its transitions, and every reporter counts it', async () => {
    const game = godotGame({
      'hero.glb': HERO,
      'hero.tscn': sceneOf('hero.glb', ['Idle', 'Wave']),
      'boss.blend': 'BLENDER',
      'boss.tscn': sceneOf('boss.blend', ['Idle', 'Roar', 'Die']),
    });
    const { code, stdout, report } = await game.check('--reporter', 'markdown,junit');
    const [boss, own] = report.sets;
    expect(code).toBe(0);
    expect(byState(boss, 'verdict')).toEqual({ Idle: 'unknown', Roar: 'unknown', Die: 'unknown' });
    expect(boss.transitions.map(({ verdict }) => verdict)).toEqual(Array(4).fill('unknown'));
    expect([...own.states, ...own.transitions].map(({ verdict }) => verdict)).toEqual(Array(4).fill('pass'));
    expect(report.summary).toMatchObject({ states: 5, judgedStates: 2 });
    for (const text of [stdout, game.read('motionqc-report/summary.md').toString()])
      expect(text).toContain('2 of 5 states judged');
    const junit = new XMLParser({ ignoreAttributes: false }).parse(game.read('motionqc-report/junit.xml'));
    const cases = junit.testsuites.testsuite.flatMap(({ testcase }) => testcase);
    expect(cases.filter(({ skipped }) => skipped?.['@_message'].includes('boss.blend'))).toHaveLength(7);
  });
});

describe('a project', () => {
  it('fails if the model that a state plays is deleted', async () => {
    const game = godotGame(SOUND);
    rmSync(game.path('hero.glb'));
    const { code, report } = await game.check();
    expect([code, report.sets[0].findings]).toMatchObject([1, [{ code: 'unreadable:hero.glb', severity: 'error' }]]);
  });

  it.each(['level.tscn', 'ABP_Hero.T3D'])('fails if %s is a Git LFS pointer', async (name) => {
    const { code, report } = await godotGame({ ...SOUND, [name]: POINTER }).check();
    expect(code).toBe(1);
    expect(report.files.filter(({ error }) => error)).toMatchObject([
      { path: name, error: { code: 'GIT_LFS_POINTER' } },
    ]);
  });

  it('is read in folders such as Library, unless an engine generates them there', async () => {
    const generated = {
      'unity/Assets/a.txt': '',
      'unity/Library/a.glb': HERO,
      'ue/a.uproject': '{}',
      'ue/Saved/a.glb': HERO,
    };
    const game = godotGame({ ...generated, 'Assets/a.txt': '', 'Library/a.glb': HERO, 'ue/Content/Saved/a.glb': HERO });
    expect(pathsOf(await game.check())).toEqual(['Library/a.glb', 'ue/Content/Saved/a.glb']);
  });

  it('tells apart clips whose names differ only in case', async () => {
    const game = godotGame({
      'hero.glb': await remade(HERO, { Hail: ['Wave'], hail: ['Wave'] }),
      'hero.glb.import': imported({ Hail: { 'settings/loop_mode': 1 }, hail: { 'settings/loop_mode': 0 } }),
    });
    const { report } = await game.check();
    expect(report.files[0].clips.map(({ inferences }) => inferences.kind.value)).toEqual(['loop', 'one-shot']);
  });

  it('keeps its report from Godot’s importer', async () => {
    const game = godotGame(SOUND);
    await game.check();
    expect(existsSync(game.path('motionqc-report/.gdignore'))).toBe(true);
  });

  it('obeys a baseline that was made without it, though it cuts the take', async () => {
    const slice = { 'slices/amount': 1, 'slice_1/name': 'Greet', 'slice_1/start_frame': 10, 'slice_1/end_frame': 50 };
    const popping = (frame) => hero({ act: 'Wave', defect: 'limbSpin', amount: 110, frame });
    const game = godotGame({ 'hero.glb': await popping(30), 'hero.glb.import': imported({ Wave: slice }) });
    await game.run(['check', '.', '--update-baseline', ...QUICK]);
    const { code, report } = await game.check();
    expect([code, report.staleBaseline, report.files[0].clips[0]]).toMatchObject([
      0,
      [],
      { name: 'Greet', cutFrom: { take: 'Wave', frame: 10 } },
    ]);
    expect(report.summary.baselined).toBeGreaterThan(0);
    game.write('hero.glb', await popping(40));
    expect((await game.check()).code).toBe(1);
  });

  it('is the config’s, unless a flag says otherwise', async () => {
    const game = godotGame({ ...SOUND, 'motionqc.config.json': { project: '.' } });
    const setsIn = async (...args) => (await game.run(['check', ...QUICK, ...args])) && game.json().sets.length;
    expect([await setsIn(), await setsIn('hero.glb'), await setsIn('.', '--no-project')]).toEqual([1, 1, 0]);
  });
});

describe('a model that nothing uses', () => {
  const VENDOR = { ...SOUND, 'vendor/sample.glb': SUNK };

  it('is summarised, and blocks only when it is asked for', async () => {
    const game = godotGame(VENDOR);
    const { code, stdout, report } = await game.check('.');
    expect([code, report.unused]).toEqual([0, ['vendor/sample.glb']]);
    expect(stdout).toMatch(/1 model that nothing in the project uses.*vendor\/sample.glb.*--unused/);
    for (const more of ['--unused', 'vendor']) expect((await game.check(more)).report.summary.failedFiles).toBe(1);
  });
});

describe('--changed in a project', () => {
  const changedBy = async (files, change) => {
    const game = godotGame(files);
    await game.commit();
    change(game);
    return game.check('--changed', 'HEAD');
  };
  const LEVEL = sceneOf('boss.glb', ['Walk']);

  it('checks no model for a light that is added to a scene', async () => {
    const light = '[node name="Light" type="OmniLight3D" parent="."]\n';
    const { code, report } = await changedBy({ ...SOUND, 'boss.glb': SUNK, 'level.tscn': LEVEL }, (game) =>
      game.write('hero.tscn', SOUND['hero.tscn'] + light),
    );
    expect([code, report.files, report.sets.map(({ name }) => name)]).toEqual([0, [], ['hero']]);
  });

  it('checks a model that a scene has begun to use', async () => {
    const run = await changedBy({ ...SOUND, 'boss.glb': SUNK }, (game) => game.write('level.tscn', LEVEL));
    expect([run.code, pathsOf(run)]).toEqual([1, ['boss.glb']]);
  });

  it('fails a state whose slice went with a deleted import file', async () => {
    const slice = { 'slices/amount': 1, 'slice_1/name': 'Greet', 'slice_1/start_frame': 2, 'slice_1/end_frame': 58 };
    const files = {
      ...SOUND,
      'hero.tscn': sceneOf('hero.glb', ['Idle', 'Greet']),
      'hero.glb.import': imported({ Wave: slice }),
    };
    const run = await changedBy(files, (game) => rmSync(game.path('hero.glb.import')));
    expect([run.code, pathsOf(run), run.report.sets[0].findings[0].code]).toEqual([1, ['hero.glb'], 'missing:Greet']);
  });
});

describe('init in a game', () => {
  const WORKFLOW = '.github/workflows/motionqc.yml';

  it('names the project, drafts no set, and prints a command that judges it', async () => {
    const game = scratch({ 'game/project.godot': '', 'game/hero.glb': HERO, 'game/hero.tscn': SOUND['hero.tscn'] });
    const { stdout } = await game.run(['init']);
    expect(game.json('motionqc.config.json')).toMatchObject({ project: 'game' });
    expect(game.json('motionqc.config.json')).not.toHaveProperty('stateSets');
    const command = stdout.split('\n').find((line) => line.endsWith(' check'));
    const checked = await execute('sh', ['-c', `${command} ${QUICK.join(' ')}`], game.path());
    expect([checked.code, game.json().sets.map(({ engine }) => engine)]).toEqual([0, ['godot']]);
  });

  it('gives a workflow the package to install, unless a package.json has it', async () => {
    const bare = scratch({ 'Assets/a.meta': '' });
    await bare.run(['init']);
    expect(bare.read(WORKFLOW).toString()).toMatch(/npm install .* \.\/\.github\/motionqc\.tgz\n(?!.*npm ci)/s);
    const { stdout } = await execute('tar', ['-tzf', '.github/motionqc.tgz'], bare.path());
    for (const name of ['package.json', 'action.yml', 'action/check.sh', 'dist/cli.js'])
      expect(stdout.split('\n')).toContain(`package/${name}`);
    // Neither the caches of this machine nor the name of its user.
    expect(stdout).not.toMatch(/\.cache|__pycache__/);
    const listing = await execute('tar', ['-tvzf', '.github/motionqc.tgz'], bare.path());
    expect(new Set(listing.stdout.match(/(?<=^\S+ )\S+/gm))).toEqual(new Set(['0/0']));

    const installed = scratch({ 'a.uproject': '{}', 'package.json': { devDependencies: { motionqc: 'file:m.tgz' } } });
    expect((await installed.run(['init'])).stdout).toContain('npx motionqc check\n');
    expect(installed.read(WORKFLOW).toString()).toContain('npm ci');
    expect(existsSync(installed.path('.github/motionqc.tgz'))).toBe(false);
  });

  it('passes the project as a flag where it finds a config without one', async () => {
    const game = godotGame({ 'motionqc.config.json': {} });
    expect((await game.run(['init'])).stdout).toContain('check --project .\n');
    expect(game.read(WORKFLOW).toString()).toContain('args: "--project=."');
  });
});
