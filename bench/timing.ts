import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';

export interface Cost {
  seconds: number;
  megabytes: number;
}

export const MOTIONQC = [process.execPath, resolve('dist/cli.js')];

/** The working folder of every timed command. */
export const folder = mkdtempSync(join(tmpdir(), 'motionqc-bench-'));
process.on('exit', () => rmSync(folder, { recursive: true }));

/** Whole-process time and peak memory, by GNU time. Exit code 1 is a verdict, not a failure. */
export function timed(command: string[]): Cost & { cpuSeconds: number } {
  const start = performance.now();
  const { status, stderr, error } = spawnSync('time', ['-f', '%M %U %S', ...command], {
    cwd: folder,
    encoding: 'utf8',
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  if (status !== 0 && status !== 1) throw new Error(`${command.join(' ')} failed: ${error ?? stderr}`);
  const [kilobytes, user, system] = stderr.trim().split(/\s/).slice(-3).map(Number);
  return { seconds: (performance.now() - start) / 1000, megabytes: kilobytes / 1024, cpuSeconds: user + system };
}

/** The median of each command's runs. They take turns, so that a machine whose speed drifts favours none. */
export function compared(commands: string[][], runs = 9): Cost[] {
  const rounds = Array.from({ length: runs }, () => commands.map((command) => timed(command)));
  return commands.map((_, at) => rounds.map((round) => round[at]).sort((a, b) => a.seconds - b.seconds)[runs >> 1]);
}

export function shown({ seconds, megabytes }: Cost): string {
  return `${seconds.toFixed(2)} s, ${Math.round(megabytes)} MB`;
}
