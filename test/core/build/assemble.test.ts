import fc from 'fast-check';
import { Matrix4, Quaternion, Vector3 } from 'three';
import { describe, expect, it } from 'vitest';
import { playback } from '../../../bench/oracles/playback.js';
import { playedGap, verticesOf } from '../../../bench/oracles/surfaces.js';
import { createCharacter } from '../../../fixtures/character.js';
import { fbxCharacter } from '../../../fixtures/fbx.js';
import { binaryFbx } from '../../../fixtures/fbx-records.js';
import { cutOut, rigidPart, skinnedPart, square, withMorphs } from '../../../fixtures/parts.js';
import { writeGlb } from '../../../src/core/formats/gltf/io.js';
import { nodeNamed, SEEDED } from '../../support/helpers.js';
import { made } from '../../support/recipes.js';

const body = () => createCharacter(['Walk'], { mesh: 'tiny' });
const HAND = [0.72, 1.4, 0];

/** Metres by which a mesh's first vertex strays, in mid-clip, from a point at rest that a joint carries along. */
function strayFrom(played, mesh, joint, atRest) {
  const node = played.nodes[played.names.indexOf(joint)];
  played.seek(undefined);
  const local = node.worldToLocal(new Vector3(...atRest));
  played.seek(0, 0.3);
  return verticesOf(played).get(mesh)[0].distanceTo(node.localToWorld(local));
}

const withPart = (part, entry = {}) =>
  made({ 'body.glb': body(), 'part.glb': part }, { parts: [{ file: 'part.glb', ...entry }] });

describe('parts', () => {
  it('bring a rigid mesh once where it hangs on another, which is named for a joint', async () => {
    const part = rigidPart('head');
    nodeNamed(part, 'head').addChild(square(part, 'Plume', [0, 0.1, 0]));
    const { json } = (await withPart(part)).played;
    expect(json.nodes.flatMap(({ name, mesh }) => (mesh === undefined ? [] : name)).sort()).toEqual([
      'Body',
      'Plume',
      'head',
    ]);
  });

  it('join the one skin by name, whatever the order of their joints', async () => {
    const { played } = await withPart(skinnedPart('Glove', [0.7, 1.4, 0], { 'rig:hand_l': HAND }));
    expect(played.json.skins).toHaveLength(1);
    expect(strayFrom(played, 'Glove', 'hand_l', [0.7, 1.4, 0])).toBeLessThan(1e-5);
  });

  it.each([
    ['its nearest ancestor', { hand_l: HAND, cuff: [0.7, 1.3, 0] }, 'hand_l'],
    ['else the head', { strand: [0, 1.6, 0], cuff: [0.7, 1.3, 0] }, 'head'],
  ])('have a joint that the body lacks follow %s', async (_, chain, joint) => {
    const { played, notes } = await withPart(skinnedPart('Piece', [0.6, 1.2, 0], chain));
    expect(played.json.skins).toHaveLength(1);
    expect(strayFrom(played, 'Piece', joint, [0.6, 1.2, 0])).toBeLessThan(1e-5);
    expect(notes).toContain(`cuff follows ${joint}`);
  });

  it('keep their own skin if they were bound centimetres away, and the result says so', async () => {
    const { played, warnings } = await made(
      { 'body.glb': createCharacter(['Walk']), 'hair.glb': skinnedPart('Hair', [0, 1.74, 0], { head: [0, 1.57, 0] }) },
      { parts: ['hair.glb'] },
    );
    expect(played.json.skins).toHaveLength(2);
    expect(strayFrom(played, 'Hair', 'head', [0, 1.7, 0])).toBeLessThan(1e-5);
    expect(warnings).toMatch(/keeps its own skin, on Hair.* 4 cm at head/);
  });

  it('fit whatever unit, turn and origin their file has', async () => {
    const angle = fc.double({ min: -3, max: 3, noNaN: true });
    const check = async (unit, [x, y, z], shift) => {
      const part = createCharacter([], { mesh: 'tiny' });
      const turn = new Quaternion().setFromAxisAngle(new Vector3(x, y, z + 4).normalize(), x);
      const matrix = new Matrix4().compose(new Vector3(shift, 0, 0), turn, new Vector3().setScalar(unit));
      const wrapper = part.createNode('Armature').setMatrix(matrix.toArray());
      part
        .getRoot()
        .listScenes()[0]
        .addChild(wrapper.addChild(nodeNamed(part, 'root')));
      nodeNamed(part, 'Body').setName('Twin');
      const { played } = await withPart(part);
      played.seek(0, 0.3);
      const [own, twin] = ['Body', 'Twin'].map((name) => verticesOf(played).get(name));
      expect(played.json.skins).toHaveLength(1);
      expect(Math.max(...own.map((point, at) => point.distanceTo(twin[at])))).toBeLessThan(1e-4);
    };
    const property = fc.asyncProperty(fc.constantFrom(0.01, 1, 100), fc.tuple(angle, angle, angle), angle, check);
    await fc.assert(property, { ...SEEDED, numRuns: 8 });
  });

  it('may be FBX on a glTF body', async () => {
    const files = { 'body.glb': body(), 'suit.fbx': binaryFbx(fbxCharacter({}, { mesh: 'tiny' })) };
    const { played } = await made(files, { parts: ['suit.fbx'] });
    const alone = await playback(await writeGlb(body()));
    for (const own of [played, alone]) own.seek(0, 0.3);
    expect(played.json.meshes).toHaveLength(2);
    expect(played.json.skins).toHaveLength(1);
    expect(played.bounds().max.distanceTo(alone.bounds().max)).toBeLessThan(1e-4);
  });

  it.each([
    ['about its own origin', [0, 0.2, 0], {}, [0, 1.73, 0]],
    ['in place on the body', [0, 1.73, 0], {}, [0, 1.73, 0]],
    ['in the space that the recipe states', [0, 0.2, 0], { space: 'body' }, [0, 0.2, 0]],
  ])('attach a rigid one that was modelled %s', async (_, corner, entry, expected) => {
    const { played } = await withPart(rigidPart('Hat', corner), { attach: 'Head', ...entry });
    expect(strayFrom(played, 'Hat', 'head', expected)).toBeLessThan(1e-5);
  });

  it('take a tint, or one opaque colour for a texture', async () => {
    const card = () => {
      const part = rigidPart('Card');
      const texture = part.createTexture().setMimeType('image/png').setImage(new Uint8Array(32));
      const material = part.createMaterial('card').setBaseColorFactor([0.5, 0.5, 0.5, 0.5]).setAlphaMode('BLEND');
      part.getRoot().listMeshes()[0].listPrimitives()[0].setMaterial(material.setBaseColorTexture(texture));
      return part;
    };
    const painted = async (entry) => (await withPart(card(), { attach: 'head', ...entry })).played.json;
    const [tinted, coloured] = [await painted({ tint: '#ff8000' }), await painted({ color: '#f00' })];
    // 128 of 255 in sRGB is 0.2159 of linear light.
    expect(tinted.materials.at(-1).pbrMetallicRoughness).toMatchObject({
      baseColorFactor: [0.5, expect.closeTo(0.5 * 0.2159, 3), 0, 0.5],
      baseColorTexture: { index: 0 },
    });
    expect(coloured.materials.at(-1)).toEqual({
      name: 'card',
      pbrMetallicRoughness: { baseColorFactor: [1, 0, 0, 1] },
    });
    expect(coloured.images).toBeUndefined();
  });

  it('play with clips from a third file as the whole did', async () => {
    const whole = body();
    nodeNamed(whole, 'head').addChild(square(whole, 'Hat', [0, 0.2, 0]));
    const files = {
      'body.glb': await cutOut(whole, (name) => name === 'Body'),
      'hat.glb': await cutOut(whole, (name) => name === 'Hat'),
      'clips.glb': await cutOut(whole, () => false, { clips: true }),
    };
    const { played } = await made(files, { parts: ['hat.glb'], clips: ['clips.glb'] });
    expect(played.clips.map(({ name }) => name)).toEqual(['Walk']);
    expect(playedGap(await playback(await writeGlb(whole)), played)).toBeLessThan(1e-5);
  });
});

