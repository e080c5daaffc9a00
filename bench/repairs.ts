import { parseArgs } from 'node:util';
import { chooseRepairs } from '../src/core/commands/fix/choose-repairs.js';
import { fixClip } from '../src/core/commands/fix/fix-clip.js';
import { BUILT_IN_RULES } from '../src/core/config/rules.js';
import { sliceClip } from '../src/core/edit/slice.js';
import type { Clip } from '../src/core/formats/clip.js';
import { judgeClip } from '../src/core/gate/judge.js';
import { openClip, openFile } from '../src/core/gate/open.js';
import { deviation } from '../src/core/measure/deviation.js';
import { Motion } from '../src/core/motion/motion.js';
import { bodyOf } from '../src/core/rig/body.js';
import { scaleOf } from '../src/core/rig/size.js';
import { corpusFiles, percent, printTable, recommendedProject } from './corpus.js';
import { PACKS, seedDefect, takes } from './seeding.js';
import { SEEDS, seedsNamed } from './seeds.js';

// Seeds the repairable defects of the accuracy benchmark, each at its first strength, runs `fix`, and judges and
// measures the result. --only takes names of defects or rules.

const { values: flags } = parseArgs({ options: { misses: { type: 'boolean' }, only: { type: 'string' } } });
const project = await recommendedProject();
const repairs = chooseRepairs(BUILT_IN_RULES);
const seeds = seedsNamed(flags.only)
  .filter(({ repairable }) => repairable)
  .map((seed) => ({
    seed,
    tried: 0,
    passed: 0,
    close: 0,
    within: seed.repairable === 'exactly' ? 0.001 : 0.02,
  }));

/** From its first key, so that a repaired late start lines up with a clip that Blender started on frame 1. */
function fromFirstKey(clip: Clip): Clip {
  return sliceClip(clip, Math.min(...clip.tracks.map(({ times }) => times[0])), clip.duration);
}

for (const path of corpusFiles(...PACKS.tuning, ...PACKS.heldOut)) {
  const file = await openFile(project, path);
  const { character, model } = file;
  const judge = (clip: Clip): ReturnType<typeof judgeClip> =>
    judgeClip(openClip(file, clip).clip, BUILT_IN_RULES, openClip(file, clip).settings);
  for (const [index, source] of model.clips.entries()) {
    const { clip } = openClip(file, source);
    const rows = seeds.filter(({ seed }) => takes(seed, clip));
    if (rows.length === 0 || judge(source).verdict === 'fail') continue;
    // The clip before the defect, with its own old findings repaired, since `fix` will repair those too.
    const reference = new Motion(model, fromFirstKey(fixClip(file, source, BUILT_IN_RULES, repairs).clip));
    for (const row of rows) {
      const { seed } = row;
      const fixed = fixClip(
        file,
        seedDefect(seed, seed.amounts[0], clip, index * 100 + SEEDS.indexOf(seed)).clip,
        BUILT_IN_RULES,
        repairs,
      );
      const { verdict, findings } = judge(fixed.clip);
      const passed =
        verdict === 'pass' &&
        (seed.severity === 'error' || !findings.some(({ rule, fixable }) => rule === seed.rule && fixable));
      const errors = deviation(character, reference, fromFirstKey(fixed.clip), false);
      const distance = Math.max(...bodyOf(character).joints.map((joint) => errors[joint])) / scaleOf(character);
      Object.assign(row, {
        tried: row.tried + 1,
        passed: row.passed + Number(passed),
        close: row.close + Number(distance <= row.within),
      });
      if (!flags.misses || (passed && (distance <= row.within || seed.repairable === 'lossy'))) continue;
      const dropped = fixed.outcomes.flatMap(({ droppedFor }) => droppedFor?.message ?? []);
      console.error(
        `${seed.defect} in ${path.split('/').at(-1)} ${source.name}: ${(distance * 1000).toFixed(1)} mm; ${passed ? '' : findings[0]?.message}; ${dropped}`,
      );
    }
  }
}

const total = (pick: (row: (typeof seeds)[number]) => number, rows = seeds): number =>
  rows.reduce((sum, row) => sum + pick(row), 0);
const lossless = seeds.filter(({ seed }) => seed.repairable !== 'lossy');
printTable(
  ['Defect', 'Clips', 'Pass after fix', 'Near the clip before the defect'],
  [
    ...seeds.map(({ seed, tried, passed, close, within }) => [
      seed.title,
      tried,
      percent(passed, tried),
      `${percent(close, tried)} within ${within * 1000} mm${seed.repairable === 'lossy' ? ' (information was lost)' : ''}`,
    ]),
    [
      'all',
      total(({ tried }) => tried),
      percent(
        total(({ passed }) => passed),
        total(({ tried }) => tried),
      ),
      `${percent(
        total(({ close }) => close, lossless),
        total(({ tried }) => tried, lossless),
      )} of those that lost none`,
    ],
  ],
);
