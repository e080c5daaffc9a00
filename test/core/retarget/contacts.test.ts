import { Vector3 } from 'three';
import { describe, expect, it } from 'vitest';
import { playback } from '../../../bench/oracles/playback.js';
import { soleHeight } from '../../../bench/oracles/soles.js';
import { modelOf } from '../../../fixtures/animation.js';
import { bvhClip } from '../../../fixtures/bvh.js';
import { createCharacter } from '../../../fixtures/character.js';
import { writeGlb } from '../../../src/core/formats/gltf/io.js';
import { SampledClip } from '../../../src/core/measure/sampled-clip.js';
import { stoodUp } from '../../../src/core/retarget/capture.js';
import { Character } from '../../../src/core/rig/character.js';
import { hero, nodeNamed, scratch } from '../../support/helpers.js';

const FRAMES = Array.from({ length: 31 }, (_, frame) => frame / 30);

/** The sample skeleton with some of its thighs' length given to its shins, and with longer feet. */
function reproportioned(shift, foot) {
  const document = createCharacter([], { mesh: false });
  document.getRoot().listSkins()[0].setInverseBindMatrices(null);
  for (const side of 'lr') {
    nodeNamed(document, `calf_${side}`).setTranslation([0, -0.42 + shift, 0]);
    nodeNamed(document, `foot_${side}`).setTranslation([0, -0.42 - shift, 0]);
    nodeNamed(document, `ball_${side}`).setTranslation([0, -0.055, foot]);
  }
  return writeGlb(document);
}

async function retargeted(folder, source, target, out) {
  await folder.run(['retarget', source, '--to', target, '--out', out, '--no-sheets']);
  return playback(folder.read(out));
}

/** Per frame, the height of a sole and the place of its ankle, in three.js. */
function footOf(player, side) {
  const [ankle, ball] = ['foot', 'ball'].map((name) => player.nodes[player.names.indexOf(`${name}_${side}`)]);
  const height = soleHeight(player, ankle, ball);
  return FRAMES.map((time) => {
    player.seek(0, time);
    return { height: height(), at: ankle.getWorldPosition(new Vector3()) };
  });
}

describe('contacts', () => {
  it('legs of other proportions are turned to keep planted feet down and still, and turned back on return', async () => {
    const folder = scratch({ 'walk.glb': await hero('WalkForward'), 'odd.glb': await reproportioned(0.06, 0.15) });
    const source = await playback(folder.read('walk.glb'));
    const result = await retargeted(folder, 'walk.glb', 'odd.glb', 'there.glb');
    const [own, other] = [footOf(source, 'l'), footOf(result, 'l')];
    const planted = [...own.keys()].filter(
      (frame) => own[frame].height < 0.001 && own[frame].at.distanceTo(own[0].at) < 0.001,
    );
    expect(planted.length).toBeGreaterThan(8);
    for (const frame of planted) {
      expect(Math.abs(other[frame].height)).toBeLessThan(0.003);
      expect(other[frame].at.distanceTo(other[0].at)).toBeLessThan(0.01);
    }
    expect(folder.json('there-report/retarget.json').sources[0].clips[0].fidelity.limbs.UpperLeg.worst).toBeGreaterThan(
      1,
    );

    const back = await retargeted(folder, 'there.glb', 'walk.glb', 'back.glb');
    for (const time of FRAMES) {
      for (const player of [source, back]) player.seek(0, time);
      for (const [at, node] of source.nodes.entries())
        expect((node.quaternion.angleTo(back.nodes[at].quaternion) * 180) / Math.PI).toBeLessThan(1);
    }
  });

  it('a capture whose floor is raised and slopes is set down step by step', async () => {
    const [head, motion] = bvhClip('WalkForward').split(/(?<=Frame Time:.*\n)/);
    // Centimetres: 3 too high at the start, and 4 more by the end.
    const lifted = motion
      .trim()
      .split('\n')
      .map((line, frame) =>
        line
          .split(' ')
          .map((value, at) => (at === 1 ? Number(value) + 3 + (4 * frame) / 30 : value))
          .join(' '),
      );
    const folder = scratch({ 'take.bvh': head + lifted.join('\n'), 'hero.glb': await hero('WalkForward') });
    const [truth, result] = [
      await playback(folder.read('hero.glb')),
      await retargeted(folder, 'take.bvh', 'hero.glb', 'out.glb'),
    ];
    for (const side of 'lr') {
      const [own, other] = [footOf(truth, side), footOf(result, side)];
      const planted = other.filter((_, frame) => own[frame].height < 0.001);
      expect(planted.length).toBeGreaterThan(8);
      for (const { height } of planted) expect(Math.abs(height)).toBeLessThan(0.01);
    }
  });

  it('a Z-up capture is stood on its feet', async () => {
    const document = createCharacter(['WalkForward'], { mesh: false });
    const top = document.createNode('world').setRotation([Math.SQRT1_2, 0, 0, Math.SQRT1_2]);
    document
      .getRoot()
      .listScenes()[0]
      .addChild(top.addChild(nodeNamed(document, 'root')));
    const [lying, plain] = [document, createCharacter(['WalkForward'], { mesh: false })].map((own) => {
      const character = new Character(modelOf(own), 'take.bvh');
      return new SampledClip(character, character.model.clips[0]);
    });
    expect(stoodUp(plain)).toBeUndefined();
    const { motion, character } = stoodUp(lying);
    const truth = await playback(await hero('WalkForward'));
    truth.seek(0, 0.5);
    const head = new Vector3().fromArray(motion.path(character.roles.joints.get('head')), 15 * 3);
    expect(head.distanceTo(truth.position('head'))).toBeLessThan(1e-4);
  });

  /** The sample walk, with its hips' place and turn changed on every frame and its rest pose left Y-up. */
  function turnedTake(place) {
    const [head, motion] = bvhClip('WalkForward', { order: 'XYZ' }).split(/(?<=Frame Time:.*\n)/);
    const rows = motion
      .trim()
      .split('\n')
      .map((line) => {
        const [x, y, z, pitch, ...rest] = line.split(' ').map(Number);
        return [...place(x, y, z), pitch + 90, ...rest].join(' ');
      });
    return head.replace(/OFFSET.*/, 'OFFSET 0 0 0') + rows.join('\n');
  }

  it('so is one whose rest pose is Y-up, but not a body that lies along Z', async () => {
    const folder = scratch({
      'z-up.bvh': turnedTake((x, y, z) => [x, -z, y]),
      'prone.bvh': turnedTake((x, y) => [x, 14, y]),
      'hero.glb': await hero('WalkForward'),
    });
    const truth = await playback(folder.read('hero.glb'));
    const stood = await retargeted(folder, 'z-up.bvh', 'hero.glb', 'stood.glb');
    const prone = await retargeted(folder, 'prone.bvh', 'hero.glb', 'prone.glb');
    for (const player of [truth, stood, prone]) player.seek(0, 0.5);
    expect(stood.position('head').distanceTo(truth.position('head'))).toBeLessThan(0.02);
    expect(prone.position('head').y).toBeLessThan(0.5);
  });
});
