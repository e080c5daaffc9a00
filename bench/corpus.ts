import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { globSync } from 'tinyglobby';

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
