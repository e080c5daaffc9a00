import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { dirname, join, relative } from 'pathe';
import { fileName } from '../core/base/escape.js';
import { DEFAULT_BASELINE } from './baseline-file.js';
import { repositoryOf } from './git.js';
import { writeOutput } from './output.js';
import { packagePath } from './package.js';

/** The nearest folder with a package.json, from `folder` up to the top of its repository; else `folder` itself. */
export function packageFolderOf(folder: string): string {
  const top = repositoryOf(folder) ?? folder;
  const from = (own: string): string =>
    existsSync(join(own, 'package.json')) ? own : own === top ? folder : from(dirname(own));
  return from(folder);
}

/** A path as a YAML value. */
const scalar = (text: string): string => JSON.stringify(text);

/**
 * Writes the workflow that gates an absolute `folder`. GitHub reads workflows only at the top of a repository, and runs
 * them there, so every path in it is from the top.
 */
export async function writeWorkflow(folder: string): Promise<{ path: string; written: boolean }> {
  const top = repositoryOf(folder) ?? folder;
  const [gated, installed] = [relative(top, folder), relative(top, packageFolderOf(folder))];
  const place = (name: string): string => relative(folder, join(top, '.github/workflows', `${name}.yml`));
  const paths = `paths: ${scalar(gated)}`;
  // Another folder of the repository may have taken the usual name.
  const usual = await readFile(join(folder, place('motionqc')), 'utf8').catch(() => undefined);
  const isTaken = gated !== '' && usual !== undefined && !usual.includes(paths) && !/paths: \.\s/.test(usual);
  const name = isTaken ? `motionqc-${fileName(gated)}` : 'motionqc';
  const path = place(name);
  if (existsSync(join(folder, path))) return { path, written: false };

  let text = await readFile(packagePath('templates', 'workflow.yml'), 'utf8');
  const inputs = [paths, `baseline: ${scalar(join(gated, DEFAULT_BASELINE))}`, `name: ${scalar(`${name}-report`)}`];
  if (gated) text = text.replace(/^( +)paths: \.$/m, (_, indent) => inputs.map((line) => indent + line).join('\n'));
  if (installed)
    text = text
      .replace(/^( +)- run: npm ci$/m, (line, indent) => `${line}\n${indent}  working-directory: ${scalar(installed)}`)
      .replace('./node_modules/motionqc', () => scalar(`./${installed}/node_modules/motionqc`));
  await writeOutput(join(folder, path), text);
  return { path, written: true };
}
