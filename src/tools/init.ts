import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { writeOutput } from '../base/output.js';
import { packagePath } from '../base/package.js';

const TEMPLATES = { 'motionqc.config.json': 'motionqc.config.json', '.github/workflows/motionqc.yml': 'workflow.yml' };

/** Writes a starting config and workflow into the working folder. A file that is there is left alone. */
export async function init(): Promise<string> {
  const lines: string[] = [];
  for (const [path, template] of Object.entries(TEMPLATES)) {
    const present = existsSync(path);
    if (!present) await writeOutput(path, await readFile(packagePath('templates', template)));
    lines.push(present ? `kept     ${path}, which was already there` : `wrote    ${path}`);
  }
  return [
    ...lines,
    '',
    'Next:',
    '  npm install --save-dev motionqc        the workflow runs the version in your lock file',
    '  npx motionqc check .                   see where the library stands',
    '  npx motionqc check . --update-baseline accept today’s findings, so that only new ones block',
  ].join('\n');
}
