import { readdirSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { StrictCommand, withFlags } from '../../src/cli/flags.js';
import { BUILD_OPTIONS } from '../../src/core/commands/build/options.js';
import { CHECK_OPTIONS } from '../../src/core/commands/check/options.js';
import { CONVERT_OPTIONS } from '../../src/core/commands/convert/options.js';
import { DIFF_OPTIONS } from '../../src/core/commands/diff/options.js';
import { EDIT_OPTIONS } from '../../src/core/commands/edit/options.js';
import { FIX_OPTIONS } from '../../src/core/commands/fix/options.js';
import { PACK_OPTIONS } from '../../src/core/commands/pack/options.js';
import { RETARGET_OPTIONS } from '../../src/core/commands/retarget/options.js';
import { STUDIO_OPTIONS } from '../../src/core/commands/studio/options.js';
import { hero, scratch } from '../support/helpers.js';

const TABLES = {
  build: BUILD_OPTIONS,
  check: CHECK_OPTIONS,
  convert: CONVERT_OPTIONS,
  diff: DIFF_OPTIONS,
  edit: EDIT_OPTIONS,
  fix: FIX_OPTIONS,
  pack: PACK_OPTIONS,
  retarget: RETARGET_OPTIONS,
  studio: STUDIO_OPTIONS,
};

const commandOf = (name) =>
  withFlags(new StrictCommand(name).argument('[inputs...]'), TABLES[name])
    .exitOverride()
    .configureOutput({ writeErr() {} });

function parse(line) {
  const [name, ...args] = line.split(' ');
  return commandOf(name).parse(args, { from: 'user' }).opts();
}

describe('flags', () => {
  it.each([
    ['check --loop a --loop b,c', { loops: ['a', 'b,c'] }],
    ['check --reporter junit,sarif --reporter github', { reporters: ['junit', 'sarif', 'github'] }],
    ['check --shard 2/8 --no-sheets', { shard: { index: 2, count: 8 }, sheets: false, html: true }],
    ['check --no-baseline', { baseline: false }],
    ['check --baseline a.json --max-warnings 0', { baseline: 'a.json', maxWarnings: 0 }],
    ['check -qo here --unit inches', { quiet: true, out: 'here', unit: 'in' }],
    ['check --unit 0.056 --fbx-reader ufbx', { unit: 0.056, fbxReader: 'ufbx' }],
    ['diff --pair a=b=c --tolerance 0', { pairs: [['a', 'b=c']], tolerance: 0 }],
    ['edit -o a --fps 24 --axes x,yaw --additive 3', { fps: 24, axes: ['x', 'yaw'], additive: '3' }],
    ['edit -o a --frames -5:3 --keep -Idle', { frames: '-5:3', keep: ['-Idle'] }],
    ['fix --loop=--odd --dry-run', { loops: ['--odd'], dryRun: true }],
    ['fix --dry-run -- --loop --dry-run', { dryRun: true }],
  ])('%s gives the options that a program would', (line, options) => expect(parse(line)).toMatchObject(options));

  it.each([
    ['check --jobs 0', 'positive whole number'],
    ['check --jobs 1.5', 'whole number'],
    ['check --timeout Infinity', 'positive number'],
    ['check --max-warnings -1', 'whole number'],
    ['check --shard 2', 'I/N'],
    ['check --unit furlong', 'number of metres'],
    ['check --unit -1', 'number of metres'],
    ['convert --tolerance=', '0 or more'],
    ['diff --pair Walk', 'OLD=NEW'],
    ['edit -o a --root-motion keep', 'remove, extract, add'],
    ['edit --mirror', "required option '-o, --out <file>'"],
    ['studio --port 65536', '65535'],
  ])('%s is refused', (line, words) => expect(() => parse(line)).toThrow(words));
});

describe('a flag is never taken as another’s value', () => {
  it.each(Object.keys(TABLES))('in %s', (name) => {
    const { options } = commandOf(name);
    const spellings = (own) => own.flatMap(({ long, short }) => (short ? [long, short] : long));
    const takers = spellings(options.filter(({ required }) => required));
    expect(takers.length).toBeGreaterThan(5);
    for (const taker of takers)
      for (const next of [...spellings(options).slice(0, 6), '--dryrun', '--out=a', '-q', '--help', '--'])
        expect(() => parse(`${name} ${taker} ${next} a`), `${taker} ${next}`).toThrow('reads as a flag');
  });

  it.each(['check -qo --no-html', 'check --loop -qo a', 'fix --loop -oa.glb'])('in %s', (line) =>
    expect(() => parse(line)).toThrow('reads as a flag'),
  );

  it('so a dry run whose glob was left out writes nothing', async () => {
    const folder = scratch({ 'hero.glb': await hero('Walk') });
    expect(await folder.run(['fix', 'hero.glb', '--loop', '--dry-run'])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("'--loop <glob>' argument missing"),
    });
    expect(readdirSync(folder.path())).toEqual(['hero.glb']);
  });
});
