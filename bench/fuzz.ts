import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { fuzzProjects } from './fuzz-projects.js';
import { fuzzRecipes } from './fuzz-recipes.js';
import { startWatchdog } from './fuzz-watchdog.js';
import { fuzz } from './fuzzing.js';

// npm run fuzz -- [cases] [first seed] [--projects | --recipes]

const options = { projects: { type: 'boolean' }, recipes: { type: 'boolean' } } as const;
const { values, positionals } = parseArgs({ options, allowPositionals: true });
const [cases = 100_000, firstSeed = 1] = positionals.map(Number);
const folder = mkdtempSync(join(tmpdir(), 'motionqc-fuzz-'));
const run = values.projects ? fuzzProjects : values.recipes ? fuzzRecipes : fuzz;
startWatchdog();
const { outcomes, failures, slowest } = await run(cases, firstSeed, folder);
rmSync(folder, { recursive: true });
console.log(
  outcomes,
  `slowest case: ${Math.round(slowest)} ms; peak memory: ${Math.round(process.resourceUsage().maxRSS / 1024)} MB`,
);
console.log([`${failures.length} uncoded failures and false passes`, ...failures.slice(0, 40)].join('\n'));
process.exitCode = failures.length > 0 ? 1 : 0;
