import fc from 'fast-check';
import { Vector3 } from 'three';
import { describe, expect, it } from 'vitest';
import { playback } from '../../../bench/oracles/playback.js';
import { createCharacter } from '../../../fixtures/character.js';
import { withMorphs } from '../../../fixtures/parts.js';
import { SKIN_DEFECTS } from '../../../fixtures/skin-defects.js';
import { compareVersions } from '../../../src/core/compare/compare.js';
import { describeChange, fileLines } from '../../../src/core/compare/describe.js';
import { packGlb } from '../../../src/core/formats/gltf/glb-editor.js';
import { versionOf } from '../../../src/core/gate/judge-change.js';
import { rewritten } from '../../support/changes.js';
import { asGltf, hero, open, SEEDED } from '../../support/helpers.js';
import { laden } from '../../support/laden.js';
import { keyedHero, remade, turned } from '../../support/sets.js';
import { glbOf, heroSite } from '../../support/skin.js';

async function compared(...sources) {
  const [before, after] = await Promise.all(sources.map(async (source) => versionOf((await open(source)).file)));
  return compareVersions(before, after).comparison;
}

describe('a clip’s change', () => {
  it('is the turn that was made, and the distance that three.js plays', async () => {
    const before = await keyedHero('Walk');
    const old = await playback(before);
    const turn = fc.record({
      joint: fc.constantFrom('thigh_l', 'lowerarm_r', 'calf_r'),
      angle: fc.integer({ min: 5, max: 170 }),
    });
    await fc.assert(
      fc.asyncProperty(turn, async ({ joint, angle }) => {
        const after = await remade(before, { Walk: ['Walk', turned(joint, new Vector3(1, 0, 0), angle)] });
        const [{ turn: found, worst }] = (await compared(before, after)).clips;
        expect(found).toMatchObject({ joint, degrees: expect.closeTo(angle, 1) });
        const now = await playback(after);
        for (const player of [old, now]) player.seek(0, worst.time);
        expect(1000 * old.position(worst.joint).distanceTo(now.position(worst.joint))).toBeCloseTo(
          worst.millimetres,
          1,
        );
      }),
      { ...SEEDED, numRuns: 5 },
    );
  });

  it('names a morph and its frame, whatever the order of the targets', async () => {
    const faced = (offsets) => withMorphs(createCharacter(['Walk'], { mesh: 'tiny' }), offsets);
    const [Smile, Blink] = [
      [0, 0.01, 0],
      [0.01, 0, 0],
    ];
    expect((await compared(faced({ Smile, Blink }), faced({ Blink, Smile }))).differs).toBe(false);
    const half = await rewritten(faced({ Smile, Blink }), (document) => {
      document.getRoot().listAnimations()[0].listSamplers().at(-1).getOutput().getArray()[3] = 0.5;
    });
    const [change] = (await compared(faced({ Smile, Blink }), half)).clips;
    expect(describeChange(change)).toBe('the weight of morph Blink on Body differs by 0.5 at frame 30');
  });

  it('names a pointer track whose value differs', async () => {
    const before = await laden();
    const { json, bin } = asGltf(before);
    const { bufferView, byteOffset = 0 } = json.accessors[json.animations[0].samplers.at(-1).output];
    const edited = Buffer.from(bin);
    edited[(json.bufferViews[bufferView].byteOffset ?? 0) + byteOffset + 1] = 1;
    json.buffers[0].uri = undefined;
    // The sword was hidden from 0.2 s, which is frame 6.
    expect((await compared(before, packGlb(json, edited))).clips[0]).toMatchObject({
      status: 'moved',
      pointer: { name: expect.stringContaining('Sword'), difference: 1, frame: 6 },
    });
  });
});

describe('the meshes', () => {
  it.each([
    ['leftBehind', 0.5],
    ['noWeight', 0.5],
    ['bindsShifted', 1],
  ])('differ by %s where no joint does, and the place is given', async (defect, amount) => {
    const site = heroSite();
    const comparison = await compared(await glbOf(site.model), await glbOf(SKIN_DEFECTS[defect](site, amount)));
    expect([comparison.differs, comparison.clips[0].status]).toEqual([true, 'same']);
    expect(comparison.surface.deformed.millimetres).toBeGreaterThan(50);
    expect(fileLines(comparison).at(-1).text).toMatch(/^the skin of \w+ near \w+ is .* in Walk at frame \d+/);
  });

  it('do not differ for a clip’s own edit', async () => {
    const comparison = await compared(await hero('Walk'), await hero({ act: 'Jump', name: 'Walk' }));
    expect([comparison.differs, comparison.surface]).toEqual([true, undefined]);
  });
});
