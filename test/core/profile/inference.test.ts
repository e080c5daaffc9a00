import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { corpusFiles, recommendedProject } from '../../../bench/corpus.js';
import { PACKS } from '../../../bench/seeding.js';
import { WALK_SPEED } from '../../../fixtures/acting.js';
import { modelOf } from '../../../fixtures/animation.js';
import { createCharacter, editLastClip } from '../../../fixtures/character.js';
import { BUILT_IN_RULES } from '../../../src/core/config/rules.js';
import { rekeyed, withTracks } from '../../../src/core/edit/keys.js';
import { judgeClip } from '../../../src/core/gate/judge.js';
import { openClip, openFile } from '../../../src/core/gate/open.js';
import { SampledClip } from '../../../src/core/measure/sampled-clip.js';
import { POSE } from '../../../src/core/motion/model.js';
import { Character } from '../../../src/core/rig/character.js';
import { findingOf, hasCorpus, judge, QUICK, SEEDED, scratch } from '../../support/helpers.js';

const inferred = async (recipe, settings, file) => {
  const report = await judge(createCharacter([recipe]), settings, file);
  return Object.fromEntries(
    Object.entries({ ...report.inferences, ...report.clips[0].inferences }).map(([key, { value }]) => [key, value]),
  );
};

describe('inference', () => {
  it('finds size, rig, travel and speed', async () => {
    const speed = expect.closeTo(WALK_SPEED, 2);
    expect(await inferred('Walk')).toMatchObject({
      size: 1.75,
      rigMap: 'Unreal 4',
      kind: 'loop',
      support: 'grounded',
      travel: 'in-place',
      speed,
      floor: 0,
    });
    expect(await inferred('WalkForward')).toMatchObject({ travel: 'travelling', speed });
  });

  it('finds the frames on which each foot is down', async () => {
    // The left foot stands for the first 0.6 of the cycle, and the right one half a cycle later.
    expect((await judge(createCharacter(['Walk']))).clips[0].contacts).toMatchObject([
      { joint: 'foot_l', ranges: { 0: [0, 18] } },
      {
        joint: 'foot_r',
        ranges: [
          [0, 3],
          [15, 30],
        ],
      },
    ]);
  });

  const broken = { act: 'Walk', defect: 'cutShort', amount: 0.3 };
  it.each([
    [{ ...broken, name: 'Armature|Running_02' }, 'hero.glb', 'loop'],
    [{ ...broken, name: 'Jump_ToIdle' }, 'hero.glb', 'one-shot'],
    [{ ...broken, name: 'WalkStart' }, 'hero.glb', 'one-shot'],
    [{ ...broken, name: 'mixamo.com' }, 'Walking.glb', 'loop'],
    [{ ...broken, name: 'Unreal Take' }, 'Death.glb', 'one-shot'],
    [{ act: 'Walk', name: 'xq7' }, 'hero.glb', 'loop'],
    [{ act: 'Walk', name: 'xq7', defect: 'seamOff', amount: 35 }, 'hero.glb', 'loop'],
    [{ act: 'Wave', name: 'xq7' }, 'hero.glb', 'one-shot'],
    [{ act: 'Wave', name: 'Lean_Additive' }, 'hero.glb', 'additive'],
  ])('weighs name and motion: %j in %s is a %s', async (recipe, file, kind) =>
    expect((await inferred(recipe, {}, file)).kind).toBe(kind),
  );

  it('takes a file’s name for the take that moves, and not for the empty one that Mixamo leaves beside it', async () => {
    const takes = [
      { act: 'Idle', name: 'Take 001', defect: 'frozen' },
      { act: 'Walk', name: 'mixamo.com' },
    ];
    const { verdict, clips } = await judge(createCharacter(takes), {}, 'Walking.glb');
    expect([verdict, ...clips.map(({ inferences }) => inferences.kind.value)]).toEqual(['pass', 'pose', 'loop']);
  });

  it('gives way to the config', async () => {
    const settings = { kind: 'one-shot', support: 'airborne', travel: 'travelling', speed: 3, floor: 0.5, size: 2 };
    expect(await inferred('Walk', settings)).toMatchObject(settings);
  });
});

/** The model under a new top node, which turns it about the vertical and scales it. */
function placed(model, degrees, scale) {
  const half = (degrees * Math.PI) / 360;
  const { rig } = model;
  const rest = new Float64Array(rig.rest.length + POSE);
  rest.set([0, 0, 0, 0, Math.sin(half), 0, Math.cos(half), scale, scale, scale, ...rig.rest]);
  const skins = new Map(model.skins.map((skin) => [skin, { ...skin, nodes: skin.nodes.map((node) => node + 1) }]));
  return {
    rig: {
      ...rig,
      rest,
      names: ['placed', ...rig.names],
      parents: Int32Array.of(-1, ...rig.parents.map((parent) => parent + 1)),
      joints: rig.joints.map((node) => node + 1),
    },
    skins: [...skins.values()],
    parts: model.parts.map((part) => ({
      ...part,
      node: part.node + 1,
      skinning: part.skinning && { ...part.skinning, skin: skins.get(part.skinning.skin) },
    })),
    clips: model.clips.map((clip) => ({
      ...clip,
      tracks: clip.tracks.map((track) => ({ ...track, node: track.node + 1 })),
    })),
  };
}

