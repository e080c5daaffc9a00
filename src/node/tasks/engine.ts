import type { Platform } from '../../core/base/platform.js';
import type { EngineProject } from '../../core/engines/engine-project.js';
import { type ProjectScan, readEngineProject } from '../../core/engines/read-project.js';
import { nodePlatform } from '../platform.js';

export interface ProjectJob {
  folder: string;
  inputs: string[];
  scan?: ProjectScan;
  /** Bytes that stand in for the files at these paths. */
  earlier?: Map<string, Uint8Array<ArrayBuffer>>;
}

/** An engine's project, with every file that was looked into. */
export async function readProject(job: ProjectJob): Promise<EngineProject & { consulted: string[] }> {
  const consulted = new Set<string>();
  const platform: Platform = {
    ...nodePlatform,
    read(path) {
      consulted.add(path);
      return job.earlier?.get(path) ?? nodePlatform.read(path);
    },
    stat(path) {
      const bytes = job.earlier?.get(path);
      return bytes ? { realPath: path, size: bytes.length, isFile: true } : nodePlatform.stat(path);
    },
  };
  return { ...(await readEngineProject(platform, job.folder, job.inputs, job.scan)), consulted: [...consulted] };
}
