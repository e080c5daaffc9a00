import { basename } from 'node:path';
import { parseArgs } from 'node:util';
import { mean } from '../src/core/base/series.js';
import { BUILT_IN_RULES } from '../src/core/config/rules.js';
import { judgeClip } from '../src/core/gate/judge.js';
import { judgeFile } from '../src/core/gate/judge-file.js';
import { type OpenFile, openClip, openFile } from '../src/core/gate/open.js';
import type { ClipReport, Finding } from '../src/core/gate/report.js';
import { findingsOf } from '../src/core/gate/verdict.js';
import type { SampledClip } from '../src/core/measure/sampled-clip.js';
import { Character } from '../src/core/rig/character.js';
import { SEVERITY_RANK } from '../src/core/rules/api/finding.js';
import { corpusFiles, percent, printTable, recommendedProject } from './corpus.js';
import { isGaitOrIdle, OTHERS, PACKS, seedDefect, takes } from './seeding.js';
import { SEEDS, type Seed, seedsNamed } from './seeds.js';

// Seeds defects into published clips and counts what `recommended` finds. docs/accuracy.md has the method.
// --hide-names calls every clip "Take 001" and so on, and counts a fault that is reported at all, as a warning or an error.
// --only takes names of defects or rules, --quick tries the first strength alone, and --misses lists each miss.

const { values: flags } = parseArgs({
  options: {
    quick: { type: 'boolean' },
    misses: { type: 'boolean' },
    only: { type: 'string' },
    'hide-names': { type: 'boolean' },
  },
});
const seeds = seedsNamed(flags.only);
const project = await recommendedProject();

interface Trial {
  seed: Seed;
  amount: number;
  /** Some of its joints' names, which files of one rig share. */
  rig: string;
  caught: boolean;
}

/** A finding that the untouched clip already had does not count, unless the defect changed it. */
function isCaught(seed: Seed, frame: number | undefined, before: Finding[], found: Finding): boolean {
  const least = flags['hide-names'] && seed.severity === 'error' ? 'warning' : seed.severity;
  if (SEVERITY_RANK[found.severity] < SEVERITY_RANK[least]) return false;
  if (frame !== undefined && Math.abs((found.frame ?? Infinity) - frame) > 1) return false;
  return !before.some(({ severity, message }) => severity === found.severity && message === found.message);
}

function withNamesHidden(file: OpenFile): OpenFile {
  const clips = file.model.clips.map((clip, at) => ({ ...clip, name: `Take ${String(at + 1).padStart(3, '0')}` }));
  const model = { ...file.model, clips };
  return { ...file, model, character: new Character(model, 'model.glb') };
}

/** `named` is the clip under its own name, which alone says which defects it takes. */
function trialsOf(file: OpenFile, index: number, named: SampledClip, seed: Seed): Trial[] {
  const { clips, rig } = file.character.model;
  const { clip, settings } = openClip(file, clips[index]);
  if (!takes(seed, named)) return [];
  const rules = BUILT_IN_RULES.filter(({ id }) => id === seed.rule);
  const before = judgeClip(clip, rules, settings).findings;
  return seed.amounts.slice(0, flags.quick ? 1 : 3).map((amount) => {
    const seeded = seedDefect(seed, amount, clip, index * 100 + SEEDS.indexOf(seed));
    const broken = openClip(file, seeded.clip);
    const found = judgeClip(broken.clip, rules, broken.settings).findings.filter(({ rule }) => rule === seed.rule);
    const caught = found.some((finding) => isCaught(seed, seeded.frame, before, finding));
    const said = found
      .map(({ severity, frame, message, waived }) => `${severity} f${frame} ${message} ${waived?.evidence ?? ''}`)
      .join('; ');
    if (flags.misses && !caught)
      console.error(
        `missed ${seed.defect} ${amount} in ${basename(file.asset.path)} ${named.motion.clip.name}: ${said}`,
      );
    return {
      seed,
      amount,
      rig: String(
        rig.joints
          .map((node) => rig.names[node])
          .sort()
          .slice(0, 8),
      ),
      caught,
    };
  });
}

const trials: Trial[] = [];
const untouched = { clips: 0, warnings: 0, blocked: [] as string[], cycles: 0, loops: 0 };
for (const path of corpusFiles(...PACKS.tuning, ...PACKS.heldOut, ...OTHERS)) {
  const stored = await openFile(project, path);
  const file = flags['hide-names'] ? withNamesHidden(stored) : stored;
  const report = await judgeFile(project, file);
  const errorsOf = ({ findings }: Pick<ClipReport, 'findings'>): string[] =>
    findings.filter(({ severity }) => severity === 'error').map(({ rule }) => rule);
  untouched.clips += report.clips.length;
  untouched.warnings += findingsOf(report).filter(({ severity }) => severity === 'warning').length;
  for (const [index, clip] of report.clips.entries()) {
    const named = openClip(stored, stored.model.clips[index]).clip;
    if (isGaitOrIdle(named)) {
      untouched.cycles++;
      if (clip.inferences.kind?.value === 'loop') untouched.loops++;
    }
    const errors = [...errorsOf(clip), ...errorsOf(report)];
    if (errors.length > 0) untouched.blocked.push(`${basename(path)}: ${named.motion.clip.name} (${errors})`);
    for (const seed of seeds) if (!errors.includes(seed.rule)) trials.push(...trialsOf(file, index, named, seed));
  }
}

const rate = (chosen: Trial[]): string => percent(chosen.filter(({ caught }) => caught).length, chosen.length);
const trialsFor = (seed: Seed): Trial[] => trials.filter((trial) => trial.seed === seed);
const shares = seeds.map((seed) => trialsFor(seed).filter(({ caught }) => caught).length / trialsFor(seed).length);

printTable(
  ['Defect', 'Rule', 'At least', 'Rigs', 'Clips', 'Amounts', 'Caught at each'],
  seeds.map((seed) => {
    const own = trialsFor(seed);
    const byAmount = seed.amounts.map((amount) => own.filter((trial) => trial.amount === amount));
    const rigs = new Set(own.map(({ rig }) => rig)).size;
    const rates = byAmount.map(rate).join(', ');
    return [seed.title, seed.rule, seed.severity, rigs, byAmount[0].length, seed.amounts.join(', '), rates];
  }),
);
const { clips, warnings, blocked, cycles, loops } = untouched;
printTable(
  [
    'Seeded defects caught',
    'Mean over the kinds',
    'Untouched clips blocked',
    'Warnings a clip',
    'Gaits and idles taken for loops',
  ],
  [
    [
      `${rate(trials)} of ${trials.length}`,
      percent(mean(shares), 1),
      `${percent(blocked.length, clips)} (${blocked.length} of ${clips})`,
      (warnings / clips).toFixed(2),
      `${percent(loops, cycles)} of ${cycles}`,
    ],
  ],
);
console.log(['Blocked:', ...blocked].join('\n  '));
