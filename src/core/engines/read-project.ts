import { dirname, relative, resolve } from 'pathe';
import { MotionQcError } from '../base/errors.js';
import type { Platform } from '../base/platform.js';
import { isModelName } from '../formats/read.js';
import type { EngineProject } from './engine-project.js';
import { distinctNames } from './flatten.js';
import { readGodot } from './godot/read.js';
import { type Listing, ProjectFiles } from './project-files.js';
import { readUnity } from './unity/read.js';
import { readUnreal } from './unreal/read.js';

async function sceneryAmong(files: ProjectFiles, models: string[]): Promise<string[]> {
  const scenery = [];
  for (const model of models) {
    const listing = await files.takes(model);
    if (typeof listing === 'object' && listing.takes.length === 0 && !listing.hasJoints) scenery.push(model);
  }
  return scenery;
}

/** The files of a project, and what its models list, for a caller that lists them in parallel or keeps a cache. */
export interface ProjectScan extends Pick<EngineProject, 'unread'> {
  paths: string[];
  listings?: Map<string, Listing>;
}

export function scanProject(platform: Platform, folder: string): ProjectScan {
  const { paths, unread } = new ProjectFiles(platform, resolve(platform.cwd(), folder));
  return { paths, unread };
}

/**
 * Reads every Godot, Unity and Unreal project under a folder. `inputs` are further models, by absolute path, among which
 * Unreal's sequences may be. Every failure is a PROJECT_INVALID.
 */
export async function readEngineProject(
  platform: Platform,
  folder: string,
  inputs: string[] = [],
  scan = scanProject(platform, folder),
): Promise<EngineProject> {
  const files = new ProjectFiles(platform, resolve(platform.cwd(), folder), scan.paths);
  for (const own of scan.unread) files.skip(own, own.message);
  for (const [model, listing] of scan.listings ?? []) files.listings.set(model, listing);
  const found = [await readGodot(files), await readUnity(files), await readUnreal(files, inputs)].flatMap(
    (own) => own ?? [],
  );
  if (found.length === 0)
    throw new MotionQcError(
      'PROJECT_INVALID',
      `${files.show(files.folder)} holds nothing of a Godot, Unity or Unreal project.`,
      'Give --project a folder with .tscn or .import files, .controller or .meta files, or Unreal’s text exports.',
    );
  const sets = found.flatMap((own) => own.sets);
  const names = distinctNames(
    sets.map(({ source, name }) => [...relative(files.folder, dirname(source)).split('/').filter(Boolean), name]),
  );
  const models = files.paths.filter(isModelName);
  const stores = found.flatMap((own) => own.stores ?? []);
  const played = new Set(sets.flatMap((set) => (set.isUnused ? [] : set.files)));
  const retargeted = new Set(sets.flatMap((set) => (set.retargets ? set.files : [])));
  return {
    layers: found.flatMap(({ layers }) => layers),
    sets: sets.map((set, at) => ({ ...set, name: names[at] })),
    models: [...models, ...stores],
    stores,
    scenery: inputs.length === 0 ? await sceneryAmong(files, models) : [],
    unused:
      files.pointers.size > 0 ? [] : found.flatMap(({ unused = [] }) => unused).filter((file) => !played.has(file)),
    playedOn: found
      .flatMap(({ playedOn = [] }) => playedOn)
      .map((own) => ({ retargets: retargeted.has(own.clips), ...own })),
    sources: [...files.sources],
    pointers: [...files.pointers],
    unread: files.unread,
  };
}
