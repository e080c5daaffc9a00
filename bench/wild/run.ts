import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import type { Report } from '../../src/index.js';

/** Undefined after a run that stopped, which leaves none. */
export function readReport(folder: string): Report | undefined {
  const path = join(folder, 'report.json');
  return existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')) : undefined;
}

/** Runs `check` in a folder with these arguments, and with no config or cache. */
export function runGate(
  cwd: string,
  args: string[],
  options: { cli?: string; out?: string; jobs?: string; sheets?: boolean },
): Report | undefined {
  const scratch = mkdtempSync(join(tmpdir(), 'motionqc-wild-'));
  // An empty config, so that none above the folder is found.
  const config = join(scratch, 'motionqc.config.json');
  writeFileSync(config, '{}');
  const out = resolve(options.out ?? scratch);
  rmSync(join(out, 'report.json'), { force: true });
  const flags = ['--config', config, '--out', out, '--no-cache', '--quiet'];
  if (!options.sheets) flags.push('--no-sheets', '--no-html');
  if (options.jobs) flags.push('--jobs', options.jobs);
  const cli = resolve(options.cli ?? join(import.meta.dirname, '../../dist/cli.js'));
  spawnSync(process.execPath, [cli, 'check', ...flags, ...args], { cwd, stdio: ['ignore', 'ignore', 'inherit'] });
  const report = readReport(out);
  rmSync(scratch, { recursive: true });
  return report;
}
