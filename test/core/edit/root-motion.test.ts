import fc from 'fast-check';
import { Vector3 } from 'three';
import { describe, expect, it } from 'vitest';
import { furthestApart, momentsOf } from '../../../bench/oracles/edits.js';
import { stand, WALK_SPEED } from '../../../fixtures/acting.js';
import { bvhClip } from '../../../fixtures/bvh.js';
import { createCharacter } from '../../../fixtures/character.js';
import { seededRandom } from '../../../fixtures/random.js';
import { randomTurn, turnAxes } from '../../../fixtures/same-body.js';
import { splitContainer } from '../../../src/core/formats/gltf/container.js';
import { packGlb } from '../../../src/core/formats/gltf/glb-editor.js';
import { writeGlb } from '../../../src/core/formats/gltf/io.js';
import { validateGltf } from '../../../src/core/formats/gltf/validate.js';
import { BODY, editing, fixing, fullTake, headingOf, keyNode, placeOf, take, wayOf } from '../../support/edits.js';
import { nodeNamed, SEEDED, scratch } from '../../support/helpers.js';

const FEW = { ...SEEDED, numRuns: 8 };
const WALKS = Array(3).fill('WalkForward');
const between = (min, max) => fc.integer({ min: min * 100, max: max * 100 }).map((value) => value / 100);

function withOddAxes(document, seed) {
  const random = seededRandom(seed);
  return turnAxes(document, () => randomTurn(random));
}

/** Adds a node to the scene, outside the skeleton, that is keyed in world space. */
function withProp(document, name, placeAt) {
  const node = document.createNode(name).setTranslation(placeAt(0));
  document.getRoot().listScenes()[0].addChild(node);
  return keyNode(document, node, 'translation', placeAt);
}

const onRoot = (document, placeAt) => keyNode(document, nodeNamed(document, 'root'), 'translation', placeAt);

/** The furthest that a node's place against the pelvis differs between two files. */
function slip(one, other, name) {
  const against = (written, share) => placeOf(written, name, share).sub(placeOf(written, 'pelvis', share));
  return Math.max(...momentsOf(1, 9).map((share) => against(one, share).distanceTo(against(other, share))));
}

describe('every flag', () => {
  it('leaves a travelling take in the same place: where the body rests, if it started far from there', () =>
    fc.assert(
      fc.asyncProperty(between(-3, 3), between(-0.4, 0.4), between(1, 5), async (bearing, turning, away) => {
        const document = fullTake(WALKS, { bearing, turning, from: [away, -away] });
        const { edit } = await editing(document);
        const removed = await edit({ rootMotion: 'remove' });
        for (const share of [0, 1]) expect(placeOf(removed, 'pelvis', share).setY(0).length()).toBeLessThan(1e-3);
        const others = [
          await fixing(document, { inPlace: true, only: [] }),
          await edit({ rootMotion: 'remove' }, await edit({ rootMotion: 'extract' })),
        ];
        for (const { player } of others) expect(furthestApart(removed.player, player, 0, BODY)).toBeLessThan(1e-4);
      }),
      FEW,
    ));

  it('retarget gives the root what extract does, and --in-place what remove does', async () => {
    const folder = scratch({ 'walk.bvh': bvhClip('WalkForward'), 'body.glb': await writeGlb(createCharacter([])) });
    const retargeted = async (out, ...flags) => {
      await folder.run(['retarget', 'walk.bvh', '--to', 'body.glb', '--no-sheets', '-o', out, ...flags]);
      return editing(folder.read(out));
    };
    const [moving, still] = [await retargeted('moving.glb'), await retargeted('still.glb', '--in-place')];
    for (const share of momentsOf(1, 5))
      expect(placeOf(moving.source, 'root', share).distanceTo({ x: 0, y: 0, z: WALK_SPEED * share })).toBeLessThan(
        0.02,
      );
    const removed = await moving.edit({ rootMotion: 'remove' });
    expect(furthestApart(removed.player, still.source.player, 0, BODY)).toBeLessThan(1e-4);
    expect(wayOf(still.source, 'pelvis').length()).toBeLessThan(1e-3);
  });

  it('takes sitting down over planted feet for no travel', async () => {
    const feet = Array(2).fill({ ahead: 0, lift: 0 });
    const poses = Array.from({ length: 31 }, (_, frame) =>
      stand(new Vector3(0, 0.94 - 0.012 * frame, -0.012 * frame), feet, {}),
    );
    const document = fullTake([poses.map((pose) => ({ ...pose, travel: pose.pelvis.z }))], { name: 'SitDown' });
    const { edit } = await editing(document);
    for (const result of [await edit({ rootMotion: 'remove' }), await fixing(document, { inPlace: true })])
      expect([wayOf(result, 'foot_l').length(), wayOf(result, 'pelvis').z]).toEqual([
        expect.closeTo(0, 3),
        expect.closeTo(-0.36, 3),
      ]);
  });
});

