import { existsSync, renameSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { XMLParser } from 'fast-xml-parser';
import { describe, expect, it } from 'vitest';
import which from 'which';
import { createCharacter } from '../../fixtures/character.js';
import { writeGlb } from '../../src/core/formats/gltf/io.js';
import { reportSchema } from '../../src/core/gate/report.js';
import { packagePath } from '../../src/node/package.js';
import { sceneOf } from '../support/games.js';
import { asGltf, execute, hero, QUICK, scratch } from '../support/helpers.js';

const sunk = (amount) => ({ act: 'Walk', defect: 'sunk', amount });
const [sound, fewer, flawed, worse] = await Promise.all([
  hero('Idle', 'Walk', 'Wave'),
  hero('Idle', 'Walk'),
  hero('Idle', sunk(0.1)),
  hero('Idle', sunk(0.2)),
]);

const gitIn =
  (folder) =>
  async (...args) => {
    const settings = [
      'user.name=test',
      'user.email=test@example.invalid',
      'commit.gpgsign=false',
      'protocol.file.allow=always',
    ];
    const { code, stdout, stderr } = await execute('git', [...settings.flatMap((own) => ['-c', own]), ...args], folder);
    expect(code, stderr).toBe(0);
    return stdout.trim();
  };

/** A repository with these files on main, and a branch that has just left it. */
async function repository(files, prepare = async (_git) => {}) {
  const folder = scratch({ '.gitignore': 'motionqc-report\n.motionqc-cache\nshard-*\n', ...files });
  const git = gitIn(folder.path());
  const commit = async () => {
    await git('add', '-A');
    await git('commit', '-m', 'change');
  };
  await git('init', '-b', 'main');
  await prepare(git);
  await commit();
  await git('checkout', '-b', 'work');
  const check = async (...args) => {
    const run = await folder.run(['check', '--against', 'main', '--jobs', '1', ...QUICK, ...args]);
    return { ...run, report: run.code < 2 ? folder.json() : undefined };
  };
  return { ...folder, git, commit, check };
}

const outline = ({ files }) => files.map(({ path, status, verdict }) => `${path} ${status} ${verdict}`);

describe('--against a revision', () => {
  it('judges what the branch changed since it left, and nothing else', async () => {
    const names = ['same.glb', 'mended.glb', 'worse.glb', 'old/moved.glb', 'on-main.glb'];
    const repo = await repository({
      ...Object.fromEntries(names.map((name) => [name, flawed])),
      'gone/npc.glb': await hero('Jump'),
    });
    await repo.git('checkout', 'main');
    repo.write('on-main.glb', sound);
    await repo.commit();
    await repo.git('checkout', 'work');
    repo.write('mended.glb', fewer);
    repo.write('worse.glb', worse);
    repo.write('-new $(x) é.glb', worse);
    renameSync(repo.path('old'), repo.path('new'));
    rmSync(repo.path('gone'), { recursive: true });

    const { code, report } = await repo.check('.');
    expect([code, ...outline(report)]).toEqual([
      1,
      '-new $(x) é.glb added fail',
      'gone/npc.glb deleted fail',
      'mended.glb modified pass',
      'new/moved.glb moved pass',
      'worse.glb modified fail',
    ]);
    expect(reportSchema.parse(report).against).toEqual({
      base: 'main',
      commit: await repo.git('rev-parse', 'work'),
      unchanged: 2,
    });
    expect(report.summary).toMatchObject({ existing: 1, mended: 1 });
    // An input that was deleted whole is no mistake.
    expect(outline((await repo.check('gone')).report)).toEqual(['gone/npc.glb deleted fail']);
  });

  it('reads the base with its own buffer and its own lent mesh, under today’s config', async () => {
    const { json, bin } = asGltf(flawed);
    const repo = await repository({
      'split.gltf': { ...json, buffers: [{ ...json.buffers[0], uri: 'data/split.bin' }] },
      'data/split.bin': bin,
      'body.glb': await hero(),
      'walk.glb': await writeGlb(createCharacter(['Walk'], { mesh: false })),
    });
    repo.write('data/split.bin', asGltf(worse).bin);
    repo.write('motionqc.config.json', { overrides: [{ files: 'walk.glb', skeleton: 'body.glb' }] });
    const body = asGltf(await hero()).json;
    body.nodes.find(({ name }) => name === 'calf_l').name = 'shin_l';
    repo.write('body.glb', JSON.stringify(body));
    const { files } = (await repo.check('.')).report;
    expect(files[1].clips[1].findings).toContainEqual(
      expect.objectContaining({ rule: 'ground-penetration', status: 'worse' }),
    );
    expect(files[2]).toMatchObject({
      path: 'walk.glb',
      findings: [{ rule: 'skeleton-match', status: 'new', severity: 'error' }],
    });
  });

  it('lends a changed file of clips the character that it finds, and judges no other', async () => {
    const bare = (recipe) => writeGlb(createCharacter([recipe], { mesh: false }));
    const repo = await repository({
      'body.glb': await hero(),
      'idle.glb': await bare('Idle'),
      'walk.glb': await bare('Walk'),
    });
    repo.write('walk.glb', await bare(sunk(0.1)));
    const { files } = (await repo.check('.')).report;
    expect(files.find(({ path }) => path === 'walk.glb')).toMatchObject({ character: 'body.glb', verdict: 'fail' });
    expect(files.map(({ path }) => path)).not.toContain('idle.glb');
  });

  it('refuses what names no revision, keeps a dash as data, and tells of a shallow clone', async () => {
    const repo = await repository({ 'a.glb': sound });
    const failure = async (folder, ref) =>
      execute(process.execPath, [packagePath('dist/cli.js'), 'check', '.', `--against=${ref}`, ...QUICK], folder);
    expect(await failure(repo.path(), '--output=written')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('no such revision'),
    });
    expect(existsSync(repo.path('written'))).toBe(false);
    repo.write('a.glb', fewer);
    await repo.commit();
    const clone = scratch();
    await gitIn(clone.path())('clone', '--depth', '1', '--no-single-branch', `file://${repo.path()}`, '.');
    expect(await failure(clone.path(), 'origin/main')).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/shallow.*fetch-depth: 0/s),
    });
  });

  it.skipIf(!which.sync('git-lfs', { nothrow: true }))(
    'has Git LFS fetch the base, and judges in full if it cannot',
    async () => {
      const files = { 'a.glb': flawed, '.gitattributes': '*.glb filter=lfs diff=lfs merge=lfs -text\n' };
      const repo = await repository(files, (git) => git('lfs', 'install', '--local'));
      repo.write('a.glb', await hero('Idle', sunk(0.1), 'Wave'));
      await repo.commit();
      const clone = scratch();
      const git = gitIn(clone.path());
      await git('clone', '--no-checkout', `file://${repo.path()}`, '.');
      await git('lfs', 'install', '--local', '--skip-smudge');
      await git('checkout', 'work');
      await git('lfs', 'pull');
      const check = () => clone.run(['check', '.', '--against', 'origin/main', ...QUICK]);
      renameSync(repo.path('.git/lfs'), repo.path('.git/away'));
      expect(await check()).toMatchObject({ code: 1, stdout: expect.stringMatching(/judged in full.*git lfs fetch/) });
      rmSync(repo.path('.git/lfs'), { recursive: true, force: true });
      renameSync(repo.path('.git/away'), repo.path('.git/lfs'));
      expect((await check()).code).toBe(0);
    },
  );

  it('looks into a submodule', async () => {
    const art = await repository({ 'a.glb': sound, 'b.glb': flawed });
    const game = await repository({}, (git) => git('submodule', 'add', art.path(), 'art'));
    game.write('art/a.glb', fewer);
    expect(outline((await game.check('.')).report)).toEqual(['art/a.glb modified fail']);
  });

  it('gives in shards, and from the cache, what one run does; an acceptance is not hidden by the cache', async () => {
    const repo = await repository({ 'a.glb': sound, 'b.glb': flawed, 'c.glb': await hero('Jump') });
    repo.write('a.glb', fewer);
    repo.write('b.glb', worse);
    rmSync(repo.path('c.glb'));
    const run = (...args) => repo.run(['check', '.', '--against', 'main', '--no-sheets', '--no-html', ...args]);
    await run();
    const whole = repo.json();
    for (const index of [1, 2]) await run('--shard', `${index}/2`, '--out', `shard-${index}`);
    await repo.run(['merge', 'shard-1', 'shard-2', '--no-html']);
    expect(repo.json()).toEqual(whole);

    repo.write('motionqc.config.json', {
      accepted: whole.files.flatMap(({ findings }) => findings.flatMap(({ accept }) => accept ?? [])),
    });
    await run();
    expect(outline(repo.json())).toEqual(['a.glb modified pass', 'b.glb modified fail', 'c.glb deleted pass']);
  });

  it('writes a baseline that holds existing faults as they are, and no loss', async () => {
    const repo = await repository({ 'a.glb': await hero('Idle', sunk(0.1), 'Wave') });
    repo.write('a.glb', flawed);
    expect((await repo.check('.', '--update-baseline')).code).toBe(1);
    expect(repo.json('motionqc.baseline.json').findings).toMatchObject([
      { rule: 'ground-penetration', severity: 'error' },
    ]);
    expect((await repo.check('.')).report.staleBaseline).toEqual([]);
    expect((await repo.run(['check', '.', ...QUICK])).code).toBe(0);
  });

  it('keeps the history of a config’s state set whose file moved, and gives none to one of new files', async () => {
    const repo = await repository({ 'old/hero.glb': sound });
    renameSync(repo.path('old'), repo.path('new'));
    repo.write('orc.glb', await hero('Jump'));
    const setOf = (files, clip) => ({ files, states: { sound: { clip }, broken: { clip: 'Swim' } } });
    repo.write('motionqc.config.json', {
      stateSets: { hero: setOf('new/hero.glb', 'Idle'), orc: setOf('orc.glb', 'Jump') },
    });
    expect((await repo.check('.')).report.sets.map(({ name, verdict }) => `${name} ${verdict}`)).toEqual([
      'hero pass',
      'orc fail',
    ]);
  });

  it('with --project, blocks a state that the change broke, and not one that was broken', async () => {
    const scene = (...clips) => sceneOf('hero.glb', clips);
    const repo = await repository({
      'project.godot': '',
      'hero.glb': sound,
      'main.tscn': scene('Idle', 'Walk', 'Run'),
    });
    const errorsIn = ({ sets: [{ findings }] }) =>
      findings
        .filter(({ severity, waived }) => (waived?.from ?? severity) === 'error')
        .map(({ state, status }) => `${state} ${status}`);
    repo.write('main.tscn', scene('Idle', 'Walk', 'Run', 'Swim'));
    expect(errorsIn((await repo.check('--project', '.')).report).sort()).toEqual(['Run existing', 'Swim new']);
    repo.write('main.tscn', scene('Idle', 'Walk', 'Run'));
    repo.write('hero.glb', fewer);
    expect(await repo.check('--project', '.')).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('nothing in the game’s project names it'),
    });
  });
});

