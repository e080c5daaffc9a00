import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Option, program } from 'commander';
import * as z from 'zod';
import { problems, sentence } from '../src/core/gate/occurrences.js';
import { check } from '../src/node/commands/check.js';
import { printTable } from './corpus.js';
import { fill } from './replay/folders.js';
import { readTable } from './wild/lists.js';

// npm run bench:replay -- CLONES: real re-exports from public games' histories, each judged against the export before.

const LOTS = ['tuning', 'held-out'] as const;
/** Of a block: it would have saved the team from a fault; it is true, of a change that was meant; it is true, and may not matter; or it is not true. */
const LABELS = ['right', 'meant', 'unclear', 'wrong'] as const;

const rowSchema = z.object({
  lot: z.enum(LOTS),
  repository: z.string(),
  before: z.string(),
  after: z.string(),
  path: z.string(),
  label: z.enum([...LABELS, 'pass', '']),
  reason: z.string(),
});
type Row = z.infer<typeof rowSchema>;

program
  .name('npm run bench:replay --')
  .argument('<clones>', 'holds each repository, cloned from GitHub, at OWNER/NAME')
  .addOption(new Option('--lot <name>', 'default: both').choices(LOTS))
  .option('--only <pattern>', 'only the rows whose repository, commit or path matches this regular expression')
  .option('--out <folder>', 'keep each row’s files and report there, with pictures')
  .option('--verbose', 'print each row’s errors, warnings and changes')
  .parse();
const options = program.opts<{ lot?: string; only?: string; out?: string; verbose?: boolean }>();
const nameOf = ({ repository, after, path }: Row): string => `${repository} ${after} ${path}`;
const rows = readTable(join(import.meta.dirname, 'replay/re-exports.tsv'), rowSchema).filter(
  (row) => (options.lot ?? row.lot) === row.lot && new RegExp(options.only ?? '').test(nameOf(row)),
);

async function replay(row: Row): Promise<{ isBlocked: boolean; wouldFail: boolean }> {
  const scratch = mkdtempSync(join(options.out ?? tmpdir(), `${row.after}-`));
  try {
    const [old, now, config] = ['before', 'after', 'motionqc.config.json'].map((name) => join(scratch, name));
    const clone = join(program.args[0], row.repository);
    await fill(clone, row.before, row.path, old);
    const project = await fill(clone, row.after, row.path, now);
    // The game's other models are not there, so its state sets are left out.
    writeFileSync(
      config,
      JSON.stringify({ ignore: ['*.tscn', '*.tres', '*.controller', '*.overrideController', '*.anim'] }),
    );
    const draws = options.out !== undefined;
    const flags = {
      config,
      project,
      unused: true,
      out: join(scratch, 'report'),
      jobs: 1,
      cache: false,
      sheets: draws,
      html: draws,
    };
    // A scene that was committed with conflict markers stops a run, and the model is then judged alone.
    const report = await check(now, { ...flags, against: old }).catch((error) =>
      error.code === 'PROJECT_INVALID'
        ? check(now, { ...flags, project: undefined, against: old })
        : Promise.reject(error),
    );
    const file = report.files.find(({ path }) => path.endsWith(row.path));
    if (!file) throw new Error(`${nameOf(row)} was not judged.`);
    const isBlocked = file.verdict === 'fail';
    const findings = [...file.findings, ...file.clips.flatMap((clip) => clip.findings)];
    const wouldFail = findings.some(
      ({ severity, waived, accept }) => !accept && (waived?.id === 'existing' ? waived.from : severity) === 'error',
    );
    if (options.verbose) {
      const clips = file.changes?.clips
        .filter(({ status }) => status !== 'same')
        .map(({ name, status }) => `${name} ${status}`);
      console.log(`${file.verdict.toUpperCase()} ${nameOf(row)}${project ? ' (project)' : ''} [${row.label}]`);
      for (const own of problems({ files: [file] }))
        console.log(
          `  ${own.finding.severity} ${own.finding.status} ${own.finding.rule}: ${sentence(own).replaceAll(now, '')}`,
        );
      for (const { code, message } of file.warnings) if (code === 'NOT_COMPARED') console.log(`  ${message}`);
      console.log(`  changed: ${clips?.slice(0, 8).join(', ')}`);
    }
    if (isBlocked !== LABELS.some((label) => label === row.label))
      console.log(`${nameOf(row)} ${isBlocked ? 'blocks' : 'passes'}, and is labelled "${row.label}".`);
    return { isBlocked, wouldFail };
  } finally {
    if (!options.out) rmSync(scratch, { recursive: true });
  }
}

const results: (Row & Awaited<ReturnType<typeof replay>>)[] = [];
for (const row of rows) results.push({ ...row, ...(await replay(row)) });

printTable(
  ['Lot', 'Games', 'Re-exports', 'Blocked', ...LABELS, 'Passed with an old error', 'Right, and passed'],
  LOTS.flatMap((lot) => {
    const own = results.filter((row) => row.lot === lot);
    const [blocked, passed] = [true, false].map((wanted) => own.filter(({ isBlocked }) => isBlocked === wanted));
    const counts = [
      new Set(own.map(({ repository }) => repository)).size,
      own.length,
      blocked.length,
      ...LABELS.map((wanted) => blocked.filter(({ label }) => label === wanted).length),
      passed.filter(({ wouldFail }) => wouldFail).length,
      passed.filter(({ label }) => label === 'right').length,
    ];
    return own.length > 0 ? [[lot, ...counts.map(String)]] : [];
  }),
);
