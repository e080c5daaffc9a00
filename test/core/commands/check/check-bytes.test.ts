import { describe, expect, it } from 'vitest';
import { bvhClip } from '../../../../fixtures/bvh.js';
import { projectInMemory } from '../../../../src/core/commands/check/check-bytes.js';
import { fixFile } from '../../../../src/core/commands/fix/fix.js';
import { checkBytes } from '../../../../src/core/index.js';
import { asGltf, findingOf, hero } from '../../../support/helpers.js';

const text = (name, content) => ({
  name,
  bytes: Buffer.from(typeof content === 'string' ? content : JSON.stringify(content)),
});
const good = { name: 'good.glb', bytes: await hero('Walk') };
const seam = { name: 'seam.glb', bytes: await hero({ act: 'Walk', defect: 'seamOff', amount: 35 }) };
const warning = { rules: { 'loop-seam': 'warning' } };

describe('checkBytes', () => {
  it.each([
    ['no options', [], {}, 'fail'],
    ['a config in hand', [], { config: warning }, 'pass'],
    ['the config among the files', [text('motionqc.config.json', warning)], {}, 'pass'],
    ['a config by name', [text('qc/mild.json', warning)], { config: 'qc/mild.json' }, 'pass'],
    ['a limit on warnings', [], { config: warning, maxWarnings: 0 }, 'fail'],
    ['a config that ignores the file', [good], { config: { ignore: 'seam.*' } }, 'pass'],
  ])('judges with %s', async (_, others, options, verdict) => {
    expect((await checkBytes([seam, ...others], options)).verdict).toBe(verdict);
  });

  it('accepts what a baseline lists', async () => {
    const [{ findings }] = (await checkBytes([seam])).files[0].clips;
    const entries = findings.map((finding) => ({ ...finding, file: 'seam.glb', clip: 'Walk' }));
    const report = await checkBytes([seam, text('known.json', { version: 1, findings: entries })], {
      baseline: 'known.json',
    });
    expect(report).toMatchObject({ verdict: 'pass', summary: { baselined: entries.length } });
  });

  it('fetches a buffer and a lent mesh through readFile, and takes an ArrayBuffer', async () => {
    const { json, bin } = asGltf(good.bytes);
    json.buffers[0].uri = 'keys.bin';
    const neighbours = { 'keys.bin': new Uint8Array(bin).buffer, 'body.glb': good.bytes };
    const { files } = await checkBytes([text('a.gltf', json), text('walk.bvh', bvhClip('Walk'))], {
      readFile: (path) => neighbours[path],
      mesh: 'body.glb',
    });
    expect(files).toMatchObject(
      Array(2).fill({ verdict: 'pass', clips: [{ metrics: { lowestPoint: expect.closeTo(0, 3) } }] }),
    );
  });

  it('takes loops, a unit, a reference skeleton and a rule set', async () => {
    const options = {
      loops: ['take', 'Nothing'],
      unit: 'mm',
      skeleton: 'good.glb',
      rules: 'strict',
      readFile: () => undefined,
    };
    const report = await checkBytes([good, text('take.bvh', bvhClip('Jump'))], options);
    const [, take] = report.files;
    expect(report).toMatchObject({ ruleSet: 'strict', notices: [{ message: expect.stringContaining('Nothing') }] });
    expect([take.clips[0].inferences.kind.value, take.inferences.unit.value]).toEqual(['loop', 0.001]);
    expect(findingOf(take, 'skeleton-match')).toBeDefined();
  });

  it('fails an unreadable file alone, and tells its progress', async () => {
    const steps = [];
    const { files } = await checkBytes([good, text('empty.glb', '')], {
      onProgress: ({ done, path }) => steps.push([done, path]),
    });
    expect(files.map(({ error, verdict }) => error?.code ?? verdict)).toEqual(['FILE_EMPTY', 'pass']);
    expect(steps).toEqual([
      [0, undefined],
      [1, 'empty.glb'],
      [2, 'good.glb'],
    ]);
  });

  it.each([
    [[good], { maxWarning: 1 }, { code: 'USAGE', hint: expect.stringContaining('"maxWarnings"') }],
    [[{ name: 'a.glb', bytes: 'text' }], {}, { code: 'USAGE' }],
    [[text('notes.txt', 'none')], {}, { code: 'NO_FILES' }],
    [[good], { config: { rules: { 'loop-seem': 'off' } } }, { code: 'CONFIG_INVALID' }],
  ])('throws for a fault of the run (%#)', (files, options, error) =>
    expect(checkBytes(files, options)).rejects.toMatchObject(error),
  );
});

describe('fix obeys the team’s config', () => {
  const fixed = async (file, config) => fixFile(await projectInMemory([file], { config }), { path: file.name });
  const repairs = async (file, config) =>
    (await fixed(file, config)).clips[0].outcomes.map(({ before }) => before?.rule);

  it('and leaves the bytes alone where the rule is off, or the clip is declared no loop', async () => {
    expect(await repairs(seam, {})).toEqual(['loop-seam']);
    for (const config of [{ rules: { 'loop-seam': 'off' } }, { kind: 'one-shot' }])
      expect(Buffer.from((await fixed(seam, config)).glb).equals(seam.bytes)).toBe(true);
  });

  it('and its limits, wider or narrower than the defaults', async () => {
    const sunk = async (amount) => ({
      name: 'sunk.glb',
      bytes: await hero('Idle', { act: 'Walk', defect: 'sunk', amount }),
    });
    const lifts = async (amount, options) =>
      (await fixed(await sunk(amount), { floor: 0, rules: { 'ground-penetration': options } })).clips[1].outcomes
        .length;
    expect([await lifts(0.06, {}), await lifts(0.06, { maxDepth: 0.2 })]).toEqual([1, 0]);
    const small = { name: 'small.glb', bytes: await hero({ act: 'Idle', defect: 'seamOff', amount: 0.8 }) };
    const narrow = { rules: { 'loop-seam': { maxDegrees: 0.1, maxDistance: 0.001 } } };
    expect([await repairs(small, {}), await repairs(small, narrow)]).toEqual([[], ['loop-seam']]);
  });
});
