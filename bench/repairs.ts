import { parseArgs } from 'node:util';
import { sliceClip } from '../src/edit/keys.js';
import { loadConfig } from '../src/gate/config.js';
import { judgeClip } from '../src/gate/judge.js';
import { openClip, openFile } from '../src/gate/open.js';
import { bodyOf, scaleOf } from '../src/measure/body.js';
import { deviation } from '../src/measure/deviation.js';
import type { Clip } from '../src/motion/model.js';
import { Motion } from '../src/motion/motion.js';
import { BUILT_IN_RULES } from '../src/rules/index.js';
import { fixClip } from '../src/tools/fix-clip.js';
import { chooseRepairs } from '../src/tools/fix-file.js';
import { corpusFiles, percent, printTable } from './corpus.js';
import { PACKS, SEEDS, sow, takes } from './seeding.js';

// Seeds the repairable defects of the accuracy benchmark, runs `fix`, and judges and measures the result.

const { values: flags } = parseArgs({ options: { misses: { type: 'boolean' } } });
const config = await loadConfig({ rules: 'recommended' });
const repairs = chooseRepairs({});
const seeds = SEEDS.filter(({ repairable }) => repairable).map((seed) => ({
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
  const file = await openFile(path, config);
  const { character, model } = file;
  const judge = (clip: Clip): ReturnType<typeof judgeClip> =>
    judgeClip(openClip(file, clip).clip, BUILT_IN_RULES, openClip(file, clip).settings);
  for (const [index, source] of model.clips.entries()) {
    const { clip } = openClip(file, source);
    if (judge(source).verdict === 'fail') continue;
    // The clip before the defect, with its own old findings repaired, since `fix` will repair those too.
    const reference = new Motion(model, fromFirstKey(fixClip(file, source, BUILT_IN_RULES, repairs).clip));
    for (const row of seeds.filter(({ seed }) => takes(seed, clip))) {
      const { seed } = row;
      const fixed = fixClip(
        file,
        sow(seed, seed.required, clip, index * 100 + SEEDS.indexOf(seed)).clip,
        BUILT_IN_RULES,
        repairs,
      );
      const { verdict, findings } = judge(fixed.clip);
      const passed =
        verdict === 'pass' && (seed.blocks || !findings.some(({ rule, fixable }) => rule === seed.rule && fixable));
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
