import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { writeOutput } from '../output.js';
import { packagePath } from '../package.js';

const TEMPLATES = { 'motionqc.config.json': 'motionqc.config.json', '.github/workflows/motionqc.yml': 'workflow.yml' };

const OUTPUT_FOLDERS = ['motionqc-report', 'motionqc-diff', '.motionqc-cache'];

/** Writes a starting config and workflow into the working folder, and git-ignores the report and cache. A file that is there is left alone. */
export async function init(): Promise<{ path: string; written: boolean }[]> {
  const files = [];
  for (const [path, template] of Object.entries(TEMPLATES)) {
    const present = existsSync(path);
    if (!present) await writeOutput(path, await readFile(packagePath('templates', template)));
    files.push({ path, written: !present });
  }
  const ignored = existsSync('.gitignore') ? await readFile('.gitignore', 'utf8') : '';
  const missing = OUTPUT_FOLDERS.filter(
    (folder) => !ignored.split(/\r?\n/).some((line) => line.replaceAll('/', '').trim() === folder),
  );
  const added = missing.map((folder) => `${folder}/\n`).join('');
  if (added) await writeOutput('.gitignore', `${ignored}${/[^\n]$/.test(ignored) ? '\n' : ''}${added}`);
  return [...files, { path: '.gitignore', written: added !== '' }];
}
