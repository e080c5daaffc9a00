import { dirname, relative, resolve } from 'pathe';
import { globOfFile, matchesPath } from '../../base/globs.js';
import type { Platform } from '../../base/platform.js';
import type { Config, Layer } from '../../config/config.js';
import type { ConfigFile } from '../../config/config-schema.js';
import { layersFor } from '../../config/settings.js';
import { type FileEdit, SettingsText } from '../../config/settings-text.js';
import { applyBaseline, Baseline } from '../../gate/baseline.js';
import type { FileReport } from '../../gate/report.js';
import { findingsOf, settle } from '../../gate/verdict.js';
import { placeIn } from './repair-job.js';

// Overrides and a baseline name a file by its path. A repaired copy has another, and is given what its original has.

/** A package's rule set is not the team's to change. */
const isTeams = (path: string): boolean => !path.split('/').includes('node_modules');

/** The settings once the copy has been saved, and has taken over its original's character and import settings. */
export function settingsForCopy(config: Config, path: string, copy: string): Config {
  const file = resolve(config.cwd, copy);
  const own = new Set(layersFor(config, copy));
  const due = new Set(
    layersFor(config, path).filter(
      (layer) => !own.has(layer) && (layer.only || (!layer.isDerived && isTeams(layer.folder))),
    ),
  );
  const forCopy = (layer: Layer): Layer => ({
    ...layer,
    files: globOfFile(relative(layer.folder, file)),
    only: layer.only && { ...layer.only, file },
  });
  return { ...config, layers: config.layers.flatMap((layer) => (due.has(layer) ? [layer, forCopy(layer)] : layer)) };
}

/** Names the copy in each override of these config files that is for its original. */
export function carryOverrides(platform: Platform, sources: string[], path: string, copy: string): FileEdit[] {
  const [from, to] = [path, copy].map((own) => resolve(platform.cwd(), own));
  return sources
    .filter((source) => isTeams(source) && platform.stat(source))
    .flatMap((source) => {
      const [text, folder] = [new SettingsText(platform, source), dirname(source)];
      const glob = globOfFile(relative(folder, to));
      for (const [at, { files }] of ((text.value as ConfigFile).overrides ?? []).entries()) {
        if (!files || !matchesPath(files, folder, from) || matchesPath(files, folder, to)) continue;
        if (Array.isArray(files)) text.append(['overrides', at, 'files'], glob);
        else text.set(['overrides', at, 'files'], [files, glob]);
      }
      const { edit } = text;
      return edit.diff.length > 0 ? edit : [];
    });
}

/** Accepts in the copy's report what the baseline accepts of its original, and returns the change that makes it so. */
export function carryBaseline(
  platform: Platform,
  baseline: string,
  original: FileReport,
  copy: FileReport,
): FileEdit[] {
  const clips = copy.clips.map((clip, at) => ({
    ...clip,
    name: original.clips[placeIn(original.clips, copy.clips, at)]?.name ?? clip.name,
  }));
  // The findings are shared with the copy's report, and so are accepted there too.
  applyBaseline(platform, baseline, { ...copy, path: original.path, clips });
  settle(copy);
  const accepted = findingsOf(copy).filter(({ baselined }) => baselined);
  return accepted.length > 0 ? [new Baseline(platform, baseline, true).accepting(copy, accepted)] : [];
}
