import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import {
  animator,
  assetFile,
  clipFile,
  connect,
  controllerFile,
  curve,
  floatCurve,
  gameObject,
  guidOf,
  machine,
  metaFile,
  modelMeta,
  motion,
  muscleCurves,
  state,
} from '../../../fixtures/engines/unity.js';
import { Matrix4, Quaternion, Vector3 } from '../../../src/core/base/algebra.js';
import { ProjectFiles } from '../../../src/core/engines/project-files.js';
import { readClips, sampleKeys } from '../../../src/core/engines/unity/curves.js';
import { decodeUnity } from '../../../src/core/engines/unity/decode.js';
import { Motion } from '../../../src/core/motion/motion.js';
import { Character } from '../../../src/core/rig/character.js';
import { readModel } from '../../support/clips.js';
import { byState, errorAt, HERO, judgeProject, platformOf, readProject } from '../../support/engines.js';

const { model } = await readModel(HERO);
const { joints } = new Character(model, 'hero.glb').roles;
const pathOf = (node) => (node < 0 ? [] : [...pathOf(model.rig.parents[node]), model.rig.names[node]]);
const ARM = pathOf(joints.get('leftUpperArm')).join('/');
const SEEDED = { seed: 1, numRuns: 40 };

function opened(text) {
  const platform = platformOf({ 'a.anim': text });
  const files = new ProjectFiles(platform, platform.cwd());
  return [files, files.paths[0]];
}

const decoded = (text, details = {}, body = model) =>
  decodeUnity(...opened(text), { clips: { 7400000: 'a' }, ...details }, body).clips[0];
const keysOf = (keys) =>
  readClips(...opened(clipFile({ m_FloatCurves: [floatCurve('', 'a', 1, keys)] })))
    .get('7400000')
    .curves[0].keys()[0];

describe('a curve', () => {
  it('is any cubic whose values and slopes its keys have', () => {
    const number = fc.integer({ min: -50, max: 50 });
    fc.assert(
      fc.property(fc.tuple(number, number, number, number), fc.integer({ min: 0, max: 200 }), ([a, b, c, d], step) => {
        const at = (t) => a * t ** 3 + b * t * t + c * t + d;
        const slope = (t) => 3 * a * t * t + 2 * b * t + c;
        const keys = keysOf([0, 0.5, 2].map((t) => [t, at(t), { inSlope: slope(t), outSlope: slope(t) }]));
        expect(sampleKeys(keys, [step / 100])[0]).toBeCloseTo(at(step / 100), 6);
      }),
      SEEDED,
    );
  });

  it('steps at an infinite slope, and holds its ends', () => {
    const keys = keysOf([
      [1, 3, { outSlope: 'Infinity' }],
      [2, 7],
    ]);
    expect(sampleKeys(keys, [0, 1.99, 2, 9])).toEqual([3, 3, 7, 7]);
  });

  // With handles at x = 0.9 and 2/3, both flat, the Bézier's middle is at x = 0.7125, y = 0.5.
  it('follows a weight only where its mode says so', () => {
    const middleWith = (weightedMode) =>
      sampleKeys(
        keysOf([
          [0, 0, { weightedMode, outWeight: 0.9 }],
          [1, 1],
        ]),
        [0.7125],
      )[0];
    expect(middleWith(2)).toBeCloseTo(0.5, 5);
    expect(middleWith(1)).toBeCloseTo(3 * 0.7125 ** 2 - 2 * 0.7125 ** 3, 5);
  });

  it('is refused with its line if a key is no number, and if it is endless', () => {
    const text = clipFile({ m_PositionCurves: [curve(ARM, [[0, [1, 2, 'three']]])] });
    expect(() => decoded(text)).toThrow(expect.objectContaining(errorAt('a.anim', text, 'three')));
    expect(() => decoded(clipFile({ m_ScaleCurves: [curve('a/'.repeat(600), [[0, [1, 1, 1]]])] }))).toThrow(
      'levels deep',
    );
    expect(() => decoded(clipFile({}, { m_StopTime: 1e9 }))).toThrow(
      expect.objectContaining({ code: 'LIMIT_EXCEEDED' }),
    );
  });
});

it('gives keys or a coded error for any damage to a clip', () => {
  const text = clipFile({
    m_RotationCurves: [
      curve(ARM, [
        [0, [0, 0, 0, 1]],
        [1, [0, 0.6, 0, 0.8]],
      ]),
    ],
    m_EulerCurves: [curve('a', [[0.5, [1, 2, 3], { weightedMode: 3, inWeight: 0.1 }]])],
    ...muscleCurves({ 'Head Nod Down-Up': 0.5 }),
  });
  const scraps = fc.constantFrom('', '\n', ' ', '-', '1e9', '-1e30', 'NaN', '{', '}', ': ', '"', 'time: ', '\n  - ');
  fc.assert(
    fc.property(fc.nat(text.length), fc.nat(40), scraps, (at, length, scrap) => {
      let tracks = [];
      try {
        ({ tracks } = decoded(text.slice(0, at) + scrap + text.slice(at + length)));
      } catch (error) {
        expect(['PROJECT_INVALID', 'LIMIT_EXCEEDED'], error.stack).toContain(error.code);
        return;
      }
      expect(tracks.every(({ times, values, size }) => values.length === times.length * size)).toBe(true);
    }),
    { ...SEEDED, numRuns: 60 },
  );
});

