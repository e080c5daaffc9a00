import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { AnimationMixer, Vector3 } from 'three';
import { BVHLoader } from 'three/addons/loaders/BVHLoader.js';
import { describe, expect, it } from 'vitest';
import { corpusFiles } from '../../../bench/corpus.js';
import { playback } from '../../../bench/oracles/playback.js';
import { bvhClip } from '../../../fixtures/bvh.js';
import { readBvh } from '../../../src/core/formats/bvh/read.js';
import { extractModel } from '../../../src/core/motion/extract.js';
import { Motion } from '../../../src/core/motion/motion.js';
import { asGlb, hasCorpus, hero, SEEDED } from '../../support/helpers.js';

const read = (text, unit) => readBvh(Buffer.from(text), 'take.bvh', unit);

function handPath(text, unit) {
  const model = extractModel(read(text, unit));
  return [...new Motion(model, model.clips[0]).path(model.rig.names.indexOf('hand_l'))];
}

describe('BVH', () => {
  it('plays like the same motion written as glTF, in any channel order and unit, with three or six channels', async () => {
    const direct = await playback(await hero('WalkForward'));
    direct.seek(0, 0.4);
    const form = fc.record({
      order: fc.constantFrom('XYZ', 'XZY', 'YXZ', 'YZX', 'ZXY', 'ZYX'),
      unit: fc.constantFrom(1, 0.01, 0.0254, 0.001),
      sixChannels: fc.boolean(),
    });
    fc.assert(
      fc.property(form, (options) => {
        expect(
          direct
            .position('hand_l')
            .distanceTo(new Vector3().fromArray(handPath(bvhClip('WalkForward', options)), 12 * 3)),
        ).toBeLessThan(1e-4);
      }),
      SEEDED,
    );
  });

  const clean = bvhClip('Walk');
  it.each(
    Object.entries({
      CRLF: clean.replaceAll('\n', '\r\n'),
      'old Mac line ends': clean.replaceAll('\n', '\r'),
      'a BOM': `\ufeff${clean}`,
      tabs: clean.replace(/(?<=\d) (?=-?\d)|^ +/gm, '\t'),
      'blank lines and trailing spaces': clean.replaceAll('\n', '  \n\n'),
      comments: `# by a tool\n${clean.replace('MOTION', 'MOTION // the take')}# end\nExported on Tuesday\n`,
      'braces on the joint’s line': clean.replace(/\n\s*\{/g, ' {'),
      'no final newline': clean.trimEnd(),
    }),
  )('reads the same with %s', (_, text) => expect(handPath(text)).toEqual(handPath(clean)));

  it('states the unit that it inferred, and takes a declared one', () => {
    expect(read(bvhClip('Walk', { unit: 0.0254 })).unit).toMatchObject({
      metres: 0.0254,
      evidence: expect.stringContaining('inches'),
    });
    expect(handPath(clean, 0.02)[1]).toBeCloseTo(2 * handPath(clean)[1], 5);
  });

  it.each([
    ['fewer frames than announced', clean.replace('Frames: 31', 'Frames: 33'), 'FILE_TRUNCATED', /31 of its 33/],
    ['more frames than announced', clean.replace('Frames: 31', 'Frames: 20'), 'BVH_INVALID', /more frames/],
    ['an absurd frame count', clean.replace('Frames: 31', 'Frames: 4000000000'), 'LIMIT_EXCEEDED', /limit/],
    ['decimal commas', clean.replace(/(?<=\d)\./g, ','), 'BVH_INVALID', /Line 4: "0,000000" is not a number/],
    ['an unknown channel', clean.replace('Zrotation', 'Wrotation'), 'BVH_INVALID', /Line 5: "Wrotation"/],
  ])('refuses %s', (_, text, code, message) => {
    expect(() => read(text)).toThrow(expect.objectContaining({ code, message: expect.stringMatching(message) }));
  });

  it.skipIf(!hasCorpus)('agrees with three.js’s BVHLoader on the corpus', async () => {
    const paths = corpusFiles('**/*.bvh');
    expect(paths).toHaveLength(10);
    for (const path of paths) {
      const { unit } = readBvh(readFileSync(path), path);
      const ours = await playback(await asGlb(path));
      const text = readFileSync(path, 'utf8');
      // three.js adds position channels to OFFSET. Tools that key every joint's position mean them to replace it.
      const absolute = text.match(/CHANNELS 6/g).length > 1;
      const { skeleton, clip } = new BVHLoader().parse(
        absolute ? text.replace(/OFFSET.*(?=\s+CHANNELS 6)/g, 'OFFSET 0 0 0') : text,
      );
      const mixer = new AnimationMixer(skeleton.bones[0]);
      mixer.clipAction(clip).play();
      const { times } = clip.tracks[0];
      for (const frame of [0, 1, times.length >> 1, times.length - 2]) {
        mixer.setTime(times[frame]);
        ours.seek(0, (frame * ours.clips[0].duration) / (times.length - 1));
        for (const bone of skeleton.bones.filter(({ name }) => name !== 'ENDSITE')) {
          expect(
            bone.getWorldPosition(new Vector3()).multiplyScalar(unit.metres).distanceTo(ours.position(bone.name)),
            `${path} ${bone.name}`,
          ).toBeLessThan(1e-4);
        }
      }
    }
  });
});