describe('--against a folder', () => {
  it('judges the change, sees a buffer of the base change under the cache, and refuses two inputs', async () => {
    const { json, bin } = asGltf(flawed);
    const split = { ...json, buffers: [{ ...json.buffers[0], uri: 'a.bin' }] };
    const folder = scratch({
      'old/a.gltf': split,
      'old/a.bin': bin,
      'old/same.glb': flawed,
      'old/deep/gone.glb': sound,
      'new/a.gltf': split,
      'new/a.bin': asGltf(worse).bin,
      'new/same.glb': flawed,
    });
    const run = async () => {
      await folder.run(['check', 'new', '--against', 'old', '--no-sheets', '--no-html']);
      return outline(folder.json());
    };
    expect(await run()).toEqual(['new/a.gltf modified fail', 'new/deep/gone.glb deleted fail']);
    folder.write('old/a.bin', asGltf(await hero('Idle', sunk(0.21))).bin);
    expect((await run())[0]).toBe('new/a.gltf modified pass');
    expect(await folder.run(['check', 'new/a.gltf', 'new/same.glb', '--against', 'old'])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('one input folder'),
    });
  });
});

describe('what a reviewer gets', () => {
  const NAME = '<img src=x> [a](http://b) @all\n::error::x ![Before and after](./sheets/../../secret)';

  it('the comment leads with what broke, and every reporter has the status and keeps a name as text', async () => {
    const folder = scratch({
      'old/a.glb': await hero('Idle', sunk(0.1), { act: 'Wave', name: NAME }),
      'new/a.glb': await hero({ act: 'Idle', defect: 'sunk', amount: 0.004 }, sunk(0.1)),
    });
    const { stdout } = await folder.run([
      'check',
      'new',
      '--against',
      'old',
      '--reporter',
      'markdown,junit,sarif,github',
      ...QUICK,
    ]);
    const read = (name) => folder.read(`motionqc-report/${name}`).toString();
    expect(read('summary.md')).toMatch(
      /### What broke.*1 clip is gone.*`\{ "accepted": \["a.glb clip-lost \w+"\] \}`.*### What changed.*Idle.*<details>.*Walk/s,
    );
    expect(read('summary.md')).not.toMatch(/<img|\[a\]|@all|!\[/);
    expect(stdout.match(/^::.*?::/gm)).toEqual(['::error file=new/a.glb,title=motionqc regression (new)::']);
    const { results } = JSON.parse(read('report.sarif')).runs[0];
    expect(results.map(({ level, baselineState }) => `${level} ${baselineState}`)).toEqual([
      'error new',
      'note unchanged',
    ]);
    const { testcase } = new XMLParser().parse(read('junit.xml')).testsuites.testsuite;
    expect([testcase[0].failure, testcase[2]['system-out']]).toEqual([
      expect.stringMatching(/^\[new\] /),
      expect.stringMatching(/^\[existing\] /),
    ]);
  });

  it.skipIf(process.platform === 'win32')(
    'the action judges against the base branch, and shows its pictures if it may',
    async () => {
      const repo = await repository({ 'a.glb': sound });
      await repo.git('update-ref', 'refs/remotes/origin/main', 'main');
      repo.write('a.glb', fewer);
      const temp = scratch();
      const env = {
        RUNNER_TEMP: temp.path(),
        GITHUB_ACTION_PATH: packagePath(),
        GITHUB_OUTPUT: temp.path('output'),
        GITHUB_BASE_REF: 'main',
        GITHUB_SERVER_URL: 'https://ci.invalid',
        GITHUB_REPOSITORY: 'o/r',
        ...{ AGAINST: 'auto', PATHS: '.', CHANGED: '', BASELINE: 'motionqc.baseline.json', ARGS: '', NAME: 'qc' },
      };
      await execute('bash', [packagePath('action/check.sh')], repo.path(), env);
      expect(temp.read('output').toString()).toBe('verdict=fail\n');

      const sent = {};
      const note = (name) => async (input) => {
        sent[name] = input;
        return { data: { sha: name } };
      };
      const git = Object.fromEntries(
        ['createBlob', 'createTree', 'createCommit', 'createRef'].map((name) => [name, note(name)]),
      );
      const github = {
        paginate: () => [],
        rest: { issues: { createComment: note('comment') }, git: { ...git, updateRef: () => Promise.reject() } },
      };
      const comment = createRequire(import.meta.url)(packagePath('action/comment.cjs'));
      const call = (PICTURES) =>
        comment({ github, context: { repo: {}, issue: { number: 7 } }, env: { ...env, PICTURES } });
      await call('false');
      expect([Object.keys(sent), sent.comment.body]).toEqual([['comment'], expect.not.stringContaining('![')]);
      await call('true');
      expect(sent.comment.body).toContain(
        '![Before and after](https://ci.invalid/o/r/raw/createCommit/sheets/a/changes/Wave.png)',
      );
      expect(sent.createBlob.content).toBe(temp.read('motionqc-report/sheets/a/changes/Wave.png').toString('base64'));
      expect(sent.createRef.ref).toBe('refs/motionqc/7-qc');
    },
  );
});
