import { it } from 'vitest';
import { createCharacter } from '../../../fixtures/character.js';
import { editedTrack } from '../../../src/core/edit/keys.js';
import { createAccessor } from '../../../src/core/formats/gltf/build.js';
import { writeGlb } from '../../../src/core/formats/gltf/io.js';
import { testRule } from '../../../src/testing.js';
import { acted, near, sound, withTrack } from '../../support/cases.js';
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

testRule(
  'scale-drift',
  {
    valid: [...sound('Walk', 'Wave')],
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
