import { dirname, relative, resolve } from 'pathe';
import { MotionQcError } from '../base/errors.js';
import type { Platform } from '../base/platform.js';
import { isModelName } from '../formats/read.js';
import type { EngineProject } from './engine-project.js';
import { distinctNames } from './flatten.js';
import { readGodot } from './godot/read.js';
import { ProjectFiles } from './project-files.js';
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

/**
 * Reads every Godot, Unity and Unreal project under a folder. `inputs` are further models, by absolute path, among which
 * Unreal's sequences may be. Every failure is a PROJECT_INVALID.
 */
export async function readEngineProject(
  platform: Platform,
  folder: string,
  inputs: string[] = [],
): Promise<EngineProject> {
  const files = new ProjectFiles(platform, resolve(platform.cwd(), folder));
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
  return {
    layers: found.flatMap(({ layers }) => layers),
    sets: sets.map((set, at) => ({ ...set, name: names[at] })),
    models: [...models, ...stores],
    stores,
    scenery: inputs.length === 0 ? await sceneryAmong(files, models) : [],
    unused: found.flatMap(({ unused = [] }) => unused),
    playedOn: found.flatMap(({ playedOn = [] }) => playedOn),
    sources: [...files.sources],
    unread: files.unread,
  };
}
