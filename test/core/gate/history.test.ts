import { Quaternion, Vector3 } from 'three';
import { describe, expect, it } from 'vitest';
import { renameJoints } from '../../../fixtures/same-body.js';
import { pairFiles } from '../../../src/core/gate/pair-files.js';
import { changeOf, projectOf, rewritten } from '../../support/changes.js';
import { hero } from '../../support/helpers.js';

const sunk = (amount, name = 'Walk') => ({ act: 'Walk', name, defect: 'sunk', amount });
const spin = (frame, joint = 'upperarm_l') => ({ act: 'Walk', defect: 'limbSpin', amount: 150, frame, joint });
const OFF = { rules: { regression: 'off' } };

/** The finding of a rule in the last clip. */
const foundIn = (file, rule) => file.clips.at(-1).findings.find((finding) => finding.rule === rule);

describe('a finding’s status', () => {
  it.each([
    ['the same fault', sunk(0.1), sunk(0.1), 'ground-penetration', 'existing'],
    ['a little more of it', sunk(0.1), sunk(0.11), 'ground-penetration', 'existing'],
    ['less of it', sunk(0.1), sunk(0.07), 'ground-penetration', 'existing'],
    ['twice as much', sunk(0.1), sunk(0.2), 'ground-penetration', 'worse'],
    ['a first fault', 'Walk', sunk(0.1), 'ground-penetration', 'new'],
    ['a fault in a renamed clip', sunk(0.1), sunk(0.1, 'Stroll'), 'ground-penetration', 'existing'],
    ['a pop on another frame', spin(8), spin(20), 'pose-pop', 'new'],
  ])('for %s', async (_, before, after, rule, status) => {
    const file = await changeOf(await hero('Idle', before), await hero('Idle', after), { config: OFF });
    const blocks = status !== 'existing';
    expect(foundIn(file, rule)).toMatchObject({ status, severity: blocks ? 'error' : 'info' });
    expect(file.verdict).toBe(blocks ? 'fail' : 'pass');
  });

  it('gives a worse fault its earlier value, and credits one that is mended', async () => {
    const before = await hero('Idle', sunk(0.1));
    const worse = foundIn(await changeOf(before, await hero('Idle', sunk(0.2))), 'ground-penetration');
    // A tenth and a fifth of 1.75 m.
    expect([worse.valueBefore, worse.value].map(Math.abs)).toEqual([expect.closeTo(0.175, 2), expect.closeTo(0.35, 2)]);
    expect((await changeOf(before, await hero('Idle', 'Walk'))).mended).toContainEqual(
      expect.objectContaining({ rule: 'ground-penetration', clip: 'Walk', severity: 'error' }),
    );
    expect((await changeOf(before, await hero('Idle'))).mended).toBeUndefined();
  });

  it('follows renamed joints, and a new clip does not inherit another’s fault', async () => {
    const before = await hero('Idle', spin(12));
    const renamed = await rewritten(before, (document) => renameJoints(document, (name) => `Rig_${name}`));
    expect(foundIn(await changeOf(before, renamed), 'pose-pop').status).toBe('existing');
    const copied = await hero('Idle', spin(12), { ...spin(12), name: 'Walk_Back' });
    expect(foundIn(await changeOf(before, copied), 'pose-pop')).toMatchObject({ status: 'new', severity: 'error' });
  });

  it('is existing for a fault that only the clip’s new name, or its override, brings out', async () => {
    const cut = (name) => hero('Idle', { act: 'Wave', name, defect: 'cutShort', amount: 0.5 });
    const config = { ...OFF, overrides: [{ clips: 'Greet', kind: 'loop' }] };
    expect(foundIn(await changeOf(await cut('Wave'), await cut('Greet'), { config }), 'loop-seam').status).toBe(
      'existing',
    );
  });

  it('is new for a required clip that is missing, though another was missing before', async () => {
    const config = { ...OFF, requiredClips: ['Idle', 'Walk', 'Jump'] };
    const verdictOf = async (before, after) =>
      (await changeOf(await hero(...before), await hero(...after), { config })).verdict;
    expect(await verdictOf(['Idle', 'Walk'], ['Idle', 'Jump'])).toBe('fail');
    expect(await verdictOf(['Idle'], ['Idle', 'Walk'])).toBe('pass');
  });

  it('is new for all, and the report says why, if the earlier version cannot be read', async () => {
    const file = await changeOf('not a model', await hero(sunk(0.1)));
    expect(file).toMatchObject({ verdict: 'fail', warnings: [{ code: 'NOT_COMPARED' }] });
    expect(file.skipped).toContainEqual({ rule: 'regression', reason: 'its earlier version could not be read' });
  });
});

describe('a fault behind a rule’s worst', () => {
  /** A walk with joints turned about X by some degrees, on one key or throughout. */
  const turned = async (...turns) =>
    rewritten(await hero('Walk'), (document) => {
      for (const [joint, degrees, key] of turns) {
        const channels = document.getRoot().listAnimations()[0].listChannels();
        const sampler = channels
          .find((own) => own.getTargetNode().getName() === joint && own.getTargetPath() === 'rotation')
          .getSampler();
        const keys = sampler.getOutput().clone();
        const turn = new Quaternion().setFromAxisAngle(new Vector3(1, 0, 0), (degrees * Math.PI) / 180);
        for (let at = key ?? 0; at <= (key ?? keys.getCount() - 1); at++)
          keys.setElement(at, new Quaternion(...keys.getElement(at, [])).multiply(turn).toArray());
        sampler.setOutput(keys);
      }
    });
  const errorsOf = async (before, after, rule) =>
    (await changeOf(await turned(...before), await turned(...after))).clips[0].findings
      .filter((own) => own.rule === rule && own.severity === 'error')
      .map(({ status, joint }) => `${status} ${joint}`);

  it.each([
    ['pose-pop', ['thigh_l', 100, 10], ['thigh_r', 95, 10]],
    ['pose-pop', ['thigh_l', 100, 10], ['spine_01', 80, 20]],
    ['joint-limit', ['calf_l', -130], ['calf_r', -110]],
  ])('of %s blocks if it is new, and not when mending the worst uncovers it', async (rule, worst, other) => {
    expect(await errorsOf([worst], [worst, other], rule)).toContain(`new ${other[0]}`);
    expect(await errorsOf([other], [worst, other], rule)).toContain(`new ${worst[0]}`);
    expect(await errorsOf([worst, other], [other], rule)).toEqual([]);
    expect(await errorsOf([worst, other], [worst, other, ['head', 5]], rule)).toEqual([]);
  });
});

it('pairs a moved file by its bytes or its motion, and no other clip on the same rig', async () => {
  const take = (act, more = {}) => hero({ act, name: 'Take 001', ...more });
  const past = await projectOf({
    'a.glb': await take('Idle'),
    'b.glb': await take('Walk'),
    'c.glb': await take('Wave'),
  });
  const today = await projectOf({
    'x.glb': await take('Walk', { name: 'Stroll', defect: 'sunk', amount: 0.01 }),
    'y.glb': await take('Jump'),
    'z.glb': await take('Idle'),
  });
  const pairs = await pairFiles(today, past, ['x.glb', 'y.glb', 'z.glb'], ['a.glb', 'b.glb', 'c.glb']);
  expect(Object.fromEntries(pairs)).toEqual({ 'x.glb': 'b.glb', 'z.glb': 'a.glb' });
});
