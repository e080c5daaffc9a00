import { cpSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import Ajv from 'ajv';
import { describe, expect, it } from 'vitest';
import { packagePath } from '../src/node/package.js';
import { hasCorpus, QUICK, scratch } from './support/helpers.js';

// What users wrote against release 0.1.0, and stored with it.

const RELEASED = join(process.env.MOTIONQC_CORPUS ?? '', 'released/0.1.0');
const stored = (name) => JSON.parse(readFileSync(join(RELEASED, name), 'utf8'));

/** A copy of that project, with today's package installed in it. */
function project() {
  const folder = scratch();
  cpSync(RELEASED, folder.path(), { recursive: true });
  mkdirSync(folder.path('node_modules'));
  symlinkSync(packagePath(), folder.path('node_modules/motionqc'), 'junction');
  return folder;
}

describe.skipIf(!hasCorpus)('from release 0.1.0', () => {
  it.each([
    ['motionqc.config.json', 'schemas/config'],
    ['motionqc.baseline.json', 'schemas/baseline'],
    ['qc/hero.map.json', 'rig-maps/rig-map'],
    ['shard-1/report.json', 'reports/report'],
    ['shard-2/report.json', 'reports/report'],
    ['manifest.json', 'schemas/manifest'],
    ['glb/hero-walk.glb.receipt.json', 'schemas/receipt'],
    ['diff/diff.json', 'schemas/diff'],
  ])('%s fits today’s schema', (name, schema) => {
    const valid = new Ajv({ strict: false }).compile(
      JSON.parse(readFileSync(packagePath(`${schema}.schema.json`), 'utf8')),
    );
    expect([valid(stored(name)), valid.errors]).toEqual([true, null]);
  });

  it('the config, plugin and rig map apply, and the baseline accepts what it lists', async () => {
    const folder = project();
    await folder.run(['check', 'clips', '--baseline', 'motionqc.baseline.json', '--jobs', '1', ...QUICK]);
    const report = folder.json();
    const foundFor = ({ file, clip, rule }) =>
      report.files
        .find(({ path }) => path === file)
        .clips.find(({ name }) => name === clip)
        .findings.filter((finding) => finding.rule === rule);
    for (const entry of stored('motionqc.baseline.json').findings) {
      // A warning may have been found to be noise since. An error, or the team's own finding, may not have gone.
      // "Idle_Hovering" says that it hovers, so its error is a warning that names what lowered it.
      const accepted = foundFor(entry).map(({ baselined, waived }) => baselined && (waived?.from ?? baselined));
      if (entry.severity === 'error' || entry.rule === 'too-long')
        expect([entry, accepted]).toEqual([entry, [entry.severity]]);
      expect([entry, foundFor(entry).filter(({ severity }) => severity !== 'info')]).toEqual([entry, []]);
    }
    expect(report.verdict).toBe('pass');

    const hero = report.files.find(({ path }) => path === 'clips/hero.glb');
    const declared = ['skeleton-match', 'budget', 'clip-contract'];
    expect([...hero.findings, ...hero.skipped].filter(({ rule }) => declared.includes(rule))).toEqual([]);
    expect(JSON.stringify(hero.inferences)).toContain(stored('qc/hero.map.json').name);

    // Scripts read these fields, and name these rules.
    const old = stored('shard-1/report.json');
    const fieldsOf = ({ summary, files: [file], ...rest }) =>
      [rest, summary, file, file.inferences, file.clips[0], file.clips[0].metrics, file.clips[0].inferences].map(
        Object.keys,
      );
    expect(fieldsOf(report)).toEqual(
      fieldsOf({ ...old, shard: undefined }).map((keys) =>
        expect.arrayContaining(keys.filter((key) => key !== 'shard')),
      ),
    );
    expect(report.rules.map(({ id }) => id)).toEqual(expect.arrayContaining(old.rules.map(({ id }) => id)));
  });

  it('shards merge whole, into a report and a page that says what it lacks', async () => {
    const folder = project();
    const parts = [1, 2].map((index) => stored(`shard-${index}/report.json`));
    const { code } = await folder.run(['merge', 'shard-1', 'shard-2', '--reporter', 'markdown,junit,sarif,github']);
    expect(code).toBe(Number(parts.some(({ verdict }) => verdict === 'fail')));
    expect(folder.json().files).toEqual(parts.flatMap(({ files }) => files).sort((a, b) => (a.path < b.path ? -1 : 1)));
    const page = folder.read('motionqc-report/report.html').toString();
    for (const text of ['Walk_Sunk', 'shard-2 has no report.data.json']) expect(page).toContain(text);
  });

  it('clip ids and skeleton signatures are the same', async () => {
    const identities = ({ files }) =>
      files.map(({ path, skeletons, clips }) => [
        path,
        skeletons.map(({ signature }) => signature),
        clips.map(({ id }) => id),
      ]);
    const { stdout } = await project().run(['inspect', 'clips', '--json', '--jobs', '1']);
    expect(identities(JSON.parse(stdout))).toEqual(identities(stored('manifest.json')));
  });

  it('a receipt is read, and is stale for no reason but the version', async () => {
    const { stdout } = await project().run(['convert', 'clips/hero-walk.fbx', '--out', 'glb', '--status']);
    expect(stdout).toMatch(/^current|^stale.*made by motionqc 0\.1\.0/);
  });

  it('a diff says the same', async () => {
    const old = stored('diff/diff.json');
    const { stdout } = await project().run(['diff', old.before, old.after, '--json', '--no-sheets']);
    // Both hands, and all else, are a metre on: which of them is named is down to rounding.
    old.clips[0].worst.joint = expect.any(String);
    expect(JSON.parse(stdout)).toMatchObject(old);
  });

  it('every flag is still there', async () => {
    const folder = scratch();
    for (const line of readFileSync(join(RELEASED, 'flags.txt'), 'utf8').trim().split('\n')) {
      const [command, ...flags] = line.trim().split(' ');
      const offered = (await folder.run([command, '--help'])).stdout.match(/(?<=^ {2}(-\w, )?)--[\w-]+/gm);
      expect([command, flags.filter((flag) => !offered.includes(flag))]).toEqual([command, []]);
    }
  });
});