describe('morph targets', () => {
  const OFFSETS = { Smile: [0.1, 0, 0], BlinkLeft: [0, 0.2, 0], Frown: [0, 0, 0.4] };
  const morphs = { bake: { Smile: 0.6 }, keep: ['Blink*'] };

  /** How far the first vertex is, half way through the clip, from where it is without any target. */
  async function offsetIn(played) {
    const plain = await playback(await writeGlb(createCharacter(['Idle'], { mesh: 'tiny' })));
    const [now, bare] = [played, plain].map((own) => {
      own.seek(0, own.clips[0].duration / 2);
      return verticesOf(own).get('Body')[0];
    });
    return now.distanceTo(bare);
  }
  const face = (offsets = OFFSETS) => withMorphs(createCharacter(['Idle'], { mesh: 'tiny' }), offsets);

  it('are baked, kept with their track, or dropped', async () => {
    const { played } = await made({ 'body.glb': face() }, { morphs });
    expect(played.json.meshes[0].extras.targetNames).toEqual(['BlinkLeft']);
    expect(await offsetIn(played)).toBeCloseTo(Math.hypot(0.6 * 0.1, 0.5 * 0.2), 3);
  });

  it('leave no track when none is kept', async () => {
    const { played } = await made({ 'body.glb': face() }, { morphs: {} });
    expect(played.json.animations[0].channels.map(({ target }) => target.path)).not.toContain('weights');
    expect(await offsetIn(played)).toBeCloseTo(0, 5);
  });

  it.each([
    ['body.morphs.txt', '\ufeffSmile\r\nBlinkLeft\r\nFrown\r\n'],
    ['body.morphs.json', { Body: Object.keys(OFFSETS) }],
  ])('take their names from %s', async (list, content) => {
    const files = { 'body.glb': face({ ...Object.values(OFFSETS) } as never), [list]: content };
    expect(await offsetIn((await made(files, { morphs })).played)).toBeCloseTo(Math.hypot(0.06, 0.1), 3);
  });

  it('of a part follow the body’s of the same name', async () => {
    const beard = withMorphs(rigidPart('Beard'), { Curl: [1, 0, 0], Smile: [0, 1, 0] });
    const parts = [{ file: 'beard.glb', attach: 'head' }];
    const { played } = await made({ 'body.glb': face(), 'beard.glb': beard }, { parts });
    played.seek(0, played.clips[0].duration / 4);
    expect(played.scene.getObjectByName('Beard').morphTargetInfluences).toEqual([0, expect.closeTo(0.25)]);
  });
});
