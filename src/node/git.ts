import { execFile } from 'node:child_process';
import { existsSync, realpathSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { promisify } from 'node:util';
import { MotionQcError, messageOf } from '../core/base/errors.js';
import { LIMITS } from '../core/base/limits.js';
import type { Dependencies } from './dependencies.js';
import { forwardSlashes } from './platform.js';

async function git(folder: string, ...args: string[]): Promise<Buffer> {
  const { stdout } = await promisify(execFile)('git', args, {
    cwd: folder,
    encoding: 'buffer',
    maxBuffer: LIMITS.fileBytes.max,
  });
  return stdout;
}

/** The top of the repository that an absolute folder lies in. */
export function repositoryOf(folder: string): string | undefined {
  if (existsSync(join(folder, '.git'))) return folder;
  return folder === dirname(folder) ? undefined : repositoryOf(dirname(folder));
}

/** The working tree against an earlier revision. */
export interface Changes {
  top: string;
  commit: string;
  /** Real, absolute paths of all the files that git tracks, in submodules too. */
  tracked: Set<string>;
  /** The same of what was added, modified or deleted, committed or not. A submodule is listed as its folder. */
  paths: Set<string>;
}

/** Compares with the point where this branch left `ref`, so that what has since landed there does not count. */
export async function changesSince(ref: string): Promise<Changes> {
  const line = async (...args: string[]): Promise<string> => (await git(process.cwd(), ...args)).toString().trim();
  try {
    const top = realpathSync(await line('rev-parse', '--show-toplevel'));
    const tip = await line('rev-parse', '--verify', '--end-of-options', `${ref}^{commit}`);
    // A shallow clone may not reach the fork.
    const commit = await line('merge-base', tip, 'HEAD').catch(() => tip);
    const list = async (...args: string[]): Promise<string[]> =>
      (await git(top, ...args))
        .toString()
        .split('\0')
        .filter(Boolean)
        .map((path) => resolve(top, path));
    const [differing, untracked, tracked] = await Promise.all([
      list('diff', '--name-only', '--no-renames', '--ignore-submodules=none', '-z', commit, '--'),
      list('ls-files', '--others', '--exclude-standard', '-z'),
      list('ls-files', '--recurse-submodules', '-z'),
    ]);
    return { top, commit, tracked: new Set(tracked), paths: new Set([...differing, ...untracked]) };
  } catch (error) {
    const cause = messageOf(error).trim().split('\n').at(-1);
    throw new MotionQcError(
      'USAGE',
      `git could not compare with "${ref}": ${cause}`,
      'Run inside the repository and fetch that revision; in GitHub Actions, check out with fetch-depth: 0.',
    );
  }
}

/** Of a file that git ignores or does not hold, such as an export made by the build, nothing is known, so it counts as changed. */
function isChanged(path: string, { paths, tracked }: Changes): boolean {
  const real = existsSync(path) ? realpathSync(path) : undefined;
  // A link or a submodule changes all that lies behind it.
  const isListed = (own: string): boolean => paths.has(own) || (own !== dirname(own) && isListed(dirname(own)));
  if (isListed(path) || (real && isListed(real))) return true;
  return real !== undefined && !tracked.has(real) && !real.split(sep).includes('node_modules');
}

/** Whether a verdict with these dependencies may differ from what it was at the earlier revision. */
export function mayDiffer({ content, settings, packages, needsTextures }: Dependencies, changes: Changes): boolean {
  // A model that is not there is a link that leads nowhere, and must fail.
  if (!existsSync(content[0]) || [...content, ...settings].some((path) => isChanged(path, changes))) return true;
  if (packages.some((path) => changes.paths.has(path))) return true;
  return needsTextures && [...changes.paths].some((path) => /\.(png|jpe?g|tga|tiff?|webp|bmp|gif)$/i.test(path));
}

/** A file as it was, through git's filters so that LFS gives the model. Undefined if it was not there. */
export function contentAt(
  { top, commit }: Pick<Changes, 'top' | 'commit'>,
  realPath: string,
): Promise<Buffer | undefined> {
  return git(top, 'cat-file', '--filters', `${commit}:${forwardSlashes(relative(top, realPath))}`).catch(
    () => undefined,
  );
}
