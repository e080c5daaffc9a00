import { it } from 'vitest';
import { createCharacter, editLastClip } from '../../../fixtures/character.js';
import { SKIN_DEFECTS as DEFECTS } from '../../../fixtures/skin-defects.js';
import { siteIn } from '../../../fixtures/skin-site.js';
import { replaceTracks, turnedInWorld } from '../../../src/core/edit/keys.js';
import { writeGlb } from '../../../src/core/formats/gltf/io.js';
import { testRule } from '../../../src/testing.js';
import { about } from '../../support/cases.js';
import { dog } from '../../support/figures.js';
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

/** A walk with both thighs turned inwards. */
const leaning =
  (degrees, mesh = true) =>
  () =>
    writeGlb(
      editLastClip(createCharacter(['Walk'], { mesh }), (motion) =>
        replaceTracks(
          motion.clip,
          Object.entries({ thigh_l: -degrees, thigh_r: degrees }).map(([joint, turn]) =>
            turnedInWorld(motion, motion.model.rig.names.indexOf(joint), () => about([0, 0, 1], turn)),
          ),
        ),
      ),
    );

const GRAZING = 0.56;

testRule(
  'self-intersection',
  {
    valid: [
      { name: 'sound clips', input: () => hero('Idle', 'Walk', 'Wave', 'Jump') },
      { name: 'arms that lie against the trunk', input: seeded(DEFECTS.armsThroughTrunk, 0.2, 'Idle') },
      { name: 'arms that pass through for a moment', input: seeded(briefly, 1, 'Idle') },
      { name: 'an animal', input: dog() },
      { name: 'an animal that lowers its head', input: dog({ neck: { turn: [80, 0, 0] } }) },
      { name: 'feet that walk close together', input: leaning(2) },
    ],
    invalid: [
      {
        name: 'arms that graze the trunk, under a tight limit',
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
        name: 'an animal’s head in its chest',
        input: dog({ neck: { turn: [-165, 0, 0] }, head: { turn: [-20, 0, 0] } }),
        findings: [
          {
            message: /head is .* inside the trunk/,
            position: ([, y, z]) => Math.abs(y - 0.6) < 0.16 && z < 0.42,
            severity: (own) => own !== 'info',
          },
        ],
      },
      {
        name: 'legs that pass on the wrong sides, even with no mesh',
        input: leaning(12, false),
        // Ankles 18 cm apart, under bent legs of about 76 cm, meet at 7 degrees.
        findings: [{ severity: 'warning', code: 'crossed-legs', value: (degrees) => Math.abs(degrees - 5) < 1 }],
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