describe('what the body carries', () => {
  const carried = (time) => [0.2, 1, 0.3 + WALK_SPEED * time];
  const pickedUp = (time) => [0.3, 1, WALK_SPEED * Math.max(time, 1.5)];
  const door = (time) => [4 + time / 3, 0, 2];

  it.each([
    ['hips', () => fullTake(WALKS)],
    ['root', () => onRoot(fullTake(['Walk', 'Walk', 'Walk']), (time) => [0, 0, WALK_SPEED * time])],
  ])('goes with it when travel on the %s is removed, and a door stays', async (_, walker) => {
    const document = Object.entries({ carried, pickedUp, door }).reduce(
      (own, prop) => withProp(own, ...prop),
      walker(),
    );
    const { source, edit } = await editing(document);
    for (const result of [await edit({ rootMotion: 'remove' }), await fixing(document, { inPlace: true, only: [] })]) {
      expect(wayOf(result, 'pelvis').length()).toBeLessThan(1e-3);
      expect(Math.max(slip(source, result, 'carried'), slip(source, result, 'pickedUp'))).toBeLessThan(1e-4);
      expect(placeOf(result, 'door', 1).distanceTo(new Vector3(...door(3)))).toBeLessThan(1e-5);
    }
  });

  it('is named', async () => {
    const { edit } = await editing(withProp(withProp(fullTake(WALKS), 'crate', carried), 'door', door));
    expect((await edit({ rootMotion: 'remove' })).clips[0].steps).toEqual([
      'removed 3 m of travel (1 m/s), and took along crate',
    ]);
  });

  it('turns with it, on any course', () =>
    fc.assert(
      fc.asyncProperty(between(0.2, 1), between(-1, 1), async (turning, x) => {
        // The pelvis goes round a circle of radius 1 / turning.
        const held = (time) => {
          const yaw = turning * time;
          const arm = new Vector3(x / 2, 1, 0.3).applyAxisAngle(new Vector3(0, 1, 0), yaw);
          return arm.add({ x: (1 - Math.cos(yaw)) / turning, y: 0, z: Math.sin(yaw) / turning }).toArray();
        };
        const { source, edit } = await editing(withProp(fullTake(WALKS, { turning }), 'crate', held));
        const result = await edit({ rootMotion: 'remove', axes: 'x,z,yaw' });
        const fromHand = (written, share) =>
          placeOf(written, 'crate', share).distanceTo(placeOf(written, 'hand_l', share));
        for (const share of momentsOf(1, 7)) expect(fromHand(result, share)).toBeCloseTo(fromHand(source, share), 4);
        expect(wayOf(result, 'crate').length()).toBeLessThan(1e-3);
      }),
      FEW,
    ));

  it('an IK joint beside the root goes with it', async () => {
    const document = withProp(
      onRoot(fullTake(['Walk']), (time) => [0, 0, time]),
      'ik_foot_l',
      (time) => [0.1, 0, time ** 2],
    );
    document.getRoot().listSkins()[0].setInverseBindMatrices(null).addJoint(nodeNamed(document, 'ik_foot_l'));
    const { source, edit } = await editing(document);
    expect(slip(source, await edit({ rootMotion: 'remove' }), 'ik_foot_l')).toBeLessThan(1e-4);
  });

  it('goes with it when travel is added, and a door stays', async () => {
    const document = withProp(
      withProp(fullTake(['Walk']), 'torch', (time) => [0.3, 1 + Math.sin(6 * time) / 20, 0]),
      'door',
      door,
    );
    const result = await (await editing(document)).edit({ rootMotion: 'add' });
    expect([wayOf(result, 'torch').z, wayOf(result, 'door').z]).toEqual([expect.closeTo(WALK_SPEED, 1), 0]);
  });

  it('creep is taken from what creeps, and the root’s sway stays', async () => {
    const sway = (time) => 0.1 * Math.sin(Math.PI * time);
    const document = onRoot(fullTake(['Idle'], { name: 'Idle' }), (time) => [sway(time), 0, 0.03 * time]);
    withProp(
      withProp(document, 'cup', (time) => [0.2, 1, 0.03 * time]),
      'lamp',
      (time) => [0.4, 1 + sway(time), 0],
    );
    const result = await fixing(document, { only: ['creep'] });
    for (const name of ['pelvis', 'cup', 'lamp']) expect(wayOf(result, name).length()).toBeLessThan(1e-4);
    expect(placeOf(result, 'root', 0.25).distanceTo({ x: 0.1, y: 0, z: 0 })).toBeLessThan(1e-4);
  });
});

describe('a VRMA', () => {
  async function vrma(document) {
    const { json, bin } = splitContainer(await writeGlb(document));
    const humanBones = { hips: { node: json.nodes.findIndex(({ name }) => name === 'pelvis') } };
    const extensions = { VRMC_vrm_animation: { specVersion: '1.0', humanoid: { humanBones } } };
    return editing(packGlb({ ...json, extensions, extensionsUsed: Object.keys(extensions) }, bin), {}, 'walk.vrma');
  }

  it.each([
    ['add', () => fullTake(['Walk'])],
    ['extract', () => fullTake(['WalkForward'])],
    ['extract', () => onRoot(fullTake(['Walk']), (time) => [0, 0, WALK_SPEED * time])],
  ])('has its travel on the hips after %s', async (rootMotion, walker) => {
    const { source, edit } = await vrma(walker());
    const result = await edit({ rootMotion });
    expect(result.player.names).toEqual(source.player.names);
    expect([wayOf(result, 'root').z, wayOf(result, 'pelvis').z]).toEqual([
      expect.closeTo(0, 5),
      expect.closeTo(WALK_SPEED, 1),
    ]);
  });
});

