import { expect, it } from 'vitest';
import { createCharacter, editLastClip } from '../../../fixtures/character.js';
import { editedTrack, replaceTracks } from '../../../src/core/edit/keys.js';
import { createAccessor } from '../../../src/core/formats/gltf/build.js';
import { writeGlb } from '../../../src/core/formats/gltf/io.js';
import { testRule } from '../../../src/testing.js';
import { acted, near, sound, withTrack } from '../../support/cases.js';
import { arms, dog } from '../../support/figures.js';
import { nodeNamed } from '../../support/helpers.js';

const squash = withTrack('Jump', (motion, node) =>
  editedTrack(motion, node('spine_01'), 'scale', (value, frame) =>
    value.set([1, 1 - 0.25 * Math.sin((Math.PI * frame) / 40), 1]),
  ),
);

/** A sound walk, and `count` clips that hold the left forearm at a scale. */
const forearmAt = (scale, count) => () => {
  const document = createCharacter(['Walk', ...['Wave', 'Idle'].slice(0, count)]);
  for (const animation of document.getRoot().listAnimations().slice(1)) {
    const sampler = document
      .createAnimationSampler()
      .setInput(createAccessor(document, 'SCALAR', Float32Array.of(0)))
      .setOutput(createAccessor(document, 'VEC3', Float32Array.of(scale, scale, scale)));
    const channel = document.createAnimationChannel().setSampler(sampler).setTargetPath('scale');
    animation.addSampler(sampler).addChannel(channel.setTargetNode(nodeNamed(document, 'lowerarm_l')));
  }
  return writeGlb(document);
};

/** The root rests at a scale of 2.54, and the clip holds it at 1. */
const keyedAtOne = (mesh) => () => {
  const document = editLastClip(createCharacter(['Walk'], { mesh }), (motion) =>
    replaceTracks(motion.clip, [editedTrack(motion, motion.model.rig.names.indexOf('root'), 'scale', () => {})]),
  );
  nodeNamed(document, 'root').setScale([2.54, 2.54, 2.54]);
  return writeGlb(document);
};

/** 1 at both ends of a cycle, and `most` halfway. */
const swelling = (most, phase) => 1 + (most - 1) * Math.sin(Math.PI * phase) ** 2;

testRule(
  'scale-drift',
  {
    valid: [
      ...sound('Walk', 'Wave'),
      { name: 'keys of 1 on a bare skeleton that rests in inches', input: keyedAtOne(false) },
    ],
    invalid: [
      {
        name: 'a forearm that one clip alone holds large',
        input: forearmAt(1.3, 1),
        findings: [{ severity: 'error', joint: 'lowerarm_l' }],
      },
      {
        name: 'a forearm that two clips hold alike, once',
        input: forearmAt(1.3, 2),
        findings: [{ severity: 'info', code: 'held', clips: ['Wave', 'Idle'] }],
      },
      {
        name: 'a forearm in another unit, in however many clips',
        input: forearmAt(100, 2),
        findings: [{ severity: 'error' }, { severity: 'error' }],
      },
      {
        name: 'keys of 1 under a mesh that rests in inches',
        input: keyedAtOne(true),
        findings: [{ severity: 'error' }],
      },
      {
        name: 'a paw that doubles its length in each stride',
        input: dog((phase) => ({ hind_paw_l: { scale: [1, 1, swelling(2, phase)] } })),
        findings: [
          { severity: 'warning', joint: 'hind_paw_l', frame: 15, value: near(1, 3), position: expect.any(Array) },
        ],
      },
      {
        name: 'a tail that does, as info',
        input: dog((phase) => ({ tail: { scale: [1, 1, swelling(2, phase)] } })),
        findings: [{ severity: 'info' }],
      },
      {
        name: 'an animal’s thigh that stretches in each stride',
        input: dog((phase) => ({ fore_shin_r: { length: swelling(1.6, phase) } })),
        findings: [{ severity: 'warning', joint: 'fore_shin_r', frame: 15, value: near(0.6, 3) }],
      },
      {
        name: 'a head that leaves its neck',
        input: dog({ head: { length: 2 } }),
        findings: [{ severity: 'warning', joint: 'head' }],
      },
      {
        name: 'a first-person forearm that starts at the shoulder',
        input: arms({ lowerarm_l: { length: 0 } }),
        findings: [{ severity: 'error', joint: 'lowerarm_l', value: 1 }],
      },
      { name: 'a part that is hidden, as info', input: forearmAt(0.001, 1), findings: [{ severity: 'info' }] },
      {
        name: 'a body that grows',
        input: acted({ act: 'Wave', defect: 'scaleRamp', amount: 1.15 }),
        findings: [{ severity: 'error', frame: 60, joint: 'root', value: near(0.15, 4) }],
      },
      {
        name: 'a clip in another unit',
        input: acted({ act: 'Wave', defect: 'scaled', amount: 100 }),
        findings: [{ severity: 'error', joint: 'root', value: 99 }],
      },
      {
        name: 'squash and stretch that returns, as info',
        input: squash,
        findings: [{ severity: 'info', frame: 20, joint: 'spine_01', value: 0.25 }],
      },
    ],
  },
  it,
);
