import { Quaternion, Vector3 } from 'three';
import { describe, expect, it } from 'vitest';
import { playback } from '../../../bench/oracles/playback.js';
import { addChannel } from '../../../fixtures/animation.js';
import { createAccessor } from '../../../src/core/formats/gltf/build.js';
import { asGltf, nodeNamed } from '../../support/helpers.js';
import { commandsUnder, equipped, laden, stored } from '../../support/laden.js';

const turnAbout = (axis, degrees) => new Quaternion().setFromAxisAngle(new Vector3(...axis), (degrees * Math.PI) / 180);

/** Half as large, with other names for its joints and its mesh, its morph targets in another order, and a tilted sword. */
function stranger() {
  const document = equipped();
  const [mesh] = document.getRoot().listMeshes();
  for (const primitive of mesh.listPrimitives())
    for (const [at, target] of primitive.listTargets().entries()) target.setName(['Blink', 'Smile'][at]);
  nodeNamed(document, 'Body').setName('Face');
  nodeNamed(document, 'root').setScale([0.5, 0.5, 0.5]);
  nodeNamed(document, 'Sword').setRotation(turnAbout([1, 0, 0], 90).toArray());
  nodeNamed(document, 'Ball').setTranslation([0.5, 0.5, 0]);
  for (const side of ['l', 'r']) nodeNamed(document, `hand_${side}`).setName(`wrist_${side}`);
  return document;
}

describe('retargeted onto another rig', () => {
  it('a prop, a spare joint and a free node make the same moves from their own rest', async () => {
    const { glb, leftOut } = await (await commandsUnder()).retarget(await laden(), await stored(stranger()), {
      keep: ['Wave'],
    });
    const player = await playback(glb);
    player.seek(0, player.clips[0].duration / 2);
    const turnOf = (name) => player.scene.getObjectByName(name).quaternion;
    const quarter = turnAbout([0, 1, 0], 90);
    expect(turnOf('Sword').angleTo(turnAbout([1, 0, 0], 90).multiply(quarter))).toBeLessThan(1e-3);
    expect(turnOf('tail').angleTo(quarter)).toBeLessThan(1e-3);
    expect(player.position('Ball').distanceTo(new Vector3(0.5, 1, 0))).toBeLessThan(1e-3);
    expect(leftOut.map(({ kind }) => kind)).toEqual(['clip']);
  });

  it('morph weights go by the targets’ names to a mesh of another name, even a hidden one', async () => {
    const source = equipped(['Wave']);
    const weights = source.getRoot().listAnimations()[0].listSamplers().at(-1).getOutput();
    weights.setArray(Float32Array.of(0.25, 0.75, 0.25, 0.75));
    const hidden = await stored(stranger(), (json) => {
      json.nodes.find(({ name }) => name === 'Face').extensions = { KHR_node_visibility: { visible: false } };
    });
    const player = await playback((await (await commandsUnder()).retarget(await stored(source), hidden)).glb);
    const track = player.clips[0].tracks.find(({ name }) => name.endsWith('morphTargetInfluences'));
    expect([...track.values]).toEqual([0.75, 0.25, 0.75, 0.25]);
  });

  it('a sword in the other hand is named, and so is the scale of a joint of the body', async () => {
    const [source, target] = [equipped(['Wave']), stranger()];
    const [animation] = source.getRoot().listAnimations();
    const times = createAccessor(source, 'SCALAR', Float32Array.of(0, 1));
    for (const node of ['head', 'Sword'])
      addChannel(source, animation, nodeNamed(source, node), 'scale', times, Float32Array.of(1, 1, 1, 1.1, 1.1, 1.1));
    nodeNamed(target, 'wrist_l').addChild(nodeNamed(target, 'Sword'));
    const { leftOut } = await (await commandsUnder()).retarget(await stored(source), await stored(target));
    expect(leftOut).toMatchObject([{ names: ['head'] }, { names: ['Sword'] }]);
  });
});

it('a pointer follows its node to that node’s number in the body', async () => {
  const body = equipped();
  // A node that is made last and takes the name comes last in the file.
  const sword = nodeNamed(body, 'Sword').setName('Sheath');
  nodeNamed(body, 'hand_r').addChild(body.createNode('Sword').setMesh(sword.getMesh()));
  const { json } = asGltf((await (await commandsUnder()).pack(await laden(), await stored(body))).glb);
  expect(json.animations[0].channels.at(-1).target.extensions.KHR_animation_pointer.pointer).toBe(
    `/nodes/${json.nodes.length - 1}/extensions/KHR_node_visibility/visible`,
  );
});

it('the keys of a bool stay bytes, with their values, when they are keyed anew', async () => {
  const { json, bin } = asGltf((await (await commandsUnder()).edit(await laden(), { keep: 'Walk', fps: 10 })).glb);
  const { bufferView, componentType, count } = json.accessors[json.animations[0].samplers.at(-1).output];
  const start = json.bufferViews[bufferView].byteOffset;
  expect([componentType, ...bin.subarray(start, start + count)]).toEqual([5121, 1, 1, 0, 0, 1, 1, 1, 1, 1, 1, 1]);
});
