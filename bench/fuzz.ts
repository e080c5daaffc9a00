import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { fuzzExports } from './fuzz-exports.js';
import { fuzzProjects } from './fuzz-projects.js';
import { fuzzRecipes } from './fuzz-recipes.js';
import { startWatchdog } from './fuzz-watchdog.js';
import { fuzz } from './fuzzing.js';

// npm run fuzz -- [cases] [first seed] [--projects [--only PATTERN] | --recipes | --exports]

const options = {
  projects: { type: 'boolean' },
  recipes: { type: 'boolean' },
  exports: { type: 'boolean' },
  only: { type: 'string' },
} as const;
const { values, positionals } = parseArgs({ options, allowPositionals: true });
const [cases = 100_000, firstSeed = 1] = positionals.map(Number);
const folder = mkdtempSync(join(tmpdir(), 'motionqc-fuzz-'));
const run = values.recipes ? fuzzRecipes : values.exports ? fuzzExports : fuzz;
startWatchdog();
const { outcomes, failures, slowest } = await (values.projects
  ? fuzzProjects(cases, firstSeed, new RegExp(values.only ?? '.'))
  : run(cases, firstSeed, folder));
rmSync(folder, { recursive: true });
console.log(
  outcomes,
  `slowest case: seed ${slowest.seed}, ${Math.round(slowest.time)} ms; peak memory: ${Math.round(process.resourceUsage().maxRSS / 1024)} MB`,
);
console.log([`${failures.length} uncoded failures and false passes`, ...failures.slice(0, 40)].join('\n'));
process.exitCode = failures.length > 0 ? 1 : 0;
