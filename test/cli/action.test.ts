import { readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { describe, expect, it } from 'vitest';
import which from 'which';
import { parse } from 'yaml';
import { packagePath } from '../../src/node/package.js';
import { execute, hero, scratch } from '../support/helpers.js';

describe('adopting the gate', () => {
  it('init writes a config that loads, and leaves existing files alone', async () => {
    const folder = scratch({ '.github/workflows/motionqc.yml': 'ours' });
    await folder.run(['init']);
    expect([folder.read('.github/workflows/motionqc.yml').toString(), (await folder.run(['rules'])).code]).toEqual([
      'ours',
      0,
    ]);
    expect(folder.json('motionqc.config.json').extends).toBe('recommended');
  });

  it('init in a subfolder writes the workflow at the top of the repository, with paths from there', async () => {
    const folder = scratch({ '.git/HEAD': '', 'my #game/package.json': {}, 'package.json': {}, 'other/x': '' });
    const init = (where) => execute(process.execPath, [packagePath('dist/cli.js'), 'init'], folder.path(where));
    const stepsOf = (name) => parse(folder.read(`.github/workflows/${name}`).toString()).jobs.motionqc.steps.slice(2);
    for (const where of ['my #game', 'other', 'my #game', 'other']) await init(where);
    expect(readdirSync(folder.path('.github/workflows')).sort()).toEqual(['motionqc-other.yml', 'motionqc.yml']);
    expect(stepsOf('motionqc.yml')).toMatchObject([
      { run: 'npm ci', 'working-directory': 'my #game' },
      {
        uses: './my #game/node_modules/motionqc',
        with: { paths: 'my #game', baseline: 'my #game/motionqc.baseline.json' },
      },
    ]);
    expect(stepsOf('motionqc-other.yml')).toMatchObject([
      { run: 'npm ci' },
      { uses: './node_modules/motionqc', with: { paths: 'other', name: 'motionqc-other-report' } },
    ]);
    expect(folder.json('other/motionqc.config.json').$schema).toBe(
      '../node_modules/motionqc/schemas/config.schema.json',
    );
  });

  it('init does not hide the config of a folder above', async () => {
    const folder = scratch({ '.git/HEAD': '', 'motionqc.config.json': {}, 'game/x': '' });
    const { stdout } = await execute(process.execPath, [packagePath('dist/cli.js'), 'init'], folder.path('game'));
    expect(stdout).toContain('kept     ../motionqc.config.json');
    expect(readdirSync(folder.path('game'))).not.toContain('motionqc.config.json');
  });

  it.skipIf(!which.sync('actionlint', { nothrow: true }))(
    'actionlint accepts the workflow, the action and its steps',
    async () => {
      const action = readFileSync(packagePath('action.yml'), 'utf8');
      // actionlint reads only an action's inputs, so its steps are also put to it as a reusable workflow.
      const inputs = [...action.slice(0, action.indexOf('outputs:')).matchAll(/^ {2}(\w+):$/gm)]
        .map(([, name]) => `      ${name}: { type: string }\n`)
        .join('');
      const steps = `on:\n  workflow_call:\n    inputs:\n${inputs}jobs:\n  action:\n    runs-on: ubuntu-latest\n    steps:\n${action.split('  steps:\n')[1]}`;
      const folder = scratch({
        '.git/HEAD': '',
        'node_modules/motionqc/action.yml': action,
        '.github/workflows/steps.yml': steps,
      });
      await folder.run(['init']);
      expect(await execute('actionlint', [], folder.path())).toMatchObject({ code: 0, stdout: '' });
    },
  );

  it.skipIf(process.platform === 'win32')('the action runs the gate and keeps one comment up to date', async () => {
    const folder = scratch({ 'my clips/$(id).glb': await hero({ act: 'Walk', defect: 'sunk', amount: 0.1 }) });
    const env = {
      RUNNER_TEMP: folder.path('temp'),
      GITHUB_ACTION_PATH: packagePath(),
      GITHUB_OUTPUT: folder.path('output'),
      PATHS: 'my clips',
      CHANGED: '',
      BASELINE: 'none.json',
      ARGS: '--no-sheets',
      NAME: 'qc',
      ARTIFACT_URL: 'https://ci.invalid/1',
    };
    await execute('bash', [packagePath('action/check.sh')], folder.path(), env);
    expect(folder.read('output').toString()).toBe('verdict=fail\n');

    const comments = [{ id: 1, body: '> <!-- motionqc qc -->' }];
    const issues = {
      createComment: ({ body }) => comments.push({ id: 2, body }),
      updateComment: ({ comment_id, body }) =>
        Object.assign(
          comments.find(({ id }) => id === comment_id),
          { body },
        ),
    };
    const comment = createRequire(import.meta.url)(packagePath('action/comment.cjs'));
    const call = (more) =>
      comment({
        github: { paginate: () => comments, rest: { issues } },
        context: { repo: {}, issue: { number: 1 } },
        env: { ...env, ...more },
      });
    await call();
    await call({ ARTIFACT_URL: 'https://ci.invalid/2' });
    expect(comments.map(({ body }) => body)).toEqual([
      '> <!-- motionqc qc -->',
      expect.stringMatching(/motionqc: fail.*ci\.invalid\/2/s),
    ]);

    await execute('bash', [packagePath('action/check.sh')], folder.path(), { ...env, PATHS: 'gone' });
    expect(folder.read('output').toString()).toBe('verdict=fail\nverdict=error\n');
    await call({ VERDICT: 'error', ARTIFACT_URL: '' });
    expect(comments).toHaveLength(2);
    expect(comments[1].body).toMatch(/^<!-- motionqc qc -->\n## \S+ motionqc: error/);
    // No step that comments may wait for a verdict.
    const { steps } = parse(readFileSync(packagePath('action.yml'), 'utf8')).runs;
    expect(steps.find(({ uses }) => uses?.includes('github-script')).if).not.toContain('verdict');
  });
});
