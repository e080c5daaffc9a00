import { basename } from 'node:path';
import { parseArgs } from 'node:util';
import { judgeClip } from '../src/core/judge/judge.js';
import { judgeFile } from '../src/core/judge/judge-file.js';
import { openClip, openFile } from '../src/core/judge/open.js';
import type { ClipReport } from '../src/core/judge/report.js';
import { BUILT_IN_RULES } from '../src/core/judge/rules.js';
import { findingsOf } from '../src/core/judge/verdict.js';
import { corpusFiles, percent, printTable, recommendedProject } from './corpus.js';
import { PACKS, SEEDS, type Seed, seedDefect, takes } from './seeding.js';

// Seeds defects into published clips and counts what `recommended` finds. docs/accuracy.md has the method.

const { values: flags } = parseArgs({ options: { quick: { type: 'boolean' }, misses: { type: 'string' } } });
const project = await recommendedProject();

interface Trial {
  split: string;
  seed: Seed;
  amount: number;
  caught: boolean;
}

/** A finding that the untouched clip already had does not count, unless the defect made it clearly larger. */
function isCaught(seed: Seed, frame: number | undefined, before: ClipReport, after: ClipReport): boolean {
  const [old, found] = [before, after].map(({ findings }) => findings.find(({ rule }) => rule === seed.rule));
  if (!found || (seed.blocks && found.severity !== 'error')) return false;
  if (frame !== undefined && Math.abs((found.frame ?? Infinity) - frame) > 1) return false;
  return !old || old.severity !== found.severity || old.message !== found.message;
}

const trials: Trial[] = [];
const untouched: { split: string; clips: number; findings: number; blocked: string[]; rules: string[] }[] = [];
for (const [split, globs] of Object.entries(PACKS)) {
  for (const path of corpusFiles(...globs)) {
    const file = await openFile(project, path);
    const report = await judgeFile(project, file);
    const errorsOf = ({ findings }: Pick<ClipReport, 'findings'>): string[] =>
      findings.filter(({ severity }) => severity === 'error').map(({ rule }) => rule);
    const blocked = report.clips.filter((clip) => errorsOf(clip).length + errorsOf(report).length > 0);
    untouched.push({
      split,
      clips: report.clips.length,
      findings: findingsOf(report).length,
      blocked: blocked.map((clip) => `${basename(path)}: ${clip.name} (${[...errorsOf(clip), ...errorsOf(report)]})`),
      rules: blocked.flatMap(errorsOf),
    });

    for (const [index, source] of file.character.model.clips.entries()) {
      const { clip } = openClip(file, source);
      const before = report.clips[index];
      for (const [kind, seed] of SEEDS.entries()) {
        for (const amount of before.verdict === 'pass' && takes(seed, clip) ? seed.amounts : []) {
          if (flags.quick && amount !== seed.required) continue;
          const seeded = seedDefect(seed, amount, clip, index * 100 + kind);
          const broken = openClip(file, seeded.clip);
          const after = judgeClip(broken.clip, BUILT_IN_RULES, broken.settings);
          const caught = isCaught(seed, seeded.frame, before, after);
          trials.push({ split, seed, amount, caught });
          if (caught || amount !== seed.required || flags.misses !== split) continue;
          const found = after.findings.find(({ rule }) => rule === seed.rule);
          console.error(
            `missed ${seed.defect} in ${basename(path)} ${source.name} f${seeded.frame}: ${found ? `${found.severity} f${found.frame} ${found.message}` : 'nothing'}`,
          );
        }
      }
    }
  }
}

const rate = (chosen: Trial[]): string =>
  `${percent(chosen.filter(({ caught }) => caught).length, chosen.length)} of ${chosen.length}`;
const required = trials.filter(({ seed, amount }) => amount === seed.required);
const splits = Object.keys(PACKS);
const total = (counts: number[]): number => counts.reduce((sum, value) => sum + value, 0);
const clipCount = total(untouched.map(({ clips }) => clips));

printTable(
  [
    'Defect',
    'Rule',
    'Amount',
    'Tuning packs',
    'Held-out packs',
    'Smallest caught in 90%',
    'Untouched clips that the rule blocks',
  ],
  SEEDS.map((seed) => {
    const own = (amount: number): Trial[] => trials.filter((trial) => trial.seed === seed && trial.amount === amount);
    const smallest = seed.amounts.find(
      (amount) =>
        own(amount).length > 0 && own(amount).filter(({ caught }) => caught).length >= 0.9 * own(amount).length,
    );
    const amounts = seed.amounts.length > 1 ? [seed.required, smallest ?? 'none'] : ['', ''];
    const blocks = percent(
      untouched.flatMap(({ rules }) => rules).filter((rule) => rule === seed.rule).length,
      clipCount,
    );
    return [
      seed.title,
      seed.rule,
      amounts[0],
      ...splits.map((split) => rate(own(seed.required).filter((trial) => trial.split === split))),
      amounts[1],
      blocks,
    ];
  }),
);
printTable(
  ['Packs', 'Seeded defects named', 'Untouched clips blocked', 'Findings a clip'],
  [...splits, 'all'].map((split) => {
    const own = <Item extends { split: string }>(items: Item[]): Item[] =>
      items.filter((item) => split === 'all' || item.split === split);
    const clips = total(own(untouched).map((file) => file.clips));
    const blocked = own(untouched).flatMap((file) => file.blocked).length;
    return [
      split,
      rate(own(required)),
      `${percent(blocked, clips)} (${blocked} of ${clips})`,
      (total(own(untouched).map(({ findings }) => findings)) / clips).toFixed(2),
    ];
  }),
);
console.log(['Blocked:', ...untouched.flatMap(({ blocked }) => blocked)].join('\n  '));
