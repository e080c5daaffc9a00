import { execFile, execFileSync } from 'node:child_process';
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

const line = async (folder: string, ...args: string[]): Promise<string> =>
  (await git(folder, ...args)).toString().trim();
const lastLine = (error: unknown): string => messageOf(error).trim().split('\n').at(-1) ?? '';

/** The top of the repository that an absolute folder lies in. */
export function repositoryOf(folder: string): string | undefined {
  if (existsSync(join(folder, '.git'))) return folder;
  return folder === dirname(folder) ? undefined : repositoryOf(dirname(folder));
}

/** Where git keeps a file as it was. */
export interface Stored {
  top: string;
  commit: string;
}

/** The working tree against an earlier revision. All paths are real and absolute. */
export interface Changes extends Stored {
  /** All the files that git tracks, in submodules too. */
  tracked: Set<string>;
  /** What was added, modified or deleted, committed or not. A submodule whose past is not at hand is listed as its folder. */
  paths: Set<string>;
  /** Those of them that were there before. */
  before: Map<string, Stored>;
  deleted: string[];
}

const SUBMODULE = '160000';

const fieldsOf = async (top: string, ...args: string[]): Promise<string[]> =>
  (await git(top, ...args)).toString().split('\0').filter(Boolean);

async function noteChanges(stored: Stored, into: Changes): Promise<void> {
  const { top, commit } = stored;
  const [raw, untracked] = await Promise.all([
    fieldsOf(top, 'diff', '--raw', '--no-abbrev', '--no-renames', '--ignore-submodules=none', '-z', commit, '--'),
    fieldsOf(top, 'ls-files', '--others', '--exclude-standard', '-z'),
  ]);
  for (const path of untracked) into.paths.add(resolve(top, path));
  for (let at = 0; at < raw.length; at += 2) {
    const [mode, , object, , status] = raw[at].slice(1).split(' ');
    const path = resolve(top, raw[at + 1]);
    if (mode === SUBMODULE) {
      const isThere = existsSync(join(path, '.git'));
      await (isThere ? noteChanges({ top: path, commit: object }, into) : Promise.reject()).catch(() =>
        into.paths.add(path),
      );
      continue;
    }
    into.paths.add(path);
    if (status !== 'A') into.before.set(path, stored);
    if (status === 'D' && !existsSync(path)) into.deleted.push(path);
  }
}

const FETCH_HINT =
  'Fetch that revision and its history, as with "git fetch --unshallow"; in GitHub Actions, check out with fetch-depth: 0, and in GitLab set GIT_DEPTH: 0.';

/** The commit that a revision names in the repository at `folder`, if it names one. */
export function commitOf(ref: string, folder: string): Promise<string | undefined> {
  return line(folder, 'rev-parse', '--verify', '--end-of-options', `${ref}^{commit}`).catch(() => undefined);
}

/**
 * Compares with the point where this branch left `ref`, so that what has since landed there does not count. A shallow
 * clone may not reach that point: unless it `needsFork`, the revision itself then serves.
 */
export async function changesSince(ref: string, folder: string, needsFork: boolean): Promise<Changes> {
  const refusal = (cause: string, hint = FETCH_HINT): MotionQcError =>
    new MotionQcError('USAGE', `git could not compare with "${ref}": ${cause}.`, hint);
  try {
    const [shown, tip] = await Promise.all([line(folder, 'rev-parse', '--show-toplevel'), commitOf(ref, folder)]);
    const fork = tip && (await line(folder, 'merge-base', tip, 'HEAD').catch(() => undefined));
    if (!tip || (needsFork && !fork)) {
      const isShallow = (await line(folder, 'rev-parse', '--is-shallow-repository')) === 'true';
      const cause = tip
        ? 'HEAD shares no history with it'
        : `there is no such revision${needsFork ? ' or folder' : ''}`;
      throw refusal(isShallow ? `${cause} in this clone, which is shallow` : cause);
    }
    const stored = { top: realpathSync(shown), commit: fork ?? tip };
    const changes: Changes = { ...stored, tracked: new Set(), paths: new Set(), before: new Map(), deleted: [] };
    const [tracked] = await Promise.all([
      fieldsOf(stored.top, 'ls-files', '--recurse-submodules', '-z'),
      noteChanges(stored, changes),
    ]);
    return { ...changes, tracked: new Set(tracked.map((path) => resolve(stored.top, path))) };
  } catch (error) {
    if (error instanceof MotionQcError) throw error;
    const hint = `Run inside the repository${needsFork ? ', or name a folder that exists' : ''}.`;
    throw refusal(lastLine(error), hint);
  }
}

/** Of a file that git ignores or does not hold, such as an export made by the build, nothing is known, so it counts as changed. */
export function isChanged(path: string, { paths, tracked }: Changes): boolean {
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

const LFS_POINTER = 'version https://git-lfs';

/** A file as it was, through git's filters. Git LFS fetches an object that the checkout did not. */
export function contentAt({ top, commit }: Stored, realPath: string, seconds: number): Buffer<ArrayBuffer> {
  const run = (args: string[], input?: Buffer): Buffer<ArrayBuffer> =>
    execFileSync('git', args, {
      cwd: top,
      input,
      stdio: 'pipe',
      maxBuffer: LIMITS.fileBytes.max,
      timeout: Math.ceil(seconds * 1000),
      env: { ...process.env, GIT_TERMINAL_PROMPT: '0', GIT_LFS_SKIP_SMUDGE: '0' },
    });
  const path = forwardSlashes(relative(top, realPath));
  try {
    const bytes = run(['cat-file', '--filters', `${commit}:${path}`]);
    return bytes.toString('latin1', 0, LFS_POINTER.length) === LFS_POINTER
      ? run(['lfs', 'smudge', '--', path], bytes)
      : bytes;
  } catch (error) {
    const cause = /lfs/i.test(messageOf(error))
      ? `Git LFS could not fetch it; run "git lfs fetch origin ${commit}"`
      : lastLine(error);
    throw new Error(`git could not give it as of ${commit.slice(0, 8)}: ${cause}`);
  }
}
