import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fuzz } from './fuzzing.js';

// npm run fuzz -- [cases] [first seed]

const [cases = 100_000, firstSeed = 1] = process.argv.slice(2).map(Number);
const folder = mkdtempSync(join(tmpdir(), 'motionqc-fuzz-'));
const { outcomes, failures, slowest } = await fuzz(cases, firstSeed, folder);
rmSync(folder, { recursive: true });
console.log(outcomes, `slowest case: ${Math.round(slowest)} ms`);
console.log([`${failures.length} uncoded failures`, ...failures.slice(0, 40)].join('\n'));
process.exitCode = failures.length > 0 ? 1 : 0;
