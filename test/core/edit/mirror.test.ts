import fc from 'fast-check';
import { expect, it } from 'vitest';
import { furthestApart, furthestFromImage } from '../../../bench/oracles/edits.js';
import { addChannel } from '../../../fixtures/animation.js';
import { createCharacter } from '../../../fixtures/character.js';
import { seededRandom } from '../../../fixtures/random.js';
import { layBonesAlongX, randomTurn, renameJoints, turnAxes } from '../../../fixtures/same-body.js';
import { JOINTS, jointIndex } from '../../../fixtures/skeleton.js';
import { otherSide } from '../../../src/core/edit/twins.js';
import { createAccessor } from '../../../src/core/formats/gltf/build.js';
import { BODY, editing, take } from '../../support/edits.js';
import { nodeNamed, SEEDED } from '../../support/helpers.js';

const TWINS = JOINTS.map(({ name }, at) => [at, jointIndex(name.replace(/_l$/, '_r'))]).filter(
  ([at]) => !JOINTS[at].name.endsWith('_r'),
);

async function expectMirrored(document) {
  const { source, edit } = await editing(document);
  const once = await edit({ mirror: true });
  expect(furthestFromImage(source.player, once.player, 0, TWINS)).toBeLessThan(1e-3);
  expect(furthestApart(source.player, (await edit({ mirror: true }, once)).player, 0, BODY)).toBeLessThan(1e-3);
}

it('gives the mirror image, and the clip again, on any joint axes', () =>
  fc.assert(
    fc.asyncProperty(fc.nat(), fc.constantFrom('Wave', 'WalkForward'), async (seed, act) => {
      const random = seededRandom(seed);
      const document = take([act], { bearing: random(), turning: random() });
      await expectMirrored(turnAxes(document, () => randomTurn(random)));
    }),
    { ...SEEDED, numRuns: 8 },
  ));

it('mirrors a rig whose bones all rest along +X', () =>
  expectMirrored(layBonesAlongX(createCharacter(['WalkForward'], { mesh: false }))));

it('pairs joints whose names say nothing', () =>
  expectMirrored(renameJoints(take(['Wave']), (name) => `Bone${jointIndex(name)}`)));

it('exchanges paired morph targets and events, and leaves the others', async () => {
  const document = take(['Wave']);
  const [body, [animation]] = [nodeNamed(document, 'Body'), document.getRoot().listAnimations()];
  const targetNames = ['Blink_L', 'Smile', 'browUpRight', 'Blink_R', 'browUpLeft', 'Wink_L'];
  body.getMesh().setExtras({ targetNames });
  for (const primitive of body.getMesh().listPrimitives())
    for (const name of targetNames) {
      const offsets = createAccessor(
        document,
        'VEC3',
        new Float32Array(3 * primitive.getAttribute('POSITION').getCount()),
      );
      primitive.addTarget(document.createPrimitiveTarget(name).setAttribute('POSITION', offsets));
    }
  const times = createAccessor(document, 'SCALAR', Float32Array.of(0));
  addChannel(
    document,
    animation,
    body,
    'weights',
    times,
    Float32Array.from([1, 2, 3, 4, 5, 6], (n) => n / 8),
  );
  animation.setExtras({
    events: [
      { name: 'step_left', time: 1 },
      { name: 'roll', time: 1 },
    ],
  });

  const [clip] = (await (await editing(document)).edit({ mirror: true })).player.clips;
  const { values } = clip.tracks.find(({ name }) => name.includes('morph'));
  expect([...values].map((weight) => weight * 8)).toEqual([4, 2, 5, 1, 3, 6]);
  expect(clip.userData.events.map(({ name }) => name)).toEqual(['step_right', 'roll']);
});

it.each([
  ['mixamorig:LeftHand', 'mixamorig:RightHand'],
  ['Bip01 L Thigh', 'Bip01 R Thigh'],
  ['lShldr', 'rShldr'],
  ['LHipJoint', 'RHipJoint'],
  ['DEF-hand.R', 'DEF-hand.L'],
  ['左腕', '右腕'],
  ['upright', 'upright'],
  ['Leg', 'Leg'],
  ['CTRL', 'CTRL'],
])('the other side of %s is %s', (name, other) => expect(otherSide(name)).toBe(other));
