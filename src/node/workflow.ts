import { existsSync, readFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { dirname, join, relative } from 'pathe';
import { globSync } from 'tinyglobby';
import { fileName } from '../core/base/escape.js';
import { DEFAULT_CACHE } from '../core/commands/option-groups.js';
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

/** Whether `npm ci` would install motionqc for a folder. */
export function isInstalledFor(folder: string): boolean {
  const manifest = join(packageFolderOf(folder), 'package.json');
  return existsSync(manifest) && /"motionqc"\s*:/.test(readFileSync(manifest, 'utf8'));
}

/** From the top of the repository. */
export const ARCHIVE = '.github/motionqc.tgz';

/** Writes this very package as a tarball for the workflow to install, since no registry has it. */
export async function writeArchive(folder: string): Promise<{ path: string; written: boolean }> {
  const target = join(repositoryOf(folder) ?? folder, ARCHIVE);
  const path = relative(folder, target);
  if (existsSync(target)) return { path, written: false };
  const { files } = JSON.parse(await readFile(packagePath('package.json'), 'utf8')) as { files: string[] };
  // "npm pack" would try to build it again. Files are named one by one, since other runs store their code caches in dist/.
  const cwd = packagePath();
  const names = globSync(['package.json', 'LICENSE', ...files, '!docs'], { cwd }).sort();
  const { create } = await import('tar');
  // Portable leaves out the name of the user, who is about to commit the file.
  await writeOutput(target, await create({ cwd, prefix: 'package', gzip: true, portable: true }, names).concat());
  return { path, written: true };
}

/** What the workflow of a game needs besides. */
export interface GameWorkflow {
  /** The flags that name its config and its project, where a run at the top of the repository would not find them. */
  flags(top: string): string[];
  /** It installs motionqc from the archive, and not by a lock file. */
  isArchived: boolean;
}

/** A path as a YAML value. */
const scalar = (text: string): string => JSON.stringify(text);

/**
 * Writes the workflow that gates an absolute `folder`. GitHub reads workflows only at the top of a repository, and runs
 * them there, so every path in it is from the top.
 */
export async function writeWorkflow(folder: string, game?: GameWorkflow): Promise<{ path: string; written: boolean }> {
  const top = repositoryOf(folder) ?? folder;
  const [gated, installed] = [relative(top, folder), relative(top, packageFolderOf(folder))];
  const place = (name: string): string => relative(folder, join(top, '.github/workflows', `${name}.yml`));
  const [paths, baseline] = [`paths: ${scalar(gated)}`, `baseline: ${scalar(join(gated, DEFAULT_BASELINE))}`];
  // Another folder of the repository may have taken the usual name.
  const usual = await readFile(join(folder, place('motionqc')), 'utf8').catch(() => undefined);
  const isTaken =
    gated !== '' &&
    usual !== undefined &&
    ![paths, baseline].some((line) => usual.includes(line)) &&
    !/paths: \.\s/.test(usual);
  const name = isTaken ? `motionqc-${fileName(gated)}` : 'motionqc';
  const path = place(name);
  if (existsSync(join(folder, path))) return { path, written: false };

  let text = await readFile(packagePath('templates', 'workflow.yml'), 'utf8');
  const flags = game?.flags(top) ?? [];
  const inputs = [
    ...(game ? ['# With no paths, it checks what the project uses.', 'paths: ""'] : [gated ? paths : 'paths: .']),
    ...(flags.length > 0 ? [`args: ${scalar(flags.join('\n'))}`] : []),
    ...(gated ? [baseline, `name: ${scalar(`${name}-report`)}`] : []),
  ];
  text = text.replace(/^( +)paths: \.$/m, (_, indent) => inputs.map((line) => indent + line).join('\n'));
  if (game?.isArchived)
    text = text
      .replace('npm ci', `npm install --no-save --prefix ${DEFAULT_CACHE} ./${ARCHIVE}`)
      .replace('the version in the lock file.', `the version in ${ARCHIVE}.`)
      .replace('./node_modules/motionqc', `./${DEFAULT_CACHE}/node_modules/motionqc`);
  else if (installed)
    text = text
      .replace(/^( +)- run: npm ci$/m, (line, indent) => `${line}\n${indent}  working-directory: ${scalar(installed)}`)
      .replace('./node_modules/motionqc', () => scalar(`./${installed}/node_modules/motionqc`));
  await writeOutput(join(folder, path), text);
  return { path, written: true };
}
