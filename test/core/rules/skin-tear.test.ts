import { describe, expect, it } from 'vitest';
import { createCharacter } from '../../../fixtures/character.js';
import { swell, withExpression } from '../../../fixtures/morph-defects.js';
import { SKIN_DEFECTS as DEFECTS } from '../../../fixtures/skin-defects.js';
import { withHat, withWeights } from '../../../fixtures/skin-site.js';
import { SURFACE_DEFECTS, unwelded, withParts } from '../../../fixtures/surface-defects.js';
import { Box3, Vector3 } from '../../../src/core/base/algebra.js';
import { writeGlb } from '../../../src/core/formats/gltf/io.js';
import { testRule } from '../../../src/testing.js';
import { hero, judge } from '../../support/helpers.js';
import { glbOf, heroSite, near, seeded } from '../../support/skin.js';

/** The file's finding, then the clip's. */
const inTheSkin = (code, inClip = {}) => [
  { code, severity: 'error', clips: ['Walk'] },
  { code, severity: 'error', frame: Number.isInteger, position: (point) => point.length === 3, ...inClip },
];

/** A ball that no joint carries, centred on a point. */
function withBallAt(point, radius, name = 'Hat') {
  const site = heroSite();
  const box = new Box3(new Vector3(...point), new Vector3(...point));
  const model = withHat({ ...site, top: { ...site.top, box } }, radius, -1);
  model.rig.names[model.rig.names.length - 1] = name;
  return glbOf(model);
}

/** A morph of the head, with the left of each mesh in a primitive of its own that the target does not move. */
function splitFace(site) {
  const model = withExpression(site, { reach: 0.05, weight: swell });
  const parts = model.parts.flatMap((part) =>
    [true, false].map((isLeft) => ({
      ...part,
      indices: part.indices.filter((_, at) => part.positions[part.indices[at - (at % 3)] * 3] > 0.03 === isLeft),
      morphs: isLeft ? [undefined] : part.morphs,
    })),
  );
  return { ...model, parts: parts.filter(({ indices }) => indices.length > 0) };
}

/** The model under a parent that scales it. */
function scaled(model, factor) {
  const { rig } = model;
  const rest = rig.rest.slice();
  rest.fill(factor, 7, 10);
  const tracks = model.clips[0].tracks.filter(({ node }) => node !== 0);
  return { ...model, rig: { ...rig, rest }, clips: [{ ...model.clips[0], tracks }] };
}

