import { parse, resolve } from 'node:path';
import { matchesGlob, matchesName, matchesPath } from '../../core/base/globs.js';
import { contains, displayPath } from '../../core/base/paths.js';
import type { Config, Layer } from '../../core/config/config.js';
import { isIgnored } from '../../core/config/settings.js';
import type { FileReport, Notice } from '../../core/gate/report.js';
import { failedReport } from '../../core/gate/verdict.js';
import { readName } from '../../core/profile/clip-name.js';
import { modelsUnder } from '../discover.js';
import { forwardSlashes, isDirectory } from '../platform.js';

// A setting that applies to nothing is a check that is silently off.

const writtenLayers = ({ layers }: Config): Layer[] => layers.filter(({ isDerived }) => !isDerived);

/** The models on disk that an override is for, whether or not this run was given them. */
function modelsFor({ files, folder }: Layer, listed: Map<string, string[]>): string[] {
  const all = listed.get(folder) ?? modelsUnder(folder);
  listed.set(folder, all);
  return all.filter((path) => !files || matchesPath(files, folder, path));
}

/** Whether the inputs would have taken in a file that `glob` matches. */
function isWithinInputs(inputs: string[], folder: string, glob: string): boolean {
  const path = forwardSlashes(resolve(folder, glob.replace(/^\//, '')));
  return inputs.some((input) => {
    const absolute = forwardSlashes(resolve(input));
    // A glob with no slash may match in any folder.
    if (isDirectory(input)) return contains(absolute, path) || (!glob.includes('/') && contains(folder, absolute));
    return matchesGlob(absolute, path);
  });
}

/**
 * A notice for each `files` glob that matches no model. Where it holds a contract and the run covers its place, the
 * file that the game needs is gone, and that is a failed file. `paths` are all the models that the inputs stand for.
 */
export function findIdleFileGlobs(
  config: Config,
  inputs: string[],
  paths: string[],
): { notices: Notice[]; missing: FileReport[] } {
  const listed = new Map<string, string[]>();
  const notices: Notice[] = [];
  const missing = new Map<string, FileReport>();
  for (const layer of writtenLayers(config)) {
    for (const glob of [layer.files ?? []].flat().filter((own) => !own.startsWith('!'))) {
      const isInRun = paths.some((path) => matchesPath(glob, layer.folder, forwardSlashes(resolve(path))));
      if (isInRun || modelsFor({ ...layer, files: glob }, listed).length > 0) continue;
      const contract = layer.rules['clip-contract'];
      const isRequired = Array.isArray(contract?.clips) && contract.clips.length > 0 && contract.severity !== 'off';
      if (!isRequired || !isWithinInputs(inputs, layer.folder, glob)) {
        notices.push({ code: 'NO_SUCH_FILE', message: `The override for the files ${glob} matches no model.` });
        continue;
      }
      const path = displayPath(config.cwd, forwardSlashes(resolve(layer.folder, glob.replace(/^\//, ''))));
      const message = `The config requires clips of ${glob}, and there is no such file.`;
      missing.set(
        path,
        failedReport(path, { code: 'FILE_MISSING', message, hint: 'Restore the file, or remove its "requiredClips".' }),
      );
    }
  }
  return { notices, missing: [...missing.values()] };
}

/** A notice for each `clips` or `loops` glob of the config that matches no clip, if this run judged all that it could match. */
export function findIdleClipGlobs(config: Config, files: FileReport[], flagged: string[]): Notice[] {
  const listed = new Map<string, string[]>();
  const judged = new Map(files.filter(({ error }) => !error).map((file) => [forwardSlashes(resolve(file.path)), file]));
  return writtenLayers(config).flatMap((layer) => {
    const globs = [layer.clips ?? []].flat().filter((glob) => !glob.startsWith('!') && !flagged.includes(glob));
    const names = [...judged].flatMap(([path, { clips }]) =>
      globs.length > 0 && (!layer.files || matchesPath(layer.files, layer.folder, path))
        ? clips.flatMap(({ name }) => [name, readName(name, parse(path).name, clips.length).text])
        : [],
    );
    const idle = globs.filter((glob) => !matchesName(glob, ...new Set(names)));
    const models = idle.length > 0 ? modelsFor(layer, listed).filter((path) => !isIgnored(config, path)) : [];
    return models.length > 0 && models.every((path) => judged.has(path))
      ? idle.map((glob) => ({
          code: 'NO_SUCH_CLIP',
          message: `The config’s clip pattern ${glob} matches no clip. "motionqc inspect" lists their names.`,
        }))
      : [];
  });
}
