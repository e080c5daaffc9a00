import { resolve } from 'pathe';
import { MotionQcError } from '../../base/errors.js';
import { matchesPath } from '../../base/globs.js';
import { highest } from '../../base/series.js';
import type { OpenFile } from '../../gate/open.js';
import type { Project } from '../../gate/project.js';
import { Character } from '../../rig/character.js';
import { loadRigMap } from '../../rig/rig-map.js';
import { CRITICAL_ROLES } from '../../rig/roles.js';

/** A rig map's name or path, perhaps only for the sources that a glob matches. */
export interface SourceMap {
  files?: string;
  map: string;
}

export function withRigMap({ platform }: Project, file: OpenFile, map?: string): OpenFile {
  if (!map) return file;
  const { model, path, facts } = file.character;
  return { ...file, character: new Character(model, path, { ...facts, rigMap: loadRigMap(platform, map) }) };
}

const criticalRolesIn = ({ character }: OpenFile): number =>
  CRITICAL_ROLES.filter((role) => character.roles.joints.has(role)).length;

/** Critical roles count first. There are fewer than a hundred in all. */
const fitOf = (file: OpenFile): number => criticalRolesIn(file) + file.character.roles.joints.size / 100;

/**
 * Gives each source its own map: the last one whose glob matches it, or else the one without a glob that fits it best.
 * A map written for another source's rig leaves it as it was detected.
 */
export function applySourceMaps(project: Project, files: OpenFile[], maps: SourceMap[]): OpenFile[] {
  const isFor = (glob: string, { asset }: OpenFile): boolean =>
    glob === asset.path ||
    matchesPath([glob, `**/${glob}`], project.config.cwd, resolve(project.config.cwd, asset.path));
  const idle = maps.find(({ files: glob }) => glob && !files.some((file) => isFor(glob, file)));
  if (idle)
    throw new MotionQcError(
      'USAGE',
      `--source-map ${idle.files}=${idle.map} matches none of the sources.`,
      'Before "=", give a source’s path or a glob.',
    );

  const trials = maps
    .filter(({ files: glob }) => !glob)
    .map(({ map }) => files.map((file) => withRigMap(project, file, map)));
  return files.map((file, at) => {
    const named = maps.findLast(({ files: glob }) => glob && isFor(glob, file));
    if (named) return withRigMap(project, file, named.map);
    // A map is meant for the sources that it fits best, however badly, and serves any that it fits as well as detection.
    const fitting = trials
      .filter(
        (tried) =>
          criticalRolesIn(tried[at]) >= Math.min(criticalRolesIn(file), Math.max(...tried.map(criticalRolesIn))),
      )
      .map((tried) => tried[at]);
    return highest(fitting, fitOf) ?? file;
  });
}
