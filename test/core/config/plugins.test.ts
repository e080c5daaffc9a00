import { describe, expect, it } from 'vitest';
import * as z from 'zod';
import { playback } from '../../../bench/oracles/playback.js';
import { projectInMemory } from '../../../src/core/commands/check/check-bytes.js';
import { fixFile } from '../../../src/core/commands/fix/fix.js';
import { checkBytes, defineRule } from '../../../src/core/index.js';
import { hero } from '../../support/helpers.js';

const files = [
  { name: 'a.glb', bytes: await hero('Walk', 'Wave') },
  { name: 'b.glb', bytes: await hero('Wave') },
];
const rule = (id, check, more = {}) => defineRule({ id, summary: id, check, ...more });
const found = (severity, more = {}) => ({ severity, message: 'found', hint: '', ...more });
const options = (plugins, config = {}) => ({ plugins, config: { builtInRules: 'off', ...config } });
const checked = async (plugins, config) => (await checkBytes(files, options(plugins, config))).files;
const fixed = async (plugins, config) =>
  fixFile(await projectInMemory(files, options(plugins, config)), { path: 'b.glb' });

describe('a plugin’s scope', () => {
  it('is a clip by default, of whose findings the most severe is kept', async () => {
    const long = rule('long', ({ clip }) =>
      clip.duration > 1.5 ? [found('warning'), found('error', { frame: 15 })] : { skipped: 'it is short' },
    );
    const [{ clips }] = await checked([long]);
    expect(clips).toMatchObject([
      { verdict: 'pass', findings: [], skipped: [{ rule: 'long', reason: 'it is short' }] },
      { verdict: 'fail', findings: [{ rule: 'long', severity: 'error', time: 0.5 }] },
    ]);
  });

  it('may be a file, and its check may be asynchronous', async () => {
    const describing = async ({ file }) => [
      found('error', {
        message: `${file.format} ${file.bytes} ${file.joints.length} ${file.clips.map(({ name }) => name)}`,
      }),
    ];
    const [first] = await checked([rule('describing', describing, { scope: 'file' })]);
    expect(first).toMatchObject({
      verdict: 'fail',
      findings: [{ message: `glb ${files[0].bytes.length} 22 Walk,Wave` }],
    });
  });

  it('may be a set: the files that share its options, each at its own severity', async () => {
    const counting = rule(
      'counting',
      ({ files: set }) => set.map(({ path }) => found('error', { file: path, value: set.length })),
      {
        scope: 'set',
        defaults: { group: 'all' },
      },
    );
    const outcomes = async (setting) =>
      (await checked([counting], { overrides: [{ files: 'b.glb', rules: { counting: setting } }] })).map(
        ({ verdict, findings }) => `${verdict} ${findings.map(({ value }) => value)}`.trim(),
      );
    expect(await outcomes('warning')).toEqual(['fail 2', 'pass 2']);
    expect(await outcomes({ group: 'other' })).toEqual(['fail 1', 'fail 1']);
    expect(await outcomes('off')).toEqual(['fail 1', 'pass']);
  });
});

describe('a plugin’s options and results', () => {
  const echo = rule('echo', ({ options: { side, most } }) => [found('info', { message: `${side} ${most}` })], {
    options: z.strictObject({
      side: z.enum(['left', 'right']).default('left'),
      most: z.number().positive().default(2),
    }),
  });

  it('take a zod schema’s defaults', async () => {
    expect((await checked([echo], { rules: { echo: { most: 5 } } }))[1].clips[0].findings[0].message).toBe('left 5');
  });

  it.each([{ most: -1 }, { side: 'up' }, { mots: 1 }])('refuse %j', (given) =>
    expect(checked([echo], { rules: { echo: given } })).rejects.toMatchObject({ code: 'CONFIG_INVALID' }),
  );

  it('may lack a default, and must then be set', async () => {
    const needy = { ...echo, options: z.strictObject({ side: z.string(), most: z.number().default(2) }) };
    await expect(checked([needy])).rejects.toMatchObject({
      code: 'CONFIG_INVALID',
      message: expect.stringContaining('rule echo: bad value at side'),
    });
    const { report } = await fixed([needy], { rules: { echo: { side: 'up' } } });
    expect(report.clips[0].findings[0].message).toBe('up 2');
  });

  it.each([
    ['nothing', () => undefined],
    ['a promise about a clip, which rejects', () => Promise.reject(new Error('late'))],
    ['a severity that there is not', () => [found('fatal')]],
    ['a joint that there is not', ({ clip }) => clip.position('tail', 0)],
  ])('fail the file that gives %s', async (_, check) => {
    expect((await checked([rule('faulty', check)]))[0]).toMatchObject({
      verdict: 'fail',
      error: { code: 'RULE_FAILED' },
    });
  });
});

