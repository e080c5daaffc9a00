import { cpSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import Ajv from 'ajv';
import { describe, expect, it } from 'vitest';
import { packagePath } from '../src/node/package.js';
import { hasCorpus, QUICK, scratch } from './support/helpers.js';

// What users wrote against each release, and stored with it.

const RELEASES = ['0.1.0', '0.2.0'];
const pathIn = (release, name = '') => join(process.env.MOTIONQC_CORPUS ?? '', 'released', release, name);
const storedBy = (release) => (name) => JSON.parse(readFileSync(pathIn(release, name), 'utf8'));
const linesOf = (release, name) => readFileSync(pathIn(release, name), 'utf8').trim().split('\n');

/** A copy of a release's project, with today's package installed in it. */
function projectOf(release) {
  const folder = scratch();
  cpSync(pathIn(release), folder.path(), { recursive: true });
  mkdirSync(folder.path('node_modules'));
  symlinkSync(packagePath(), folder.path('node_modules/motionqc'), 'junction');
  return folder;
}

const FORMATS = [
  ['motionqc.config.json', 'schemas/config'],
  ['motionqc.baseline.json', 'schemas/baseline'],
  ['qc/hero.map.json', 'rig-maps/rig-map'],
  ['shard-1/report.json', 'reports/report'],
  ['shard-2/report.json', 'reports/report'],
  ['manifest.json', 'schemas/manifest'],
  ['glb/hero-walk.glb.receipt.json', 'schemas/receipt'],
  ['diff/diff.json', 'schemas/diff'],
];
const OF_BUILDS = [
  ['motionqc.recipe.json', 'schemas/recipe'],
  ['built/crowd.glb.receipt.json', 'schemas/build-receipt'],
];

describe.skipIf(!hasCorpus).each(RELEASES)('from release %s', (release) => {
  const stored = storedBy(release);

  it.each(release === '0.1.0' ? FORMATS : [...FORMATS, ...OF_BUILDS])('%s fits today’s schema', (name, schema) => {
    const valid = new Ajv({ strict: false }).compile(
      JSON.parse(readFileSync(packagePath(`${schema}.schema.json`), 'utf8')),
    );
    expect([valid(stored(name)), valid.errors]).toEqual([true, null]);
  });

  it('the config, plugin and rig map apply, and the baseline accepts what it lists', async () => {
    const folder = projectOf(release);
    await folder.run(['check', 'clips', '--baseline', 'motionqc.baseline.json', '--jobs', '1', ...QUICK]);
    const report = folder.json();
    const foundFor = ({ file, clip, rule }) =>
      report.files
        .find(({ path }) => path === file)
        .clips.find(({ name }) => name === clip)
        .findings.filter((finding) => finding.rule === rule);
    for (const entry of stored('motionqc.baseline.json').findings.filter(({ set }) => !set)) {
      // A warning may have been found to be noise since. An error, or the team's own finding, may not have gone.
      // "Idle_Hovering" says that it hovers, so its error is a warning that names what lowered it.
      const accepted = foundFor(entry).map(({ baselined, waived }) => baselined && (waived?.from ?? baselined));
      if (entry.severity === 'error' || entry.rule === 'too-long')
        expect([entry, accepted]).toEqual([entry, [entry.severity]]);
      expect([entry, foundFor(entry).filter(({ severity }) => severity !== 'info')]).toEqual([entry, []]);
    }
    expect(report.verdict).toBe('pass');
    expect(report.staleBaseline.filter(({ set }) => set)).toEqual([]);

    const hero = report.files.find(({ path }) => path === 'clips/hero.glb');
    const declared = ['skeleton-match', 'budget', 'clip-contract'];
    expect(
      [...hero.findings, ...hero.skipped].filter(({ rule, inapplicable }) => declared.includes(rule) && !inapplicable),
    ).toEqual([]);
    expect(JSON.stringify(hero.inferences)).toContain(stored('qc/hero.map.json').name);

    // Scripts read these fields, and name these rules.
    const old = stored('shard-1/report.json');
    const fieldsOf = ({ summary, files: [file], ...rest }) =>
      [rest, summary, file, file.inferences, file.clips[0], file.clips[0].metrics, file.clips[0].inferences].map(
        Object.keys,
      );
    expect(fieldsOf(report)).toEqual(
      fieldsOf(old).map((keys) => expect.arrayContaining(keys.filter((key) => key !== 'shard'))),
    );
    expect(report.rules.map(({ id }) => id)).toEqual(expect.arrayContaining(old.rules.map(({ id }) => id)));
  });

  it('shards merge whole, into a report and a page', async () => {
    const folder = projectOf(release);
    const parts = [1, 2].map((index) => stored(`shard-${index}/report.json`));
    const { code } = await folder.run(['merge', 'shard-1', 'shard-2', '--reporter', 'markdown,junit,sarif,github']);
    expect(code).toBe(Number(parts.some(({ verdict }) => verdict === 'fail')));
    expect(folder.json().files).toEqual(parts.flatMap(({ files }) => files).sort((a, b) => (a.path < b.path ? -1 : 1)));
    expect(folder.json().sets ?? []).toEqual(parts.flatMap(({ sets = [] }) => sets));
    const page = folder.read('motionqc-report/report.html').toString();
    expect(page).toContain('Walk_Sunk');
    // 0.1.0 kept its models in its page alone.
    expect([page.includes('shard-2 has no report.data.json'), page.includes('id="model-')]).toEqual(
      release === '0.1.0' ? [true, false] : [false, true],
    );
  });

  it('clip ids and skeleton signatures are the same', async () => {
    const identities = ({ files }) =>
      files.map(({ path, skeletons, clips }) => [
        path,
        skeletons.map(({ signature }) => signature),
        clips.map(({ id }) => id),
      ]);
    const { stdout } = await projectOf(release).run(['inspect', 'clips', '--json', '--jobs', '1']);
    expect(identities(JSON.parse(stdout))).toEqual(identities(stored('manifest.json')));
  });

  it('a receipt is read, and is stale for no reason but the version', async () => {
    const { stdout } = await projectOf(release).run(['convert', 'clips/hero-walk.fbx', '--out', 'glb', '--status']);
    expect(stdout).toMatch(new RegExp(`^stale.*made by motionqc ${release}`));
  });
});

describe.skipIf(!hasCorpus)('from the releases', () => {
  const diffIn = async (release) => {
    const old = storedBy(release)('diff/diff.json');
    const { stdout } = await projectOf(release).run(['diff', old.before, old.after, '--json', '--no-sheets']);
    return [old, JSON.parse(stdout)];
  };

  it('a diff of 0.1.0 says the same', async () => {
    const [old, now] = await diffIn('0.1.0');
    // Both hands, and all else, are a metre on: which of them is named is down to rounding.
    old.clips[0].worst.joint = expect.any(String);
    expect(now).toMatchObject(old);
  });

  it('a diff of 0.2.0 says the same, but that a renamed clip is one entry', async () => {
    const [{ clips, ...old }, now] = await diffIn('0.2.0');
    const namesOf = (some) => some.flatMap(({ name, formerName }) => [name, formerName ?? []].flat()).sort();
    expect([now, namesOf(now.clips)]).toMatchObject([old, namesOf(clips)]);
  });

  it('a recipe of 0.2.0 replaces its own output with the same clips, whose extras are read', async () => {
    const folder = projectOf('0.2.0');
    const clipsBuilt = async () =>
      JSON.parse((await folder.run(['inspect', 'built/crowd.glb', '--json'])).stdout).files[0].clips.map(
        ({ name, duration, kind, events }) => ({ name, duration, kind, events }),
      );
    const before = await clipsBuilt();
    expect(before.map(({ name, kind }) => [name, kind])).toEqual([
      ['Idle', 'loop'],
      ['Stroll', 'loop'],
    ]);
    const { code, stderr } = await folder.run(['build', 'motionqc.recipe.json', '--jobs', '1', ...QUICK]);
    expect([code, stderr]).toEqual([0, expect.not.stringMatching(/error/i)]);
    const [old, now] = [storedBy('0.2.0'), folder.json].map((read) => read('built/crowd.glb.receipt.json'));
    expect(now.tool.version).not.toBe(old.tool.version);
    expect([now.sources, now.settings.values]).toEqual([old.sources, old.settings.values]);
    expect(await clipsBuilt()).toEqual(before);
  });

  it('every rule and every flag is still there', async () => {
    const folder = scratch();
    const { stdout } = await folder.run(['rules']);
    expect(linesOf('0.2.0', 'rules.txt').filter((id) => !stdout.includes(id))).toEqual([]);
    const lines = RELEASES.flatMap((release) => linesOf(release, 'flags.txt')).map((line) => line.trim().split(' '));
    for (const command of new Set(lines.map(([own]) => own))) {
      const offered = (await folder.run([command, '--help'])).stdout.match(/(?<=^ {2}(-\w, )?)--[\w-]+/gm);
      const flags = lines.flatMap(([own, ...rest]) => (own === command ? rest : []));
      expect([command, flags.filter((flag) => !offered.includes(flag))]).toEqual([command, []]);
    }
  });
});