describe('extract', () => {
  it('adds no root joint where nothing travels', async () => {
    const { source, edit } = await editing(bvhClip('Walk'), {}, 'walk.bvh');
    const result = await edit({ rootMotion: 'extract' });
    expect(result.player.names).toEqual(source.player.names);
    expect(result.clips[0].steps).toEqual(['has no root motion to extract along x, z']);
  });

  it('says so when the root has the travel already', async () => {
    const result = await (await editing(createCharacter(['WalkForward']))).edit({ rootMotion: 'extract' });
    expect(result.clips[0].steps).toEqual(['root already carries 1 m of travel (1 m/s)']);
  });

  it('moves no joint by 0.1 mm, between frames too, on any course, axes and joint axes', () =>
    fc.assert(
      fc.asyncProperty(
        fc.record({ bearing: between(-3, 3), turning: between(-3, 3), climbing: between(0, 0.5) }),
        fc.subarray(['x', 'y', 'z', 'yaw'], { minLength: 1 }),
        fc.nat(),
        async (course, axes, seed) => {
          const { source, edit } = await editing(withOddAxes(take(WALKS, course), seed));
          const result = await edit({ rootMotion: 'extract', axes });
          expect(furthestApart(source.player, result.player, 0, BODY)).toBeLessThan(1e-4);
        },
      ),
      FEW,
    ));

  it('gives the root the travel, and leaves the bob on the hips', async () => {
    const result = await (await editing(take(WALKS))).edit({ rootMotion: 'extract' });
    for (const share of momentsOf(1, 7))
      expect(placeOf(result, 'root', share).distanceTo({ x: 0, y: 0, z: 3 * WALK_SPEED * share })).toBeLessThan(1e-3);
  });

  it('adds a root joint to a rig with none', async () => {
    const { source, edit } = await editing(bvhClip('WalkForward'), {}, 'walk.bvh');
    const result = await edit({ rootMotion: 'extract' });
    expect(result.player.names).toEqual([...source.player.names, 'root']);
    expect(wayOf(result, 'root').z).toBeCloseTo(WALK_SPEED, 3);
    expect(furthestApart(source.player, result.player, 0, [...source.player.names.keys()])).toBeLessThan(1e-4);
    expect((await validateGltf(result.glb)).filter(({ severity }) => severity === 'error')).toEqual([]);
  });
});

describe('remove', () => {
  it.each([
    ['x,z', [0, 0.9, 0], 1.5],
    ['x', [0, 0.9, 2 * Math.sin(1.5)], 1.5],
    ['y,yaw', [2 - 2 * Math.cos(1.5), 0, 2 * Math.sin(1.5)], 0],
    ['x,y,z,yaw', [0, 0, 0], 0],
  ])('along %s leaves the other axes of a climbing turn', async (axes, [x, y, z], turn) => {
    const { edit } = await editing(take(WALKS, { turning: 0.5, climbing: 0.3 }));
    const result = await edit({ rootMotion: 'remove', axes });
    expect(wayOf(result, 'pelvis').distanceTo({ x, y, z })).toBeLessThan(2e-3);
    expect(headingOf(result, 1) - headingOf(result, 0)).toBeCloseTo(turn, 2);
  });

  it('gives the walk that was made in place, bob and all', async () => {
    const inPlace = await editing(take(Array(3).fill('Walk')));
    const result = await (await editing(take(WALKS))).edit({ rootMotion: 'remove', axes: 'x,y,z,yaw' });
    expect(furthestApart(inPlace.source.player, result.player, 0, BODY)).toBeLessThan(1e-4);
  });
});

describe('add', () => {
  it('gives the travel that the feet imply, which remove takes back to 1 mm', () =>
    fc.assert(
      fc.asyncProperty(between(-3, 3), fc.nat(), async (bearing, seed) => {
        const { source, edit } = await editing(withOddAxes(take(['Walk'], { bearing }), seed));
        const added = await edit({ rootMotion: 'add' });
        const expected = { x: WALK_SPEED * Math.sin(bearing), y: 0, z: WALK_SPEED * Math.cos(bearing) };
        expect(wayOf(added, 'pelvis').distanceTo(expected)).toBeLessThan(0.04);
        const removed = await edit({ rootMotion: 'remove' }, added);
        expect(furthestApart(source.player, removed.player, 0, BODY)).toBeLessThan(1e-3);
      }),
      FEW,
    ));

  it.each(['Idle', 'WalkForward'])('refuses %s', async (act) => {
    const { edit } = await editing(createCharacter([act]));
    await expect(edit({ rootMotion: 'add' })).rejects.toMatchObject({ code: 'EDIT_IMPOSSIBLE' });
  });
});
