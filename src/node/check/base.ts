import { existsSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { MotionQcError } from '../../core/base/errors.js';
import { contains } from '../../core/base/paths.js';
import type { CheckOptions } from '../../core/commands/check/options.js';
import { projectFolder } from '../../core/config/places.js';
import { isBlendName } from '../../core/formats/blend.js';
import { isModelName } from '../../core/formats/read.js';
import { hashFile } from '../cache.js';
import { modelsUnder } from '../discover.js';
import { type Changes, changesSince, commitOf, isChanged, repositoryOf } from '../git.js';
import { type Past, type PastFolder, placeIn, realOf } from '../past-platform.js';
import { forwardSlashes, isDirectory } from '../platform.js';
import { haveSameBytes, sideFilesOf } from './peek.js';
import type { Started } from './run.js';

export type Status = 'same' | 'modified' | 'added';

/** The revision or folder that a run compares with. Paths that it gives are absolute. */
export interface Base {
  /** As it was given. */
  name: string;
  /** With --against it bears on the verdict; with --changed it only chooses the files. */
  judges: boolean;
  source: Past['source'];
  /** For a revision. */
  changes?: Changes;
  /** The models that it has, and that are gone. */
  deleted: string[];
  /** Whether a picture may have changed that only reading an FBX would name. */
  mayHaveOtherImages: boolean;
  /** Of a file, with the buffers and images that it names. */
  statusOf(path: string): Promise<Status>;
  /** Tells these files as they were from any other version of them. */
  fingerprint(paths: string[]): Promise<unknown>;
}

export const IMAGE = /\.(png|jpe?g|tga|tiff?|webp|bmp|gif|ktx2|avif)$/i;

/** Each file is looked at once in a run. */
function remembering(base: Base): Base {
  const known = new Map<string, Promise<Status>>();
  const statusOf = (path: string): Promise<Status> => {
    const status = known.get(resolve(path)) ?? base.statusOf(path);
    known.set(resolve(path), status);
    return status;
  };
  return { ...base, statusOf };
}

function revisionBase(name: string, judges: boolean, changes: Changes, timeout: number, inputs: string[]): Base {
  const { paths, before, commit } = changes;
  const others = [...paths].filter((path) => !isModelName(path));
  return remembering({
    name,
    judges,
    changes,
    source: { files: new Map([...paths].map((path) => [path, before.get(path) ?? null])), timeout },
    deleted: changes.deleted.filter((path) => isModelName(path) || (isBlendName(path) && inputs.some(isBlendName))),
    mayHaveOtherImages: others.some((path) => IMAGE.test(path)),
    async statusOf(path) {
      const own = resolve(path);
      // A link that leads nowhere must fail, and one that was pointed elsewhere has no past of its own.
      if (!existsSync(own)) return 'added';
      if (isChanged(own, changes)) return before.has(realOf(own)) ? 'modified' : 'added';
      const resources = others.length > 0 ? await sideFilesOf(own) : [];
      return resources.some((resource) => paths.has(realOf(resource))) ? 'modified' : 'same';
    },
    fingerprint: async () => commit,
  });
}

function folderBase(name: string, source: PastFolder): Base {
  const { input, folder } = source;
  const isAlike = (path: string): boolean => {
    const earlier = placeIn(source, path);
    return !earlier || ![path, earlier].some(existsSync) || haveSameBytes(path, earlier);
  };
  const isInput = (path: string): boolean =>
    !contains(forwardSlashes(input), forwardSlashes(folder)) && contains(forwardSlashes(input), path);
  const had = modelsUnder(forwardSlashes(folder)).filter((path) => !isInput(path));
  return remembering({
    name,
    judges: true,
    source,
    deleted: had.map((path) => join(input, relative(folder, path))).filter((path) => !existsSync(path)),
    mayHaveOtherImages: true,
    async statusOf(path) {
      const earlier = placeIn(source, path);
      if (!earlier) return 'same';
      if (!existsSync(earlier)) return 'added';
      return haveSameBytes(path, earlier) && (await sideFilesOf(path)).every(isAlike) ? 'same' : 'modified';
    },
    async fingerprint(paths) {
      const models = paths.flatMap((path) => placeIn(source, path) ?? []);
      const resources = await Promise.all(models.filter(isModelName).map((model) => sideFilesOf(model)));
      return Promise.all([...models, ...resources.flat()].map((path) => hashFile(path).catch(() => null)));
    },
  });
}

/** The folder that a base folder stands for: the one input, or else the engine's project. */
function inputFolderOf(inputs: string[], project: string | undefined, name: string): string {
  const [only] = inputs.length > 0 ? inputs : [project];
  if (inputs.length <= 1 && typeof only === 'string' && existsSync(only))
    return realOf(isDirectory(only) ? only : dirname(only));
  throw new MotionQcError(
    'USAGE',
    `--against ${name} names a folder, which stands for one input folder, and ${inputs.length > 1 ? `${inputs.length} inputs were given` : `${only} is none`}.`,
    'Give the folder that is laid out like it, and narrow the run with the config’s "ignore".',
  );
}

/** Git is asked in the working folder, unless the inputs lie in another repository altogether. */
function gitFolderOf([first]: (string | undefined)[]): string {
  const [top, input] = [repositoryOf(process.cwd()), typeof first === 'string' ? realOf(first) : undefined];
  const isAtHome = !input || (top && contains(forwardSlashes(top), forwardSlashes(input)));
  return isAtHome ? process.cwd() : (repositoryOf(input) ?? process.cwd());
}

/** What --against or --changed names. A revision comes before a folder of its name, which a change could add. */
export async function openBase(
  inputs: string[],
  options: CheckOptions,
  { pool, config }: Started,
): Promise<Base | undefined> {
  const { against, changed } = options;
  const project = projectFolder(config, options.project);
  if (against !== undefined && changed !== undefined)
    throw new MotionQcError(
      'USAGE',
      '--against cannot be used with --changed.',
      'Leave out --changed: --against checks only what changed.',
    );
  if (changed !== undefined)
    return revisionBase(changed, false, await changesSince(changed, process.cwd(), false), pool.timeout, inputs);
  if (against === undefined) return undefined;
  const where = gitFolderOf([...inputs, project]);
  if (existsSync(against) && !(repositoryOf(where) && (await commitOf(against, where)))) {
    if (!isDirectory(against))
      throw new MotionQcError(
        'USAGE',
        `--against ${against} names a file.`,
        'Name its folder, or compare two files with "motionqc diff".',
      );
    const source = { input: inputFolderOf(inputs, project, against), folder: realOf(against) };
    if (source.input === source.folder)
      throw new MotionQcError(
        'USAGE',
        `--against ${against} names the input folder itself.`,
        'Name the folder that holds the earlier exports.',
      );
    return folderBase(against, source);
  }
  return revisionBase(against, true, await changesSince(against, where, true), pool.timeout, inputs);
}
