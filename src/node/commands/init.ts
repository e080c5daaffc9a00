import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { writeOutput } from '../output.js';
import { packagePath } from '../package.js';

const TEMPLATES = { 'motionqc.config.json': 'motionqc.config.json', '.github/workflows/motionqc.yml': 'workflow.yml' };

/** Writes a starting config and workflow into the working folder. A file that is there is left alone. */
export async function init(): Promise<{ path: string; written: boolean }[]> {
  const files = [];
  for (const [path, template] of Object.entries(TEMPLATES)) {
    const present = existsSync(path);
    if (!present) await writeOutput(path, await readFile(packagePath('templates', template)));
    files.push({ path, written: !present });
  }
  return files;
}