testRule(
  'skin-tear',
  {
    valid: [
      { name: 'sound clips', input: () => hero('Idle', 'Walk', 'Wave', 'Jump', 'WalkForward') },
      { name: 'a character in centimetres', input: () => glbOf(scaled(heroSite().model, 100)) },
      { name: 'a hat on the head', input: seeded((site) => withHat(site, 0.1, site.top.node)) },
      { name: 'a stool on the floor behind the legs', input: () => withBallAt([0, 0.3, -0.3], 0.3) },
      { name: 'a lamp overhead', input: () => withBallAt([0, 2.3, 0], 0.1) },
      { name: 'a collision shape', input: () => withBallAt([0, 1.2, 0], 0.3, 'Body_Hitbox') },
      {
        name: 'a mesh cut into triangles that keep their weights',
        input: seeded(({ model }) => withParts(model, (part) => unwelded(part, () => false))),
      },
      { name: 'a forearm turned palm up', input: seeded(DEFECTS.candyWrap, 100) },
      {
        name: 'weights that sum to 2, which engines normalise',
        input: seeded(({ model }) => withWeights(model, (_, weights) => weights.set(weights.map((own) => 2 * own)))),
      },
      {
        name: 'a rest pose unlike the bind pose',
        input: seeded(({ model, motion }) => ({ ...model, rig: { ...model.rig, rest: motion.poseAt(9).slice() } })),
      },
      {
        name: 'a twist within the team’s limit',
        input: seeded(DEFECTS.candyWrap, 160),
        options: { maxTwist: 170, blockTwist: 175 },
      },
    ],
    invalid: [
      {
        name: 'vertices on a joint that never moves',
        input: seeded(DEFECTS.leftBehind, 0.3),
        findings: inTheSkin('left-behind', { mesh: 'Body', message: /weighted to neutral_bone/ }),
      },
      {
        name: 'vertices with no weight',
        input: seeded(DEFECTS.noWeight, 0.05),
        findings: inTheSkin('no-weight', { mesh: 'Body' }),
      },
      {
        name: 'bind matrices out of order',
        input: seeded(DEFECTS.bindsShifted, 1),
        findings: inTheSkin('bind-matrix'),
      },
      {
        name: 'bind matrices that were left out',
        input: seeded(DEFECTS.bindsMiswritten, 0),
        // Each bone then misses by its own length, and the longest is 42 cm.
        findings: inTheSkin('bind-matrix', { value: near(0.42, 0.001) }),
      },
      {
        name: 'a hat with no parent, as the body walks off',
        input: seeded(DEFECTS.partUnparented, 0.06, { act: 'WalkForward', name: 'Walk' }),
        findings: inTheSkin('left-behind', { mesh: 'Hat', joint: 'head', position: near([0, 1.75, 0], 0.02) }),
      },
      {
        name: 'a hat on a limb',
        input: seeded(DEFECTS.partOnWrongJoint, 0.06),
        findings: inTheSkin('wrong-joint', { mesh: 'Hat', joint: 'head' }),
      },
      {
        name: 'a hat that follows the head from the floor, in an idle',
        input: seeded(DEFECTS.hatAtFeet, 0.06, { act: 'Idle', name: 'Walk' }),
        findings: inTheSkin('wrong-joint', { mesh: 'Hat', message: /follows head, but lies 1\.\d+ m/ }),
      },
      {
        name: 'eyes and a beak with no parent, which a game may put together, as a warning',
        input: seeded(
          (site) => [0.03, 0.04, 0.05].reduce((model, radius) => withHat({ ...site, model }, radius, -1), site.model),
          0,
          { act: 'WalkForward', name: 'Walk' },
        ),
        findings: [{ code: 'left-behind', severity: 'warning', clips: ['Walk'] }],
      },
      {
        name: 'seams whose sides have different weights',
        input: seeded(SURFACE_DEFECTS.seamsOpen, 1),
        findings: [
          { code: 'seam', severity: 'warning', clips: ['Walk'], frame: Number.isInteger, position: Array.isArray },
        ],
      },
      {
        name: 'a face whose second material has lost its morph offsets',
        input: seeded(splitFace),
        // The target moves the face by 5% of the height.
        findings: [{ code: 'seam', severity: 'warning', joint: 'head', value: near(0.05 * 1.75, 0.003) }],
      },
      {
        name: 'a second copy of the mesh with no skin, though it stands on the floor as scenery does',
        input: seeded(
          (site) => {
            const model = withHat(site, 0.1, -1);
            const copy = { ...model.parts[0], name: 'Copy', node: model.parts.at(-1).node, skinning: undefined };
            model.rig.rest.fill(0, copy.node * 10, copy.node * 10 + 3);
            model.rig.names[copy.node] = 'Copy';
            return { ...model, parts: [...site.model.parts, copy] };
          },
          0,
          { act: 'WalkForward', name: 'Walk' },
        ),
        findings: inTheSkin('left-behind', { mesh: 'Copy' }),
      },
      { name: 'a mesh with no skin', input: seeded(DEFECTS.noSkin, 0), findings: inTheSkin('no-skin') },
      {
        name: 'a mesh that is all on the hips',
        input: seeded(DEFECTS.noSkin, 1),
        findings: inTheSkin('no-skin', { message: /all of it follows pelvis/ }),
      },
      {
        name: 'stray weights',
        input: seeded(DEFECTS.strayWeight, 0.45),
        findings: [{ code: 'stretch', severity: 'error', mesh: 'Body' }],
      },
      {
        name: 'stray weights in centimetres',
        input: seeded((site) => scaled(DEFECTS.strayWeight(site, 0.45), 100)),
        findings: [{ code: 'stretch', severity: 'error', limit: near(17, 1) }],
      },
      {
        name: 'a forearm rolled 144°',
        input: seeded(DEFECTS.candyWrap, 144),
        findings: [{ code: 'collapse', severity: 'warning', joint: 'lowerarm_l', value: near(144, 3) }],
      },
      {
        name: 'a forearm rolled half a turn',
        input: seeded(DEFECTS.candyWrap, 180),
        findings: [{ code: 'collapse', severity: 'error', joint: 'lowerarm_l', message: /keeps \d% of its girth/ }],
      },
    ],
    skipped: [
      {
        name: 'a bare skeleton',
        input: () => writeGlb(createCharacter(['Walk'], { mesh: false })),
        reason: /no mesh/,
      },
      { name: 'an additive clip', input: () => hero('Walk'), config: { kind: 'additive' }, reason: /additive/ },
    ],
  },
  it,
);

describe('a fault of the skin', () => {
  it('is one cause that leads the file, fails each clip, and explains what the floor rules find', async () => {
    const report = await judge(await seeded(DEFECTS.bindsInOtherUnit, 2.54, 'Walk', 'Idle')());
    expect(report.findings[0]).toMatchObject({ rule: 'skin-tear', clips: ['Walk', 'Idle'] });
    for (const { verdict, findings } of report.clips)
      expect([verdict, findings[0].rule]).toEqual(['fail', 'skin-tear']);
    const onFloor = report.clips
      .flatMap(({ findings }) => findings)
      .filter(({ rule }) => ['ground-penetration', 'floating'].includes(rule));
    expect(new Set(onFloor.map(({ causedBy }) => causedBy))).toEqual(new Set(['skin-tear']));
  });

  it('is found past indices that are out of range', async () => {
    const model = DEFECTS.noWeight(heroSite(), 1);
    const parts = model.parts.map((part) => ({ ...part, indices: Uint32Array.from([0, 1, 1e6, ...part.indices]) }));
    const { clips } = await judge(await glbOf({ ...model, parts }));
    expect(clips[0].findings[0]).toMatchObject({ rule: 'skin-tear', code: 'no-weight' });
  });
});

it('takes a chair beside a bare skeleton for scenery, and a mesh where it stands for its body', async () => {
  const withOnlyBallAt = (point) => {
    const site = heroSite();
    const box = new Box3(new Vector3(...point), new Vector3(...point));
    const model = withHat({ ...site, top: { ...site.top, box } }, 0.4, -1);
    return glbOf({ ...model, parts: model.parts.slice(-1) });
  };
  const [beside, within] = await Promise.all(
    [
      [2, 0.4, 0],
      [0, 1, 0],
    ].map(async (at) => judge(await withOnlyBallAt(at))),
  );
  expect([beside.verdict, beside.inferences.props.value]).toEqual(['pass', ['Hat']]);
  expect(within.findings).toContainEqual(expect.objectContaining({ code: 'no-skin', severity: 'error' }));
});