describe('a clip of transforms', () => {
  it('turns about Z, then X, then Y, in a space whose X points the other way', () => {
    const angle = fc.integer({ min: -400, max: 400 });
    fc.assert(
      fc.property(angle, angle, angle, (...degrees) => {
        const [x, y, z] = degrees.map((own) => (own * Math.PI) / 180);
        const mirror = new Matrix4().makeScale(-1, 1, 1);
        const turns = [new Matrix4().makeRotationY(y), new Matrix4().makeRotationX(x), new Matrix4().makeRotationZ(z)];
        const matrix = [...turns, mirror].reduce((all, own) => all.multiply(own), mirror.clone());
        const [{ values }] = decoded(clipFile({ m_EulerCurves: [curve(ARM, [[0, degrees]])] })).tracks;
        const turn = new Quaternion().fromArray(values).normalize();
        expect(turn.angleTo(new Quaternion().setFromRotationMatrix(matrix))).toBeLessThan(1e-3);
      }),
      SEEDED,
    );
  });

  it('finds its node under any wrapper, and brings Unity’s offsets to the model’s scale', () => {
    const text = clipFile({ m_PositionCurves: [curve(`Visuals/Model/${ARM}`, [[0, [1, 2, 3]]])] });
    const [{ node, values }] = decoded(text, { topScale: 2 }).tracks;
    expect([node, ...values.subarray(0, 3)]).toEqual([joints.get('leftUpperArm'), -0.5, 1, 1.5]);
  });

  it('tells apart nodes of one name by the number that Unity gives them', () => {
    const twins = ['leftUpperLeg', 'rightUpperLeg'].map((role) => joints.get(role)).sort((a, b) => a - b);
    const names = model.rig.names.map((name, node) => (twins.includes(node) ? 'leg' : name));
    const text = clipFile({ m_ScaleCurves: ['leg', 'leg 1'].map((path) => curve(path, [[0, [1, 1, 1]]])) });
    expect(decoded(text, {}, { ...model, rig: { ...model.rig, names } }).tracks.map(({ node }) => node)).toEqual(twins);
  });

  it('drives a blend shape in percent', () => {
    const part = { ...model.parts[0], targetNames: ['Frown', 'Smile'], restWeights: [0.25, 0] };
    const shape = floatCurve(model.rig.names[part.node], 'blendShape.Face.Smile', 137, [
      [0, 0],
      [1, 50],
    ]);
    const [{ values }] = decoded(clipFile({ m_FloatCurves: [shape] }), {}, { ...model, parts: [part] }).tracks;
    expect([...values.subarray(-2)]).toEqual([0.25, 0.5]);
  });
});

/** The muscles that Unity gives a T-pose. */
const STRAIGHT = Object.fromEntries(
  ['Left', 'Right'].flatMap((side) => [
    [`${side} Arm Down-Up`, 0.4],
    [`${side} Arm Front-Back`, 0.3],
    [`${side} Forearm Stretch`, 1],
    [`${side} Upper Leg Front-Back`, 0.6],
    [`${side} Lower Leg Stretch`, 1],
  ]),
);

describe('a clip of muscles', () => {
  const placesWith = (levels) => {
    const played = new Motion(model, decoded(clipFile(muscleCurves({ ...STRAIGHT, ...levels }))));
    return (role) => new Vector3().fromArray(played.path(joints.get(role)));
  };
  const degreesFrom = (at, from, to, goal) =>
    (at(to)
      .sub(at(from))
      .angleTo(new Vector3(...goal)) *
      180) /
    Math.PI;

  it.each([
    [{}, 'leftUpperArm', 'leftHand', [1, 0, 0]],
    [{}, 'rightUpperLeg', 'rightFoot', [0, -1, 0]],
    [{ 'Right Forearm Stretch': -0.125 }, 'rightLowerArm', 'rightHand', [0, 0, 1]],
    [{ 'Left Lower Leg Stretch': -0.125 }, 'leftLowerLeg', 'leftFoot', [0, 0, -1]],
    [{ 'Left Upper Leg Front-Back': -2 / 3 }, 'leftUpperLeg', 'leftFoot', [0, 0, 1]],
    // A quarter turn to Unity's right brings the left arm forward.
    [{ 'RootQ.y': Math.SQRT1_2, 'RootQ.w': Math.SQRT1_2 }, 'leftUpperArm', 'leftHand', [0, 0, 1]],
  ])('with %j points %s to %s along %j', (levels, from, to, goal) => {
    expect(degreesFrom(placesWith(levels), from, to, goal)).toBeLessThan(12);
  });

  it('stands as the model does at a height of 1', () => {
    const rest = new Motion(model, { ...model.clips[0], tracks: [] }).path(joints.get('leftFoot'));
    expect(placesWith({ 'RootT.y': 1 })('leftFoot').y).toBeCloseTo(rest[1], 1);
  });
});

