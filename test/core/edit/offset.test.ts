import fc from 'fast-check';
import { MathUtils, Quaternion, Vector3 } from 'three';
import { expect, it } from 'vitest';
import { furthestApart } from '../../../bench/oracles/edits.js';
import { addJoint } from '../../../fixtures/capture.js';
import { createCharacter } from '../../../fixtures/character.js';
import { createFigure, DOG, trot } from '../../../fixtures/figures.js';
import { seededRandom } from '../../../fixtures/random.js';
import { randomTurn, turnAxes } from '../../../fixtures/same-body.js';
import { BODY, editing, keyNode, placeOf, take } from '../../support/edits.js';
import { nodeNamed, SEEDED } from '../../support/helpers.js';
import { made } from '../../support/recipes.js';

const T_POSE = { pelvis: new Vector3(0, 0.96, 0), angles: { head: [0, 0, 0] } };
const [COS, SIN] = [Math.cos(Math.PI / 6), Math.sin(Math.PI / 6)];
const bone = (written, from, to) =>
  placeOf(written, to, 0)
    .sub(placeOf(written, from, 0))
    .normalize();
const onAnyAxes = (document, seed = 1) => {
  const random = seededRandom(seed);
  return turnAxes(document, () => randomTurn(random));
};

it('bends, twists and leans each part the way that the manual says, alike on both sides', async () => {
  const { edit } = await editing(onAnyAxes(take([[T_POSE, T_POSE]])));
  // The offset, a bone, and where that bone then points on the left.
  for (const [offset, from, to, [x, y, z]] of [
    ['upperArm=0,0,30', 'upperarm', 'lowerarm', [COS, SIN, 0]],
    ['shoulder=30,0,0', 'clavicle', 'upperarm', [COS, 0, SIN]],
    ['lowerArm=30,0,0', 'lowerarm', 'hand', [COS, 0, SIN]],
    ['upperLeg=30,0,0', 'thigh', 'calf', [0, -COS, SIN]],
    ['upperLeg=0,0,30', 'thigh', 'calf', [SIN, -COS, 0]],
    ['lowerLeg=30,0,0', 'calf', 'foot', [0, -COS, -SIN]],
    [['upperLeg=0,30,0', 'lowerLeg=90,0,0'], 'calf', 'foot', [-SIN, 0, -COS]],
    [['upperArm=0,30,0', 'lowerArm=90,0,0'], 'lowerarm', 'hand', [0, SIN, COS]],
  ]) {
    const result = await edit({ offset });
    expect(bone(result, `${from}_l`, `${to}_l`).distanceTo(new Vector3(x, y, z)), `${offset}`).toBeLessThan(1e-3);
    expect(bone(result, `${from}_r`, `${to}_r`).distanceTo(new Vector3(-x, y, z)), `${offset}`).toBeLessThan(1e-3);
  }
  const leaning = async (offset) => bone(await edit({ offset }), 'neck_01', 'head');
  expect((await leaning({ neck: [30, 0, 0] })).distanceTo(new Vector3(0, COS, SIN))).toBeLessThan(1e-3);
  expect((await leaning('neck_01=0,0,30')).distanceTo(new Vector3(SIN, COS, 0))).toBeLessThan(1e-3);
});

it('on one side, then mirrored, is the mirror image with the offset on the other', () =>
  fc.assert(
    fc.asyncProperty(
      fc.nat(),
      fc.constantFrom('Shoulder', 'UpperArm', 'LowerArm', 'UpperLeg', 'Foot'),
      fc.array(fc.integer({ min: -60, max: 60 }), { minLength: 3, maxLength: 3 }),
      async (seed, part, degrees) => {
        const { edit } = await editing(onAnyAxes(take(['Wave']), seed));
        const one = await edit({ offset: { [`left${part}`]: degrees }, mirror: true });
        const other = await edit({ offset: { [`right${part}`]: degrees } }, await edit({ mirror: true }));
        expect(furthestApart(one.player, other.player, 0, BODY)).toBeLessThan(1e-3);
      },
    ),
    { ...SEEDED, numRuns: 5 },
  ));

it('closes a jaw that no clip keys, in every clip but an additive one', async () => {
  const document = createCharacter(['Idle', 'Wave', { act: 'Wave', name: 'Lean' }], { mesh: 'tiny' });
  addJoint(document, 'Face_Jaw', 'head', [0, 0, 0.02]);
  const { edit } = await editing(document, { overrides: [{ clips: 'Lean', kind: 'additive' }] });
  const { player } = await edit({ offset: 'jaw=-30,0,0' });
  const chins = [0, 1, 2].map((clip) => {
    player.seek(clip, 0.5);
    return new Vector3(0, 0, 1).applyQuaternion(player.nodes[player.names.indexOf('Face_Jaw')].quaternion).y;
  });
  expect(chins).toEqual([expect.closeTo(SIN, 4), expect.closeTo(SIN, 4), 0]);
});

it('turns a creature’s joint in the body’s axes', async () => {
  const { source, edit } = await editing(createFigure(DOG, { Walk: trot }));
  const name = DOG.find((own) => /head/i.test(own.name)).name;
  const [before, after] = [source, await edit({ offset: { [name]: [30, 0, 0] } })].map(({ player }) => {
    player.seek(0, 0);
    return player.nodes[player.names.indexOf(name)].getWorldQuaternion(new Quaternion());
  });
  expect(MathUtils.radToDeg(after.angleTo(before))).toBeCloseTo(30, 2);
  expect(new Vector3(0, 0, 1).applyQuaternion(after.multiply(before.invert())).y).toBeCloseTo(-SIN, 1);
});

it('takes an IK goal along with its hand', async () => {
  const document = take([[T_POSE, T_POSE]]);
  addJoint(document, 'ik_hand_l', 'root', [0.72, 1.4, 0]);
  keyNode(document, nodeNamed(document, 'ik_hand_l'), 'translation', () => [0.72, 1.4, 0]);
  const result = await (await editing(document)).edit({ offset: 'upperArm=0,0,-30' });
  expect(placeOf(result, 'ik_hand_l', 1).distanceTo(new Vector3(0.19 + 0.53 * COS, 1.4 - 0.53 * SIN, 0))).toBeLessThan(
    1e-3,
  );
});

it('refuses an unknown joint and malformed angles, in a recipe’s own terms too', async () => {
  const { edit } = await editing(take(['Wave']));
  await expect(edit({ offset: 'haed=1,2,3' })).rejects.toMatchObject({
    code: 'USAGE',
    hint: expect.stringContaining('"head"?'),
  });
  for (const offset of ['head', 'head=1,2', 'head=1,,3', '=1,2,3', 'head=1,2,400', 'head=a,b,c'])
    await expect(edit({ offset }), offset).rejects.toThrow('is not a joint and three angles');
  await expect(
    made({ 'body.glb': take(['Wave']) }, { clips: [{ from: 'body.glb', offset: { tail: [1, 2, 3] } }] }),
  ).rejects.toThrow('"offset" names "tail"');
});
