import { execFile } from 'node:child_process';
import { realpathSync } from 'node:fs';
import { dirname, relative, resolve } from 'node:path';
import { promisify } from 'node:util';
import { MotionQcError, messageOf } from '../core/base/errors.js';
import { LIMITS } from '../core/base/limits.js';
import { decodeUri } from '../core/formats/resources.js';
import { forwardSlashes, nodePlatform } from './platform.js';

async function git(folder: string, ...args: string[]): Promise<Buffer> {
  const { stdout } = await promisify(execFile)('git', args, {
    cwd: folder,
    encoding: 'buffer',
    maxBuffer: LIMITS.fileBytes.max,
  });
  return stdout;
}

/** The working tree against an earlier revision. */
export interface Changes {
  top: string;
  commit: string;
  /** Real, absolute paths of the files that were added, modified or deleted, committed or not. */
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
    const lists = await Promise.all([
      git(top, 'diff', '--name-only', '--no-renames', '-z', commit, '--'),
      git(top, 'ls-files', '--others', '--exclude-standard', '-z'),
    ]);
    return {
      top,
      commit,
      paths: new Set(
        lists.flatMap((list) => list.toString().split('\0').filter(Boolean)).map((path) => resolve(top, path)),
      ),
    };
  } catch (error) {
    const cause = messageOf(error).trim().split('\n').at(-1);
    throw new MotionQcError(
      'USAGE',
      `git could not compare with "${ref}": ${cause}`,
      'Run inside the repository and fetch that revision; in GitHub Actions, check out with fetch-depth: 0.',
    );
  }
}

/** The paths of the buffers and images that a glTF file names. One too broken to say names none. */
export async function resourcePaths(path: string, bytes?: Uint8Array<ArrayBuffer>): Promise<string[]> {
  if (/\.(fbx|bvh)$/i.test(path)) return [];
  const [{ readBytes }, { splitContainer }] = await Promise.all([
    import('../core/formats/read.js'),
    import('../core/formats/gltf/container.js'),
  ]);
  try {
    const { json } = splitContainer(bytes ?? readBytes(nodePlatform, path));
    const uris = [...(json.buffers ?? []), ...(json.images ?? [])].flatMap(({ uri }) =>
      uri && !uri.startsWith('data:') ? [uri] : [],
    );
    return uris.map((uri) => resolve(dirname(path), decodeUri(uri).replaceAll('\\', '/')));
  } catch {
    return [];
  }
}

export async function isChanged(path: string, { paths }: Changes): Promise<boolean> {
  const real = realpathSync(path);
  return (
    paths.has(real) || paths.has(resolve(path)) || (await resourcePaths(real)).some((resource) => paths.has(resource))
  );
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
