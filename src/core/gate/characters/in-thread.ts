import { resolve } from 'pathe';
import { displayPath } from '../../base/paths.js';
import type { Config } from '../../config/config.js';
import { listingOf } from '../../engines/project-files.js';
import type { Project } from '../project.js';
import type { Notice } from '../report.js';
import { castClips, tieNotices } from './cast.js';
import { summarise } from './rig-summary.js';
import { skinFaultsOf } from './skin-trial.js';

/** The project in which each of these files that has no mesh has its character among the others. */
export async function withCharacters(own: Project, paths: string[]): Promise<{ project: Project; notices: Notice[] }> {
  const { cwd } = own.config;
  const each =
    <Answer>(ask: (project: Project, path: string) => Promise<Answer>) =>
    async (config: Config, files: string[]): Promise<Map<string, Answer>> => {
      const answers = new Map<string, Answer>();
      for (const file of files) answers.set(file, await ask({ ...own, config }, displayPath(cwd, file)));
      return answers;
    };
  const models = paths.length > 1 ? paths.map((path) => resolve(cwd, path)) : [];
  const listings = await each(({ platform }, path) => listingOf(platform, path))(own.config, models);
  const cast = await castClips(own.config, listings, { summarise: each(summarise), trySkins: each(skinFaultsOf) });
  const config = { ...own.config, layers: [...cast.layers, ...own.config.layers] };
  return { project: { ...own, config }, notices: tieNotices(cast, models, cwd) };
}