function at60(clip) {
  const first = Math.min(...clip.tracks.map(({ times }) => times[0]));
  const frames = Array.from({ length: Math.ceil(clip.duration * 60 - 0.01) + 1 }, (_, frame) =>
    Math.min(frame / 60, clip.duration),
  );
  return {
    ...withTracks(
      clip,
      clip.tracks.map((track) => rekeyed(track, Float32Array.from(frames.filter((time) => time > first - 0.009)))),
    ),
    declaredFps: 60,
  };
}

const blockers = (character, clip) =>
  judgeClip(new SampledClip(character, clip), BUILT_IN_RULES, { rules: {} })
    .findings.filter(({ severity }) => severity === 'error')
    .map(({ rule }) => rule);

describe('verdicts do not change at 60 fps, in centimetres, or turned', () => {
  const defects = [
    [],
    ['seamOff', 35],
    ['cutShort', 0.3],
    ['sunk', 0.06],
    ['hovering', 0.08],
    ['scaleRamp', 1.15],
    ['headingStep', 60],
    ['limbSpin', 150],
    ['rootSpike', 0.25],
    ['restFrame'],
    ['frozen'],
    ['noise', 3],
  ];

  it('for good and broken sample clips', () => {
    const change = fc.record({
      degrees: fc.integer({ min: 0, max: 359 }),
      scale: fc.constantFrom(1, 100),
      resample: fc.boolean(),
    });
    fc.assert(
      fc.property(
        fc.constantFrom('Idle', 'Walk', 'WalkForward', 'Wave', 'Jump'),
        fc.constantFrom(...defects),
        fc.integer({ min: 6, max: 24 }),
        change,
        (act, [defect, amount], frame, { degrees, scale, resample }) => {
          const recipe = { act, defect, amount, frame };
          const [model, other] = [
            createCharacter([recipe]),
            editLastClip(createCharacter([recipe]), ({ clip }) => (resample ? at60(clip) : clip)),
          ].map((document) => modelOf(document));
          const moved = placed(other, degrees, scale);
          expect(blockers(new Character(moved, 'hero.glb'), moved.clips[0]).length > 0).toBe(
            blockers(new Character(model, 'hero.glb'), model.clips[0]).length > 0,
          );
        },
      ),
      { ...SEEDED, numRuns: 120 },
    );
  });

  it.skipIf(!hasCorpus)('for the published packs', async () => {
    const project = await recommendedProject();
    const differing = [];
    for (const path of corpusFiles(...PACKS.tuning, ...PACKS.heldOut)) {
      const { character, model } = await openFile(project, path);
      const moved = new Character(placed(model, 137, 100), path);
      for (const [at, clip] of model.clips.entries()) {
        const verdicts = [
          blockers(character, clip),
          blockers(moved, moved.model.clips[at]),
          blockers(character, at60(clip)),
        ];
        if (new Set(verdicts.map(({ length }) => length > 0)).size > 1) differing.push([clip.name, ...verdicts]);
      }
    }
    expect(differing).toEqual([]);
  });
});

describe.skipIf(!hasCorpus)('on real files', () => {
  it('blocks at most 3% of the published packs’ clips, with under 1.5 findings a clip', async () => {
    const project = await recommendedProject();
    const clips = [];
    for (const path of corpusFiles(...PACKS.tuning, ...PACKS.heldOut)) {
      const file = await openFile(project, path);
      clips.push(
        ...file.model.clips
          .map((clip) => openClip(file, clip))
          .map(({ clip, settings }) => judgeClip(clip, BUILT_IN_RULES, settings)),
      );
    }
    expect(clips.filter(({ verdict }) => verdict === 'fail').length / clips.length).toBeLessThanOrEqual(0.03);
    expect(clips.flatMap(({ findings }) => findings).length / clips.length).toBeLessThan(1.5);
  });

  it('reads every file, and scores each raw footskate clip worse than its fixed twin', async () => {
    const folder = scratch();
    await folder.run(['check', ...corpusFiles('**/*.{glb,gltf,fbx,bvh,vrm,vrma}'), ...QUICK]);
    const { files } = folder.json();
    expect([files.length > 100, files.filter(({ error }) => error)]).toEqual([true, []]);
    for (const pair of ['demo_3d_1', 'demo_3d_2']) {
      const [raw, fixed] = ['raw', 'fixed'].map(
        (form) => files.find(({ path }) => path.endsWith(`${pair}.${form}.bvh`)).clips[0],
      );
      expect(raw.metrics.footSlide).toBeGreaterThan(2 * fixed.metrics.footSlide);
      expect(findingOf(raw, 'foot-slide')?.value).toBeGreaterThan(findingOf(fixed, 'foot-slide')?.value ?? 0);
    }
  });
});
