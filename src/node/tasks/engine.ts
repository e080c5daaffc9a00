import type { Platform } from '../../core/base/platform.js';
import type { EngineProject } from '../../core/engines/engine-project.js';
import { type ProjectScan, readEngineProject } from '../../core/engines/read-project.js';
import { type Past, platformAt } from '../past-platform.js';
import { nodePlatform } from '../platform.js';

export interface ProjectJob {
  folder: string;
  inputs: string[];
  scan?: ProjectScan;
  /** To read the project as it was. */
  past?: Past;
}

/** An engine's project, with every file that was looked into. */
export async function readProject(job: ProjectJob): Promise<EngineProject & { consulted: string[] }> {
  const consulted = new Set<string>();
  const files = job.past ? platformAt(job.past) : nodePlatform;
  const platform: Platform = {
    ...files,
    read(path) {
      consulted.add(path);
      return files.read(path);
    },
  };
  return { ...(await readEngineProject(platform, job.folder, job.inputs, job.scan)), consulted: [...consulted] };
}
