import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { globSync } from 'tinyglobby';
import { memoryPlatform } from '../src/core/base/memory-platform.js';
import { loadConfig } from '../src/core/config/config.js';
import { openProject, type Project } from '../src/core/gate/project.js';
import { nodePlatform } from '../src/node/platform.js';

/** A path in the folder of real test files. */
export function corpusPath(...parts: string[]): string {
  const folder = process.env.MOTIONQC_CORPUS;
  if (!folder || !existsSync(join(folder, 'corpus')))
    throw new Error('Set MOTIONQC_CORPUS to the folder that holds corpus/ and fbx-conformance/.');
  return join(folder, ...parts);
}

export function corpusFiles(...globs: string[]): string[] {
  return globSync(globs, { cwd: corpusPath('corpus'), absolute: true }).sort();
}

export function percent(part: number, whole: number): string {
  return whole === 0 ? '-' : `${((100 * part) / whole).toFixed(1)}%`;
}

export function printTable(head: string[], rows: (string | number)[][]): void {
  console.log([head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n'), '\n');
}

/** The default settings, whatever config lies above the working folder. */
export async function recommendedProject(): Promise<Project> {
  return openProject(nodePlatform, { ...(await loadConfig(memoryPlatform([]))), cwd: nodePlatform.cwd() });
}