describe('findings', () => {
  it('lead with a cause, which explains only what is no worse than itself', async () => {
    const plugins = [
      rule('worse', () => [found('error')]),
      rule('symptom', () => [found('warning')]),
      rule('unrelated', () => [found('warning')]),
      rule('cause', () => [found('warning', { explains: ['symptom', 'worse'] })]),
    ];
    const { findings } = (await checked(plugins))[1].clips[0];
    expect(findings.map(({ rule: id, causedBy }) => [id, causedBy])).toEqual([
      ['worse', undefined],
      ['cause', undefined],
      ['unrelated', undefined],
      ['symptom', 'cause'],
    ]);
  });

  it('about the whole file are said once, at their worst, and explain what is in every clip', async () => {
    const whole = ({ clip }) => [
      found('error', { wholeFile: true, code: 'a', value: clip.duration, frame: 1, explains: ['symptom'] }),
    ];
    const [file] = await checked([rule('whole', whole), rule('symptom', () => [found('warning')])]);
    expect(file).toMatchObject({
      verdict: 'fail',
      findings: [{ value: 2, frame: undefined, clips: ['Walk', 'Wave'], message: 'found, in Wave and 1 other clip' }],
      clips: Array(2).fill({ findings: [{ rule: 'symptom', causedBy: 'whole' }] }),
    });
  });
});

it('a finding about the whole file fails the file, and not the clips that it is taken from', async () => {
  const { report } = await fixed([rule('whole', () => [found('error', { wholeFile: true })])]);
  expect(report).toMatchObject({ verdict: 'fail', clips: [{ verdict: 'pass', findings: [] }] });
});

describe('a plugin’s repair', () => {
  const tooLong = rule(
    'too-long',
    ({ clip, options: { most } }) =>
      clip.frames > most ? [found('error', { value: clip.frames, fixable: true })] : [],
    {
      defaults: { most: 46 },
      repair: { apply: ({ edit, clip, options: { most } }) => edit.trim(clip.frames - most, clip.frames - 1) },
    },
  );

  it('trims, to the team’s limit', async () => {
    const { glb, report } = await fixed([tooLong], { rules: { 'too-long': { most: 31 } } });
    const [source, result] = [await playback(files[1].bytes), await playback(glb)];
    source.seek(0, 1.2);
    result.seek(0, 0.2);
    expect([report.verdict, result.clips[0].duration]).toEqual(['pass', 1]);
    expect(result.position('hand_r').distanceTo(source.position('hand_r'))).toBeLessThan(1e-5);
  });

  it('rewrites a joint, in a chain of edits whose frames count from the trim', async () => {
    const apply = ({ edit }) =>
      edit.trim(30, 60).rewrite('root', 'translation', (value, frame) => value.set([frame / 10, 0, 0]));
    const { glb } = await fixed([{ ...tooLong, repair: { apply } }]);
    const result = await playback(glb);
    result.seek(0, 0.5);
    expect(result.position('root').x).toBeCloseTo(1.5, 5);
  });

  it('that asks for what is not there says so', () =>
    expect(fixed([{ ...tooLong, repair: { apply: ({ edit }) => edit.trim(0, 61) } }])).rejects.toMatchObject({
      code: 'RULE_FAILED',
      message: expect.stringContaining('there are no frames 0 to 61'),
    }));
});