describe('a controller of Unity’s own clips', () => {
  function project(clips, rest = {}, importer = {}) {
    const states = Object.keys(clips).map((name, at) => state(name, motion(guidOf(10 + at), 7400000)));
    for (const other of states.slice(1)) connect(states[0], other, { m_TransitionDuration: 0 });
    const files = Object.entries(clips).flatMap(([name, text], at) => [
      [`${name}.anim`, text],
      [`${name}.anim.meta`, metaFile(guidOf(10 + at))],
    ]);
    return {
      ...Object.fromEntries(files),
      ...(importer && { 'hero.glb': HERO, 'hero.glb.meta': modelMeta(guidOf(1), [], importer) }),
      'hero.controller': controllerFile(machine('Base Layer', states)),
      'hero.controller.meta': metaFile(guidOf(2)),
      ...rest,
    };
  }
  const LOOP = { m_LoopTime: 1 };
  const swing = (path, ...angles) =>
    clipFile(
      {
        m_EulerCurves: [
          curve(
            path,
            angles.map((angle, at) => [at / (angles.length - 1), [0, 0, angle]]),
          ),
        ],
      },
      LOOP,
    );
  const nod = (...levels) =>
    clipFile(
      muscleCurves({ ...STRAIGHT, 'Spine Front-Back': levels.map((level, at) => [at / (levels.length - 1), level]) }),
      LOOP,
    );
  const severityOf = async (judged, path, rule) =>
    (await judged.file(path)).clips[0].findings.find((own) => own.rule === rule)?.severity;
  const popOf = ({ sets }) => sets[0].findings.find(({ rule }) => rule === 'transition-pop');

  it('plays them on the model that has their nodes', async () => {
    const judged = await judgeProject(project({ closed: swing(ARM, 0, 20, 0), open: swing(ARM, 80, 70, 20) }));
    expect(judged.sets[0].character).toBe('hero.glb');
    expect(await severityOf(judged, 'closed.anim', 'loop-seam')).toBeUndefined();
    expect(await severityOf(judged, 'open.anim', 'loop-seam')).toBe('error');
    expect(popOf(judged)).toMatchObject({ severity: 'error' });
  });

  it.each([
    ['a humanoid', { animationType: 3 }],
    ['a mannequin', null],
  ])('plays muscles on %s, where only a break in a clip blocks', async (_, importer) => {
    const sunk = clipFile(muscleCurves({ ...STRAIGHT, 'RootT.y': 0.1 }), { m_LoopBlendPositionY: 1 });
    const judged = await judgeProject(project({ closed: nod(0, -0.3, 0), open: nod(0, -0.2, -1), sunk }, {}, importer));
    expect(await severityOf(judged, 'closed.anim', 'loop-seam')).toBeUndefined();
    expect(await severityOf(judged, 'open.anim', 'loop-seam')).toBe('error');
    expect((await judged.file('sunk.anim')).verdict).toBe('pass');
    expect(judged.sets[0].findings.find(({ to }) => to === 'sunk')).toMatchObject({
      severity: 'warning',
      waived: { id: 'approximate' },
    });
  });

  it('plays a scene’s own objects, and blocks for none', async () => {
    const judged = await judgeProject(
      project({ shut: swing('Gate/Leaf', 0, 0), ajar: swing('Hinge/Leaf', 0, 10, 90) }, {}, null),
    );
    expect(byState(judged.sets[0], 'verdict')).toEqual({ shut: 'pass', ajar: 'pass' });
    expect(await severityOf(judged, 'ajar.anim', 'loop-seam')).toBe('warning');
  });

  it('leaves out the empty state in which an object waits, and not a character’s', async () => {
    const verdictsOf = async (path, importer) => {
      const [wait, open] = [state('wait'), state('open', motion(guidOf(10), 7400000))];
      connect(wait, open);
      const controller = { 'hero.controller': controllerFile(machine('Base Layer', [wait, open])) };
      return byState(
        (await judgeProject(project({ open: swing(path, 0, 9, 0) }, controller, importer))).sets[0],
        'verdict',
      );
    };
    expect(await verdictsOf('Door', null)).toEqual({ open: 'pass' });
    expect(await verdictsOf(ARM, {})).toEqual({ wait: 'unknown', open: 'pass' });
  });

  it('leaves out what moves no 3D node', async () => {
    const fade = clipFile({ m_FloatCurves: [floatCurve('', 'm_Alpha', 225, [[0, 1]])] });
    const mixed = await readProject(project({ wave: swing(ARM, 0, 20), fade }));
    expect(mixed.sets).toMatchObject([{ states: [{ name: 'wave' }], transitions: [] }]);
    const sprite = assetFile(gameObject([animator(guidOf(2))], gameObject([['SpriteRenderer', {}]])));
    const flat = await readProject(project({ spin: swing('Coin', 0, 90), fade }, { 'coin.prefab': sprite }));
    expect(flat).toMatchObject({ sets: [], stores: [], unread: [] });
  });
});
