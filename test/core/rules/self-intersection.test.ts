import { it } from 'vitest';
import { createCharacter } from '../../../fixtures/character.js';
import { SKIN_DEFECTS as DEFECTS } from '../../../fixtures/skin-defects.js';
import { siteIn } from '../../../fixtures/skin-site.js';
import { writeGlb } from '../../../src/core/formats/gltf/io.js';
import { testRule } from '../../../src/testing.js';
import { hero } from '../../support/helpers.js';
import { glbOf, heroSite, seeded } from '../../support/skin.js';

/** The arms go in on a few frames only. */
function briefly(site) {
  const sunk = DEFECTS.armsThroughTrunk(site, 1);
  const tracks = sunk.clips[0].tracks.map((track, at) => {
    const { values } = site.model.clips[0].tracks[at];
    return { ...track, values: values.map((value, k) => (k < 3 * track.size ? track.values[k] : value)) };
  });
  return { ...sunk, clips: [{ ...sunk.clips[0], tracks }] };
}

/** The same amount in each of three clips. */
function habitually(amount) {
  const { model } = heroSite('Idle', { act: 'Idle', name: 'Idle_B' }, { act: 'Idle', name: 'Idle_C' });
  const clips = model.clips.map(
    (clip) => DEFECTS.armsThroughTrunk(siteIn({ ...model, clips: [clip] }), amount).clips[0],
  );
  return glbOf({ ...model, clips });
}

const GRAZING = 0.56;

testRule(
  'self-intersection',
  {
    valid: [
      { name: 'sound clips', input: () => hero('Idle', 'Walk', 'Wave', 'Jump') },
      { name: 'arms that lie against the trunk', input: seeded(DEFECTS.armsThroughTrunk, 0.2, 'Idle') },
      { name: 'arms that pass through for a moment', input: seeded(briefly, 1, 'Idle') },
      {
        name: 'arms that graze the trunk in every clip',
        input: () => habitually(GRAZING),
        options: { maxShare: 0.1, maxDepth: 0.01 },
      },
    ],
    invalid: [
      {
        name: 'arms that graze the trunk in a file of one clip',
        input: seeded(DEFECTS.armsThroughTrunk, GRAZING, 'Idle'),
        options: { maxShare: 0.1, maxDepth: 0.01 },
        findings: [{ severity: 'warning', mesh: 'Body', joint: /arm_[lr]/ }],
      },
      {
        name: 'arms buried in the trunk, even in every clip',
        input: () => habitually(1),
        findings: Array(3).fill({
          severity: 'error',
          message: /arm is .* inside the trunk/,
          // The trunk is 34 cm wide, and runs from 0.82 to 1.47 m.
          position: ([x, y]) => Math.abs(x) < 0.1 && y > 0.8 && y < 1.4,
        }),
      },
      {
        name: 'one leg in the other',
        input: seeded(DEFECTS.legsCrossed, 1),
        findings: [{ severity: 'warning', message: /leg is .* inside the (left|right) leg/ }],
      },
    ],
    skipped: [
      { name: 'a bare skeleton', input: () => writeGlb(createCharacter(['Walk'], { mesh: false })), reason: /no mesh/ },
      {
        name: 'a mesh of two feet',
        input: () => writeGlb(createCharacter(['Walk'], { mesh: 'tiny' })),
        reason: /no trunk/,
      },
    ],
  },
  it,
);
